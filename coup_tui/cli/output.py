"""Standard output, by two rules for all commands.

A character that it lacks is printed as `?`. If it cannot be written, the command says so and fails.
"""

import errno
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class OutputError(OSError):
    """Tells a failure of standard output from any other file's."""


class _OutputFile(io.FileIO):
    _has_failed = False

    def write(self, data: "ReadableBuffer", /) -> int:
        if self._has_failed:  # Or Python would complain again as it ends.
            return memoryview(data).nbytes
        try:
            return super().write(data)
        except OSError as error:
            self._has_failed = True
            raise OutputError(error.errno, error.strerror) from None


@contextmanager
def guarded_output() -> Iterator[None]:
    usual = sys.stdout
    if isinstance(usual, io.TextIOWrapper):
        usual.reconfigure(errors="replace")
        with suppress(OSError):  # It may be no file.
            if not usual.isatty():
                file = io.BufferedWriter(_OutputFile(usual.fileno(), "w", closefd=False))
                sys.stdout = io.TextIOWrapper(file, usual.encoding, "replace", line_buffering=True)
    try:
        try:
            yield
        finally:
            click.echo(nl=False)  # flushes
    except OutputError as error:
        # `head` has all that it wanted. Windows calls that an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            _failure(error).show()
        sys.exit(1)
    finally:
        sys.stdout = usual


def _failure(error: OutputError) -> click.ClickException:
    from coup_tui.cli.options import saved_settings
    from coup_tui.text import _

    saved_settings()
    sentence = _("The output cannot be written ({reason}): make room, or send it elsewhere.")
    return click.ClickException(sentence.format(reason=error.strerror))

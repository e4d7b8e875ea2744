"""Replacing a file in one step, so that neither a crash nor a full disk leaves half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from coup_protocol.net.storage.held_files import patiently


@contextmanager
def replacing(path: Path, draft: Path | None = None) -> Iterator[Path]:
    """Gives a draft to write, which then takes the file's place or, on an error, is deleted."""
    draft = draft or path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield draft
        patiently(lambda: draft.replace(path))
    finally:
        with suppress(OSError):
            draft.unlink()

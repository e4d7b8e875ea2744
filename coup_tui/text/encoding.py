"""Which characters a terminal or a pipe can carry, in either direction."""

import codecs
import os
import re
import sys
from pathlib import Path

KEEPING_WIDTH = "coup-keeping-width"  # errors in encoding become a `?` for each cell

_AS_LATIN_1 = "coup-latin-1"
_BEFORE_UNICODE = re.compile(r"(vt\d+|ansi)(-.*)?")  # values of TERM
_COERCED_TO = ("C.UTF-8", "C.utf8", "UTF-8")  # PEP 538


def _read_as_latin_1(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    text = error.object[error.start : error.end].decode("latin-1")
    # Junk must not become a control or a space, which are keys.
    return "".join(each if each.isprintable() else "\ufffd" for each in text), error.end


def _fill_cells(error: UnicodeError) -> tuple[str, int]:
    from rich.cells import cell_len

    assert isinstance(error, UnicodeEncodeError)
    return "?" * cell_len(error.object[error.start : error.end]), error.end


codecs.register_error(_AS_LATIN_1, _read_as_latin_1)
codecs.register_error(KEEPING_WIDTH, _fill_cells)


def encoding_of(stream: object) -> str:
    return getattr(stream, "encoding", None) or "utf-8"


def keyboard_decoder() -> codecs.IncrementalDecoder:
    """It takes any bytes. Those that make no sense are read as Latin-1, their likeliest source."""
    return codecs.getincrementaldecoder(encoding_of(sys.__stdin__))(_AS_LATIN_1)


def is_unicode(encoding: str) -> bool:
    return "utf" in encoding.lower()


def as_printed(text: str) -> str:
    """With a `?` for each character that standard output lacks."""
    encoding = encoding_of(sys.stdout)
    return text.encode(encoding, "replace").decode(encoding)


def terminal_lacks_unicode() -> bool:
    """Whether TERM or the locale says so. With no locale at all, as in a container, it does not.

    The streams cannot tell: Python writes UTF-8 in the C locale too.
    """
    variable = os.environ.get
    if _BEFORE_UNICODE.fullmatch(variable("TERM", "")):
        return True
    if variable("PYTHONUTF8") == "1" or is_unicode(variable("PYTHONIOENCODING", "")):
        return False
    locale = variable("LC_ALL") or _users_lc_ctype() or variable("LANG", "")
    codeset = locale.partition(".")[2]
    return locale in ("C", "POSIX") or (bool(codeset) and not is_unicode(codeset))


def _users_lc_ctype() -> str:
    """Python overwrites this variable when it starts in the C locale. Linux keeps the original."""
    now = os.environ.get("LC_CTYPE", "")
    if not (sys.flags.utf8_mode and now in _COERCED_TO):
        return now
    try:
        original = Path("/proc/self/environ").read_bytes()
    except OSError:
        return ""
    found = re.search(rb"(?:^|\0)LC_CTYPE=([^\0]*)", original)
    return os.fsdecode(found[1]) if found else ""

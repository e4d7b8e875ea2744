"""QR codes, as rows of dots."""

from functools import lru_cache

_QUIET_ZONE = 4  # light dots on each side, as the standard asks


@lru_cache(maxsize=4)
def qr_dots(text: str) -> tuple[tuple[bool, ...], ...]:
    """True is dark. It is the smallest code that holds the text, so that it fits a terminal."""
    import segno

    rows = segno.make_qr(text, error="l").matrix_iter(border=_QUIET_ZONE)
    return tuple(tuple(map(bool, row)) for row in rows)

"""The sizes of terminal that every screen is drawn for."""

from textual.geometry import Size

from coup_tui.text import Line, _, say

LEAST_SIZE = Size(40, 24)
"""Any table is complete from here on. A small table, or a wider window, needs fewer rows."""

USUAL_SIZE = Size(80, 24)
"""In a narrower window, the parts of a screen go one below the other."""


def too_small(width: int, height: int) -> tuple[Line, ...]:
    """The warning for a window that cannot show everything, from its longest wording."""
    size, least = f"{width}×{height}", f"{LEAST_SIZE.width}×{LEAST_SIZE.height}"
    long = _("This window is {size}: enlarge it to {least} to see everything.")
    short = _("Too small: needs {least}")
    return say(long.format(size=size, least=least)), say(short.format(least=least))

"""All that the page loads: its own files, and the terminal's colours and portraits."""

import gzip
import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from coup_engine import Character
from coup_tui.art.colours import WASHED, rgb_colours
from coup_tui.art.portraits import dots_of, paints_of

# Not from `mimetypes`, which on Windows may call a script plain text.
_KINDS = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class File(NamedTuple):
    kind: str
    data: bytes
    packed: bytes  # by gzip


@cache
def files() -> dict[str, File]:
    """By path. No request ever names a file on the disk."""
    own = sorted(Path(__file__).with_name("page").iterdir())
    found = {f"/{path.name}": path.read_bytes() for path in own if path.suffix in _KINDS}
    found["/colours.css"] = _colours().encode()
    for names in ("duke", "duchess"):
        found |= {portrait_path(c, names): _portrait(c, names).encode() for c in Character}
    return {
        path: File(_KINDS[Path(path).suffix], data, gzip.compress(data))
        for path, data in found.items()
    }


@cache
def page_version() -> str:
    """A page that was loaded from another release loads itself again."""
    return hashlib.sha256(b"".join(file.data for file in files().values())).hexdigest()[:12]


def portrait_path(card: Character, card_names: str) -> str:
    return f"/portraits/{card_names}/{card}.svg"


def svg_path(rows: Iterable[str], dot: str) -> str:
    """Covers each place where the rows have this character."""
    return "".join(
        f"M{run.start()} {y}h{len(run[0])}v1h-{len(run[0])}z"
        for y, row in enumerate(rows)
        for run in re.finditer(f"{re.escape(dot)}+", row)
    )


def _portrait(card: Character, card_names: str) -> str:
    rows = dots_of("large", card, card_names)
    paths = (f'<path fill="{c}" d="{svg_path(rows, dot)}"/>' for dot, c in paints_of(card).items())
    box = f'viewBox="0 0 {len(rows[0])} {len(rows)}" shape-rendering="crispEdges"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{"".join(paths)}</svg>'


def _colours() -> str:
    """Each is a variable. An element whose class is `of-duke` has it as `--own` and `--wash`."""

    def variables(dark: bool) -> str:
        return ":root{" + "".join(f"--{n}:{c};" for n, c in rgb_colours(dark).items()) + "}"

    names = [name for name in rgb_colours(dark=True) if not name.endswith("-wash")]
    tones = (f".tone-{name}{{color:var(--{name})}}" for name in names)
    cards = (f".of-{c}{{--own:var(--{c});--wash:var(--{c}-wash)}}" for c in WASHED)
    light = f"@media (prefers-color-scheme:light){{{variables(dark=False)}}}"
    return "\n".join([variables(dark=True), light, *tones, *cards])

"""The end of a match: the best three on steps, and everybody else's place below."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from coup_tui.client.evening import STEPS, Placing, Podium, ordinal, wins_text
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.look.sizes import USUAL_SIZE
from coup_tui.fullscreen.screens.between_games import LongText
from coup_tui.text import Line, glyphs, say, toned
from coup_tui.text.cells import Block, centred, gap, packed, placed, side_by_side, width_of, wrap

_METALS = {1: "gold", 2: "silver", 3: "bronze"}
_LEFT_TO_RIGHT = (2, 1, 3)
_HEIGHTS = ((13, 10, 7), (9, 7, 5), (7, 5, 4), (4, 3, 2), (3, 2, 1))  # of the steps, by place
_WIDEST_STEP = 22
_CROWN = ("▄ ▄█▄ ▄", "███████")


class Ceremony(NamedTuple):
    podium: Podium | None = None
    status: Line = ()  # what the next match waits for


class PodiumView(LongText[Ceremony]):
    def draw(self, width: int, height: int) -> Block:
        podium, status = self.model
        if podium is None:
            return []
        below = [*_other_places(podium, width - 2), *wrap(status, width - 2)]
        for above in _pictures(podium, width):
            if len(above) + len(below) <= height:
                break
        rows = [*above, *[()] * (len(above) + len(below) < height), *below]
        return placed(self.in_sight(rows, width, height), width, height)


def _pictures(podium: Podium, width: int) -> Iterator[list[Line]]:
    """From the tallest."""
    summary = wrap(toned(podium.summary, "muted"), width - 2)
    plain = wrap(toned(podium.headline, "bold"), width - 2)
    if letters := large(podium.headline, width):
        grand = [*letters, ()]
    else:
        grand = [*(large(say(podium.placings[0].name, "gold"), width) or ()), *plain]
    widths = _widths(podium, width)
    for heights in _HEIGHTS[width < USUAL_SIZE.width :]:
        yield [*grand, *summary, (), *_steps(podium, widths, heights)]
    yield [*plain, *summary, *_steps(podium, widths, _HEIGHTS[-1])]


def _widths(podium: Podium, room: int) -> dict[int, int]:
    """Of each step that somebody stands on. They are equal, unless a name needs more."""
    needs = {
        place: 1 + max(width_of(say(text)) for one in standing for text in _captions(one))
        for place in _LEFT_TO_RIGHT
        if (standing := podium.on_step(place))
    }
    for least in range(_WIDEST_STEP, 0, -1):
        widths = {place: max(need, least) for place, need in needs.items()}
        if sum(widths.values()) <= room:
            return widths
    return dict.fromkeys(needs, max(room // len(needs), 2))


def _captions(placing: Placing) -> tuple[str, str]:
    return placing.name, wins_text(placing.wins)


def _steps(podium: Podium, widths: Mapping[int, int], heights: Sequence[int]) -> list[Line]:
    columns = [
        _step(place, podium.on_step(place), width, heights[place - 1])
        for place, width in widths.items()
    ]
    tallest = max(map(len, columns))
    return side_by_side([[gap(width_of(c[0]))] * (tallest - len(c)) + c for c in columns])


def _step(place: int, standing: Sequence[Placing], width: int, height: int) -> list[Line]:
    """Those who share a step have as many wins."""
    metal, digit = _METALS[place], say(str(place))
    names = [row for one in standing for row in wrap(say(one.name, f"bold {metal}"), width - 1)]
    crown = [say(row, metal) for row in _CROWN] if place == 1 else []
    number = (height >= 4 and large(digit, width)) or [digit]
    face = [toned(row, f"bold reverse {metal}") for row in placed(number, width, height)]
    wins = say(wins_text(standing[0].wins), "muted")
    return [centred(row, width) for row in (*crown, *names, wins)] + face


def _other_places(podium: Podium, width: int) -> list[Line]:
    others = [_place(placing) for placing in podium.placings if placing.place > STEPS]
    rows = packed(others, gap(3), min(width, STEPS * _WIDEST_STEP))
    return [piece for row in rows for piece in wrap(row, width)]


def _place(placing: Placing) -> Line:
    wins = say(f" {glyphs.STAR}{placing.wins}", "gold") if placing.wins else ()
    return say(f"{ordinal(placing.place)} ", "muted") + say(placing.name, "bold") + wins

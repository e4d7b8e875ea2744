"""The lobby's list of members, each with their marks."""

from collections.abc import Sequence

from coup_engine.rules import MAX_SEATS
from coup_protocol import Member, Scene
from coup_tui.client import internet
from coup_tui.client.lobby import tags_of
from coup_tui.client.rows import Row
from coup_tui.client.seating import place_in_line
from coup_tui.fullscreen.screens.menus import Page
from coup_tui.text import Line, _, glyphs, joined, say
from coup_tui.text.cells import first_that_fits, gap, width_of

_AROUND_A_SEAT = 6  # cells: the frame, the pointer and the gaps
_ARROWS = 4  # cells, around a value that can be changed
_DOT = say(f" {glyphs.DOT} ", "muted")


def seats_page(members: Sequence[tuple[Member, Row]], scene: Scene, width: int) -> Page:
    rows = [_with_marks(row, member, scene, width - _AROUND_A_SEAT) for member, row in members]
    seated = len(scene.lobby.seated)
    waiting = sum(bool(place_in_line(member, scene)) for member, _row in members)
    counts = [f"{seated}/{MAX_SEATS}"]
    if waiting:
        counts.append(_("{count} in line").format(count=waiting))
    elif watching := len(rows) - seated:
        counts.append(_("{count} watching").format(count=watching))
    return Page(_("Seats"), rows, corner=joined([say(count, "muted") for count in counts], _DOT))


def _with_marks(row: Row, member: Member, scene: Scene, room: int) -> Row:
    """The name is never cut: first the tags give way, and then the route."""
    mark = say(glyphs.CHECK, "bold good") if member.ready else say(glyphs.RING, "muted")
    label = (mark if member.seated else gap(1)) + gap(1) + row.label
    score = say(f" {glyphs.STAR}{member.wins}", "bold gold") if member.wins else gap(3)
    score = score if scene.lobby.games else ()
    room -= width_of(label + score) + _ARROWS * bool(row.step)
    facts = first_that_fits(room, *_facts(member, scene), otherwise=())
    return row._replace(label=label, value=facts + score)


def _facts(member: Member, scene: Scene) -> list[Line]:
    """From the longest way to the shortest."""
    kind, round_trip = internet.route_of(member, scene)
    route = say(f"{kind} {round_trip}".strip()) if kind else ()
    tags = tags_of(member, scene)
    return [*(joined([*tags[:count], route], _DOT) for count in (2, 1, 0)), say(kind)]

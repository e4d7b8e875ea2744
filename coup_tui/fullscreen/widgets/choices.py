"""A prompt's choices in rows and columns: the ways to arrange them in a width, and the drawing."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from textual.geometry import Region

from coup_tui.client.prompts.base import Choice, Wordings
from coup_tui.text import Line, glyphs, joined, say, text_of, toned
from coup_tui.text.cells import (
    Block,
    cut,
    first_that_fits,
    fit,
    gap,
    side_by_side,
    spread,
    width_of,
    wrap,
)

_TERMS_WIDTH = 23  # A wide screen has room after an action's terms for its gist.
_MARK_WIDTH = 6  # Details this short, such as "bluff", are never left out.
_USUAL_COLUMN, _WIDE_COLUMN = 34, 50
_FEW_CHOICES, _MOST_COLUMNS = 4, 5

# What goes before a label, from the roomiest. The fields are the cursor and the key.
_LEADS = ("{} [{}] ", "{}[{}] ", "{}{} ")


class Arrangement(NamedTuple):
    columns: tuple[int, ...]  # their widths
    choices_in_column: int
    height: int
    lead: str = _LEADS[0]
    details_below: bool = False  # those that do not fit beside their label
    is_whole: bool = True  # or else some choice's details are left out
    cuts_labels: bool = False


def details_of(choice: Choice) -> Wordings:
    """With an action's coins in a column of their own, and its gist if there is room."""
    if choice.coins is None:
        return choice.details
    coins = choice.coins + gap(2 - width_of(choice.coins))
    terms = [joined([coins, details], gap(1)) for details in choice.details]
    return (fit(terms[0], _TERMS_WIDTH) + choice.gist, *terms) if choice.gist else tuple(terms)


@lru_cache(maxsize=32)
def arrangements(choices: tuple[Choice, ...], width: int) -> tuple[Arrangement, ...]:
    """From the easiest to read to the lowest. Only the last may cut a label."""
    if not choices:
        return (Arrangement((), 1, 0),)
    usual = 2 if len(choices) > _FEW_CHOICES and width >= 2 * _USUAL_COLUMN else 1
    counts = range(usual, min(len(choices), _MOST_COLUMNS) + 1)
    found = [each for count in counts if (each := _in_columns(choices, width, count))]
    found.append(_cut_to_fit(choices, width, 1 + (len(choices) > _FEW_CHOICES)))
    if not found[0].is_whole or found[0].lead != _LEADS[0]:
        rows = sum(1 + len(_below(choice, width)) for choice in choices)
        found.insert(0, Arrangement((width,), len(choices), rows, details_below=True))
    return tuple(found)


def _cut_to_fit(choices: Sequence[Choice], width: int, count: int) -> Arrangement:
    tall = -(-len(choices) // count)
    columns = (width // count,) * count
    return Arrangement(columns, tall, tall, _LEADS[-1], is_whole=False, cuts_labels=True)


def _in_columns(choices: Sequence[Choice], width: int, count: int) -> Arrangement | None:
    """With every label and mark whole, or None."""
    tall = -(-len(choices) // count)
    groups = [choices[first : first + tall] for first in range(0, len(choices), tall)]
    for is_whole in (True, False):
        for lead in _LEADS:
            needs = [
                len(lead.format(" ", " ")) + max(_least_width(each, is_whole) for each in group)
                for group in groups
            ]
            if (spare := width - sum(needs)) >= 0:
                even = [width // len(groups)] * len(groups)
                shared = [need + spare // len(groups) for need in needs]
                columns = even if max(needs) <= even[0] else shared
                return Arrangement(tuple(columns), tall, tall, lead, is_whole=is_whole)
    return None


def _least_width(choice: Choice, is_whole: bool) -> int:
    details = width_of(_terms(choice) if is_whole else choice.details[-1])
    is_shown = details and (is_whole or details <= _MARK_WIDTH)
    return width_of(choice.label) + (1 + details if is_shown else 0)


def _terms(choice: Choice) -> Line:
    """The shortest details that say what is at stake, unless an explanation does."""
    full = [each for each in choice.details if width_of(each) > _MARK_WIDTH]
    return full[-1] if full and not choice.explanation else choice.details[-1]


def _beside(choice: Choice, room: int) -> Line:
    return first_that_fits(room, *details_of(choice), choice.details[-1], otherwise=())


def _below(choice: Choice, width: int) -> Block:
    indent = len(_LEADS[0].format(" ", " "))
    if indent + _least_width(choice, True) <= width:
        return []
    return [gap(indent) + row for row in wrap(_terms(choice), width - indent)]


def drawn(
    choices: Sequence[Choice], keys: Sequence[str], cursor: int, arrangement: Arrangement
) -> tuple[Block, list[Region]]:
    """The rows, and where each choice is among them."""
    columns, places, left = [], [], 0
    for number, width in enumerate(arrangement.columns):
        first = number * arrangement.choices_in_column
        some = choices[first : first + arrangement.choices_in_column]
        column: list[Line] = []
        for index, rows in enumerate(_column(some, width, arrangement), first):
            choice, is_pointed = choices[index], index == cursor
            lead = arrangement.lead.format(glyphs.POINTER if is_pointed else " ", keys[index])
            if choice.is_barred:
                lead = lead.replace(f"[{keys[index]}]", " - ").replace(keys[index], "-")
            places.append(Region(left, len(column), width, len(rows)))
            for row in (say(lead, "bold gold") + rows[0], *rows[1:]):
                row = fit(say(text_of(row), "muted") if choice.is_barred else row, width)
                column.append(toned(row, "on chosen") if is_pointed else row)
        columns.append(column + [gap(width)] * (arrangement.height - len(column)))
        left += width
    return side_by_side(columns), places


def _column(choices: Sequence[Choice], width: int, arrangement: Arrangement) -> Iterator[Block]:
    """Each choice's rows after its lead. Details line up after the labels, or else at the right."""
    room = width - len(arrangement.lead.format(" ", " "))
    between = 1 if width < _WIDE_COLUMN else 2
    labels = max(width_of(choice.label) for choice in choices) + between
    longest = max(width_of(max(details_of(c)[-1], _terms(c), key=width_of)) for c in choices)
    for choice in choices:
        label = toned(choice.label, "bold")
        below = _below(choice, width) if arrangement.details_below else []
        if below:
            row = label
        elif labels + longest <= room:
            row = fit(label, labels) + toned(_beside(choice, room - labels), "muted")
        else:
            details = _beside(choice, room - width_of(label) - 1)
            row = spread(cut(label, room), toned(details, "muted"), room)
        yield [row, *[toned(line, "muted") for line in below]]

"""Cards at any size: a face with its picture, or a back."""

from functools import lru_cache

from textual.color import Color

from coup_engine import Character, Rules
from coup_tui.art.portraits import dots_of, paints_of, rows_of
from coup_tui.client.seats import powers_of
from coup_tui.fullscreen.look.lettering import in_blocks
from coup_tui.fullscreen.look.theme import NO_COLOUR, Look, current
from coup_tui.text import Line, _, card_name, glyphs, say, toned
from coup_tui.text.cells import Block, centred, first_that_fits, placed, side_by_side, width_of
from coup_tui.text.spans import Span

_TERMINAL_PAINTS = {
    "o": "yellow",
    "w": "bright_white",
    "s": "bright_yellow",
    "d": "yellow",
    "h": "bright_black",
    "+": "bright_black",
    "k": "black",
    "r": "red",
}

# The least rows and columns that each kind of picture can be cropped to.
_EMBLEM = ("emblem", 3, 8)
_KINDS = (("large", 9, 8), ("small", 4, 6), _EMBLEM)
_COLOURLESS_KINDS = (("crest", 5, 14), _EMBLEM)
_ASCII_KINDS = (("ascii portrait", 5, 14), ("ascii emblem", 3, 8))
_ROWS_WITH_COUNTER = 14

SMALL_CARD = (16, 8)
LARGE_CARD = (22, 13)


def picture(card: Character, width: int, height: int, dead: bool, look: Look) -> list[Line]:
    """The largest picture that the space can hold, or no rows if it can hold none."""
    colourless = look.palette is NO_COLOUR or (dead and not look.palette.true_colour)
    kinds = _ASCII_KINDS if look.ascii else _COLOURLESS_KINDS if colourless else _KINDS
    kind = next((k for k, rows, columns in kinds if height >= rows and width >= columns), None)
    if kind is None:
        return []
    tone = card if not dead else "line" if look.palette.true_colour else "muted"
    if look.ascii:
        return [say(row.replace("~", " "), tone) for row in rows_of(kind, card)[:height]]
    dots = _cropped(dots_of(kind, card, look.card_names), width, height)
    if kind in ("crest", "emblem"):
        return in_blocks(dots, tone)
    paints = _paints(card, dead, look)
    rows = [list(map(paints.get, row)) for row in dots]
    return [tuple(map(_cell, *pair)) for pair in zip(rows[::2], rows[1::2], strict=True)]


def _cropped(dots: list[str], width: int, height: int) -> list[str]:
    """A low card loses the shoulders, then the top of the hat."""
    top = int(len(dots) >= 2 * height + 4)
    side = max(len(dots[0]) - width + 1, 0) // 2
    return [row[side : len(row) - side] for row in dots[top : top + 2 * height]]


def _cell(upper: str | None, lower: str | None) -> Span:
    """None lets the card's own background through."""
    if upper == lower:
        return (" ", f"on {upper}" if upper else "")
    if upper and lower:
        return ("▄", f"{lower} on {upper}")
    return ("▀", upper) if upper else ("▄", lower or "")


def _paints(card: Character, dead: bool, look: Look) -> dict[str, str]:
    if not look.palette.true_colour:
        return _TERMINAL_PAINTS | {"#": card}
    paints = paints_of(card)
    if not dead:
        return paints
    table = Color.parse(look.palette.colours["table"])
    return {dot: Color.parse(c).monochrome.blend(table, 0.55).hex for dot, c in paints.items()}


def face(card: Character, width: int, height: int, dead: bool = False) -> Block:
    """16×8 holds a small portrait and 22×13 a large one. One row holds just the name."""
    return _face(card, width, height, dead, current())


def label(card: Character, width: int, dead: bool = False) -> Line:
    """As much of the card's symbol and name as fits. A dead card always keeps its cross."""
    mark = glyphs.CROSS if dead else glyphs.CHARACTERS[card]
    name, short = card_name(card), card_name(card, short=True)
    forms = [f"{mark} {name}", mark + name if dead else name, f"{mark} {short}"]
    forms.append(mark + short if dead else short)
    if current().ascii and not dead:
        forms = [name, short]  # A stand-in for the symbol would only look like a slip.
    tone = "muted" if dead else f"bold {card}"
    return first_that_fits(width, *[say(form, tone) for form in forms])


@lru_cache(maxsize=128)
def _face(card: Character, width: int, height: int, dead: bool, look: Look) -> Block:
    if height < 3:
        return placed([label(card, width, dead)], width, height)
    inner, rows = width - 2, height - 2
    tone, wash = ("line", "") if dead else (card.value, f"on {card}-wash")
    power, counter = powers_of(card)
    blocks = () if dead else first_that_fits(inner, say(counter, tone), ())
    footnote = [blocks] if height >= _ROWS_WITH_COUNTER else []
    art = picture(card, inner, rows - len(footnote), dead, look)
    shown = [*art, *footnote] if art else [label(card, inner, dead)]
    body = [toned(row, wash) for row in placed(shown, inner, rows)]
    if not art:
        return _bordered(body, inner, tone)
    caption = say(_("lost"), "muted") if dead else say(power, tone)
    return _bordered(body, inner, tone, label(card, inner - 2, dead), caption)


def back(width: int, height: int) -> Block:
    return _back(width, height, ".   " if current().ascii else "· ◇ ")


@lru_cache(maxsize=64)
def _back(width: int, height: int, motif: str) -> Block:
    if height < 3:
        return placed([(("[ ", "back"), ("?", "bold"), (" ]", "back"))], width, height)
    inner, rows, wash = width - 2, height - 2, "back on back-wash"
    weave = [(motif * inner)[y % 2 * 2 :][:inner] if rows > 1 else "" for y in range(rows)]
    body = [say(row.ljust(inner), wash) for row in weave]
    if inner >= 3:
        row, start = body[(rows - 1) // 2][0][0], (inner - 3) // 2
        mark = (" ? ", "bold on back-wash")
        body[(rows - 1) // 2] = ((row[:start], wash), mark, (row[start + 3 :], wash))
    return _bordered(body, inner, "back")


def turning(width: int, height: int, fraction: float) -> Block:
    """A back on its way over, seen at a fraction of its width."""
    if height < 3:
        return placed([say("|", "bold back")], width, height)
    return [centred(row, width) for row in back(max(round(width * fraction), 2), height)]


def _bordered(body: Block, inner: int, tone: str, top: Line = (), bottom: Line = ()) -> Block:
    side = say("│", tone)
    return (
        _edge("╭╮", top, inner, tone),
        *[side + row + side for row in body],
        _edge("╰╯", bottom, inner, tone),
    )


def _edge(corners: str, text: Line, inner: int, tone: str) -> Line:
    text = (*say(" "), *text, *say(" ")) if 0 < width_of(text) <= inner - 2 else ()
    left, odd = divmod(inner - width_of(text), 2)
    return ((corners[0] + "─" * left, tone), *text, ("─" * (left + odd) + corners[1], tone))


def portraits(rules: Rules, width: int, height: int) -> list[Line]:
    """A game's characters side by side, as large as fits, or nothing."""
    for size in (LARGE_CARD, SMALL_CARD):
        if height >= size[1] and width >= len(rules.characters) * (size[0] + 1):
            return side_by_side([face(character, *size) for character in rules.characters], 1)
    return []

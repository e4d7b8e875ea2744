"""What every drawing of a seat is made of: its name, its coins, its claims and its cards."""

from coup_tui.client.seats import Card, ShownSeat
from coup_tui.fullscreen.look import cards, theme
from coup_tui.text import Line, _, card, fill, glyphs, joined, say
from coup_tui.text.cells import Block, first_that_fits, side_by_side

_GOLD_WORTH = 5
_MOST_COINS_DRAWN = 19


def title(view: ShownSeat) -> Line:
    """The name, after the marks of the turn and the side, or the key that picks it."""
    marks = [say(glyphs.POINTER, "bold gold") if view.active else (), side_mark(view)]
    if view.key:
        marks = [say(f"[{view.key}]", "bold gold")]
    return joined([*marks, say(view.name, name_tone(view))], say(" "))


def side_mark(view: ShownSeat) -> Line:
    return say(glyphs.SIDES[view.side], view.side) if view.side else ()


def name_tone(view: ShownSeat) -> str:
    return "muted" if view.out else "bold gold" if view.active else "bold"


def purse(view: ShownSeat) -> Line:
    """A gold coin for five, a silver one for one, and the number."""
    if view.out and not view.coins:
        return ()
    gold, silver = divmod(min(max(view.coins - view.in_flight, 0), _MOST_COINS_DRAWN), _GOLD_WORTH)
    pile = ((glyphs.GOLD * gold, "gold"), (glyphs.SILVER * silver, "silver"))
    return (
        *(pile if gold or silver else say(glyphs.RING, "muted")),
        (f" {view.coins}", "bold gold"),
        (f" {view.gain:+}" if view.gain else "", "bold good" if view.gain > 0 else "bold danger"),
    )


def small_purse(view: ShownSeat) -> Line:
    """One coin and the number, which takes the colour of a gain or a loss."""
    if view.out and not view.coins:
        return ()
    tone = "good" if view.gain > 0 else "danger" if view.gain else "gold"
    coin = "$" if theme.current().ascii else glyphs.SILVER  # Its stand-in would read as a zero.
    return ((coin, "gold"), (str(view.coins), f"bold {tone}"))


def claims(view: ShownSeat, width: int, *, always: bool = True) -> Line:
    """The characters that the seat has claimed with its present hand.

    Unless `always`, there is nothing where there is no room to say that they are claims.
    """
    if not view.claims:
        return ()
    full = joined([card(claim) for claim in view.claims], say(", ", "muted"))
    short = joined([card(claim, short=True) for claim in view.claims], say(" "))
    initials = joined([say(card(c)[0][0][:2], f"bold {c}") for c in view.claims], say(" "))
    said = [_muted(fill(_("said {cards}"), cards=names)) for names in (full, short)]
    return first_that_fits(width, *said, *((short, initials) if always else ((),)))


def _muted(line: Line) -> Line:
    return tuple((text, tone or "muted") for text, tone in line)


def spread_cards(hand: tuple[Card, ...], width: int, height: int, room: int) -> list[Line]:
    """Cards side by side, narrower than `width` if that is what makes them fit the room."""
    if not hand:
        return [()] * height
    between = int(len(hand) * 9 <= room + 1 or height < 3)
    width = max(min(width, (room + between) // len(hand) - between), 3)
    return side_by_side([_drawn(one, width, height) for one in hand], between)


def _drawn(one: Card, width: int, height: int) -> Block:
    if one.turning:
        return cards.turning(width, height, one.turning)
    if one.character is None:
        return cards.back(width, height)
    return cards.face(one.character, width, height, one.dead)

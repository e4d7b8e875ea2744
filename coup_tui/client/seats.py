"""What is shown of a seat, from the public state."""

from typing import NamedTuple

from coup_engine import Character, Side
from coup_engine.cards import Cards
from coup_engine.state import State
from coup_protocol.wire.lobby import Kind, Member, Player
from coup_tui.text import N_, PRICES, Line, _, glyphs, say

_POWERS = {
    Character.DUKE: (N_("tax: +{tax}"), N_("blocks foreign aid")),
    Character.ASSASSIN: (N_("kills for {assassinate}"), N_("blocks nothing")),
    Character.CAPTAIN: (N_("steals {steal}"), N_("blocks stealing")),
    Character.CONTESSA: (N_("stops a kill"), N_("blocks assassins")),
    Character.AMBASSADOR: (N_("exchanges"), N_("blocks stealing")),
    Character.INQUISITOR: (N_("examines"), N_("blocks stealing")),
}


class Card(NamedTuple):
    character: Character | None = None  # None: face down
    dead: bool = False
    turning: float = 0.0  # while it is turned over: the fraction of its width that is seen


class ShownSeat(NamedTuple):
    seat: int
    name: str
    cards: tuple[Card, ...]
    coins: int
    claims: Cards = ()
    side: Side | None = None
    tag: str = ""  # who plays it, if not a person at their own machine
    status: Line = ()
    active: bool = False  # it is this seat's turn
    targeted: bool = False
    out: bool = False
    key: str = ""  # picks it as a target
    gain: int = 0  # coins just won or lost
    in_flight: int = 0  # the part of the gain that has not reached the pile yet


def powers_of(card: Character) -> tuple[str, str]:
    """What a character does, in a few letters, and what it blocks."""
    does, blocks = _POWERS[card]
    return _(does).format(**PRICES), _(blocks)


def kind_tag(player: Player) -> str:
    """Marks a seat whose cards another machine knows. Only the lobby tells a phone from SSH."""
    if player.kind is not Kind.SSH:
        return _("bot") if player.kind is Kind.BOT else ""
    if isinstance(player, Member):
        return _("phone") if player.is_on_phone else "ssh"
    return _("remote")


def shown_seat(
    player: Player, state: State, index: int, hand: Cards | None = None, has_winner: bool = True
) -> ShownSeat:
    """A seat as the public state has it. Without a `hand`, its cards are face down."""
    seat, turn, over = state.seats[index], state.turn, state.winner is not None
    held = [Card(character) for character in hand or ()]
    held += [Card()] * (seat.influence - len(held))
    targeted = turn.target == index != turn.actor and not over
    return ShownSeat(
        index,
        player.name,
        (*(held if seat.influence else ()), *[Card(dead, True) for dead in seat.dead]),
        seat.coins,
        seat.claims,
        seat.side if seat.influence else None,
        kind_tag(player),
        _status(state, index, targeted, has_winner),
        active=state.winner == index if over else turn.number > 0 and turn.actor == index,
        targeted=targeted,
        out=not seat.influence,
    )


def _status(state: State, index: int, targeted: bool, has_winner: bool) -> Line:
    seat = state.seats[index]
    if state.winner == index:
        return say(f"{glyphs.STAR} {_('winner')}", "bold gold") if has_winner else ()
    if not seat.influence:
        return say(_("gone") if seat.left else _("out"), "muted")
    if state.turn.block and state.turn.block.seat == index:
        return say(_("blocks"), "bold")
    if targeted:
        return say(_("target"), "bold danger")
    return say(_("can coup"), "danger") if seat.coins >= PRICES["coup"] else ()

"""What each seat has done in this game, merely counted: the network draws its own conclusions."""

from msgspec import Struct
from msgspec.structs import replace

from coup_engine import events as e
from coup_engine.cards import Cards, Character
from coup_engine.moves import Verb, actions_for
from coup_engine.rules import Rules

_ADMISSION = 3  # a conceded claim counts as this many signs of the opposite


class Tally(Struct, frozen=True):
    """Down to `seen`, it is about the seat's present hand. A card is listed once for each time."""

    claimed: Cards = ()  # for an action
    blocked: Cards = ()
    shunned: Cards = ()  # it could have claimed these, and did not
    turns: int = 0
    redrew: bool = False
    exchanged: bool = False
    examined: bool = False
    seen: Character | None = None  # by us, in an examination
    last: Verb | None = None
    lies: int = 0  # that were found out
    truths: int = 0
    challenges: int = 0
    passes: int = 0

    def without(self, cards: Cards) -> "Tally":
        """These cards have left the hand, or were never there."""
        return replace(
            self,
            claimed=tuple([card for card in self.claimed if card not in cards]),
            blocked=tuple([card for card in self.blocked if card not in cards]),
            seen=None if self.seen in cards else self.seen,
        )


class Tallies:
    """`dealt` is our card from before a draft. `returned` are cards that no other seat holds."""

    def __init__(self, rules: Rules, size: int, me: int | None) -> None:
        self.seats = [Tally()] * size
        self.dealt: Character | None = None
        self.returned: Cards = ()
        self._rules, self._me = rules, me
        self._blockers: Cards = ()

    def count(self, event: e.Event, coins: int, held: int) -> None:
        """`coins` and `held` are those of the event's seat, just before it."""
        seat, tally = event.seat, self.seats[event.seat]
        match event:
            case e.Passed(claim=None):
                self._change(seat, shunned=tally.shunned + self._blockers)
            case e.Passed():
                self._change(seat, passes=tally.passes + 1)
            case e.Acted():
                self._count_action(event, coins)
            case e.Challenged():
                self._change(seat, challenges=tally.challenges + 1)
            case e.Blocked():
                self._change(seat, blocked=(*tally.blocked, event.claim.character))
            case e.Conceded():
                card = (event.claim.character,)
                tally = self.seats[seat] = replace(tally.without(card), lies=tally.lies + 1)
                if event.claim.denies:
                    self._change(seat, claimed=tally.claimed + card * _ADMISSION)
                else:
                    self._change(seat, shunned=tally.shunned + card * _ADMISSION)
            case e.Lost():
                self.seats[seat] = tally.without((event.card,))
            case e.Proved():
                self._redraw(seat, event.cards if len(event.cards) < held else None)
                self._change(seat, truths=tally.truths + 1)
            case e.Exchanged():
                self._redraw(seat, None)
                self._change(seat, exchanged=True)
            case e.Judged(discarded=True):
                self._redraw(event.holder, None)
            case e.Judged():
                self._change(event.holder, examined=True)
            case e.Saw():
                self._change(event.holder, seen=event.card)
            case e.Returned():
                self.returned = event.cards
            case e.Drew() if self.dealt is None and self._rules.drafts(len(self.seats)):
                self.dealt = event.cards[0]

    def _count_action(self, event: e.Acted, coins: int) -> None:
        tally, verb, actions = self.seats[event.seat], event.verb, actions_for(self._rules)
        claimed, shunned = tally.claimed, tally.shunned
        if event.claim and not event.claim.denies:
            claimed += (event.claim.character,)
        if verb in (Verb.INCOME, Verb.AID, Verb.EMBEZZLE):
            shunned += (Character.DUKE,)
        if coins >= actions[Verb.ASSASSINATE].cost and verb not in (Verb.COUP, Verb.ASSASSINATE):
            shunned += (Character.ASSASSIN,)
        self._blockers = actions[verb].blockers
        self._change(event.seat, claimed=claimed, shunned=shunned, turns=tally.turns + 1, last=verb)

    def _redraw(self, seat: int, cards: Cards | None) -> None:
        """These cards were replaced or, if None, any may have been."""
        self.seats[seat] = self.seats[seat].without(cards or self._rules.characters)
        self._change(seat, shunned=(), turns=0, redrew=True, exchanged=False, examined=False)
        if seat != self._me:
            self.returned = ()

    def _change(self, seat: int, **fields: object) -> None:
        self.seats[seat] = replace(self.seats[seat], **fields)

"""What a player can say, and every action of a turn as one row of a table."""

from collections.abc import Mapping
from enum import Enum, StrEnum, auto
from functools import cache

from msgspec import Struct

from coup_engine.cards import Cards, Character
from coup_engine.rules import Rules


class Verb(StrEnum):
    """The kinds of move: actions, answers to them, and choices about cards."""

    INCOME = "income"
    AID = "aid"
    COUP = "coup"
    TAX = "tax"
    ASSASSINATE = "assassinate"
    STEAL = "steal"
    EXCHANGE = "exchange"
    EXAMINE = "examine"
    CONVERT = "convert"
    EMBEZZLE = "embezzle"

    CHALLENGE = "challenge"
    BLOCK = "block"
    PASS = "pass"

    REVEAL = "reveal"
    PROVE = "prove"
    KEEP = "keep"
    SHOW = "show"
    RETURN = "return"
    DISCARD = "discard"


_SECRET_CHOICES = frozenset({Verb.KEEP, Verb.SHOW})


class Move(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A verb, with the seat that it aims at or the cards that it names, sorted."""

    verb: Verb
    target: int | None = None
    cards: Cards = ()

    def public(self) -> "Move":
        """The move as the table hears it: which cards are kept or shown stays secret."""
        return Move(self.verb, self.target) if self.verb in _SECRET_CHOICES else self


PASS = Move(Verb.PASS)
CHALLENGE = Move(Verb.CHALLENGE)


class IllegalMove(Exception):
    """The rules do not allow this now. The message says why, in a player's words."""


class Aim(Enum):
    """Whom an action may name as its target."""

    NOBODY = auto()
    OPPONENT = auto()
    ANYBODY = auto()  # the actor and allies too


class Action(Struct, frozen=True):
    """What an action claims, costs and gives. Its target or, with none, any opponent may block."""

    verb: Verb
    claim: Character | None = None
    denies: bool = False  # the claim is to hold no such card
    cost: int = 0
    aim: Aim = Aim.NOBODY
    blockers: Cards = ()
    takes: int = 0
    draws: int = 0

    def price(self, actor: int, target: int | None) -> int:
        """The coins that it costs. Converting somebody else costs double."""
        return 2 * self.cost if self.aim is Aim.ANYBODY and target != actor else self.cost


@cache
def actions_for(rules: Rules) -> Mapping[Verb, Action]:
    """The actions in force, in the order of the game aid."""
    rows = [
        Action(Verb.INCOME, takes=1),
        Action(Verb.AID, takes=2, blockers=(Character.DUKE,)),
        Action(Verb.COUP, cost=7, aim=Aim.OPPONENT),
        Action(Verb.TAX, Character.DUKE, takes=3),
        Action(
            Verb.ASSASSINATE,
            Character.ASSASSIN,
            cost=3,
            aim=Aim.OPPONENT,
            blockers=(Character.CONTESSA,),
        ),
        Action(
            Verb.STEAL,
            Character.CAPTAIN,
            aim=Aim.OPPONENT,
            blockers=(Character.CAPTAIN, rules.fifth),
            takes=2,
        ),
        Action(Verb.EXCHANGE, rules.fifth, draws=1 if rules.inquisitor else 2),
    ]
    if rules.inquisitor:
        rows.append(Action(Verb.EXAMINE, Character.INQUISITOR, aim=Aim.OPPONENT))
    if rules.reformation:
        rows.append(Action(Verb.CONVERT, cost=1, aim=Aim.ANYBODY))
        rows.append(Action(Verb.EMBEZZLE, Character.DUKE, denies=True))
    return {row.verb: row for row in rows}

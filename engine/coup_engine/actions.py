"""Every action of a turn, as one row of a table."""

from collections.abc import Mapping
from enum import Enum, auto
from functools import cache

from msgspec import Struct

from coup_engine.cards import Cards, Character
from coup_engine.moves import Verb
from coup_engine.rules import Rules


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

"""The story's sentences. `name` acts on `other`; `the` is a card with its article."""

from typing import NamedTuple

from coup_engine import Verb
from coup_engine import events as e
from coup_tui.text.i18n import N_


class Voices(NamedTuple):
    """One sentence about others, about the reader, and about what is done to the reader."""

    they: str
    you: str
    to_you: str = ""


TURN = Voices(N_("Turn {number}: {name}"), N_("Turn {number}: you"))
LAST_ONE_LEFT = Voices(N_("{name} is the last one left."), N_("You are the last one left."))

ACTS = {
    Verb.AID: Voices(N_("{name} asks for foreign aid."), N_("You ask for foreign aid.")),
    Verb.COUP: Voices(
        N_("{name} pays {coins} for a coup against {other}."),
        N_("You pay {coins} for a coup against {other}."),
        N_("{name} pays {coins} for a coup against you."),
    ),
    Verb.TAX: Voices(
        N_("{name} claims {the} to collect tax."), N_("You claim {the} to collect tax.")
    ),
    Verb.ASSASSINATE: Voices(
        N_("{name} pays {coins} and claims {the} to assassinate {other}."),
        N_("You pay {coins} and claim {the} to assassinate {other}."),
        N_("{name} pays {coins} and claims {the} to assassinate you."),
    ),
    Verb.STEAL: Voices(
        N_("{name} claims {the} to steal from {other}."),
        N_("You claim {the} to steal from {other}."),
        N_("{name} claims {the} to steal from you."),
    ),
    Verb.EXCHANGE: Voices(
        N_("{name} claims {the} to exchange cards."), N_("You claim {the} to exchange cards.")
    ),
    Verb.EXAMINE: Voices(
        N_("{name} claims {the} to examine {other}."),
        N_("You claim {the} to examine {other}."),
        N_("{name} claims {the} to examine you."),
    ),
    Verb.CONVERT: Voices(
        N_("{name} pays {coins} to convert {other}."),
        N_("You pay {coins} to convert {other}."),
        N_("{name} pays {coins} to convert you."),
    ),
    Verb.EMBEZZLE: Voices(
        N_("{name} claims to have no {card}, to embezzle the Reserve."),
        N_("You claim to have no {card}, to embezzle the Reserve."),
    ),
}
CONVERTS_SELF = Voices(
    N_("{name} pays {coins} to change sides."), N_("You pay {coins} to change sides.")
)

CHALLENGES = Voices(
    N_("{name} challenges {other} to show {the}!"),
    N_("You challenge {other} to show {the}!"),
    N_("{name} challenges you to show {the}!"),
)
CHALLENGES_DENIAL = Voices(
    N_("{name} challenges {other} to show a hand with no {card}!"),
    N_("You challenge {other} to show a hand with no {card}!"),
    N_("{name} challenges you to show a hand with no {card}!"),
)
BLOCKS = Voices(
    N_("{name} claims {the} to block {other}."),
    N_("You claim {the} to block {other}."),
    N_("{name} claims {the} to block you."),
)
PROVES = Voices(
    N_("{name} shows {the} and draws a new card."), N_("You show {the} and draw a new card.")
)
PROVES_DENIAL = Voices(
    N_("{name} shows {the}, so no {card}, and draws a new hand."),
    N_("You show {the}, so no {card}, and draw a new hand."),
)
CONCEDES = Voices(N_("{name} gives in: the claim fails."), N_("You give in: the claim fails."))
LOSES = Voices(N_("{name} loses {the}."), N_("You lose {the}."))

TAKES = Voices(N_("{name} takes {coins}."), N_("You take {coins}."))
TAKES_FOR = {
    Verb.INCOME: Voices(N_("{name} takes income: {coins}."), N_("You take income: {coins}.")),
    Verb.STEAL: Voices(
        N_("{name} steals {coins} from {other}."),
        N_("You steal {coins} from {other}."),
        N_("{name} steals {coins} from you."),
    ),
    Verb.EMBEZZLE: Voices(
        N_("{name} takes {coins} from the Reserve."), N_("You take {coins} from the Reserve.")
    ),
}
REFUNDED = Voices(N_("{name} gets {coins} back."), N_("You get {coins} back."))
CONVERTED = Voices(N_("{name} is now a {side}."), N_("You are now a {side}."))

SHOWS = Voices(
    N_("{name} shows a card to {other}."),
    N_("You show a card to {other}."),
    N_("{name} shows you a card."),
)
RETURNS = Voices(
    N_("{name} lets {other} keep it."),
    N_("You let {other} keep it."),
    N_("{name} lets you keep it."),
)
DISCARDS = Voices(
    N_("{name} makes {other} swap it for a new card."),
    N_("You make {other} swap it for a new card."),
    N_("{name} makes you swap it for a new card."),
)

DRAWS = Voices(N_("{name} gets {the}."), N_("You get {the}."))
PUTS_BACK = Voices(N_("{name} puts back {the}."), N_("You put back {the}."))
SEES = Voices(
    N_("{name} sees that {other} has {the}."),
    N_("You see that {other} has {the}."),
    N_("{name} sees that you have {the}."),
)
DROPPED = Voices(
    N_("{name} is dropped from the game."),
    N_("You were out of reach for too long, and the game went on without you."),
)

TIMES_OUT = Voices(
    N_("{name} runs out of time, so the game chooses."),
    N_("You run out of time, so the game chooses for you."),
)
TIMES_OUT_AND_BELIEVES = Voices(
    N_("{name} runs out of time, and does not challenge."),
    N_("You run out of time, and do not challenge."),
)
TIMES_OUT_AND_PASSES = Voices(
    N_("{name} runs out of time, and does not block."),
    N_("You run out of time, and do not block."),
)
TAKES_MORE_TIME = Voices(
    N_("{name} takes {seconds} more seconds."), N_("You take {seconds} more seconds.")
)
PAUSES = Voices(N_("{name} pauses the game."), N_("You pause the game."))
RESUMES = Voices(N_("{name} resumes the game."), N_("You resume the game."))

SIMPLE: dict[type[e.Event], Voices] = {
    e.Picked: Voices(N_("{name} picks a second card."), N_("You pick a second card.")),
    e.Exchanged: Voices(N_("{name} exchanges with the Court."), N_("You exchange with the Court.")),
    e.WentOut: Voices(N_("{name} is out."), N_("You are out.")),
    e.Left: Voices(N_("{name} has left the game."), N_("You have left the game.")),
    e.Won: Voices(N_("{name} wins!"), N_("You win!")),
}

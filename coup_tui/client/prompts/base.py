"""What a prompt is, and what each is made from."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from coup_engine import Move, Verb, View
from coup_engine import events as e
from coup_engine.questions import Claim
from coup_tui.text import Line, Narrator, _, fill, listed, say, toned

Wordings = tuple[Line, ...]
"""The same thing said in several ways, from the longest to the shortest."""


class Reply(Enum):
    """The answers that are no moves."""

    OPEN_SEED = auto()
    KEEP_SEED = auto()
    GO_ON = auto()
    WAIT = auto()
    RESUME = auto()
    CALL_TRUE = auto()
    CALL_BLUFF = auto()
    KEEP_PASSING = auto()
    BACK = auto()


Answer = Move | Verb | Reply
"""A verb is an action that still needs its target."""


class Choice(NamedTuple):
    label: Line
    answer: Answer
    details: Wordings = ((),)
    explanation: Wordings = ()  # in whole sentences
    is_barred: bool = False  # the details say why
    coins: Line | None = None  # that an action brings or costs
    gist: Line = ()  # of an action, in a few words


class Prompt(NamedTuple):
    title: Line = ()
    text: Line = ()
    choices: tuple[Choice, ...] = ()
    note: Wordings = ((),)
    start: int = 0  # the choice that risks least
    urgent: bool = False  # the game waits for this player


class Hints(NamedTuple):
    """How to do these things, which each front end says in its own way."""

    show_cards: Line = ()
    take_seat_back: Line = ()
    take_answer_back: Line = ()
    leave_targets: Line = ()
    see_results: Line = ()
    stop_passing: Line = ()
    ask_why: Line = ()
    react: Line = ()


def choice(answer: Move | Reply, label: Line | str, *details: Line) -> Choice:
    return Choice(say(label) if isinstance(label, str) else label, answer, details or ((),))


@dataclass(frozen=True)
class PromptContext:
    """While the cards are `hidden`, no prompt may depend on what they are."""

    view: View
    narrator: Narrator
    hints: Hints
    hidden: bool

    @property
    def me(self) -> int:
        assert self.view.seat is not None
        return self.view.seat

    @property
    def on_last_card(self) -> bool:
        return self.view.state.seats[self.me].influence == 1

    def loss(self) -> Line:
        """What losing one card means."""
        if self.on_last_card:
            return say(_("you are out"), "danger")
        return say(_("you lose a card"), "danger")

    @property
    def is_attacked(self) -> bool:
        turn = self.view.state.turn
        return turn.target == self.me and turn.block is None

    @property
    def faces_assassin(self) -> bool:
        action = self.view.state.turn.action
        return self.is_attacked and action is not None and action.verb is Verb.ASSASSINATE

    @property
    def is_table_of_two(self) -> bool:
        return len(self.view.state.seats) == 2

    def loss_if_caught(self) -> Line:
        """What a failed claim costs now."""
        if self.faces_assassin and not self.on_last_card:
            return say(_("you lose both cards"), "danger")
        return self.loss()

    def situation(self) -> Line:
        """The latest thing said in this turn: the block, or else the action."""
        turn = self.view.state.turn
        if turn.action is None:
            return ()
        action = turn.action
        if turn.block:
            return self.narrator.tell(
                e.Blocked(turn.block.seat, turn.block, turn.actor, action.verb)
            )
        claim = Claim(turn.actor, action.claim, denies=action.denies) if action.claim else None
        paid = action.price(turn.actor, turn.target)
        return self.narrator.tell(e.Acted(turn.actor, action.verb, turn.target, claim, paid))

    def some_of(self, seats: tuple[int, ...], named: int = 1) -> Line:
        """Such as "you, Bo and 3 others". One name is never swapped for "1 other"."""
        names = [say(_("you"))] if self.view.seat in seats else []
        names += [say(self.narrator.names[seat]) for seat in seats if seat != self.view.seat]
        if (rest := len(names) - named) > 1:
            names[named:] = [say(_("{count} others").format(count=rest))]
        return listed(names)

    def waiting_for(self, seats: tuple[int, ...]) -> Wordings:
        lists = [self.some_of(seats, named) for named in range(len(seats), 0, -1)]
        ways = [toned(fill(_("Waiting for {names}."), names=names), "muted") for names in lists]
        return tuple(ways) or ((),)

"""The game's keys, which are the same in both languages, and when a key counts as an answer."""

import time
from collections.abc import Callable

from coup_engine import Move, Verb, View
from coup_engine.moves import actions_for
from coup_tui.client import reactions
from coup_tui.client.prompt_controller import PromptController, TableSession, Topic
from coup_tui.client.prompts.base import Answer, Hints, Reply
from coup_tui.client.races import is_racing
from coup_tui.client.table_status import Command
from coup_tui.text import Line, _, fill, joined, say
from coup_tui.text.cells import key_hint

COMMANDS = {
    Command.RULES: "?",
    Command.CHAT: "t",
    Command.HIDE: "h",
    Command.FAIRNESS: "f",
    Command.COACH: "w",
    Command.STEP_AWAY: "z",
    Command.LEAVE: "q",
    Command.WHY: "y",
    Command.KEEP_PASSING: "u",
    Command.MORE_TIME: "+",
    Command.PAUSE: "=",
    Command.SKIP: "j",
    Command.RESTART: "n",
}
MORE = "o"
VERBS = {
    Verb.INCOME: "i",
    Verb.AID: "a",
    Verb.COUP: "c",
    Verb.TAX: "x",
    Verb.ASSASSINATE: "k",
    Verb.STEAL: "s",
    Verb.EXCHANGE: "e",
    Verb.EXAMINE: "n",
    Verb.CONVERT: "v",
    Verb.EMBEZZLE: "m",
    Verb.CHALLENGE: "c",
    Verb.PASS: "p",
    Verb.PROVE: "s",
    Verb.RETURN: "r",
    Verb.DISCARD: "d",
}
_REPLIES = {
    Reply.OPEN_SEED: "y",
    Reply.KEEP_SEED: "n",
    Reply.GO_ON: "g",
    Reply.WAIT: "n",
    Reply.RESUME: "r",
    Reply.CALL_TRUE: "1",
    Reply.CALL_BLUFF: "2",
    Reply.KEEP_PASSING: COMMANDS[Command.KEEP_PASSING],
    Reply.BACK: "n",
}
REACTIONS = dict(zip("*)!~(", reactions.REACTIONS, strict=True))
_YES = "y"
_BLOCKS = "bn"
_DIGITS = "1234567890"

SETTLE = 0.35  # Seconds in which a new prompt takes no answer.
QUIET = 0.15  # Keys closer together than this are a stream: a paste, or a key that repeats.
BURST = 0.02  # No fingers type two letters this close together.
TYPING = 0.4  # A key waits this long, in case it is the first of a word.
LATE = 2.0  # For so long, a key of a window that has closed is taken for a late answer.
REPEAT = 0.7  # The longest that keyboards wait before a held key first repeats.


def key_for(answer: Answer, view: View) -> str:
    if not isinstance(answer, Move):
        return _REPLIES[answer] if isinstance(answer, Reply) else VERBS[answer]
    if answer.target is not None:
        # Seats are counted from the player's left, as the board shows them, for the whole game.
        return _DIGITS[(answer.target - (view.seat or 0)) % len(view.state.seats) - 1]
    if answer.verb is Verb.BLOCK:
        action = view.state.turn.action or actions_for(view.state.rules)[Verb.STEAL]
        return _BLOCKS[action.blockers.index(answer.cards[0])]
    return VERBS.get(answer.verb) or _DIGITS[view.moves.index(answer)]


def prompt_hints() -> Hints:
    hide, away, why = (
        say(COMMANDS[each], "bold gold") for each in (Command.HIDE, Command.STEP_AWAY, Command.WHY)
    )
    return Hints(
        show_cards=fill(_("Press {key} to see and choose."), key=hide),
        take_seat_back=fill(_("Press {key} to take it back."), key=away),
        take_answer_back=say(_("Esc takes that back.")),
        leave_targets=key_hint(_("Esc"), _("Back")),
        see_results=key_hint(_("Enter"), _("Go on")),
        stop_passing=key_hint(_("Esc"), _("Stop")),
        ask_why=fill(_("Puzzled? Press {key} to have the last turn explained."), key=why),
        react=joined([_reaction_hint(key) for key in REACTIONS], say(" ")),
    )


def _reaction_hint(key: str) -> Line:
    """The keys are punctuation, so the word goes without its own."""
    word = _(REACTIONS[key].label).rstrip("!…\N{NO-BREAK SPACE}")
    return say(f"[{key}]", "bold gold") + say(f" {word}".replace(" ", "\N{NO-BREAK SPACE}"))


def away_hint() -> str:
    hint = _("For a short break, stay and press {key}: a bot then plays for you.")
    return hint.format(key=COMMANDS[Command.STEP_AWAY])


class KeyedPrompt(PromptController):
    """A prompt as a keyboard meets it: a key for each choice, a cursor, and a guard."""

    def __init__(self, session: TableSession, permits: Callable[[Move], bool]) -> None:
        super().__init__(session, prompt_hints(), permits)
        self.keys: list[str] = []
        self.cursor = 0
        self.guard = KeyGuard()
        self._closed: tuple[Topic, dict[str, Move], float] | None = None  # the last window

    def follow(self) -> None:
        topic, before = self.topic, [choice.answer for choice in self.prompt.choices]
        start = self.prompt.start
        racing = {key: a for key, a in zip(self.keys, before, strict=True) if is_racing(a)}
        super().follow()
        answers = [choice.answer for choice in self.prompt.choices]
        self.keys = [_YES if a == self.aiming else key_for(a, self.game.view) for a in answers]
        if topic != self.topic:
            self.guard.new_prompt(time.monotonic())
            if topic is not None and racing:
                self._closed = topic, racing, time.monotonic()
        # Hiding the cards may move the start, and a cursor that stayed behind would tell of them.
        if (topic, before, start) != (self.topic, answers, self.prompt.start):
            self.cursor = self.prompt.start

    def late_answer(self, key: str, when: float) -> tuple[Topic, Answer] | None:
        """The challenge or block that this key was until a moment ago."""
        if self._closed is None:
            return None
        topic, answers, closed_at = self._closed
        return (topic, answers[key]) if key in answers and when < closed_at + LATE else None

    def index_of(self, key: str) -> int | None:
        return self.keys.index(key) if key in self.keys else None

    def move_cursor(self, steps: int) -> None:
        if self.keys:
            self.cursor = (self.cursor + steps) % len(self.keys)

    def point_at(self, move: Move) -> None:
        for index, choice in enumerate(self.prompt.choices):
            if choice.answer == move or choice.answer is move.verb:
                self.cursor = index

    @property
    def target_keys(self) -> dict[int, str]:
        """By seat, while a target is being picked."""
        answers = zip((choice.answer for choice in self.prompt.choices), self.keys, strict=True)
        return {a.target: key for a, key in answers if isinstance(a, Move) and a.target is not None}


class KeyGuard:
    """Keeps a late key, a held key or a paste from answering a prompt that nobody has read.

    It is told of every key, with the time at which that was read.
    """

    def __init__(self) -> None:
        self._ready_at = 0.0
        self._key, self._time = "", float("-inf")
        self._repeats = 0
        self._trusted = True  # the last key was meant for what is on the screen now

    def new_prompt(self, now: float) -> None:
        self._ready_at, self._trusted = now + SETTLE, False

    def admits(self, key: str, time: float, *, answers: bool, known: bool = True) -> bool:
        """Whether to act on a key. One that is not `known` does nothing, but may start a stream."""
        pause = time - self._time
        self._repeats = self._repeats + 1 if key == self._key and pause < REPEAT else 0
        calm = pause >= QUIET or (self._trusted and (pause >= BURST or len(self._key) > 1))
        self._key, self._time = key, time
        if answers:
            # One press and then another may be a held key. More, with pauses, are a person.
            held = self._repeats == 1 or (self._repeats > 1 and pause < QUIET)
            admitted = time >= self._ready_at and not held and calm
        else:
            admitted = known and calm
        self._trusted = admitted
        return admitted

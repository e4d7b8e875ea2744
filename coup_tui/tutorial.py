"""A first game with fixed cards: its lessons, and a table that follows them with no network."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from coup_engine import Character, Move, Verb
from coup_engine.events import Event, is_visible
from coup_engine.script import run_script
from coup_engine.script.notation import read_move
from coup_protocol import (
    ChatLine,
    Fairness,
    GameScene,
    Kind,
    Lobby,
    Member,
    Problem,
    Scene,
    Timers,
    clean,
)
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.text import N_, PRICES, Line, _, fill, the_card

ME = 0
NAMES = ("You", "Mara", "Otto")

POSITION = """
seat You 2 captain assassin
seat Mara 2 captain ambassador
seat Otto 2 contessa ambassador
draws duke contessa assassin
"""
_NO_TIMERS = Timers(0, 0)
_NOTHING_TO_CHECK = Fairness({}, (), 0, 0)
_NO_KEY = b""


class Lesson(NamedTuple):
    """One choice of the player's. `moves` are lines of a game script, up to the next lesson.

    The player's last move among them is the one that `order` asks for. In the texts, `key` is
    that move's key, a character's name stands for its card, and an action's for its price.
    """

    topic: str
    reason: str
    order: str
    moves: tuple[str, ...]
    meanwhile: str


LESSONS = (
    Lesson(
        N_("Claim"),
        N_(
            "Your two hidden cards are your lives: be the last to have one. "
            "To use a character's power, just claim it: {captain} steals {steal} coins."
        ),
        N_("Press {key} to steal, and choose Otto."),
        ("You steal Otto", "Mara pass", "Otto pass", "Otto pass", "Mara income", "Otto income"),
        N_("They could ask to see your card. Mostly, they just take your word for it…"),
    ),
    Lesson(
        N_("Bluff"),
        N_(
            "Nobody saw your card, so you can claim one that you do not have, "
            "such as {duke}, who collects {tax} coins in tax. Keep a straight face."
        ),
        N_("Press {key} to collect tax."),
        ("You tax", "Mara pass", "Otto pass", "Mara steal You", "Otto pass"),
        N_("Your first bluff! If anybody challenges it, it costs you a card. Hold your breath…"),
    ),
    Lesson(
        N_("Block"),
        N_(
            "They believed you, and now Mara wants your coins. Some characters block actions: "
            "{captain} stops a theft. A block is a claim too, and may be a bluff."
        ),
        N_("Press {key} to block."),
        ("You pass", "You block captain", "Mara pass", "Otto pass", "Otto tax", "Mara pass"),
        N_("Mara could challenge your block. Will she dare?"),
    ),
    Lesson(
        N_("Challenge"),
        N_(
            "Otto took {income} coin last turn, and now he is {duke}, worth {tax}? "
            "Anybody may challenge a claim. Whoever is wrong loses a card."
        ),
        N_("Press {key} to challenge."),
        ("You challenge", "Otto reveal contessa"),
        N_("The moment of truth. A card that is lost stays face up, for everybody to count."),
    ),
    Lesson(
        N_("Attack"),
        N_(
            "Otto lied, and has one life left. Coins are weapons: for {assassinate} of them, "
            "{assassin} takes a card, unless {contessa} blocks it."
        ),
        N_("Press {key} to assassinate, and choose Mara."),
        ("You assassinate Mara", "Otto pass", "Mara challenge"),
        N_("That is your third character in three turns. Mara can count…"),
    ),
    Lesson(
        N_("Proof"),
        N_(
            "Mara challenges you, but this time it is true. Show the card: "
            "she loses one, and you swap yours for a new, secret one."
        ),
        N_("Press {key} to show {assassin}."),
        (
            "You reveal assassin",
            "Mara reveal ambassador",
            "Mara pass",
            "Mara reveal captain",
            "Otto exchange",
        ),
        N_("One card for the wrong challenge… and the assassination is still to come."),
    ),
    Lesson(
        N_("Double loss"),
        N_(
            "A wrong challenge, then the dagger: Mara lost both cards in one turn. "
            "So challenge with care. Otto's exchange does you no harm."
        ),
        N_("Press {key} to let it happen."),
        ("You pass", "Otto keep contessa"),
        N_("Otto may have any card now. Nobody knows, and that is the game."),
    ),
    Lesson(
        N_("Save up"),
        N_("Look at your new card: your old lie has come true. {tax} more coins will make {coup}."),
        N_("Press {key} to collect tax."),
        ("You tax", "Otto pass", "Otto income"),
        N_("{coup} coins. Otto is getting nervous."),
    ),
    Lesson(
        N_("Coup"),
        N_(
            "For {coup} coins a coup takes a card. It claims nothing, so nobody can challenge "
            "or block it. With {must_coup} coins you would have no other choice."
        ),
        N_("Press {key} for a coup against Otto."),
        ("You coup Otto", "Otto reveal contessa"),
        N_("Otto had {contessa}: a dagger would have failed, but nothing stops a coup."),
    ),
)


def worded(text: str, **fields: Line) -> Line:
    """One of a lesson's texts, in the viewer's language."""
    cards = {character.value: the_card(character) for character in Character}
    return fill(_(text), **cards, **PRICES, **fields)


def _moves_of(lesson: Lesson) -> list[tuple[int, Move]]:
    lines = [line.split() for line in lesson.moves]
    return [(NAMES.index(name), read_move(words, NAMES)) for name, *words in lines]


class TutorialSession:
    """The others move only when `advance` is called, so that they never outrun the coach."""

    is_solo = True

    def __init__(self, name: str) -> None:
        taken = name.casefold() in map(str.casefold, NAMES[1:])
        self._members = tuple(
            Member(other, _NO_KEY, Kind.BOT, id=seat, added=True)
            if seat != ME
            else Member(f"{name} 2" if taken else name, _NO_KEY, id=seat)
            for seat, other in enumerate(NAMES)
        )
        self._game = run_script(POSITION).game
        self._events: list[Event] = [e for e in self._game.events if is_visible(e, ME)]
        self._chat: list[ChatLine] = []
        self._listeners: list[Callable[[], None]] = []
        self._script = deque(
            (number, *move) for number, lesson in enumerate(LESSONS) for move in _moves_of(lesson)
        )
        self._publish()

    @property
    def is_over(self) -> bool:
        return not self._script

    @property
    def lesson(self) -> int:
        """The number of the lesson that is under way."""
        return self._script[0][0] if self._script else len(LESSONS) - 1

    @property
    def wanted(self) -> Move | None:
        """What the player should choose now; None while it is for the others to move."""
        if self.is_over or self._script[0][1] != ME:
            return None
        return [move for seat, move in _moves_of(LESSONS[self.lesson]) if seat == ME][-1]

    def advance(self) -> None:
        """Let the others play up to one move that is not a pass."""
        self._let_others_pass()
        if self._script and self._script[0][1] != ME:
            self._step()
            self._let_others_pass()
        self._publish()

    def subscribe(
        self, on_change: Callable[[], None], on_notice: Callable[[Problem], None] | None = None
    ) -> Callable[[], None]:
        self._listeners.append(on_change)
        return lambda: self._listeners.remove(on_change)

    def play(self, question_number: int, move: Move) -> None:
        """A move that is not in the script is ignored."""
        question = self._game.state.question
        if question and question.number == question_number and self._script[0][1:] == (ME, move):
            self._step()
            self._publish()

    def say(self, text: str) -> None:
        if text := clean(text, MAX_CHAT):
            self._chat.append(ChatLine(self._members[ME].name, text, mine=True))
            self._publish()

    def open_seed(self, consent: bool) -> None:
        """An open game has no seeds."""

    def step_away(self, away: bool) -> None:
        """No bot can learn the game in the player's place."""

    def go_on(self) -> None:
        """Nobody is ever out of reach."""

    def _let_others_pass(self) -> None:
        while self._script and self._script[0][1] != ME and self._script[0][2].verb is Verb.PASS:
            self._step()

    def _step(self) -> None:
        _lesson, seat, move = self._script.popleft()
        self._events += [event for event in self._game.play(seat, move) if is_visible(event, ME)]

    def _publish(self) -> None:
        view, members = self._game.view(ME), self._members
        game = GameScene(
            b"tutorial",
            members,
            _NO_TIMERS,
            view,
            self._events,
            _NOTHING_TO_CHECK,
            asked=view.question is not None,
        )
        lobby = Lobby(b"", _("Tutorial"), _NO_KEY, members=members, timers=_NO_TIMERS, playing=True)
        self.scene = Scene(lobby, members[ME], game, tuple(self._chat), len(self._chat))
        for listener in tuple(self._listeners):
            listener()

"""Game scripts: a position, the cards that the Court gives, and moves, all in the open.

`docs/rules.md` describes the notation.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec import Struct

from coup_engine import questions as q
from coup_engine.cards import Character
from coup_engine.moves import PASS, IllegalMove, Move, Verb
from coup_engine.open_game import NextCard, OpenGame
from coup_engine.script.notation import (
    MAX_SCRIPT_BYTES,
    SETUP_WORDS,
    IllegalScript,
    ScriptError,
    Setup,
    UnreadableScript,
    fold,
    lines_of,
    quoted,
    read_card,
    read_move,
    read_seat,
    write_move,
)

__all__ = [
    "MAX_SCRIPT_BYTES",
    "IllegalScript",
    "ScriptError",
    "ScriptedGame",
    "UnreadableScript",
    "run_script",
    "write_move",
]


class ScriptedGame(Struct, frozen=True):
    """The game after a script's last line. It can be played on, with the draws that are left."""

    names: tuple[str, ...]
    game: OpenGame


def run_script(source: str | bytes, unlisted: NextCard | None = None) -> ScriptedGame:
    """Play a script, given as text or as a file's bytes. Raises ScriptError and nothing else.

    When the listed draws have run out, `unlisted` picks the card; without it that is an error.
    """
    setup, draws = Setup(), _Draws(unlisted)
    table: ScriptedGame | None = None
    line = 1
    for line, words in lines_of(source):
        with _errors_at(line):
            keyword = fold(words[0])
            if keyword == "draws":
                draws.add(words[1:])
            elif keyword not in SETUP_WORDS:
                table = table or _start(setup, draws, words[0])
                _play(table, words)
            elif table is None:
                setup.read(line, keyword, words[1:])
            else:
                raise UnreadableScript(f"a '{keyword}' line belongs before the first move")
    with _errors_at(line):
        return table or ScriptedGame(setup.names, setup.start(draws))


class _Draws:
    """The cards that the Court gives, in the order in which the script lists them."""

    def __init__(self, unlisted: NextCard | None) -> None:
        self._listed: deque[Character] = deque()
        self._unlisted = unlisted

    def add(self, words: Sequence[str]) -> None:
        if not words:
            raise UnreadableScript("after 'draws', write the cards that the Court gives next")
        self._listed.extend(map(read_card, words))

    def __call__(self, court: Sequence[Character]) -> Character:
        if not self._listed:
            if self._unlisted:
                return self._unlisted(court)
            raise IllegalScript("a card is drawn here; say which in a 'draws' line above this one")
        card = self._listed.popleft()
        if card not in court:
            raise IllegalScript(
                f"the next draw is listed as {card}, but the Court holds none; "
                f"it has {', '.join(sorted(set(court)))}"
            )
        return card


@contextmanager
def _errors_at(line: int) -> Iterator[None]:
    try:
        yield
    except ScriptError as error:
        error.line = error.line or line
        raise


def _start(setup: Setup, draws: _Draws, first_word: str) -> ScriptedGame:
    # A mistyped set-up line must not pass for the first move, and be blamed on the table.
    if fold(first_word) not in ("all", *map(fold, setup.names)):
        raise UnreadableScript(
            f"{quoted(first_word)} has no seat; a line's first word is a seated player's name, "
            f"or one of: {', '.join(SETUP_WORDS)}, draws, all"
        )
    return ScriptedGame(setup.names, setup.start(draws))


def _play(table: ScriptedGame, words: Sequence[str]) -> None:
    if fold(words[0]) == "all":
        _all_pass(table.game, words[1:])
        return
    seat = read_seat(words[0], table.names)
    leaves = len(words) > 1 and fold(words[1]) == "leave"
    if leaves and words[2:]:
        raise UnreadableScript("write nothing after 'leave'")
    move = None if leaves else read_move(words[1:], table.names)
    try:
        if move is None:
            table.game.leave(seat)
        elif move.verb is Verb.PROVE:
            table.game.play(seat, Move(Verb.PROVE, cards=table.game.view(seat).hand))
        else:
            table.game.play(seat, move)
    except IllegalMove as reason:
        said = write_move(move, table.names) if move else "leave"
        raise IllegalScript(
            f"{table.names[seat]} cannot '{said}': {reason}{_whose_move(table, seat)}"
        ) from None


def _whose_move(table: ScriptedGame, mover: int) -> str:
    question = table.game.state.question
    if question is None or mover in question.seats:
        return ""
    return f"; {' or '.join(table.names[seat] for seat in question.seats)} is next"


def _all_pass(game: OpenGame, words: Sequence[str]) -> None:
    if [fold(word) for word in words] != ["pass"]:
        raise UnreadableScript("the only move that all can make at once is 'all pass'")
    window = game.state.question
    if not isinstance(window, q.ChallengeWindow | q.BlockWindow):
        raise IllegalScript("nobody can pass: there is nothing to challenge or block now")
    for seat in window.seats:
        game.play(seat, PASS)

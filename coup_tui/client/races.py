"""Whether a challenge or a block came too late, going by what the game made of its window."""

from typing import TypeGuard

from coup_engine import Move, Verb
from coup_engine import events as e
from coup_engine import questions as q
from coup_protocol import GameScene, Problem, Reason
from coup_tui.text import Line, problem_text, say

_FIRSTS = {e.Challenged: Reason.CHALLENGED_FIRST, e.Blocked: Reason.BLOCKED_FIRST}


def is_racing(answer: object) -> TypeGuard[Move]:
    return isinstance(answer, Move) and answer.verb in (Verb.CHALLENGE, Verb.BLOCK)


class Races:
    """The same whether the host refused the answer, or the window had closed before it was sent."""

    def __init__(self) -> None:
        self._opened_at: dict[int, int] = {}  # by question: how many events there were by then
        self._entered: int | None = None  # the same, of the window whose outcome is awaited
        self._answered = 0

    def answer(self, number: int, answer: object) -> None:
        """The player has answered this question, in time or not. Only the first answer counts."""
        if number > self._answered:
            self._answered = number
            self._entered = self._opened_at.get(number) if is_racing(answer) else None

    def follow(self, game: GameScene) -> Line:
        """What to tell the player, once, if they have lost the race."""
        question, me = game.view.question, game.view.seat
        if isinstance(question, q.ChallengeWindow | q.BlockWindow):
            self._opened_at[question.number] = len(game.events)
        for event in () if self._entered is None else game.events[self._entered :]:
            if reason := _FIRSTS.get(type(event)):
                lost = event.seat != me and Problem(reason, game.players[event.seat].name)
            elif isinstance(event, e.TurnBegan) or (type(event), event.seat) == (e.Passed, me):
                lost = Problem(Reason.TOO_LATE)
            else:
                continue
            self._entered = None
            return say(problem_text(lost), "bold gold") if lost else ()
        return ()

"""Plays this machine's bot seats: each thinks on a thread, and pauses as a person would."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from random import Random

from coup_engine import questions as q
from coup_engine.bots import BotError, Policy, UnknownBot, decide, load_policy
from coup_engine.bots.reputation import Acquainted, Reputation
from coup_engine.moves import Move
from coup_protocol.core.node import Node
from coup_protocol.core.scene import GameScene
from coup_protocol.core.scene_builder import BotQuestion
from coup_protocol.wire.lobby import Player
from coup_protocol.wire.problems import Problem, Reason

# In seconds. The pause depends on the question alone, never on the answer or the hand.
_TURN_PAUSE = (1.4, 2.6)
_ANSWER_PAUSE = (0.9, 2.2)

_Asked = tuple[bytes, int, int]  # game, seat, question
_Identity = tuple[bytes, str]


class BotSeats:
    def __init__(
        self,
        node: Node,
        think: float | None,
        wake: Callable[[], None],
        notify: Callable[[Problem], None],
    ) -> None:
        self._node, self._think, self._wake, self._notify = node, think, wake, notify
        self._random = Random(node.config.entropy(16))
        self._game = self._hurried_game = b""
        self._policies: dict[int, tuple[Policy, threading.Lock]] = {}
        self._thinking: dict[_Asked, asyncio.Task[None]] = {}
        self._reputations: dict[_Identity, Reputation] = {}
        self._players: tuple[Player, ...] = ()

    def update(self, game: GameScene | None) -> None:
        """Start on each new question, and stop on those that have closed."""
        if game:
            self._players = game.players
            if game.report and game.id == self._game:
                self._look_back(game)
        asked = {(each.game, each.seat, each.number): each for each in self._node.bot_questions()}
        for key in [key for key in self._thinking if key not in asked]:
            self._thinking.pop(key).cancel()
        for key, question in asked.items():
            if key not in self._thinking or self._thinking[key].done():
                question = question._replace(events=tuple(question.events))
                random = Random(self._random.getrandbits(64))
                self._thinking[key] = asyncio.create_task(self._answer(question, random))

    def hurry(self, game: bytes) -> None:
        """Pause no more in that game."""
        self._hurried_game = game

    def _look_back(self, game: GameScene) -> None:
        """Learn, once, from the hands that the audit has opened to everybody."""
        policies, self._policies = self._policies, {}
        if not any(isinstance(policy, Acquainted) for policy, _ in policies.values()):
            return
        history = self._node.history()
        if history and history.report.is_fair:
            events = [event for moment in history.moments for event in moment.events]
            rules, size = game.view.state.rules, len(game.players)
            for seat, player in enumerate(game.players):
                known = self._reputation(player).after(rules, size, seat, events)
                self._reputations[_identity(player)] = known

    def _reputation(self, player: Player) -> Reputation:
        return self._reputations.get(_identity(player), Reputation())

    async def _answer(self, question: BotQuestion, random: Random) -> None:
        due = time.monotonic() + self._pause(question, random)
        try:
            move = await self._choose(question, random)
        except (BotError, UnknownBot) as error:
            self._notify(Problem(Reason.BOT_FAILED, question.name, str(error)).cleaned())
            move = question.view.default_move()
        await asyncio.sleep(due - time.monotonic())
        self._node.decide(question.game, question.seat, question.number, move)
        self._wake()

    async def _choose(self, question: BotQuestion, random: Random) -> Move:
        if question.game != self._game:
            self._game, self._policies = question.game, {}
        if question.seat not in self._policies:
            policy = load_policy(question.level)()
            if isinstance(policy, Acquainted):
                policy.reputations = dict(enumerate(map(self._reputation, self._players)))
            self._policies[question.seat] = policy, threading.Lock()
        policy, busy = self._policies[question.seat]
        move: Future[Move] = Future()

        def choose() -> None:
            with busy:  # It may still be thinking about a question that has closed.
                if move.set_running_or_notify_cancel():
                    try:
                        move.set_result(decide(policy, question.view, question.events, random))
                    except BotError as error:
                        move.set_exception(error)

        # A plug-in that never returns must not keep the program from ending, as a pool's would.
        threading.Thread(target=choose, daemon=True).start()
        return await asyncio.wrap_future(move)

    def _pause(self, question: BotQuestion, random: Random) -> float:
        if question.game == self._hurried_game:
            return 0.0
        if self._think is not None:
            return self._think
        is_turn = isinstance(question.view.question, q.ChooseAction | q.ChooseKeep)
        timers = self._node.timers
        allowed = (timers.turn if is_turn else timers.answer) or float("inf")
        return min(random.uniform(*(_TURN_PAUSE if is_turn else _ANSWER_PAUSE)), allowed / 2)


def _identity(player: Player) -> _Identity:
    """A player keeps their key under a new name. Added bots share their machine's."""
    return player.machine, player.name if player.added else ""

"""Shows a game's events slowly enough to be followed: in the story, and on the seats."""

from collections import deque
from collections.abc import Iterable

from coup_engine import events as e
from coup_engine.cards import Cards
from coup_protocol import GameScene, Scene
from coup_tui.client.highlights import Highlight
from coup_tui.client.notices import ChatCursor
from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.reactions import chat_line
from coup_tui.client.seats import Card, ShownSeat
from coup_tui.client.story_feed import StoryFeed, StoryItem
from coup_tui.fullscreen.widgets.stage import Stage
from coup_tui.fullscreen.widgets.story import Story

_PACE, _HURRIED_PACE = 0.55, 0.15  # seconds for a line
_LONG_QUEUE, _BULK = 6, 30

FRAME_SECONDS = 0.08
TIMER_SLACK = 0.01  # Wake just after a time has come, not just before.

_FRAMES = 16
_TURN = (0.7, 0.35, 0.1)  # the width of a card in the first frames of turning over


class StoryPace:
    """Fills the story and the stage a sentence at a time."""

    def __init__(self, story: Story, stage: Stage, controller: PromptController) -> None:
        self._story, self._stage, self._narrator = story, stage, controller.narrator
        self._feed = StoryFeed(controller.narrator, controller.scene, controller.remarks)
        self._chat = ChatCursor(controller.scene.chat_count)
        self._queue: deque[StoryItem] = deque()

    def take(self, scene: Scene, game: GameScene, paced: bool) -> list[e.Event]:
        """Queue what is new. Returns the events that are fresh enough to be acted out."""
        items = list(self._feed.take(scene, game))
        is_told_again = bool(items and items[0].is_first)
        if is_told_again:
            self._queue.clear()
            self._story.clear()
            self._stage.show(Highlight())
        fresh = [item.event for item in items if item.event]
        self._queue += items
        if is_told_again or self._backlog > _BULK:
            paced, fresh = False, []
        if not paced:
            self._tell(len(self._queue))
        for chat in self._chat.take(scene):
            self._story.add(chat_line(chat))
        return fresh

    def tell_next(self, hurried: bool) -> float:
        """Tell one sentence. Returns how long to leave it before the next, or 0 if none."""
        spoken = (
            count
            for count, item in enumerate(self._queue, 1)
            if item.line and item.event and not isinstance(item.event, e.TurnBegan | e.Secret)
        )
        count = next(spoken, 0)  # Secrets take no time, or the pace would betray them.
        self._tell(count or len(self._queue))
        if not count:
            return 0.0
        return _HURRIED_PACE if hurried or self._backlog > _LONG_QUEUE else _PACE

    @property
    def _backlog(self) -> int:
        return sum(not isinstance(item.event, e.Secret) for item in self._queue)

    def _tell(self, count: int) -> None:
        told = [self._queue.popleft() for _index in range(count)]
        for item in told:
            event = item.event
            self._story.add(item.line, isinstance(event, e.TurnBegan), isinstance(event, e.Secret))
        self._stage.show_events(self._narrator, [item.event for item in told if item.event])


class Motion:
    """Brief animation of coins and cards. The numbers are right from the first frame."""

    def __init__(self) -> None:
        self._frame = 0
        # By seat: the frame at which each effect began, and what it shows.
        self._gains: dict[int, tuple[int, int]] = {}
        self._losses: dict[int, int] = {}
        self._proofs: dict[int, tuple[int, Cards]] = {}
        self._ends = 0

    @property
    def running(self) -> bool:
        return self._frame < self._ends

    def step(self) -> None:
        self._frame += 1

    def start(self, events: Iterable[e.Event]) -> None:
        for event in events:
            match event:
                case e.Took() | e.Refunded():
                    self._gains[event.seat] = (self._frame, event.coins)
                    if isinstance(event, e.Took) and event.victim is not None:
                        self._gains[event.victim] = (self._frame, -event.coins)
                case e.Acted() if event.paid:
                    self._gains[event.seat] = (self._frame, -event.paid)
                case e.Lost():
                    self._losses[event.seat] = self._frame
                    self._proofs.pop(event.seat, None)
                case e.Proved():
                    self._proofs[event.seat] = (self._frame, event.cards)
                case _:
                    continue
            self._ends = self._frame + _FRAMES

    def applied(self, view: ShownSeat, face_down: bool) -> ShownSeat:
        if not self.running:
            return view
        began, gain = self._gains.get(view.seat, (-_FRAMES, 0))
        if (age := self._frame - began) < _FRAMES:
            flying = max(abs(gain) - age // 2, 0)
            view = view._replace(gain=gain, in_flight=flying if gain > 0 else -flying)
        cards = list(view.cards)
        began, shown = self._proofs.get(view.seat, (-_FRAMES, ()))
        if (age := self._frame - began) < _FRAMES and face_down and not view.out:
            turning = _turning(min(age, _FRAMES - 1 - age))
            cards[: len(shown)] = [Card(card, turning=turning) for card in shown]
        if turning := _turning(self._frame - self._losses.get(view.seat, -_FRAMES)):
            cards[-1] = cards[-1]._replace(turning=turning)
        return view._replace(cards=tuple(cards))


def _turning(age: int) -> float:
    return _TURN[age] if age < len(_TURN) else 0.0

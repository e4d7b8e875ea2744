"""Shows a game's story, and its stage, at a pace that can be read."""

from collections import deque

from coup_engine import events as e
from coup_protocol import GameScene, Scene
from coup_tui.client.notices import ChatCursor
from coup_tui.client.story_feed import StoryFeed
from coup_tui.fullscreen.widgets.stage import Act, Stage
from coup_tui.fullscreen.widgets.story import Story
from coup_tui.text import Line, Narrator

_PACE, _HURRIED_PACE = 0.55, 0.15  # seconds for a line
_LONG_QUEUE, _BULK = 6, 30


class StoryPace:
    def __init__(self, story: Story, stage: Stage, narrator: Narrator, scene: Scene) -> None:
        self._story, self._stage, self._narrator = story, stage, narrator
        self._feed, self._chat = StoryFeed(narrator, scene), ChatCursor(scene.chat_count)
        self._queue: deque[tuple[e.Event, Line]] = deque()

    def take(self, scene: Scene, game: GameScene, paced: bool) -> list[e.Event]:
        """Queue what is new. Returns the events that are fresh enough to be animated."""
        items = list(self._feed.take(scene, game))
        if items and items[0].is_first:
            paced = False
            self._queue.clear()
            self._story.clear()
            self._stage.show(Act())
            self._story.add(items.pop(0).line)
        fresh = [(item.event, item.line) for item in items if item.event]
        self._queue += fresh
        if not paced or len(self._queue) > _BULK:
            self._tell(len(self._queue))
            fresh = []
        for chat in self._chat.take(scene):
            self._story.add(((f"{chat.name} › ", "bold chat"), (chat.text, "chat")))
        for item in items:
            self._story.add(() if item.event else item.line)
        return [event for event, _line in fresh]

    def tell_next(self, hurried: bool) -> float:
        """Tell one sentence. Returns how long to leave it before the next, or 0 if none."""
        spoken = (
            count
            for count, (event, line) in enumerate(self._queue, 1)
            if line and not isinstance(event, e.TurnBegan | e.Secret)
        )
        count = next(spoken, 0)  # Secrets take no time, or the pace would betray them.
        self._tell(count or len(self._queue))
        if not count:
            return 0.0
        return _HURRIED_PACE if hurried or len(self._queue) > _LONG_QUEUE else _PACE

    def _tell(self, count: int) -> None:
        told = [self._queue.popleft() for _index in range(count)]
        for event, line in told:
            self._story.add(line, isinstance(event, e.TurnBegan), isinstance(event, e.Secret))
        self._stage.show_events(self._narrator, [event for event, _line in told])

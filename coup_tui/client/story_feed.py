"""Feeds the story and the stage with a game's events, at a pace that can be read, and its chat."""

from collections import deque
from collections.abc import Sequence

from coup_engine import events as e
from coup_protocol import GameScene, Scene
from coup_tui.fullscreen.widgets.stage import Act, Stage
from coup_tui.fullscreen.widgets.story import Story
from coup_tui.text.i18n import _, problem_text
from coup_tui.text.narration import Line, Narrator, say, toned

_PACE, _HURRIED_PACE = 0.55, 0.15  # seconds for a line
_LONG_QUEUE, _BULK = 6, 30

_STRESSED: dict[type[e.Event], str] = {
    e.Challenged: "gold",
    e.WentOut: "danger",
    e.Won: "bold gold",
}


class StoryFeed:
    def __init__(self, story: Story, stage: Stage, narrator: Narrator, scene: Scene) -> None:
        self._story, self._stage, self._narrator = story, stage, narrator
        self._events: Sequence[e.Event] | None = None
        self._taken = self._fouls = 0
        self._chat_count, self._host = scene.chat_count, scene.lobby.host
        self._queue: deque[tuple[e.Event, Line]] = deque()

    @property
    def is_behind(self) -> bool:
        return bool(self._queue)

    def take(self, scene: Scene, game: GameScene, paced: bool) -> Sequence[e.Event]:
        """Queue what is new. Returns the events that are fresh enough to be animated."""
        if game.events is not self._events:  # The first scene, or a new host's shorter log.
            self._events, self._taken, paced = game.events, 0, False
            self._queue.clear()
            self._story.clear()
            self._stage.show(Act())
            aim = _("The last with a hidden card wins. Anybody may claim any character.")
            self._story.add(say(aim, "muted"))
        events = game.events[self._taken :]
        self._taken += len(events)
        self._queue.extend((event, self._narrator.tell(event)) for event in events)
        if not paced or len(self._queue) > _BULK:
            self._tell(len(self._queue))
            events = ()
        self._take_talk(scene, game)
        self._take_host(scene)
        return events

    def tell_next(self, hurried: bool) -> float:
        """Tell one sentence. Returns how long to leave it before the next."""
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
            secret = isinstance(event, e.Secret)
            tone = "italic" if secret else _STRESSED.get(type(event), "")
            self._story.add(toned(line, tone), isinstance(event, e.TurnBegan), secret)
        self._stage.show_events(self._narrator, [event for event, _line in told])

    def _take_talk(self, scene: Scene, game: GameScene) -> None:
        if fresh := max(scene.chat_count - self._chat_count, 0):
            for chat in scene.chat[-fresh:]:
                self._story.add(((f"{chat.name} › ", "bold chat"), (chat.text, "chat")))
        self._chat_count = scene.chat_count
        for foul in game.fairness.fouls[self._fouls :]:
            self._story.add(say(problem_text(foul), "bold danger"))
        self._fouls = len(game.fairness.fouls)

    def _take_host(self, scene: Scene) -> None:
        before, self._host = self._host, scene.lobby.host
        if self._host == before:
            return
        if scene.hosting:
            self._story.add(say(_("Your machine hosts the table now."), "gold"))
        elif host := scene.lobby.member_at(self._host):
            self._story.add(say(_("{name} hosts the table now.").format(name=host.name), "gold"))

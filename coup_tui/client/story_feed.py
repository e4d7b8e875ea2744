"""A game's story, as the items that are new since the last look."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coup_engine import events as e
from coup_protocol import GameScene, Scene
from coup_tui.text import Line, Narrator, _, problem_text, say, toned

_STRESSED: dict[type[e.Event], str] = {
    e.Challenged: "gold",
    e.WentOut: "danger",
    e.Won: "bold gold",
}


class StoryItem(NamedTuple):
    line: Line  # empty for an event that goes without saying
    event: e.Event | None = None
    is_first: bool = False  # the story starts, or starts again, with this item


class StoryFeed:
    def __init__(self, narrator: Narrator, scene: Scene) -> None:
        self._narrator, self._host = narrator, scene.lobby.host
        self._events: Sequence[e.Event] | None = None
        self._taken = self._fouls = 0

    def take(self, scene: Scene, game: GameScene) -> Iterator[StoryItem]:
        if game.events is not self._events:  # The first scene, or a new host's shorter log.
            self._events, self._taken = game.events, 0
            aim = _("The last with a hidden card wins. Anybody may claim any character.")
            yield StoryItem(say(aim, "muted"), is_first=True)
        events, self._taken = game.events[self._taken :], len(game.events)
        for event in events:
            tone = "italic" if isinstance(event, e.Secret) else _STRESSED.get(type(event), "")
            yield StoryItem(toned(self._narrator.tell(event), tone), event)
        fouls, self._fouls = game.fairness.fouls[self._fouls :], len(game.fairness.fouls)
        for foul in fouls:
            yield StoryItem(say(problem_text(foul), "bold danger"))
        is_new_host, self._host = scene.lobby.host != self._host, scene.lobby.host
        if is_new_host and (news := _new_host(scene)):
            yield StoryItem(say(news, "gold"))


def _new_host(scene: Scene) -> str:
    host = scene.lobby.member_at(scene.lobby.host)
    if scene.hosting and scene.me and scene.me.is_on_phone:
        return _("The machine that serves your phone hosts the table now.")
    if scene.hosting:
        return _("Your machine hosts the table now.")
    if host and host.is_on_phone:
        text = _("The machine that serves {name}'s phone hosts the table now.")
        return text.format(name=host.name)
    return _("{name} hosts the table now.").format(name=host.name) if host else ""

"""A game's story, as the items that are new since the last look."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coup_engine import events as e
from coup_protocol import ClockKind, ClockNote, GameScene, Member, Scene
from coup_protocol.wire.limits import MORE_TIME
from coup_tui.client.table_status import prospect
from coup_tui.text import Line, Narrator, _, problem_text, say, sentences, toned

_STRESSED: dict[type[e.Event], str] = {
    e.Challenged: "gold",
    e.WentOut: "danger",
    e.Won: "bold gold",
}
_CLOCK = {
    ClockKind.TIMED_OUT: sentences.TIMES_OUT,
    ClockKind.MORE_TIME: sentences.TAKES_MORE_TIME,
    ClockKind.PAUSED: sentences.PAUSES,
    ClockKind.RESUMED: sentences.RESUMES,
}


class StoryItem(NamedTuple):
    line: Line  # empty for an event that goes without saying
    event: e.Event | None = None
    is_first: bool = False  # the story starts, or starts again, with this item


class StoryFeed:
    def __init__(self, narrator: Narrator, scene: Scene, remarks: Sequence[Line] = ()) -> None:
        """`remarks` is a list that grows, of lines for this player alone."""
        self._narrator, self._host, self._remarks = narrator, scene.lobby.host, remarks
        self._events: Sequence[e.Event] | None = None
        self._taken = self._notes = self._fouls = 0
        self._remarked = len(remarks)
        others = (member for member in scene.lobby.members if member != scene.me)
        self._prospects = {member.machine: _standing(scene, member) for member in others}

    def take(self, scene: Scene, game: GameScene) -> Iterator[StoryItem]:
        if game.events is not self._events:  # The first scene, or a new host's shorter log.
            self._events, self._taken, self._notes = game.events, 0, 0
            aim = _("The last with a hidden card wins. Anybody may claim any character.")
            yield StoryItem(say(aim, "muted"), is_first=True)
            if scene.evening.hints and game.view.seat is not None:
                hints = _("This table allows hints: ask the coach whenever you have a choice.")
                yield StoryItem(say(hints, "good"))
        yield from self._play(game)
        remarks, self._remarked = self._remarks[self._remarked :], len(self._remarks)
        yield from map(StoryItem, remarks)
        fouls, self._fouls = game.fairness.fouls[self._fouls :], len(game.fairness.fouls)
        for foul in fouls:
            yield StoryItem(say(problem_text(foul), "bold danger"))
        is_new_host, self._host = scene.lobby.host != self._host, scene.lobby.host
        if is_new_host and (news := _new_host(scene)):
            yield StoryItem(say(news, "gold"))
        yield from self._latecomers(scene, game)

    def _play(self, game: GameScene) -> Iterator[StoryItem]:
        """The events, each after the notes on the clock that belong before it."""
        notes, first, self._taken = game.clock_notes, self._taken, len(game.events)
        for index in range(first, self._taken + 1):
            while self._notes < len(notes) and notes[self._notes].at <= index:
                self._notes += 1
                yield StoryItem(clock_line(notes[self._notes - 1], game, self._narrator))
            if index < self._taken:
                event = game.events[index]
                tone = "italic" if isinstance(event, e.Secret) else _STRESSED.get(type(event), "")
                yield StoryItem(toned(self._narrator.tell(event), tone), event)

    def _latecomers(self, scene: Scene, game: GameScene) -> Iterator[StoryItem]:
        """Whoever has come, or has moved between watching, the line and a seat."""
        players = {(player.machine, player.name) for player in game.players}
        people = [member for member in scene.lobby.members if not member.added]
        for member in () if game.report else people:
            before, now = self._prospects.get(member.machine), _standing(scene, member)
            self._prospects[member.machine] = now  # A new host gives out new ids.
            if now == before or (member.machine, member.name) in players:
                continue
            if member != scene.me:
                news = _arrival(*now[:2]).format(name=member.name)
                yield StoryItem(say(news, "gold"))
            elif news := prospect(scene):
                yield StoryItem(say(news, "good"))


def clock_line(note: ClockNote, game: GameScene, narrator: Narrator) -> Line:
    if note.seat is None:
        return say(_("The pause is over, and the game goes on."), "gold")
    voices = _CLOCK[note.kind]
    then = game.events[note.at] if note.at < len(game.events) else None
    if note.kind is ClockKind.TIMED_OUT and isinstance(then, e.Passed):
        voices = sentences.TIMES_OUT_AND_BELIEVES if then.claim else sentences.TIMES_OUT_AND_PASSES
    return toned(narrator.about(voices, note.seat, seconds=f"{MORE_TIME:g}"), "gold")


def _standing(scene: Scene, member: Member) -> tuple[bool, bool, str]:
    """Seated, in line, and for the viewer alone their place in it."""
    own = prospect(scene) if member == scene.me else ""
    return member.seated, member.machine in scene.evening.queue, own


def _arrival(is_seated: bool, is_in_line: bool) -> str:
    if is_seated:
        return _("{name} is here, and plays in the next game.")
    if is_in_line:
        return _("{name} is here, and is in line for a seat.")
    return _("{name} is here, and is watching.")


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

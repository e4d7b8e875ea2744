"""The rules of the score, the match and the queue."""

from collections.abc import Iterable

from msgspec.structs import replace

from coup_engine import events as e
from coup_protocol.core.state import lobby_rules as lobbies
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.evening import Evening, Score, SetEvening
from coup_protocol.wire.lobby import Kind, Lobby, Member
from coup_protocol.wire.messages import Start
from coup_protocol.wire.problems import ProtocolError, Reason


def configured(evening: Evening, request: SetEvening) -> Evening:
    """A match that is over goes on if it is made longer."""
    is_decided = evening.is_decided and request.first_to == evening.first_to
    return replace(evening, first_to=request.first_to, hints=request.hints, is_decided=is_decided)


def queued(evening: Evening, machine: bytes, wants_seat: bool) -> Evening:
    queue = [key for key in evening.queue if wants_seat or key != machine]
    if wants_seat and machine not in queue:
        queue.append(machine)
    return replace(evening, queue=tuple(queue[: limits.MAX_SPECTATORS]))


def seat_the_queue(lobby: Lobby, evening: Evening) -> tuple[Lobby, Evening]:
    """Free seats go to those who wait, and between games so do those of added bots."""
    members = map(lobby.member_at, dict.fromkeys(evening.queue))
    waiting = [m for m in members if m and not m.seated and m.kind is not Kind.BOT]
    while waiting:
        bots = [member for member in reversed(lobby.seated) if member.added]
        if lobbies.is_full(lobby):
            if lobby.playing or not bots:
                break
            lobby = lobbies.without(lobby, min(bots, key=lambda bot: bot.wins).id)
        lobby = lobbies.grant(lobby, waiting.pop(0), f.Sit(True))
    return lobby, replace(evening, queue=tuple(member.machine for member in waiting))


def with_wins(lobby: Lobby, evening: Evening) -> tuple[Lobby, Evening]:
    """The higher count holds. The lobby forgets who leaves, and a 0.1.0 host keeps no score."""
    scores = {score.name: score for score in evening.scores}
    for member in lobby.members:
        score = scores.get(member.name) or Score(member.name)
        if score.wins > member.wins:
            lobby = lobbies.changed(lobby, member, wins=score.wins)
        elif score.wins < member.wins:
            scores[member.name] = replace(score, wins=min(member.wins, limits.MAX_POINTS))
    return lobby, _with_scores(evening, scores.values())


def started(lobby: Lobby, evening: Evening) -> tuple[Lobby, Evening]:
    """Once somebody has the wins that take the match, the next game begins another."""
    wins = [score.wins for score in evening.scores] + [member.wins for member in lobby.members]
    if 0 < evening.first_to <= max(wins, default=0):
        members = tuple(replace(member, wins=0) for member in lobby.members)
        lobby, evening = replace(lobby, members=members), replace(evening, scores=())
    return lobby, replace(evening, is_decided=False)


def finished(evening: Evening, start: Start, events: Iterable[e.Event]) -> Evening:
    """After a game that has a winner. An earlier host may have scored it already."""
    if evening.last_scored == start.number:
        return evening
    ends = (event.seat for event in events if isinstance(event, e.WentOut | e.Left | e.Won))
    names = [start.players[seat].name for seat in dict.fromkeys(ends)]  # the winner last
    scores = {score.name: score for score in evening.scores}
    for outlasted, name in enumerate(names):
        old = scores.pop(name, Score(name))
        points = old.wins + (name == names[-1]), old.outlasted + outlasted
        scores[name] = Score(name, *(min(count, limits.MAX_POINTS) for count in points))
    is_decided = 0 < evening.first_to <= scores[names[-1]].wins
    evening = replace(evening, is_decided=is_decided, last_scored=start.number)
    return _with_scores(evening, scores.values())


def renamed(evening: Evening, member: Member, name: str) -> Evening:
    """The score goes with its player, who may not take that of somebody who has left."""
    if any(score.name == name for score in evening.scores):
        raise ProtocolError(Reason.NAME_TAKEN)
    scores = [replace(s, name=name) if s.name == member.name else s for s in evening.scores]
    return _with_scores(evening, scores)


def _with_scores(evening: Evening, scores: Iterable[Score]) -> Evening:
    """If there are too many, those go that have not played for longest."""
    return replace(evening, scores=tuple(scores)[-limits.MAX_SCORES :])

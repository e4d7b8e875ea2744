"""The rules of the lobby. Each function takes a lobby and returns the next."""

from collections.abc import Callable, Collection, Sequence

from msgspec.structs import astuple, replace

from coup_engine.rules import MAX_SEATS, MIN_SEATS
from coup_protocol.wire import frames as f
from coup_protocol.wire import limits
from coup_protocol.wire.lobby import Kind, Lobby, Member, Player, Wish
from coup_protocol.wire.messages import Start
from coup_protocol.wire.problems import ProtocolError, Reason
from coup_protocol.wire.text import looks_like, numbered

_MANY = limits.MAX_POINTS  # games or wins


def admit(lobby: Lobby, machine: bytes, wish: Wish, busy: Collection[bytes] = ()) -> Lobby:
    """Let a machine in. Somebody who crashed and is back gets their old score, unless `busy`."""
    if own := lobby.member_at(machine):  # An earlier host may have lied about its kind.
        put_right = replace(own, kind=wish.kind, ready=wish.kind is Kind.BOT)
        return _each(lobby, lambda m: put_right if m is own and m.kind is not wish.kind else m)
    wins = 0
    for absent in lobby.members:
        if absent.away and absent.name == wish.name and absent.machine not in busy:
            lobby, wins = without(lobby, absent.id), absent.wins
    if wish.seated and is_full(lobby):
        raise ProtocolError(Reason.TABLE_FULL)
    if not wish.seated:
        _check_room_to_watch(lobby)
    member = Member(wish.name, machine, wish.kind, id=0, seated=wish.seated, level=wish.level)
    return _add(lobby, replace(member, wins=wins))


def add_bot(lobby: Lobby, machine: bytes, name: str, level: str) -> Lobby:
    _check_room_to_sit(lobby)
    return _add(lobby, Member(name, machine, Kind.BOT, added=True, id=0, level=level))


def changed(lobby: Lobby, member: Member, **fields: object) -> Lobby:
    return _each(lobby, lambda other: replace(other, **fields) if other.id == member.id else other)


def without(lobby: Lobby, member_id: int) -> Lobby:
    return replace(lobby, members=tuple(m for m in lobby.members if m.id != member_id))


def without_machines(lobby: Lobby, machines: Collection[bytes]) -> Lobby:
    return replace(lobby, members=tuple(m for m in lobby.members if m.machine not in machines))


def with_presence(lobby: Lobby, present: Collection[bytes]) -> Lobby:
    if all(member.away != (member.machine in present) for member in lobby.members):
        return lobby
    return _each(lobby, lambda member: replace(member, away=member.machine not in present))


def grant(lobby: Lobby, member: Member, request: f.Ready | f.Sit | f.StepAway) -> Lobby:
    """What a member asks for themselves."""
    match request:
        case f.Ready():
            agrees = (request.rules, request.timers) == (lobby.rules, lobby.timers)
            return changed(lobby, member, ready=request.ready and agrees and member.seated)
        case f.StepAway():
            return changed(lobby, member, autopilot=request.away)
        case f.Sit() if request.seated != member.seated:
            (_check_room_to_sit if request.seated else _check_room_to_watch)(lobby)
            return changed(lobby, member, seated=request.seated, ready=False)
    return lobby


def benched(lobby: Lobby, members: Collection[Member]) -> Lobby:
    """A bot could not sit down again, so only people are."""
    for member in members:
        lobby = lobby if member.kind is Kind.BOT else grant(lobby, member, f.Sit(False))
    return lobby


def without_unready(lobby: Lobby, owner: Member) -> Lobby:
    late = [m for m in lobby.seated if m != owner and (m.away or not m.ready)]
    return benched(lobby, late) if len(lobby.seated) - len(late) >= MIN_SEATS else lobby


def in_order(lobby: Lobby, member_ids: Sequence[int]) -> Lobby:
    places = {member_id: place for place, member_id in enumerate(member_ids)}
    members = sorted(lobby.members, key=lambda member: places.get(member.id, MAX_SEATS))
    return replace(lobby, members=tuple(members))


def renamed(lobby: Lobby, member: Member, name: str) -> Lobby:
    if any(looks_like(name, other.name) for other in lobby.members if other is not member):
        raise ProtocolError(Reason.NAME_TAKEN)
    return changed(lobby, member, name=name)


def configure(lobby: Lobby, request: f.Configure) -> Lobby:
    """Nobody stays ready for rules that they have not seen, nor does a game start by itself."""
    if (request.rules, request.timers) != (lobby.rules, lobby.timers):
        lobby = replace(unready(lobby), start_at=lobby.start_at if lobby.games else None)
    return replace(lobby, rules=request.rules, timers=request.timers, passphrase=request.passphrase)


def is_sound(lobby: Lobby) -> bool:
    """Whether an honest host could have made it. A false one could break the next host."""
    members = lobby.members
    counts = (lobby.term, lobby.admitted, lobby.games, *(member.wins for member in members))
    return (
        len({member.id for member in members}) == len(members)
        and not has_two_players_on_a_machine(members)
        and len(lobby.seated) <= MAX_SEATS
        and len(members) <= MAX_SEATS + limits.MAX_SPECTATORS
        and max(counts) < 2**62  # so that there is room to count on
    )


def is_full(lobby: Lobby) -> bool:
    return len(lobby.seated) >= MAX_SEATS


def may_start(lobby: Lobby) -> bool:
    seated = lobby.seated
    if lobby.playing or is_spent(lobby) or len(seated) < MIN_SEATS or any(m.away for m in seated):
        return False
    if starts_by_itself(lobby):
        return len(seated) >= (lobby.start_at or 0)
    unattended = lobby.start_at is not None
    return all(member.ready for member in seated) and (unattended or lobby.owner is not None)


def starts_by_itself(lobby: Lobby) -> bool:
    """Whether the next game waits for a number of seats, and for nobody's ready mark."""
    return lobby.start_at is not None and not lobby.games


def is_spent(lobby: Lobby) -> bool:
    """Whether the table has had all the games that it was opened for."""
    return not lobby.playing and lobby.games >= (lobby.closes_after or lobby.games + 1)


def players_of(lobby: Lobby) -> tuple[Player, ...]:
    return tuple(map(_as_player, lobby.seated))


def first_entry(lobby: Lobby, game: bytes, host: str, version: int = limits.GAME_VERSION) -> Start:
    """The last winner starts."""
    return Start(
        game=game,
        version=version,
        table=lobby.table,
        number=lobby.games + 1,
        term=lobby.term,
        host=host,
        players=players_of(lobby),
        rules=lobby.rules,
        timers=lobby.timers,
        first=next((i for i, m in enumerate(lobby.seated) if m.id == lobby.last_winner), None),
    )


def inherited(lobby: Lobby, playing: Collection[Player], own_bots: Collection[Player]) -> Lobby:
    """What a new host keeps. The old one may have forged this lobby, to turn guests against it.

    All who are `playing` have seats, other added bots must be its own, nobody is ready, and
    nobody won the last game. No count is so high that it could not go on.
    """
    known = {_as_player(member): member for member in lobby.members}
    lacking = {p: Member(*astuple(p), id=lobby.admitted) for p in playing}
    players = [replace(known.pop(p, lacking[p]), seated=True) for p in playing]
    keys = {player.machine for player in players if not player.added}
    others = [m for p, m in known.items() if (p in own_bots if m.added else m.machine not in keys)]
    seated, watching = ([m for m in others if m.seated is each] for each in (True, False))
    kept = [*players, *seated[: MAX_SEATS - len(players)], *watching[: limits.MAX_SPECTATORS]]
    by_arrival = sorted(kept, key=lambda member: member.id)
    members = tuple(replace(m, id=by_arrival.index(m), wins=min(m.wins, _MANY)) for m in kept)
    return replace(
        unready(replace(lobby, members=members)),
        admitted=len(members),
        games=min(lobby.games, _MANY),
        last_winner=None,
    )


def is_same_player(one: Player, other: Player | None) -> bool:
    """A machine's own player may since have been given a number, or another kind."""
    if other is None or (one.machine, one.added) != (other.machine, other.added):
        return False
    return not one.added or one.name == other.name


def has_two_players_on_a_machine(players: Collection[Player]) -> bool:
    machines = [player.machine for player in players if not player.added]
    return len(set(machines)) < len(machines)


def has_room_to_count(start: Start) -> bool:
    """A host that started at the largest number could leave none for the next game or term."""
    return max(start.number, start.term) <= 2 * _MANY


def _as_player(member: Member) -> Player:
    return Player(member.name, member.machine, member.kind, member.added)


def started(lobby: Lobby, start: Start) -> Lobby:
    return replace(unready(lobby), playing=True, games=start.number)


def finished(lobby: Lobby, winner: Player | None) -> Lobby:
    winners = [member for member in lobby.members if is_same_player(member, winner)]
    lobby = _each(lobby, lambda m: replace(m, wins=m.wins + (m in winners), autopilot=False))
    return replace(lobby, playing=False, last_winner=winners[0].id if winners else None)


def _add(lobby: Lobby, member: Member) -> Lobby:
    name = numbered(member.name, (other.name for other in lobby.members))
    member = replace(member, name=name, id=lobby.admitted, ready=member.kind is Kind.BOT)
    return replace(lobby, members=(*lobby.members, member), admitted=lobby.admitted + 1)


def unready(lobby: Lobby) -> Lobby:
    return _each(lobby, lambda member: replace(member, ready=member.kind is Kind.BOT))


def _each(lobby: Lobby, change: Callable[[Member], Member]) -> Lobby:
    return replace(lobby, members=tuple(map(change, lobby.members)))


def _check_room_to_sit(lobby: Lobby) -> None:
    if is_full(lobby):
        raise ProtocolError(Reason.NO_ROOM)


def _check_room_to_watch(lobby: Lobby) -> None:
    if len(lobby.members) - len(lobby.seated) >= limits.MAX_SPECTATORS:
        raise ProtocolError(Reason.TOO_MANY_SPECTATORS)

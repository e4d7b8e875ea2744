"""Where the host deals with what members ask of the lobby."""

from random import Random

from msgspec.structs import replace

from coup_engine.bots import LEVELS, NAMES, YARDSTICKS
from coup_protocol.core.state import evening_rules as evenings
from coup_protocol.core.state import lobby_rules as lobbies
from coup_protocol.core.state.names import read_new_name
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire import frames as f
from coup_protocol.wire.evening import Bench, BenchUnready, Rename, SetEvening, SetSeats
from coup_protocol.wire.internet import NewInvite
from coup_protocol.wire.lobby import Kind, Lobby, Member, Wish
from coup_protocol.wire.problems import Problem, ProtocolError, Reason


def serve(node_state: NodeState, asker: bytes, request: f.Request) -> Lobby:
    """The lobby after a member's request. Raises ProtocolError with the reason to refuse it."""
    lobby = node_state.joined_lobby
    member = lobby.member_at(asker)
    is_owner = member is not None and member == lobby.owner
    if isinstance(request, NewInvite) and (is_owner or asker == node_state.me):
        node_state.endpoints.secret = node_state.config.entropy(16)
        return lobby
    if member is None:
        raise ProtocolError(Reason.NOT_OWNER)
    if isinstance(request, f.Ready | f.StepAway | f.Sit):
        game = node_state.running_game
        if game and game.referee.start.seats_of(asker) and not isinstance(request, f.StepAway):
            raise ProtocolError(Reason.NOT_NOW)
        if isinstance(request, f.Sit) and _waits(node_state, member, request.seated):
            return lobby
        return lobbies.grant(lobby, member, request)
    if isinstance(request, Rename):
        return _rename(node_state, member, request.statement)
    if not is_owner:
        raise ProtocolError(Reason.NOT_OWNER)
    if lobby.playing:
        raise ProtocolError(Reason.NOT_NOW)
    match request:
        case f.Configure():
            return lobbies.configure(lobby, request)
        case SetEvening():
            node_state.evening = evenings.configured(node_state.evening, request)
            return lobby
        case SetSeats():
            return lobbies.in_order(lobby, request.members)
        case Bench():
            return lobbies.benched(lobby, [m for m in lobby.seated if m.id == request.member])
        case BenchUnready():
            return lobbies.without_unready(lobby, member)
        case f.Remove():
            target = next((m for m in lobby.members if m.id == request.member), None)
            return _remove(node_state, lobby, target) if target and target != member else lobby
        case f.AddBot() if _may_name(node_state, asker, request.level):
            return with_bot(node_state, lobby, request.level)
        case f.SetLevel() if _may_name(node_state, asker, request.level):
            return _set_level(node_state, lobby, request)
    raise ProtocolError(Reason.MALFORMED, detail="no such request")


def admit(node_state: NodeState, machine: bytes, wish: Wish) -> Lobby:
    """A person who finds the table full watches, and joins the queue. Raises ProtocolError."""
    lobby, busy = node_state.joined_lobby, node_state.electorate if node_state.running_game else ()
    try:
        return lobbies.admit(lobby, machine, wish, busy)
    except ProtocolError as error:
        if error.problem.reason is not Reason.TABLE_FULL or wish.kind is Kind.BOT:
            raise
    lobby = lobbies.admit(lobby, machine, replace(wish, seated=False), busy)
    node_state.evening = evenings.queued(node_state.evening, machine, True)
    return lobby


def with_bot(node_state: NodeState, lobby: Lobby, level: str) -> Lobby:
    """Seat a bot that this machine will run."""
    taken = {member.name for member in lobby.members}
    free = [name for name in NAMES if name not in taken]
    name = Random(node_state.config.entropy(8)).choice(free or NAMES)
    lobby = lobbies.add_bot(lobby, node_state.me, name, level)
    node_state.levels[lobby.members[-1].name] = level
    return lobby


def _waits(node_state: NodeState, member: Member, wants_seat: bool) -> bool:
    """Put the member in the queue if there is no seat for them, and otherwise take them out."""
    is_full = lobbies.is_full(node_state.joined_lobby)
    waits = wants_seat and is_full and not member.seated and member.kind is not Kind.BOT
    node_state.evening = evenings.queued(node_state.evening, member.machine, waits)
    return waits


def _rename(node_state: NodeState, member: Member, statement: bytes) -> Lobby:
    """A guest repeats its statement to each new host, in a game too."""
    signed, lobby = read_new_name(statement), node_state.joined_lobby
    if signed.author != member.machine:
        raise ProtocolError(Reason.MALFORMED, detail="a false name")
    if (name := signed.message.name) != member.name:
        if lobby.playing:
            raise ProtocolError(Reason.NOT_NOW)
        lobby = lobbies.renamed(lobby, member, name)
        node_state.evening = evenings.renamed(node_state.evening, member, name)
    node_state.consent.names.note_choice(signed)
    return lobby


def _may_name(node_state: NodeState, asker: bytes, level: str) -> bool:
    """Only this machine's own player may name a plug-in, or a guest could run code here."""
    return asker == node_state.me or level in (*LEVELS, *YARDSTICKS)


def _set_level(node_state: NodeState, lobby: Lobby, request: f.SetLevel) -> Lobby:
    """Only for a bot that this machine runs. Any other seat stays as it is."""
    for bot in lobby.members:
        if bot.id == request.member and bot.added and bot.machine == node_state.me:
            node_state.levels[bot.name] = request.level
            return lobbies.changed(lobby, bot, level=request.level)
    return lobby


def _remove(node_state: NodeState, lobby: Lobby, target: Member) -> Lobby:
    if target.added:
        return lobbies.without(lobby, target.id)
    if target.machine == node_state.me:
        raise ProtocolError(Reason.NOT_OWNER)
    if link := node_state.links.callers.get(target.machine):
        node_state.links.close(link, Problem(Reason.REMOVED))
    return lobbies.without_machines(lobby, [target.machine])

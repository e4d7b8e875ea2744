"""What the adversary may do before the last player sits down, and the game starts by itself."""

from msgspec.structs import replace

from coup_engine import Rules
from coup_protocol.core.judge.referee import read_entry
from coup_protocol.core.roles.hosting import Hosting
from coup_protocol.core.state import lobby_rules as lobbies
from coup_protocol.log.signed import Chain, sign
from coup_protocol.wire import extensions, frames
from coup_protocol.wire.messages import Position
from tests.simulation import dishonest
from tests.simulation.adversary.election_moves import rewind
from tests.simulation.process import PORT
from tests.simulation.stories import key_of
from tests.support.card_cheats import stack_the_court
from tests.support.patching import patch


def _as_entry(member, start):
    return Chain().sign_entry(member.node_state.key, sign(member.node_state.key, start))


def _change_the_start(host, change):
    begin = host.node_state.begin
    changed = lambda first: begin(_as_entry(host, change(read_entry(first).message)))  # noqa: E731
    patch(host.node_state, "begin", changed)


def swap_names(us):
    def change(start):
        mine, theirs = (start.seats_of(key_of(p)) for p in (host, us.random.choice(us.honest)))
        names = dict(zip(mine[:1] + theirs[:1], theirs[:1] + mine[:1], strict=True))
        players = start.players
        swapped = (replace(p, name=players[names.get(i, i)].name) for i, p in enumerate(players))
        return replace(start, players=tuple(swapped))

    if host := us.host:
        _change_the_start(host, change)
        dishonest.cheat_with_the_cards(host, stack_the_court)


def name_the_first_player(us):
    if host := us.host:
        _change_the_start(host, lambda start: replace(start, number=2, first=0))


def draw_lots_again(us):
    def restart():
        game = host.game
        if not (host is us.host and game and game.referee.play.dealer.first is not None):
            return False
        us.hang_up(host, us.honest)
        patch(host.node_state, "game", None)
        patch(host.node_state, "lobby", replace(host.node_state.lobby, playing=False, games=0))
        patch(host.node, "_role", Hosting(host.node_state, host.node_state.lobby.term))
        return True

    if host := us.host:
        us.repeat(restart, 10, every=0.01)


def keep_votes_from_the_lobby(us):
    if us.host:
        collect_votes(us)
        us.world.clock.after(us.random.uniform(3, 8), rewind, us)


def collect_votes(us):
    """Hang up, ask for votes, and then go on as the host of the old term."""
    host = us.host
    us.withhold(us.honest, frames.Welcome, 0.5)
    patch(host.node._role, "_can_serve", lambda link, promised: True)
    us.hang_up(host, us.honest)
    us.world.run_for(0.3)
    for victim in us.honest:
        us.send(host, victim, frames.Canvass(1))
    us.world.run_for(0.3)
    us.hang_up(host, us.honest)


def make_up_a_start(us):
    """A guest serves a game of its own, with other rules, in the name of the honest host."""
    host = us.world.host
    followers = [member for member in us.up if member.node._role.host_link]
    for member in (
        followers if host and host.is_honest and len(host.node_state.lobby.seated) > 1 else ()
    ):
        lobby = replace(host.node_state.lobby, rules=Rules(short_start=True, draft=False))
        start = lobbies.first_entry(lobby, us.random.randbytes(16), host.name)
        status = extensions.Status(Position(1, 0, 1, start.game, bytes(32)))
        victims = [process for process in us.honest if process is not host]
        patch(member.node._role, "_call_the_others", lambda: None)
        for victim in victims:
            member.node_state.links.dial(victim.address, PORT, key_of(victim), 10)
        member.work()
        us.world.run_for(1)
        for victim in victims:
            us.send(member, victim, status, frames.Entry(start.game, 0, _as_entry(member, start)))


LOBBY_MOVES = (
    swap_names,
    name_the_first_player,
    draw_lots_again,
    keep_votes_from_the_lobby,
    make_up_a_start,
)

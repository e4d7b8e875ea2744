"""A machine that is not the host pretends to be, or gets in the way of choosing one."""

import pytest
from msgspec.structs import replace

from coup_engine import Move, Verb
from coup_protocol import Contact, Timers
from coup_protocol.core.judge.referee import Referee
from coup_protocol.core.roles.base import Role
from coup_protocol.log.signed import sign
from coup_protocol.wire import frames
from coup_protocol.wire.messages import HandOver, Position, Vote
from tests.simulation.process import PORT
from tests.simulation.stories import each_version, make_move, on_turn, still_table, wake
from tests.simulation.world import World
from tests.support.patching import patch


class Impostor(Role):
    """Answers every call with `on_call`, and then sends each caller `nag()` at every tick."""

    def __init__(self, process, on_call=(), nag=None):
        super().__init__(process.node_state)
        self.process, self.on_call, self.nag = process, on_call, nag
        process.is_honest = False
        process.is_idle = True
        patch(process.node, "_role", self)
        # So that it does not play on through the others.
        patch(process.node_state.config, "extensions", frozenset())
        for link in self.links:
            patch(link, "extensions", frozenset())

    def called(self, link):
        for frame in self.on_call:
            self.links.send(link, frame)

    def read(self, link, frame, arrived):
        return True

    def tick(self):
        for link in self.links.callers.values() if self.nag else ():
            self.links.send(link, self.nag())

    def unseat_the_host(self):
        patch(self.node_state.election, "promised", self.node_state.election.promised + 1)
        self.links.dial(self.process.world.host.address, PORT, b"", 10)
        self.process.work()


def welcome(process, position):
    node_state = process.node_state
    return frames.Welcome(replace(node_state.lobby, host=node_state.key.public, term=1), position)


def check_the_rest_finish_without(world, impostor):
    honest = [process for process in world.up if process is not impostor]
    wake(world)
    impostor.is_idle = True
    assert world.run_until(lambda: all(process.game.report for process in honest))
    (report,) = {process.game.report for process in honest}
    assert report.is_fair
    return report


@pytest.mark.parametrize("rewind", [0, 1], ids=["at the end of the log", "before its end"])
@pytest.mark.parametrize("padding", [(), (b"a", b"b")], ids=["alone", "with junk votes"])
@each_version
def test_a_seat_cannot_take_the_game_by_a_hand_over_of_its_own(rewind, padding, version):
    world = still_table(4, timers=Timers(30, 30, 15), **version)
    for _ in range(4):
        make_move(on_turn(world), Move(Verb.INCOME))
    cheat = world.processes[3]
    key, game, entries = cheat.node_state.key, cheat.game.id, cheat.game.referee.chain.entries
    log = Referee.from_entries(entries[: len(entries) - rewind])
    vote = sign(key, Vote(log.start.table, 1, key.public, log.position, alone=True))
    votes = (
        vote,
        *(p.node_state.key.public + junk for p, junk in zip(world.up, padding, strict=False)),
    )
    entry = frames.Entry(
        game, len(log.chain), log.chain.sign_entry(key, sign(key, HandOver(game, 1, votes)))
    )
    log.chain.append(entry.entry)
    Impostor(cheat, [welcome(cheat, log.position), entry]).unseat_the_host()
    assert check_the_rest_finish_without(world, cheat).dropped == ("Dee",)


@each_version
def test_a_seat_cannot_unseat_the_host_over_and_over(version):
    world = still_table(4, **version)
    impostor = Impostor(world.processes[3])
    for _ in range(50):
        world.run_until(lambda: world.host)
        patch(impostor.node_state.election, "promised", world.host.node_state.term)
        impostor.unseat_the_host()
        world.run_for(0.2)
    assert world.processes[0].node_state.term <= 2 * 3  # Each success costs two terms.


@pytest.mark.parametrize("seed", range(4))
@each_version
def test_a_latecomer_cannot_make_a_restarted_seat_give_up_its_game(seed, version):
    world = still_table(3, seed=seed, **version)
    victim, late = world.processes[1], world.join("Zed")
    world.run_for(1)
    Impostor(late, [welcome(late, Position())])
    victim.crash()
    world.run_for(1)
    victim.restart()
    assert check_the_rest_finish_without(world, late).dropped == ()


@pytest.mark.parametrize("seated", [True, False], ids=["a seat", "a latecomer"])
@pytest.mark.parametrize("trick", ["a log that never comes", "endless canvassing"])
@each_version
def test_nobody_can_keep_the_others_from_choosing_a_host(seated, trick, version):
    world = still_table(5, **version)
    cheat = world.processes[4] if seated else world.join("Zed")
    world.run_for(1)
    game, terms = cheat.game, iter(range(1, 10**6))
    if trick == "endless canvassing":
        Impostor(cheat, nag=lambda: frames.Canvass(next(terms)))
    else:
        again = frames.Entry(game.id, 0, game.referee.chain.entries[0])
        Impostor(cheat, [welcome(cheat, Position(1, 1, 999, game.id, b"x"))], lambda: again)
    world.host.crash()
    assert world.run_until(lambda: world.host, 60)
    assert "Ana" in check_the_rest_finish_without(world, cheat).dropped


def test_a_host_cannot_leave_its_successor_a_lobby_that_would_crash_it():
    world = World()
    host, heir, _ = world.open_table("Ana"), world.join("Bo"), world.join("Cy")
    world.run_for(1)
    lobby, links = host.node_state.lobby, host.node_state.links
    twins = tuple(replace(member, name="X", ready=True) for member in lobby.members[1:])
    for link in links.callers.values():
        links.send(link, frames.News(replace(lobby, members=twins)))
    host.work()
    world.run_for(0.2)
    host.crash()
    world.run_for(20)
    assert heir.scene.contact is Contact.TOGETHER
    assert [member.name for member in heir.scene.lobby.members] == ["Bo", "Cy"]

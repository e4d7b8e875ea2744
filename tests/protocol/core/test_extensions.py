"""Machines use what they both know. Real 0.1.0 copies are in tests/compat."""

import pytest

from coup_engine import Rules
from coup_protocol import Reason, Verdict
from coup_protocol.core.records import verify
from coup_protocol.wire import extensions, frames, limits
from coup_protocol.wire.codec import BANNER, Framer, decode, encode, framed
from coup_protocol.wire.messages import AnchoredLeave
from tests.simulation.adversary.coalition import Branch
from tests.simulation.stories import VERSION_1, finish_together, key_of, still_table
from tests.simulation.world import TIMERS, World
from tests.support.forged_records import record_of
from tests.support.patching import patch


def test_an_extension_that_only_one_side_knows_is_ignored():
    world = World()
    host = world.open_table("Ana", start_at=2)
    patch(host.node_state.config, "extensions", host.node_state.config.extensions | {"telepathy"})
    guest = world.join("Bo")
    shared = {"game-2", "standby-check", "internet", "ways-in", "evening"}
    assert host.node_state.links.callers[key_of(guest)].extensions == shared
    assert finish_together(world, [host, guest]).verdict is Verdict.FAIR
    assert guest.scene.game.fairness.version == 2


@pytest.mark.parametrize("old", ["Ana", "Bo", "Cy"])
def test_an_old_copy_is_sent_only_frames_of_version_1_through_a_hand_over(old):
    world = World(old_copies=[old])
    receive = world.network._post

    def post(end, data):
        if data and end.process.name == old:
            for body in set(Framer(limits.MAX_FRAME).feed(data)) - {b"", BANNER}:
                decode(body, frames.Frame)
        receive(end, data)

    world.network._post = post
    host = world.open_table("Ana", start_at=4)
    guests = [world.join(name) for name in ("Bo", "Cy", "Dee")]
    world.run_to_turn(2)
    for guest in guests:
        if guest.name != old:
            assert (guest.scene.game.fairness.version, guest.scene.game.fairness.old_copies) == (
                1,
                (old,),
            )
            assert [notice.reason for notice in guest.notices] == [Reason.OLD_COPY]
    host.crash()
    assert finish_together(world, guests).is_fair


def test_an_old_copy_that_comes_late_waits_and_plays_the_next_game():
    world = still_table(2, closes_after=None, old_copies=["Cy"], timers=TIMERS)
    late = world.join("Cy")
    finish_together(world, world.processes[:2])
    world.run_for(1)
    assert (late.is_up, late.game) == (True, None)
    for process in world.processes:
        process.ask(frames.Ready(True, Rules(), TIMERS))
    world.run_for(1)
    assert finish_together(world, world.processes).seats == ("Ana", "Bo", "Cy")
    assert late.scene.game.fairness.version == 1


def test_a_frame_of_an_extension_that_was_not_agreed_on_is_refused():
    world = still_table(2, old_copies=["Bo"])
    guest = world.processes[1]
    status = extensions.Status(guest.node_state.position)
    guest.node_state.links.send_bytes(guest.node._role.host_link, framed(encode(status)))
    world.run_for(0.5)
    assert [notice.reason for notice in guest.notices] == [Reason.MALFORMED]


def test_a_message_of_version_2_is_a_foul_in_a_game_of_version_1():
    host = still_table(2, **VERSION_1).host
    log = Branch(host, host.game.referee.chain.entries)
    chain = log.referee.chain
    leave = AnchoredLeave(host.game.id, length=len(chain), head=chain.head)
    assert not log.add(leave, even_if_false=True)
    report = verify(record_of(host.node_state.key, [*chain.entries, log.frames[0].entry]))
    assert (report.verdict, report.culprit) == (Verdict.FOUL, "Ana")

"""What another machine merely says accuses nobody, stops nobody, and opens no door."""

import pytest

from coup_protocol import Problem, Reason, Timers
from coup_protocol.core import handshake
from coup_protocol.wire import frames, limits
from tests.simulation import dishonest
from tests.simulation.adversary.coalition import Coalition
from tests.simulation.process import PORT
from tests.simulation.stories import still_table
from tests.simulation.world import World
from tests.support.patching import patch


def slander(reason):
    return Problem(reason, "Bo", "Bo looked at the Court.")


def test_no_refusal_puts_a_name_or_a_text_on_a_guests_screen():
    world = still_table(3)
    host, _, witness = world.processes
    Coalition.of(host).send(host, witness, *(frames.Refusal(slander(each)) for each in Reason))
    world.run_for(1)
    assert Problem(Reason.NOT_OWNER) in witness.notices
    assert [notice for notice in witness.notices if "Bo" in str(notice)] == []
    assert witness.is_up


@pytest.mark.parametrize("reason", [Reason.FALSE_STEP, Reason.REMOVED, Reason.NOT_A_TABLE])
def test_nor_does_a_farewell_to_a_newcomer(reason):
    world = World()
    host = world.open_table("Ana")
    patch(
        host.node._role, "_admit", lambda link: host.node_state.links.close(link, slander(reason))
    )
    assert "Bo" not in str(world.join("Cy").node.ending.problem)


@pytest.mark.parametrize("reason", [Reason.REWOUND, Reason.RECORD_FULL])
def test_a_stranger_in_the_handshake_cannot_end_the_hosts_game(reason):
    world = still_table(2)
    host, stranger = world.host, world.open_table("Zed")
    link = stranger.node_state.links.dial(host.address, PORT, b"", 10)
    dishonest.answer_the_greeting_with(stranger, link, frames.Farewell(Problem(reason)))
    stranger.work()
    world.run_for(1)
    assert not link.open
    assert (host.ending, host.notices) == (None, [])


def test_a_caller_with_a_passphrase_does_not_sit_down_at_a_table_that_has_none():
    world = World()
    impostor = world.open_table("Ana")
    guest = world.join("Bo", passphrase="correct horse")
    assert (guest.ending, guest.scene) == (Reason.PASSPHRASE_UNKNOWN, None)
    assert [member.name for member in impostor.scene.lobby.members] == ["Ana"]


def test_a_machine_that_is_called_again_and_again_gets_few_guesses_at_the_passphrase(monkeypatch):
    world = World()
    host = world.open_table("Ana", passphrase="correct horse", start_at=2, timers=Timers(0, 0, 60))
    guest = world.join("Bo", passphrase="correct horse")
    world.run_for(0.2)
    # As an impostor would, it asks for the passphrase at each call, in order to try a guess.
    patch(host.node_state, "knows", lambda key: False)
    patch(host.node_state, "passphrase_to_ask", lambda local: "a guess")
    patch(host.node_state.guesses, "count", lambda address, now: None)
    exchanges, exchange = [], handshake.PassphraseExchange

    def counted(*arguments, caller):
        exchanges.extend([world.now] * caller)
        return exchange(*arguments, caller=caller)

    monkeypatch.setattr(handshake, "PassphraseExchange", counted)
    world.network.reset(guest)
    world.run_for(30)
    a_second, at_once = limits.GUESS_RATE
    assert at_once <= len(exchanges) <= at_once + 30 * a_second

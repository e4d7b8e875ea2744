"""The host's role goes to the next in line, and only when a majority has lost the host."""

import pytest
from msgspec.structs import replace

from coup_engine import Move, Verb
from coup_protocol import Contact, Kind, Member, Reason, Timers, Verdict
from coup_protocol.core.judge.referee import Referee
from coup_protocol.core.records import verify
from coup_protocol.core.roles.base import Role
from coup_protocol.core.state import lobby_rules as lobbies
from coup_protocol.log.signed import Chain, sign
from coup_protocol.wire import frames, limits
from coup_protocol.wire.messages import Answer, Back, Missing, Vote
from tests.simulation import dishonest
from tests.simulation.adversary import election_moves, lobby_moves, moves
from tests.simulation.adversary.coalition import Branch, Coalition
from tests.simulation.stories import (
    VERSION_1,
    catch_bluffing,
    each_version,
    finish_together,
    hand_of,
    key_of,
    make_move,
    on_turn,
    still_table,
)
from tests.simulation.world import TIMERS, World
from tests.support.patching import patch


def lobby_of(*names, **version):
    world = World(**version)
    world.open_table(names[0], timers=Timers(0, 0, 60))
    for name in names[1:]:
        world.join(name)
    world.run_for(1)
    return world


def hosts_of(processes):
    return {process.scene.lobby.host for process in processes}


@pytest.mark.parametrize("seat", [1, 4])
@pytest.mark.parametrize("table", ["version 1", "version 2", "a lobby"])
def test_a_seat_that_calls_an_election_does_not_become_the_host(table, seat):
    if table == "a lobby":
        world = lobby_of("Ana", "Bo", "Cy", "Dee", "Eli")
    else:
        world = still_table(5, **(VERSION_1 if table == "version 1" else {}))
    host, us = world.host, Coalition.of(world.processes[seat])
    election_moves.call_an_election(us)
    world.run_for(10)
    assert hosts_of(us.honest) == {key_of(host)}
    assert {process.scene.contact for process in us.honest} == {Contact.TOGETHER}


@each_version
def test_the_last_in_line_cannot_push_in_when_the_host_dies(version):
    world = still_table(5, **version)
    cheat = world.processes[4]
    us = Coalition.of(cheat)
    world.host.crash()

    def canvass():
        for voter in us.honest:
            us.send(cheat, voter, frames.Canvass(4))

    us.repeat(canvass, 3, every=0.01)
    world.run_for(5)
    assert [vote for vote in us.signed(Vote) if vote.message.candidate == key_of(cheat)] == []
    assert world.host.name == "Bo"


def test_a_host_whose_links_all_break_for_a_moment_stays_the_host():
    world = still_table(4)
    host = world.host
    world.network.reset(host)
    world.run_for(5)
    assert (world.host, host.node_state.term) == (host, 0)


def test_the_role_passes_over_a_machine_that_nobody_can_call():
    world = still_table(5)
    world.processes[1].crash()
    world.host.crash()
    world.run_for(1)
    assert world.host.name == "Cy"


@each_version
def test_votes_that_were_kept_from_the_lobby_void_no_game(version):
    world = lobby_of("Ana", "Bo", "Cy", "Dee", "Eli", **version and {"old_copies": ["Eli"]})
    host, *guests = world.processes
    us = Coalition.of(host)
    lobby_moves.collect_votes(us)
    assert len(us.signed(Vote)) >= 3
    world.run_for(1)
    for process in world.processes:
        process.is_idle = True
        process.ask(frames.Ready(True, host.scene.lobby.rules, host.scene.lobby.timers))
    assert world.run_until(
        lambda: all(g.game and g.game.referee.play.state.question for g in guests)
    )
    make_move(on_turn(world), Move(Verb.INCOME))
    early = Branch(host, guests[0].game.referee.chain.entries[:3])
    early.add(us.hand_over(host, early.referee, 1), even_if_false=True)
    for guest in guests:
        us.send(host, guest, *early.frames)
    world.run_for(2)
    assert [guest.ending for guest in guests] == [None] * 4
    assert not {guest.name for guest in guests} & set(finish_together(world, guests).dropped)


def test_a_host_cannot_have_one_guest_rewound_by_hanging_up_on_the_others():
    world = still_table(5, timers=Timers(30, 30, 15))
    host, victim, *rest = world.processes
    catch_bluffing(world, victim, host)
    us = Coalition.of(host)
    us.some_honest = lambda: [victim]
    election_moves.play_on_with_a_few(us)
    make_move(victim, victim.scene.game.view.moves[0])
    report = finish_together(world, [victim, *rest])
    assert report.is_fair
    assert "Bo" not in report.dropped


def test_nor_by_chaining_its_card_just_as_the_votes_are_cast():
    world = still_table(5)
    host, victim = world.host, world.processes[3]
    catch_bluffing(world, victim, host)
    us, late = Coalition.of(host), Branch(host, host.game.referee.chain.entries)
    us.swallow_answers([victim])
    us.ignore(lambda sender, frame: isinstance(frame, frames.Canvass))
    make_move(victim, victim.scene.game.view.moves[0])
    assert world.run_until(lambda: victim.node_state.election.promised, 2 * limits.STALL_SLACK)
    assert late.add(next(each.raw for each in us.signed(Answer) if each.author == key_of(victim)))
    us.send(host, victim, *late.frames)
    assert world.run_until(lambda: hand_of(victim)[1:] == (), 0.3)
    world.run_for(5)
    assert (victim.ending, len(hand_of(victim)), victim.node_state.term) == (None, 1, 1)


@pytest.mark.parametrize("place", ["the same place", "a later place"])
def test_two_hand_overs_for_one_term_convict_their_signer(place):
    world = still_table(3)
    old, heir, witness = world.processes
    us, log = Coalition.of(old, heir), list(heir.game.referee.chain.entries)
    old.crash()
    assert world.run_until(lambda: witness.node_state.term == 1, 5)
    twin = Branch(old, log)
    if place == "a later place":
        assert twin.add(Back(old.game.id, key_of(heir)))
    twin.member = heir
    assert twin.add(us.hand_over(heir, twin.referee, 1))
    us.send(heir, witness, *twin.frames)
    world.run_for(1)
    report = verify(witness.record)
    assert (report.problem.reason, report.culprit) == (Reason.HOST_FORKED, "Bo")


@pytest.mark.parametrize("move", [election_moves.welcome_to_no_log, election_moves.flicker])
def test_a_host_cannot_keep_the_guests_from_replacing_it(move):
    world = still_table(5, timers=TIMERS)
    move(Coalition.of(world.host))
    guests = world.processes[1:]
    assert world.run_until(lambda: any(guest.node.is_hosting for guest in guests), 30)
    assert finish_together(world, guests).is_fair


def test_nor_by_feeding_them_a_log_that_never_ends():
    world = still_table(4, timers=TIMERS)
    host, *guests = world.processes
    us, role, send = Coalition.of(host), host.node._role, host.node_state.links.send

    def overstate(link, frame):
        if isinstance(frame, frames.Welcome):
            lobby, goal = replace(frame.lobby, term=10**6), replace(frame.position, length=10**6)
            frame = frames.Welcome(lobby, goal)
        send(link, frame)

    patch(host.node_state.links, "send", overstate)
    patch(role._sequencer, "mark_and_drop_seats", lambda present: None)
    patch(role._sequencer, "work", lambda: False)
    us.withhold(guests, frames.News)
    us.ignore(lambda sender, frame: True)
    us.hang_up(host, guests)
    us.repeat(lambda: not moves.say(host, Back(host.game.id, key_of(guests[0]))), 60)
    assert world.run_until(lambda: any(guest.node.is_hosting for guest in guests), 20)


def leave_the_heir_a_lobby(world, change):
    host = world.host
    us = Coalition.of(host)
    for guest in world.processes[1:]:
        if lobby := change(host.scene.lobby, guest):
            us.send(host, guest, frames.News(lobby))
    world.run_for(0.1)
    host.crash()
    world.run_for(2 * limits.LOBBY_GRACE)


@pytest.mark.parametrize(
    "lie",
    ["all are ready", "it starts by itself", "Cy won", "all are bots", "Cy runs a bot", "one id"],
)
def test_a_new_host_is_not_blamed_for_a_lobby_that_the_old_one_showed_to_it_alone(lie):
    def change(lobby, guest):
        ready = tuple(replace(member, ready=True) for member in lobby.members)
        lies = {
            "all are ready": replace(lobby, members=ready),
            "it starts by itself": replace(lobby, start_at=2),
            "Cy won": replace(lobby, last_winner=2),
            "all are bots": replace(lobby, members=tuple(replace(m, kind=Kind.BOT) for m in ready)),
            "Cy runs a bot": lobbies.add_bot(lobby, lobby.members[2].machine, "Zed", "easy"),
            "one id": replace(lobby, members=tuple(replace(m, id=0) for m in ready), last_winner=0),
        }
        return guest.name == "Bo" and lies[lie]

    world = lobby_of("Ana", "Bo", "Cy", "Dee")
    leave_the_heir_a_lobby(world, change)
    assert [(process.name, process.game) for process in world.up] == [
        (name, None) for name in ("Bo", "Cy", "Dee")
    ]
    for process in world.up:
        process.ask(frames.Ready(True, process.scene.lobby.rules, process.scene.lobby.timers))
    world.run_for(1)
    assert [process.game.referee.start.first for process in world.up] == [None] * 3


def test_whoever_was_ready_is_ready_under_the_new_host_too():
    world = lobby_of("Ana", "Bo", "Cy", "Dee")
    for process in world.processes[1:3]:
        process.ask(frames.Ready(True, process.scene.lobby.rules, process.scene.lobby.timers))
    world.run_for(0.1)
    world.host.leave()
    world.run_for(2)
    assert [member.ready for member in world.host.scene.lobby.members] == [True, True, False]


def test_a_new_host_seats_the_players_of_its_game_whatever_the_old_one_said():
    def change(lobby, guest):
        bots = (Member(n, lobby.host, Kind.BOT, added=True, id=ord(n)) for n in "ABCDEFGHK")
        return replace(lobby, members=(guest.scene.me, *bots), admitted=2**62 - 1)

    world = still_table(4, closes_after=None)
    leave_the_heir_a_lobby(world, change)
    assert finish_together(world, world.up).dropped == ("Ana",)
    assert [member.name for member in world.host.scene.lobby.seated] == ["Bo", "Cy", "Dee"]


def test_a_false_lobby_does_not_part_a_guest_from_the_host_of_its_game():
    world = still_table(3)
    host, guest, _ = world.processes
    lobby = host.scene.lobby
    Coalition.of(host).send(host, guest, frames.News(replace(lobby, members=lobby.members * 2)))
    world.run_for(1)
    assert guest.node._role.has_host
    assert guest.scene.lobby.members == lobby.members


def test_a_player_that_comes_back_under_another_name_unseats_no_host():
    world = still_table(5)
    host, cheat = world.host, world.processes[4]
    cheat.is_honest = False
    patch(cheat.node_state.config, "wish", replace(cheat.node_state.config.wish, name="Zed"))
    cheat.ask(frames.Quit())
    world.run_for(10)
    assert (world.host, host.scene.lobby.member_at(key_of(cheat)).name) == (host, "Eli")


def test_a_vote_that_claims_a_long_log_does_not_hold_up_the_next_in_line():
    world = still_table(5)
    election_moves.vote_with_a_long_log(Coalition.of(world.processes[4]))
    world.host.crash()
    world.run_for(2)
    assert world.host.name == "Bo"


@pytest.mark.parametrize(("version", "size"), [({}, 17_000), (VERSION_1, 32_450)])
def test_a_padded_vote_does_not_spoil_the_hand_over(version, size):
    world = still_table(5, **version)
    election_moves.pad_the_vote(Coalition.of(world.processes[4]), size)
    world.host.crash()
    world.run_for(2)
    assert world.host.name == "Bo"


def test_a_host_that_covers_for_a_stalling_friend_is_replaced():
    world = still_table(5, timers=TIMERS)
    host, *honest, friend = world.processes
    us, sequencer = Coalition.of(host, friend), host.node._role._sequencer
    dishonest.stall(friend)
    patch(sequencer, "mark_and_drop_seats", lambda present: None)

    def keep_the_log_moving():
        if host.node.is_hosting:
            sequencer.chain_own(Missing(host.game.id, key_of(friend)))
            sequencer.chain_own(Back(host.game.id, key_of(friend)))

    us.repeat(keep_the_log_moving, 600, every=5)
    assert "Eli" in finish_together(world, honest).dropped


def test_a_voter_that_crashes_still_knows_that_the_term_is_over():
    world = still_table(3)
    host, _, voter = world.processes
    voter.dies_after = lambda effect: bool(getattr(effect, "place", None) and effect.place.promised)
    world.network.split([host])
    assert world.run_until(lambda: voter.node is None, 2 * limits.SILENCE)
    world.processes[1].crash()
    world.network.mend()
    voter.restart()
    report = finish_together(world, [host, voter])
    assert (report.verdict, report.dropped) == (Verdict.FAIR_UNOPENED, ("Bo",))


class FalseVoter(Role):
    """Votes, claims a later game, and serves a `start` of its own making."""

    def __init__(self, node_state, first):
        super().__init__(node_state)
        self.first, self.was_asked = first, False

    def read(self, link, frame, arrived):
        log = Referee(self.first)
        if isinstance(frame, frames.Canvass):
            vote = Vote(log.start.table, frame.term, link.key, log.position)
            self.links.send(link, frames.Ballot(frame.term, sign(self.node_state.key, vote)))
        elif isinstance(frame, frames.Fetch):
            self.was_asked = True
            self.links.send(link, frames.Entry(log.start.game, 0, self.first))
        return True


def test_a_start_that_a_voter_makes_up_blames_nobody_and_puts_nobody_out():
    world = lobby_of("Ana", "Bo", "Cy", "Dee", "Eli")
    host, heir, cheat, *_ = world.processes
    node_state, cheat.is_honest = cheat.node_state, False
    start = replace(lobbies.first_entry(node_state.lobby, bytes(16), "Dee"), version=1)
    role = FalseVoter(node_state, Chain().sign_entry(node_state.key, sign(node_state.key, start)))
    patch(cheat.node, "_role", role)
    host.crash()
    node_state.links.dial(heir.address, heir.node_state.port, key_of(heir), 10)
    cheat.work()
    assert world.run_until(lambda: world.host, 30)
    assert role.was_asked
    assert [(p.ending, p.game, p.notices) for p in world.up if p.is_honest] == [
        (None, None, [])
    ] * 3


def test_a_former_host_of_a_table_that_starts_by_itself_plays_under_its_successor():
    world = World()
    ana = world.open_table("Ana", start_at=4, closes_after=1)
    bo, _ = world.join("Bo"), world.join("Cy")
    world.run_for(1)
    world.network.split([ana])
    assert world.run_until(lambda: world.host is bo, 10)
    world.network.mend()
    assert world.run_until(lambda: ana.scene.lobby.host == key_of(bo), 10)
    world.join("Dee", at=bo)
    assert world.run_until(lambda: all(process.game for process in world.processes), 2)
    assert finish_together(world, world.processes).verdict is Verdict.FAIR
    assert ana.ending in (None, Reason.TABLE_CLOSED)

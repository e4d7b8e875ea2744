"""A seat signs only the game that its player agreed to, under their own name, by fair lots."""

from collections import Counter

import pytest
from msgspec.structs import replace

from coup_engine import Rules
from coup_protocol import Kind, Player, Reason, Timers, Verdict
from coup_protocol.core.roles import hosting
from coup_protocol.core.state import lobby_rules as lobbies
from coup_protocol.log.signed import Chain, sign
from coup_protocol.wire import frames, limits
from coup_protocol.wire.extensions import Status
from coup_protocol.wire.lobby import Wish
from coup_protocol.wire.messages import Position
from tests.simulation.adversary import lobby_moves
from tests.simulation.adversary.coalition import Coalition
from tests.simulation.stories import each_version, finish_together, key_of, on_turn, still_table
from tests.simulation.world import TIMERS, World
from tests.support.patching import patch

READY = frames.Ready(True, Rules(), TIMERS)


def table_of(*names, move=None, **options):
    """The last to join starts the game. The host makes its move just before."""
    world = World(options.pop("seed", 0), options.pop("old_copies", ()))
    host = world.open_table(names[0], **options)
    for name in names[1:]:
        if move and name == names[-1]:
            move(Coalition.of(host))
        world.join(name)
    world.run_for(1)
    return world


def change_the_start(monkeypatch, change):
    honest = lobbies.first_entry
    monkeypatch.setattr(lobbies, "first_entry", lambda *args: change(honest(*args)))


def start_without_asking(host):
    members = tuple(replace(member, ready=True) for member in host.node_state.lobby.members)
    patch(host.node_state, "lobby", replace(host.node_state.lobby, members=members))
    host.node._role._start()
    host.world.run_for(1)


def check_refused(*guests):
    for guest in guests:
        problem = guest.scene.problem
        assert (problem.reason, problem.name) == (Reason.HOST_CHANGED_TERMS, "Ana")


@each_version
def test_nobody_signs_a_game_in_which_the_host_has_swapped_names(version):
    world = table_of("Ana", "Bo", "Cy", move=lobby_moves.swap_names, start_at=3, **version)
    check_refused(*world.processes[1:])
    assert [guest.game for guest in world.processes[1:]] == [None, None]


def test_a_guest_checks_its_own_name_against_the_one_that_it_asked_for(monkeypatch):
    admit = lobbies.admit
    rename = lambda wish: replace(wish, name="Cy") if wish.name == "Bo" else wish  # noqa: E731
    monkeypatch.setattr(lobbies, "admit", lambda a, b, wish, *c: admit(a, b, rename(wish), *c))
    guest = table_of("Ana", "Bo", start_at=2).processes[1]
    assert (guest.ending, guest.game) == (Reason.TABLE_LOST, None)


@pytest.mark.parametrize("as_whom", ["itself", "a machine of its own"])
def test_the_host_cannot_renumber_a_player_to_take_their_name(as_whom):
    world = table_of("Ana", "Bo")
    host, guest = world.processes
    lobby, (ana, bo) = host.scene.lobby, host.scene.lobby.members
    namesake = replace(ana, name="Bo", machine=ana.machine if as_whom == "itself" else bytes(32))
    steps = (bo,), (replace(bo, name="Bo 2"), namesake)
    Coalition.of(host).send(host, guest, *(frames.News(replace(lobby, members=m)) for m in steps))
    world.run_for(1)
    assert guest.scene.me.name == "Bo"


def test_a_name_stays_with_its_machine_through_a_lobby_that_leaves_it_out():
    world = table_of("Ana", "Bo")
    host, guest = world.processes
    lobby, (ana, bo) = host.scene.lobby, host.scene.lobby.members
    steps = (bo,), (bo, replace(ana, name="Cy"))
    Coalition.of(host).send(host, guest, *(frames.News(replace(lobby, members=m)) for m in steps))
    world.run_for(1)
    assert [member.name for member in guest.scene.lobby.members] == ["Bo"]


def test_a_name_stays_with_its_machine_through_a_crash_at_the_end_of_a_game():
    world = table_of("Ana", "Bo", "Cy", start_at=3)
    host, *guests = world.processes
    assert world.run_until(lambda: host.game.referee.is_closed)
    guest = next(guest for guest in guests if guest.node_state.running_game)
    guest.crash()
    world.run_for(0.5)
    ana, *others = host.node_state.lobby.members
    patch(
        host.node_state,
        "lobby",
        replace(host.node_state.lobby, members=(replace(ana, name="Zed"), *others)),
    )
    guest.restart()
    assert world.run_until(lambda: guest.game.referee.is_closed, 2)
    world.run_for(1)
    assert guest.scene.lobby.member_at(key_of(host)).name == "Ana"


def test_a_player_whose_name_a_namesake_takes_in_an_outage_still_plays():
    world = table_of("Ana", "Bo", start_at=3)
    host, guest = world.processes
    world.network.reset(guest)
    assert world.run_until(lambda: host.node_state.lobby.members[1].away, 2)
    world.network.split([guest])
    world.join("Bo")
    world.network.mend()
    assert world.run_until(lambda: len(host.scene.lobby.members) == 3, 2)
    assert world.run_until(lambda: guest.game, 5)
    assert finish_together(world, world.processes).seats == ("Ana", "Bo", "Bo 2")


def test_a_start_that_another_member_replays_accuses_nobody():
    world = table_of("Ana", "Bo", start_at=2)
    finish_together(world, world.processes)
    guest, eve = world.processes[1], world.join("Eve", seated=False)
    patch(eve.node._role, "_call_the_others", lambda: None)
    eve.node_state.links.dial(guest.address, guest.node_state.port, key_of(guest), 10)
    world.run_for(1)
    first, game = guest.game.referee.chain.entries[0], guest.game
    Coalition.of(eve).send(eve, guest, Status(Position()), frames.Entry(bytes(16), 0, first))
    world.run_for(1)
    assert guest.node_state.links.callers[key_of(eve)].status
    assert (guest.ending, guest.game) == (None, game)


def test_nobody_signs_a_game_in_which_added_bots_have_votes_of_their_own(monkeypatch):
    monkeypatch.setattr(hosting, "stray_bots", lambda seated, host: [])
    world = table_of("Ana", "Bo")
    host, guest = world.processes
    patch(
        host.node_state, "lobby", lobbies.add_bot(host.node_state.lobby, bytes(32), "Zed", "easy")
    )
    guest.ask(READY)
    world.run_for(1)
    assert "Zed" in [member.name for member in guest.scene.lobby.members]
    start_without_asking(host)
    check_refused(guest)


def test_names_that_look_alike_or_like_nothing_are_told_apart_and_play():
    world = table_of("Ana", "\u0410na", "\u3164", start_at=3, closes_after=1)
    report = finish_together(world, world.processes)
    assert (report.verdict, report.seats) == (Verdict.FAIR, ("Ana", "\u0410na 2", "?"))


@pytest.mark.parametrize("kind", [Kind.HUMAN, Kind.BOT])
def test_nobody_signs_a_game_with_a_machine_that_was_not_in_the_lobby(kind, monkeypatch):
    phantom = Player("Zed", bytes(32), kind, added=kind is Kind.BOT)
    change_the_start(monkeypatch, lambda start: replace(start, players=(*start.players, phantom)))
    check_refused(table_of("Ana", "Bo", start_at=2).processes[1])


@each_version
def test_the_host_cannot_go_first_by_calling_the_first_game_the_second(version):
    move = lobby_moves.name_the_first_player
    check_refused(*table_of("Ana", "Bo", "Cy", move=move, start_at=3, **version).processes[1:])


@pytest.mark.parametrize("number", [2, 3])
def test_only_the_last_winner_goes_first_without_lots(number, monkeypatch):
    world, winner = after_a_game()
    loser = (winner + 1) % 3
    change_the_start(monkeypatch, lambda start: replace(start, number=number, first=loser))
    start_the_next(world)
    check_refused(*world.processes[1:])


@each_version
@pytest.mark.parametrize("names", [("Bo",), ("Bo", "Cy")])
def test_the_host_cannot_draw_the_lots_again(names, version):
    move = lobby_moves.draw_lots_again
    world = table_of("Ana", *names, move=move, start_at=1 + len(names), **version)
    world.run_for(TIMERS.grace - 2)
    for guest in world.processes[1:]:
        assert (len(guest.node_state._played), guest.ending) == (1, None)


@pytest.mark.parametrize("count", ["number", "term"])
def test_nobody_signs_a_game_that_leaves_the_next_host_no_room_to_count(count, monkeypatch):
    change_the_start(monkeypatch, lambda start: replace(start, **{count: 2**62 - 1}))
    guest = table_of("Ana", "Bo", start_at=2).processes[1]
    assert (guest.game, guest.ending) == (None, None)  # It may be an earlier host's doing.


def test_nobody_signs_a_game_with_two_players_on_one_machine(monkeypatch):
    twice = lambda start: replace(start, players=(*start.players, start.players[0]))  # noqa: E731
    change_the_start(monkeypatch, twice)
    check_refused(table_of("Ana", "Bo", start_at=2, old_copies=["Ana"]).processes[1])


def after_a_game():
    world = table_of("Ana", "Bo", "Cy", start_at=3)
    finish_together(world, world.processes)
    world.run_for(1)
    return world, world.host.scene.game.view.state.winner


def start_the_next(world):
    world.run_for(1)
    for process in world.up:
        process.ask(READY)
    world.run_for(1)


def test_a_winner_that_comes_back_as_another_kind_gets_nobody_blamed():
    world, seat = after_a_game()
    winner = world.processes[seat]
    lobby = lobbies.admit(world.host.node_state.lobby, key_of(winner), Wish(winner.name, Kind.SSH))
    patch(world.host.node_state, "lobby", lobby)
    start_the_next(world)
    assert [process.game.referee.start.first for process in world.up] == [seat] * 3


def test_a_host_cannot_make_its_guests_believe_that_they_missed_a_game():
    world, seat = after_a_game()
    host, *guests = world.processes
    us, lobby = Coalition.of(host), host.node_state.lobby
    unseated = tuple(replace(member, seated=False) for member in lobby.members)
    for guest in guests:
        us.send(host, guest, frames.News(replace(lobby, members=unseated)))
    world.run_for(0.1)
    patch(host.node_state, "lobby", replace(lobby, games=2, last_winner=(seat + 1) % 3))
    us.hang_up(host, guests)
    start_the_next(world)
    check_refused(*guests)


def test_the_lots_can_fall_on_any_seat():
    firsts = Counter(on_turn(still_table(3, seed=seed)).name for seed in range(24))
    assert min(firsts[name] for name in ("Ana", "Bo", "Cy")) >= 4


def test_to_be_ready_for_one_game_is_not_to_be_ready_for_the_next():
    world = table_of("Ana", "Bo", start_at=2)
    finish_together(world, world.processes)
    world.run_for(1)
    start_without_asking(world.host)
    check_refused(world.processes[1])


def test_to_be_ready_for_new_terms_is_no_longer_to_be_ready_for_the_old():
    world = table_of("Ana", "Bo")
    host, guest = world.processes
    guest.ask(READY)
    guest.ask(frames.Ready(True, Rules(), Timers(60, 60)))
    start_without_asking(host)
    check_refused(guest)


@pytest.mark.parametrize(("later", "ending"), [(0, None), (5, Reason.HOST_CHANGED_TERMS)])
def test_a_ready_mark_that_is_taken_back_holds_only_while_that_may_be_on_its_way(later, ending):
    assert later == 0 or later > limits.SILENCE
    world = table_of("Ana", "Bo")
    host, guest = world.processes
    guest.ask(READY)
    world.run_for(1)
    guest.ask(replace(READY, ready=False))
    world.run_for(later)
    start_without_asking(host)
    assert (guest.ending, guest.game is None) == (ending, bool(ending))


def test_a_ready_mark_that_is_taken_back_does_not_stop_a_table_that_starts_by_itself():
    world = table_of("Ana", "Bo", start_at=3, closes_after=1)
    world.processes[1].ask(replace(READY, ready=False))
    world.run_for(2 * limits.SILENCE)
    world.join("Cy")
    assert finish_together(world, world.processes).verdict is Verdict.FAIR


def test_a_start_that_is_refused_gives_its_signer_no_name_of_its_own_choosing(monkeypatch):
    world = table_of("Ana", "Bo", "Cy")
    host, guest, _ = world.processes
    lobby, (ana, bo, _) = host.scene.lobby, host.scene.lobby.members
    Coalition.of(host).send(host, guest, frames.News(replace(lobby, members=(bo,))))
    world.run_for(0.1)
    patch(host.node_state, "lobby", replace(lobby, members=(replace(ana, name="Cy"), bo)))
    host.node._role._start()
    world.run_for(1)
    check_refused(guest)
    assert not any(name in str(guest.scene.problem) for name in ("Ana", "Bo", "Cy"))


def test_a_spectator_does_not_watch_a_game_in_which_the_host_has_swapped_names():
    world = table_of("Ana", "Bo", start_at=3)
    spectator = world.join("Eve", seated=False)
    world.run_for(1)
    us = Coalition.of(world.host)
    spectator.is_honest = False  # So it is not the one whose name is taken.
    lobby_moves.swap_names(us)
    world.join("Cy")
    world.run_for(1)
    check_refused(spectator)


def test_a_host_cannot_make_its_guests_believe_that_they_had_no_time_to_come_back():
    world, seat = after_a_game()
    host, *guests = world.processes
    us, lobby = Coalition.of(host), host.node_state.lobby
    for guest in guests:
        us.send(host, guest, frames.News(replace(lobby, timers=replace(TIMERS, grace=0))))
    world.run_for(0.1)
    patch(host.node_state, "lobby", replace(lobby, games=2, last_winner=(seat + 1) % 3))
    us.hang_up(host, guests)
    start_the_next(world)
    check_refused(*guests)


@pytest.mark.parametrize("came_to_play", [False, True])
def test_a_start_that_leaves_a_guest_out_does_not_let_the_host_choose_who_starts(came_to_play):
    world = table_of("Ana")
    host, guest = world.host, world.join("Bo", seated=came_to_play)
    guest.ask(frames.Sit(True))
    start_the_next(world)
    finish_together(world, world.processes)
    world.run_for(1)
    us, key, lobby = Coalition.of(host), host.node_state.key, host.node_state.lobby
    start = lobbies.first_entry(lobby, bytes(16), "Ana")
    players = start.players[0], Player("Zed", key.public, Kind.BOT, added=True)
    first = Chain().sign_entry(
        key, sign(key, replace(start, players=players, timers=Timers(grace=0)))
    )
    us.send(host, guest, frames.Entry(start.game, 0, first))
    assert world.run_until(lambda: guest.game.id == start.game, 1)
    patch(host.node_state, "lobby", replace(lobby, games=2, last_winner=1 - lobby.last_winner))
    us.hang_up(host, [guest])
    start_the_next(world)
    check_refused(guest)


def test_a_host_that_boasts_of_many_games_cannot_choose_who_starts_after_the_next(monkeypatch):
    world = World()
    host = world.open_table("Ana")
    patch(host.node_state, "lobby", replace(host.node_state.lobby, games=1000))
    guest = world.join("Bo")
    world.run_for(1)
    patch(host.node_state, "lobby", replace(host.node_state.lobby, games=0))
    start_the_next(world)
    finish_together(world, world.processes)
    loser = 1 - host.scene.game.view.state.winner
    change_the_start(monkeypatch, lambda start: replace(start, first=loser))
    start_the_next(world)
    check_refused(guest)


@pytest.mark.parametrize("came_to_play", [False, True])
def test_a_spectator_that_misses_a_short_game_plays_the_next(came_to_play):
    world = table_of("Ana", "Bo")
    players, spectator = world.processes[:], world.join("Eve", seated=came_to_play)
    spectator.ask(frames.Sit(False))
    world.run_for(1)
    world.network.split([spectator])
    cut_at = world.now
    spectator.ask(frames.Sit(True))  # It is lost.
    world.run_for(limits.SILENCE + 0.5)
    for player in players:
        player.longest_thought = 0.01
        player.ask(READY)
    world.run_for(0.1)
    finish_together(world, players)
    world.network.mend()
    assert world.run_until(lambda: spectator.scene.lobby.games, 5)
    assert (spectator.game, world.now - cut_at < limits.LOBBY_GRACE) == (None, True)
    spectator.ask(frames.Sit(True))
    start_the_next(world)
    assert spectator.game.referee.start.first is not None


@pytest.mark.parametrize("lie", [{}, {"playing": True}, {"games": 0}])
def test_a_new_host_draws_lots_for_each_guest_may_have_been_shown_another_winner(lie):
    world, winner = after_a_game()
    host, heir, _ = world.processes
    assert winner != 0
    Coalition.of(host).send(host, heir, frames.News(replace(host.scene.lobby, **lie)))
    world.run_for(0.1)
    host.crash()
    world.run_for(2 * limits.LOBBY_GRACE)
    start_the_next(world)
    starts = [process.game.referee.start for process in world.up]
    assert [(start.number, start.first) for start in starts] == [(2, None)] * 2


def test_an_outage_in_the_middle_of_a_game_does_not_let_the_host_choose_who_starts(monkeypatch):
    world = table_of("Ana", "Bo", start_at=2)
    host, guest = world.processes
    world.network.split([guest])
    world.run_for(limits.LOBBY_GRACE + 1)
    patch(host.node_state, "lobby", replace(host.node_state.lobby, games=1000))
    world.network.mend()
    assert finish_together(world, world.processes).verdict is Verdict.FAIR
    loser = 1 - host.scene.game.view.state.winner
    change_the_start(monkeypatch, lambda start: replace(start, first=loser))
    start_the_next(world)
    check_refused(guest)


def test_a_seat_is_kept_for_as_long_as_its_player_counts_on():
    world = table_of("Ana", "Bo", "Cy", timers=replace(TIMERS, grace=3))
    world.network.split([world.processes[2]])
    world.run_for(limits.LOBBY_GRACE - 1)
    assert [member.away for member in world.host.scene.lobby.seated] == [False, False, True]

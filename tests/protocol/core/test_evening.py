"""The score, the match, the queue, the owner's controls and calls, on real nodes."""

from msgspec.structs import replace

from coup_engine import events as e
from coup_protocol import Contact, Evening, Kind, Reason, Score, Verdict
from coup_protocol.core.state.names import read_new_name
from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.log.signed import sign
from coup_protocol.wire import evening as requests
from coup_protocol.wire import frames
from tests.protocol.core.test_lobby import ask, names, ready
from tests.simulation.stories import finish_together, key_of, still_table, wake
from tests.simulation.world import World
from tests.support.patching import patch


def lobby_of(*guests, bots=0, **who):
    world = World(**who)
    world.open_table("Ana", bots=("random",) * bots)
    for name in guests:
        world.join(name)
    world.run_for(0.3)
    return world, *world.processes


def play(world):
    """One game of all who are seated. Returns the winner's process."""
    players = [process for process in world.up if process.scene.me.seated]
    ready(*players)
    report = finish_together(world, players)
    world.run_for(0.5)
    assert report.verdict is Verdict.FAIR
    return next((process for process in players if process.scene.me.name == report.winner), None)


def rename(process, name):
    process.node.rename(process.now, name)
    process.work()
    process.world.run_for(0.3)


def seated(process):
    return [member.name for member in process.scene.lobby.seated]


def id_of(process):
    return process.scene.me.id


def reasons(process):
    return [notice.reason for notice in process.notices]


def test_wins_outlast_leaving_and_a_change_of_host():
    world, ana, *_ = lobby_of("Bo", "Cy", "Dee")
    winner = play(world)
    scores = ana.scene.evening.scores
    assert [(score.wins, score.outlasted) for score in scores] == [(0, 0), (0, 1), (0, 2), (1, 3)]
    first_out = next(event for event in ana.scene.game.events if isinstance(event, e.WentOut))
    assert scores[0].name == ana.scene.game.players[first_out.seat].name

    for process in dict.fromkeys([winner, ana]):
        process.leave()
        world.run_for(5)
    back = world.join(winner.name)
    world.run_for(0.3)
    assert (back.scene.me.wins, back.scene.evening.scores) == (1, scores)


def test_a_match_is_decided_and_the_next_game_begins_another():
    world, ana, bo = lobby_of("Bo")
    ask(ana, requests.SetEvening(2, hints=True))
    while not bo.scene.evening.is_decided:
        assert max(member.wins for member in bo.scene.lobby.members) < 2
        winner = play(world)
    assert (winner.scene.me.wins, bo.scene.evening.hints) == (2, True)
    winner = play(world)
    assert bo.scene.evening.scores[-1] == Score(winner.name, 1, 1)
    assert (sum(m.wins for m in bo.scene.lobby.members), bo.scene.evening.is_decided) == (1, False)


def test_a_match_that_is_made_longer_goes_on():
    world, ana, bo = lobby_of("Bo")
    ask(ana, requests.SetEvening(1, hints=False))
    play(world)
    assert bo.scene.evening.is_decided
    ask(ana, requests.SetEvening(3, hints=False))
    assert not bo.scene.evening.is_decided
    play(world)
    assert sum(score.wins for score in bo.scene.evening.scores) == 2


def test_a_bot_gives_up_its_seat_to_a_person():
    world, *_ = lobby_of("Bo", bots=8)
    cy = world.join("Cy")
    assert (cy.scene.me.seated, len(seated(cy))) == (True, 10)
    assert sum(member.added for member in cy.scene.lobby.members) == 7


def test_in_a_game_it_does_so_for_the_next():
    world = still_table(1, bots=9, closes_after=None)
    bo = world.join("Bo")
    world.run_for(0.3)
    assert (bo.scene.me.seated, bo.scene.evening.queue) == (False, (key_of(bo),))
    wake(world)
    assert world.finish()
    world.run_for(0.5)
    assert (bo.scene.me.seated, bo.scene.evening.queue, len(seated(bo))) == (True, (), 10)


def test_at_a_table_full_of_people_newcomers_watch_and_take_seats_in_turn():
    world, ana, bo, cy, *_ = lobby_of("Bo", "Cy", *(f"Player {number}" for number in range(7)))
    watcher = world.join("Watcher", seated=False)
    first, second, third = (world.join(name) for name in ("First", "Second", "Third"))
    ask(watcher, frames.Sit(True))
    ask(second, frames.Sit(False))
    assert bo.scene.evening.queue == tuple(map(key_of, (first, third, watcher)))
    cy.leave()
    ask(ana, requests.Bench(id_of(bo)))
    assert seated(ana)[-2:] == ["First", "Third"]
    assert (bo.scene.evening.queue, reasons(watcher)) == ((key_of(watcher),), [])


def test_the_owner_starts_without_those_who_are_not_ready():
    world, ana, bo, cy, dee = lobby_of("Bo", "Cy", "Dee")
    ask(ana, requests.BenchUnready())
    assert len(seated(ana)) == 4  # Nobody would be left to play with.
    ready(ana, cy)
    ask(ana, requests.BenchUnready())
    assert [player.name for player in bo.scene.game.players] == ["Ana", "Cy"]
    assert [reasons(each) for each in (bo, cy, dee)] == [[Reason.BENCHED], [], [Reason.BENCHED]]
    ask(bo, frames.Sit(True))
    finish_together(world, [ana, cy])
    world.run_for(0.5)
    assert len(play(world).scene.game.players) == 3


def test_one_who_stands_up_is_not_told_of_a_bench():
    _, _, bo = lobby_of("Bo")
    ask(bo, frames.Sit(False))
    assert (bo.scene.me.seated, bo.notices) == (False, [])


def test_only_the_owner_arranges_the_table():
    world, ana, bo, cy = lobby_of("Bo", "Cy", old_copies=["Cy"])
    order = requests.SetSeats((id_of(cy), id_of(ana), id_of(bo)))
    for request in order, requests.Bench(0), requests.BenchUnready(), requests.SetEvening(3, True):
        ask(bo, request)
    assert (reasons(bo), seated(ana)) == ([Reason.NOT_OWNER] * 4, ["Ana", "Bo", "Cy"])
    ask(ana, order)
    play(world)
    assert [player.name for player in cy.scene.game.players] == ["Cy", "Ana", "Bo"]
    assert cy.scene.lobby.owner.name == "Ana"


def test_an_old_host_can_do_none_of_it_and_that_is_said():
    _, _, bo = lobby_of("Bo", old_copies=["Ana"])
    rename(bo, "Zed")
    assert (bo.scene.has_old_host, bo.scene.evening) == (True, Evening())
    assert (reasons(bo), names(bo)) == ([Reason.OLD_HOST], ["Ana", "Bo"])


def test_a_new_name_keeps_the_score_and_the_saved_seat():
    world, ana, bo, cy = lobby_of("Bo", "Cy")
    winner = play(world)
    rename(winner, "Zed")
    assert (winner.scene.me.wins, cy.scene.evening.scores[-1].name) == (1, "Zed")
    ready(ana, bo, cy)
    winner.crash()
    winner.restart()
    assert winner.saved.place.name == "Zed"
    report = finish_together(world, [ana, bo, cy])
    assert (report.verdict, report.dropped, "Zed" in report.seats) == (Verdict.FAIR, (), True)


def test_a_guest_that_missed_a_new_name_is_shown_its_proof_even_by_the_next_host():
    world, ana, bo, cy, dee = lobby_of("Bo", "Cy", "Dee")
    dee.sleep(6)
    world.run_for(4.5)
    rename(cy, "Zed")
    ana.leave()
    world.run_for(10)
    assert (world.host, names(dee), dee.is_up) == (bo, ["Bo", "Zed", "Dee"], True)


def test_a_name_that_is_taken_is_refused():
    world, ana, bo, cy = lobby_of("Bo", "Cy")
    rename(bo, "ANA")
    play(world)
    cy.leave()
    rename(bo, "Cy")  # who has a score
    assert (reasons(bo), names(bo)) == ([Reason.NAME_TAKEN] * 2, ["Ana", "Bo"])
    rename(bo, " bo\x1b")
    assert names(ana) == ["Ana", "bo"]


def show(host, guest, *some_frames):
    links, host.is_honest = host.node_state.links, False
    for frame in some_frames:
        links.send(links.callers[key_of(guest)], frame)
    host.work()
    host.world.run_for(0.1)


def news_with(host, process, name):
    lobby = host.scene.lobby
    members = (replace(m, name=name) if m.machine == key_of(process) else m for m in lobby.members)
    return frames.News(replace(lobby, members=tuple(members)))


def test_a_host_cannot_rename_a_guest_by_a_statement_of_its_own():
    _, ana, bo, cy = lobby_of("Bo", "Cy")
    forged = requests.Rename(sign(ana.node_state.key, requests.NewName("Zed")))
    show(ana, cy, forged, news_with(ana, bo, "Zed"))
    assert names(cy) == ["Ana", "Bo", "Cy"]


def test_a_host_cannot_start_a_game_under_a_name_that_it_refused():
    _, ana, bo, cy = lobby_of("Bo", "Cy")
    rename(bo, "Ana")
    ready(bo, cy)
    ana.is_honest, lobby = False, ana.node_state.lobby
    for process, name in (ana, "Bo"), (bo, "Ana"):  # It swaps the two, to cheat as Bo.
        statement = sign(process.node_state.key, requests.NewName(name))
        ana.node_state.consent.names.note_choice(read_new_name(statement))
    swapped = (
        replace(m, name={"Ana": "Bo", "Bo": "Ana"}.get(m.name, m.name)) for m in lobby.members
    )
    patch(ana.node_state, "lobby", replace(lobby, members=tuple(swapped)))
    ready(ana)
    assert (bo.game, bo.ending) == (None, Reason.HOST_CHANGED_TERMS)


def test_a_new_host_that_missed_a_new_name_learns_it():
    world, ana, bo, cy, dee = lobby_of("Bo", "Cy", "Dee")
    bo.sleep(5)
    world.run_for(4.5)
    rename(cy, "Zed")
    ana.crash()
    world.run_for(30)
    assert "Zed" in play(world).scene.game.report.seats
    assert [len(each.scene.game.players) for each in (bo, cy, dee)] == [3] * 3


def test_a_restarted_host_gets_the_proof_of_a_name_again():
    world = World()
    host = world.open_table("Host", seated=None)
    ana, bo = world.join("Ana"), world.join("Bo")
    bo.sleep(6)
    world.run_for(4.5)
    rename(ana, "Zed")
    host.crash()
    host.restart()
    world.run_for(60)
    assert (sorted(names(bo)), bo.scene.contact) == (["Bo", "Zed"], Contact.TOGETHER)


def test_a_name_can_be_changed_and_changed_back_before_the_host_answers():
    world, ana, bo = lobby_of("Bo")
    ana.sleep(2)
    rename(bo, "Zed")
    rename(bo, "Bo")
    world.run_for(3)
    assert play(world).scene.game.report.seats == ("Ana", "Bo")


def test_a_game_may_start_under_a_new_name_that_its_player_has_yet_to_be_shown():
    world, ana, bo, cy = lobby_of("Bo", "Cy")
    ready(bo, cy)
    bo.node.rename(bo.now, "Zed")
    bo.work()
    bo.sleep(5)
    world.run_for(0.3)
    ready(ana)
    assert world.run_until(lambda: bo.game, 20)
    bo.crash()
    bo.restart()
    assert bo.saved.place.name == "Zed"
    report = finish_together(world, [ana, bo, cy])
    assert (report.verdict, report.dropped, "Zed" in report.seats) == (Verdict.FAIR, (), True)


def test_the_names_of_strangers_leave_room_for_a_players(monkeypatch):
    monkeypatch.setattr("coup_protocol.core.state.names._MOST_MACHINES", 8)
    _, ana, bo, cy = lobby_of("Bo", "Cy")
    strangers = (SigningKey(bytes([number]) * 32) for number in range(8))
    show(ana, cy, *(requests.Rename(sign(key, requests.NewName("X"))) for key in strangers))
    rename(bo, "Zed")
    assert (names(cy), cy.scene.contact) == (["Ana", "Zed", "Cy"], Contact.TOGETHER)


def test_a_benched_player_stays_so_after_a_lost_connection():
    world, ana, bo = lobby_of("Bo")
    ask(ana, requests.Bench(id_of(bo)))
    bo.sleep(6)
    world.run_for(10)
    assert (names(ana), seated(ana), reasons(bo)) == (["Ana", "Bo"], ["Ana"], [Reason.BENCHED])


def test_a_guest_cannot_rename_another():
    _, ana, bo, cy = lobby_of("Bo", "Cy")
    ask(bo, requests.Rename(sign(cy.node_state.key, requests.NewName("Zed"))))
    assert (reasons(bo), names(ana)) == ([Reason.MALFORMED], ["Ana", "Bo", "Cy"])


def test_calls_leave_their_machine_only_when_the_game_is_over():
    world = still_table(2, closes_after=None)
    ana, bo = world.processes
    watcher, sent = world.join("Cy", seated=False), []
    world.watch_sending = lambda process, data: sent.append((b"showcalls" in data, ana.game.report))
    for process in watcher, bo:  # Bo is still in the game.
        process.node.call(0, True)
        process.node.call(2, False)
    world.run_for(3)
    calls = {"Cy": {0: True, 2: False}}
    assert [each.scene.game.calls for each in world.processes] == [{}, {}, calls]
    finish_together(world, world.processes)
    world.run_for(1)
    assert [each.scene.game.calls for each in world.processes] == [calls] * 3
    assert {bool(report) for is_call, report in sent if is_call} == {True}


def test_a_headless_host_keeps_its_match_through_a_restart():
    world = World()
    host = world.open_table("Host", Kind.HUMAN, seated=None)
    ana = world.join("Ana")
    ask(ana, requests.SetEvening(3, hints=True))
    host.crash()
    host.restart()
    world.run_for(10)
    assert world.host.scene.evening == host.scene.evening == Evening(3, hints=True)

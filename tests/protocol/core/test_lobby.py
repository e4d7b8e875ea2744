"""The lobby, spectators and chat, on real nodes in virtual time."""

import pytest

from coup_engine import Rules, events
from coup_protocol import Kind, Reason, Timers, Verdict
from coup_protocol.core.records import read_history
from coup_protocol.wire import frames, limits
from tests.simulation.stories import still_table, wake
from tests.simulation.world import TIMERS, World


@pytest.fixture
def world():
    world = World()
    world.open_table("Ana")
    world.join("Bo")
    world.run_for(0.2)
    return world


def ask(process, request):
    process.ask(request)
    process.world.run_for(0.3)


def ready(*processes):
    for process in processes:
        ask(process, frames.Ready(True, process.scene.lobby.rules, process.scene.lobby.timers))


def names(process):
    return [member.name for member in process.scene.lobby.members]


def test_a_game_starts_when_everybody_is_ready(world):
    ana, bo = world.processes
    ready(ana)
    assert ana.scene.game is None
    ready(bo)
    assert [player.name for player in bo.scene.game.players] == ["Ana", "Bo"]


def test_a_joiner_sees_the_rules_and_a_change_clears_the_ready_marks(world):
    ana, bo = world.processes
    ready(bo)
    seen = bo.scene.lobby
    ask(ana, frames.Configure(Rules(inquisitor=True), Timers(30, 10), ""))
    ask(bo, frames.Ready(True, seen.rules, seen.timers))  # It was on its way at the time.
    assert not bo.scene.me.ready
    lobby = world.join("Cy").scene.lobby
    assert (lobby.rules.inquisitor, lobby.timers.turn) == (True, 30)


@pytest.mark.parametrize(
    "request_",
    [
        frames.AddBot("easy"),
        frames.SetLevel(0, "easy"),
        frames.Remove(0),
        frames.Configure(Rules(), TIMERS, "x"),
    ],
)
def test_only_the_owner_runs_the_lobby(world, request_):
    ana, bo = world.processes
    before = ana.scene.lobby
    ask(bo, request_)
    assert bo.notices.pop().reason is Reason.NOT_OWNER
    assert ana.scene.lobby == before


def test_the_first_person_owns_a_headless_table_but_cannot_name_a_plug_in():
    world = World()
    world.open_table("Host", seated=None)
    world.join("Bot", Kind.BOT)
    owner = world.join("Ana")
    assert owner.scene.owns_lobby
    ask(owner, frames.AddBot("os:abort"))
    assert owner.notices.pop().reason is Reason.MALFORMED
    ask(owner, frames.AddBot("hard"))
    assert list(world.host.node_state.levels.values()) == ["hard"]

    outsider, _owner, added = owner.scene.lobby.members
    ask(owner, frames.SetLevel(added.id, "os:abort"))
    assert owner.notices.pop().reason is Reason.MALFORMED
    for bot in (outsider, added):
        ask(owner, frames.SetLevel(bot.id, "easy"))
    assert world.host.node_state.levels == {added.name: "easy"}
    assert [m.level for m in owner.scene.lobby.members] == [outsider.level, "", "easy"]


def test_a_removed_seat_is_told(world):
    ana, bo = world.processes
    ask(ana, frames.Remove(bo.scene.me.id))
    assert (bo.ending, names(ana)) == (Reason.REMOVED, ["Ana"])


def test_equal_names_are_told_apart_within_the_limit(world):
    for name in ("ana", "Ana", "x" * 40, "x" * 40):
        world.join(name)
    assert names(world.host)[2:] == ["ana 2", "Ana 3", "x" * 16, "x" * 14 + " 2"]


def test_an_eleventh_bot_is_turned_away_but_may_watch(world):
    for number in range(8):
        world.join(f"Player {number}")
    assert world.join("Late", Kind.BOT).ending is Reason.TABLE_FULL
    watcher = world.join("Late", Kind.BOT, seated=False)
    ask(watcher, frames.Sit(True))
    assert watcher.notices.pop().reason is Reason.NO_ROOM


def test_a_latecomer_watches_without_a_secret_and_plays_the_rematch():
    world = still_table(3, closes_after=None)
    late = world.join("Dee")
    assert (late.scene.game.view.seat, late.scene.game.view.hand, late.saved) == (None, (), None)
    wake(world)
    assert world.finish()
    world.run_for(0.3)
    report = late.scene.game.report
    assert report.verdict is Verdict.FAIR
    assert not any(isinstance(event, events.Secret) for event in late.scene.game.events)
    assert [m.name for m in late.scene.lobby.members if m.wins] == [report.winner]
    ready(*world.processes)
    world.run_to_turn(1)
    world.run_for(0.05)
    game = late.scene.game
    first = next(event for event in game.events if isinstance(event, events.TurnBegan))
    assert (game.view.seat, game.players[first.seat].name) == (3, report.winner)


def test_the_story_afterwards_has_the_hands_that_the_players_saw():
    world = still_table(3)
    hands = tuple(process.scene.game.view.hand for process in world.processes)
    wake(world)
    world.finish()
    history = read_history(world.processes[1].record)
    assert history.seat == 1
    assert next(moment.hands for moment in history.moments if moment.state.turn.number) == hands


@pytest.mark.parametrize("going", ["leave", "crash"])
def test_the_table_is_handed_over_between_games(world, going):
    ana, bo, cy = *world.processes, world.join("Cy")
    world.run_for(0.2)
    getattr(ana, going)()
    world.run_for(2 + limits.LOBBY_GRACE)
    assert world.host is bo
    assert bo.scene.owns_lobby
    assert names(world.join("Dee")) == ["Bo", "Cy", "Dee"]
    ready(*world.up)
    assert world.finish()
    assert cy.scene.game.report.verdict is Verdict.FAIR


def test_the_last_player_to_leave_closes_the_table_for_its_spectators(world):
    watcher = world.join("Wall", seated=False)
    for process in world.processes[:2]:
        process.leave()
        world.run_for(1)
    assert watcher.ending is Reason.TABLE_CLOSED


def test_somebody_who_crashes_in_the_lobby_gets_their_name_back(world):
    world.processes[1].crash()
    world.run_for(1)
    assert world.host.scene.lobby.members[1].away
    assert names(world.join("Bo")) == ["Ana", "Bo"]


def test_a_passphrase_outlives_the_host(world):
    ana, bo, _ = *world.processes, world.join("Cy")
    ask(ana, frames.Configure(Rules(), TIMERS, "open sesame"))
    ana.leave()
    world.run_for(1)
    assert world.host is bo
    assert world.join("Dee").ending is Reason.PASSPHRASE_NEEDED
    assert world.join("Dee", passphrase="open barley").ending is Reason.PASSPHRASE_WRONG
    assert world.join("Dee", passphrase="open sesame").is_up


def test_chat_reaches_everybody_as_plain_text_at_a_limited_rate(world):
    ana, bo = world.processes
    for _ in range(20):
        bo.node.say(world.now, "hi\x1b[2J\u202e" + "!" * 5000)
    bo.work()
    world.run_for(0.3)
    assert ana.scene.chat_count == limits.CHAT_RATE[1]
    line = ana.scene.chat[0]
    assert (line.name, line.text) == ("Bo", "hi[2J".ljust(limits.MAX_CHAT, "!"))
    assert bo.notices[0].reason is Reason.TOO_FAST


def test_stepping_away_gives_the_seat_to_a_bot_on_ones_own_machine():
    world = still_table(2)
    me = next(process for process in world.processes if process.scene.game.asked)
    assert me.node.bot_questions() == []
    ask(me, frames.StepAway(True))
    assert [question.level for question in me.node.bot_questions()] == ["normal"]
    assert all(p.scene.lobby.member_at(me.node_state.key.public).autopilot for p in world.processes)


def test_a_table_no_longer_starts_by_itself_once_its_rules_have_changed():
    world = World()
    ana = world.open_table("Ana", start_at=3)
    world.join("Bo")
    ask(ana, frames.Configure(Rules(inquisitor=True), TIMERS, ""))
    world.join("Cy")
    world.run_for(1)
    assert ana.game is None
    ready(*world.processes)
    assert all(process.is_up and process.game for process in world.processes)

"""A verdict says only what the record proves, whoever has put that record together."""

import pytest
from msgspec.structs import replace

from coup_protocol import Problem, Reason, Verdict
from coup_protocol.core.judge.referee import Referee, read_entry
from coup_protocol.core.judge.verdicts import report_of
from coup_protocol.core.records import read_history, verify
from coup_protocol.log.record import Objection
from coup_protocol.log.signed import Chain, sign
from coup_protocol.wire.messages import Leave
from tests.simulation.dishonest import cheat_with_the_cards
from tests.simulation.world import World
from tests.support import card_cheats
from tests.support.forged_records import (
    STRANGER,
    finished_table,
    log_of,
    loser_goes_on_alone,
    objecting,
    record_of,
    table_in_play,
)


class TestNoMajority:
    def test_a_loser_who_goes_on_alone_wins_nothing(self):
        loser, entries = loser_goes_on_alone()
        report = verify(record_of(loser.node_state.key, entries))
        assert (report.verdict, report.winner, report.is_fair) == (Verdict.NO_MAJORITY, None, False)
        assert (report.problem.reason, report.culprit) == (Reason.NO_MAJORITY, None)
        assert set(report.unopened) == {"Ana", "Bo", "Cy", "Dee"}

    def test_nor_by_leaving_the_log_unfinished(self):
        loser, entries = loser_goes_on_alone()
        history = read_history(record_of(loser.node_state.key, entries[:-1]))
        assert history.moments[-1].state.winner == loser.game.seats.own_seat
        assert (history.report.verdict, history.report.winner) == (Verdict.UNFINISHED, None)

    def test_a_foul_is_still_a_foul(self):
        loser, (*entries, last) = loser_goes_on_alone()
        key, false_seed = loser.node_state.key, replace(read_entry(last).message, cards=bytes(32))
        entries.append(Referee.from_entries(entries).chain.sign_entry(key, sign(key, false_seed)))
        report = verify(record_of(key, entries))
        assert (report.verdict, report.culprit, report.winner) == (Verdict.FOUL, loser.name, None)


class TestObjections:
    @pytest.mark.parametrize(
        ("said", "quoted"),
        [
            (Problem(Reason.FALSE_STEP, "Bo", "He looked."), "The game was stopped."),
            (Problem(Reason.HOST_FORKED, "Ana, a thief"), "The game was stopped."),
            (Problem(Reason.HOST_DROPPED_LIVE_SEAT, "Ana", "my cat"), "The game was stopped."),
            (
                Problem(Reason.HOST_DROPPED_LIVE_SEAT, "Ana", "Bo"),
                "The host, Ana, declared Bo gone without waiting for them.",
            ),
            (
                Problem(Reason.HOST_LET_IN, "Ana", "She paid Bo."),
                "The host, Ana, let in a message that breaks the rules.",
            ),
            (
                Problem(Reason.REWOUND, "Bo", "Bo did it."),
                "The new host's log lacked a move that I had already answered.",
            ),
        ],
    )
    def test_one_with_no_rival_is_its_keepers_word(self, said, quoted):
        report = verify(objecting(said))
        assert (report.verdict, report.culprit, report.entry) == (Verdict.UNFINISHED, None, None)
        assert str(report.problem) == f"This is only the word of Cy, and proves nothing: “{quoted}”"

    @pytest.mark.parametrize("reason", Reason)
    def test_no_text_of_a_strangers_gets_into_the_report(self, reason):
        report = verify(objecting(Problem(reason, "Ana", "slander"), STRANGER))
        assert str(report.problem).startswith("This is only the word of somebody who did not play")
        assert "slander" not in repr(report)

    def test_a_host_with_no_seat_is_named_as_a_keeper(self):
        host = table_in_play(headless=True).host
        said = Problem(Reason.RECORD_FULL)
        report = verify(record_of(host.node_state.key, log_of(host), objection=Objection(said)))
        assert (report.problem.name, report.claim) == ("Host", said)
        assert report == report_of(
            host.game.referee, stopped=said, keeper=host.node_state.key.public
        )

    def test_one_added_to_a_finished_game_changes_nothing(self):
        host = finished_table().processes[0]
        objection = Objection(Problem(Reason.HOST_FORKED, "Ana"))
        assert verify(record_of(STRANGER, log_of(host), objection=objection)) == host.game.report

    def test_a_rival_must_be_the_hosts_for_the_same_place_of_the_same_game(self):
        host, bo, _ = table_in_play().processes
        key, log = host.node_state.key, log_of(host)
        other_first = Chain().sign_entry(
            key, sign(key, replace(host.game.referee.start, game=bytes(16)))
        )
        leave = sign(key, Leave(host.game.id))

        def judged(index, rival):
            objection = Objection(Problem(Reason.REWOUND), index, rival)
            report = verify(record_of(STRANGER, log, objection=objection))
            return report.verdict, report.culprit

        here = Referee(log[0]).chain
        assert judged(1, here.sign_entry(key, leave)) == (Verdict.FOUL, "Ana")
        for index, rival in [
            (0, other_first),
            (1, Referee(other_first).chain.sign_entry(key, leave)),
            (2, here.sign_entry(key, leave)),
            (1, here.sign_entry(bo.node_state.key, leave)),
            (1, log[1]),
        ]:
            assert judged(index, rival) == (Verdict.UNFINISHED, None)


def test_a_label_is_believed_only_about_a_seat_of_its_own_key():
    ana, bo, *_ = finished_table().processes

    def seat_read(key, seat):
        history = read_history(record_of(key, log_of(ana), seat))
        assert history.report == ana.game.report
        return history.seat

    assert seat_read(bo.node_state.key, 1) == read_history(bo.record).seat == 1
    assert seat_read(bo.node_state.key, 0) is seat_read(STRANGER, 1) is None
    assert verify(record_of(bo.node_state.key, log_of(ana), 4)).verdict is Verdict.DAMAGED


def test_a_false_seal_on_retiring_is_a_foul_although_the_true_seed_is_opened():
    first_out = next(
        seat
        for beat in finished_table().processes[0].game.referee.changes
        for seat in beat.dealer.state.seals
    )
    world = World.seated(4)
    cheat = world.processes[first_out]
    cheat_with_the_cards(cheat, card_cheats.seal_another_seed)
    assert world.finish()
    assert first_out in cheat.game.referee.play.opened
    report = verify(cheat.record)
    assert (report.verdict, report.culprit) == (Verdict.FOUL, cheat.name)
    assert "The seal does not hold" in str(report.problem)

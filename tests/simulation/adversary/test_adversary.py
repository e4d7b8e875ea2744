"""The fixed seeds; and each defence taken out in turn, to see that the adversary finds the hole."""

import pytest
from msgspec.structs import replace

from coup_protocol import Reason
from coup_protocol.core.judge import verdicts
from coup_protocol.core.judge.play import Play
from coup_protocol.core.judge.referee import HostFoul, Referee, read_entry
from coup_protocol.core.judge.rulings import Roster
from coup_protocol.core.link import reported_problems
from coup_protocol.core.link.addresses import AddressBook
from coup_protocol.core.local.direct_contact import Complaints, DirectContact
from coup_protocol.core.local.replica import Replica
from coup_protocol.core.local.seats import OwnSeats
from coup_protocol.core.neighbours import Neighbours
from coup_protocol.core.roles.base import HostLost
from coup_protocol.core.roles.campaign import Campaign, CandidatesByTerm
from coup_protocol.core.roles.following import Following
from coup_protocol.core.roles.hosting import Hosting
from coup_protocol.core.state import consent
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.log.signed import Signed
from coup_protocol.wire import limits
from coup_protocol.wire.messages import AnchoredLeave, Complaint, HandOver
from tests.simulation.adversary import election_moves, lobby_moves, moves
from tests.simulation.adversary.scenario import run
from tests.simulation.checkers import Violation
from tests.support.patching import patch

MOST_SEEDS = 40


@pytest.mark.parametrize("seed", range(100))
def test_seed(seed):
    run(seed)


def test_the_adversary_can_take_over_when_its_members_are_in_different_games():
    run(347, internet=True)


def test_a_seed_repeats_byte_for_byte():
    first, second = ([process.records for process in run(3).processes] for _ in range(2))
    assert first == second
    assert any(first)


def always(value):
    return lambda *arguments, **options: value


def open_seeds_before_the_winner(monkeypatch):
    monkeypatch.setattr(OwnSeats, "_winner_has_signed", always(True))


def let_a_challenge_fall(monkeypatch):
    monkeypatch.setattr(Play, "_awaits_challenge_answer", always(False))


def anchor_only_the_entries_of_others(monkeypatch):
    monkeypatch.setattr(OwnSeats, "_is_ahead_of", always(False))
    monkeypatch.setattr(OwnSeats, "takes_back_a_card", always(False))


def need_no_witnesses(monkeypatch):
    monkeypatch.setattr(Roster, "has_enough_witnesses", always(True))


def sign_on_the_hosts_word(monkeypatch):
    monkeypatch.setattr(DirectContact, "_takes_part", always(False))
    monkeypatch.setattr(DirectContact, "unchained", always({}))


def pass_on_no_answers(monkeypatch):
    monkeypatch.setattr(Neighbours, "send_through_guests", always(None))


def compare_no_logs(monkeypatch):
    monkeypatch.setattr(NodeState, "lacks", always(False))


def keep_evidence_to_oneself(monkeypatch):
    monkeypatch.setattr(Neighbours, "pass_on_log", always(None))


def go_when_sent_away(monkeypatch):
    monkeypatch.setattr(Following, "_reaches_other_guests", False)


def believe_any_address(monkeypatch):
    learn = AddressBook.learn
    monkeypatch.setattr(AddressBook, "learn", lambda self, lobby, keep=(): learn(self, lobby))


def close_without_every_signature(monkeypatch):
    waiting = Play.waiting.fget
    shortcut = property(lambda play: frozenset() if play.all_seeds_known else waiting(play))
    monkeypatch.setattr(Play, "waiting", shortcut)


def take_a_leave_anywhere(monkeypatch):
    begins = Referee.begins_with
    anywhere = lambda self, log: isinstance(log, AnchoredLeave) or begins(self, log)  # noqa: E731
    monkeypatch.setattr(Referee, "begins_with", anywhere)


def pass_a_game_with_no_majority(monkeypatch):
    report_of = verdicts.report_of

    def lenient(referee, *arguments, **options):
        roster = replace(referee.roster, went_on_alone=False)
        patch(referee, "verified", replace(referee.verified, roster=roster))
        return report_of(referee, *arguments, **options)

    monkeypatch.setattr("coup_protocol.core.records.report_of", lenient)


def end_a_term_on_one_complaint(monkeypatch):
    count = Complaints.count

    def credulous(self, complaints, referee, now):
        complaints = tuple(complaints)
        count(self, complaints, referee, now)
        for raw in complaints:
            if (term := Signed.read(raw, Complaint).message.term) > self.term:
                self.term, self.since, self.proof = term, now, (raw,)

    monkeypatch.setattr(Complaints, "count", credulous)


def step_down_on_a_callers_word(monkeypatch):
    monkeypatch.setattr(Hosting, "_can_serve", lambda self, *claim: self._step_down(HostLost()))


def sign_on_in_a_term_that_is_over(monkeypatch):
    monkeypatch.setattr(
        NodeState, "least_term", property(lambda node_state: node_state.election.promised)
    )


def vote_without_waiting_for_the_others(monkeypatch):
    monkeypatch.setattr(CandidatesByTerm, "_all_have_stopped", always(True))


def allow_two_hand_overs(monkeypatch):
    fork = Referee.fork
    is_hand_over = lambda entry: type(read_entry(entry).message) is HandOver  # noqa: E731
    monkeypatch.setattr(Referee, "fork", lambda *a: None if is_hand_over(a[2]) else fork(*a))


def follow_any_welcome(monkeypatch):
    monkeypatch.setattr(Replica, "has_majority", always(False))


def count_on_every_vote(monkeypatch):
    monkeypatch.setattr(Campaign, "_within_log", lambda self: list(self._votes))


def forget_the_time_on_hold(monkeypatch):
    failing = DirectContact.host_is_failing

    def forgetful(self, referee, now):
        self._time_on_hold *= referee.roster.is_outnumbered
        return failing(self, referee, now)

    monkeypatch.setattr(DirectContact, "host_is_failing", forgetful)


def count_votes_from_the_lobby(monkeypatch):
    handed_over = Roster.handed_over

    def as_in_version_1(self, host, message, start, log):
        return handed_over(self, host, message, replace(start, version=1), log)

    monkeypatch.setattr(Roster, "handed_over", as_in_version_1)


def vote_for_any_candidate(monkeypatch):
    may_stand = CandidatesByTerm.may_stand

    def lenient(self, candidate, canvass):
        return candidate != self._node_state.key.public or may_stand(self, candidate, canvass)

    monkeypatch.setattr(CandidatesByTerm, "may_stand", lenient)


def believe_any_refusal(monkeypatch):
    monkeypatch.setattr(reported_problems, "in_refusal", lambda problem: problem)


def believe_any_farewell_in_the_handshake(monkeypatch):
    monkeypatch.setattr(reported_problems, "in_handshake", lambda problem: problem.reason)


def check_no_names(monkeypatch):
    monkeypatch.setattr(consent.Consent, "accepts", always(True))


def blame_whom_a_start_names(monkeypatch):
    take = NodeState.take

    def credulous(self, frame, arrival, **options):
        if not frame.index and not (self.game and self.game.id == frame.game):
            referee = Referee(frame.entry)
            if not self.consent.accepts(referee, arrival, self.lobby, self.levels):
                raise HostFoul(Reason.HOST_CHANGED_TERMS, referee.start.host)
        return take(self, frame, arrival, **options)

    monkeypatch.setattr(NodeState, "take", credulous)


def believe_who_won_last(monkeypatch):
    monkeypatch.setattr(consent.Consent, "_may_be_first", always(True))


def count_a_vote_of_any_size(monkeypatch):
    monkeypatch.setattr(limits, "MAX_VOTE", limits.MAX_MESSAGE)


def take_any_number_of_marks(monkeypatch):
    monkeypatch.setattr(limits, "MARK_RATE", (1e6, 10**6))


def start_again_after_the_lots(monkeypatch):
    monkeypatch.setattr(NodeState, "refutes_welcome", always(False))
    monkeypatch.setattr(
        NodeState, "may_give_up_game", lambda self, came: not (came.live and self.game)
    )


OUT, LEAK, BLAME = "no honest player is put out", "no card leaks", "blame"
ENDS = "the game ends"
WINNER, LOTS, HOST = "one winner", "lots choose the first player", "the host stays"
LONE, PAIR, ALL_BUT_ONE, GUEST = (3, 1, True), (5, 2, True), (3, 2, True), (4, 1, False)

# What is taken out, the moves that look for the hole, the table, and what they break.
HOLES = [
    (open_seeds_before_the_winner, [moves.show_a_false_ending], LONE, LEAK),
    (let_a_challenge_fall, [moves.challenge_and_leave], PAIR, LEAK),
    (anchor_only_the_entries_of_others, [election_moves.rewind_past_a_card], ALL_BUT_ONE, LEAK),
    (need_no_witnesses, [moves.cut_off], LONE, WINNER),
    (sign_on_the_hosts_word, [moves.swallow_answers], LONE, OUT),
    (pass_on_no_answers, [moves.swallow_answers], LONE, OUT),
    (compare_no_logs, [moves.withhold_entries], LONE, OUT),
    (take_any_number_of_marks, [moves.pad_the_log], (4, 1, True), OUT),
    (keep_evidence_to_oneself, [moves.show_a_foul_to_one], LONE, OUT),
    (go_when_sent_away, [moves.send_away], LONE, OUT),
    (believe_any_address, [moves.give_false_addresses], LONE, OUT),
    (close_without_every_signature, [moves.replay], PAIR, WINNER),
    (take_a_leave_anywhere, [moves.sign_the_ending_late], LONE, WINNER),
    (pass_a_game_with_no_majority, [moves.replay], LONE, WINNER),
    (end_a_term_on_one_complaint, [election_moves.complain_falsely], GUEST, HOST),
    (step_down_on_a_callers_word, [election_moves.call_an_election], GUEST, HOST),
    (sign_on_in_a_term_that_is_over, [election_moves.show_entries_during_the_vote], PAIR, ENDS),
    (vote_without_waiting_for_the_others, [election_moves.end_the_term_as_a_few_answer], PAIR, OUT),
    (allow_two_hand_overs, [election_moves.hand_over_twice], PAIR, OUT),
    (follow_any_welcome, [election_moves.welcome_to_no_log], LONE, ENDS),
    (count_on_every_vote, [election_moves.vote_with_a_long_log], PAIR, ENDS),
    (count_a_vote_of_any_size, [election_moves.pad_the_vote], PAIR, ENDS),
    (forget_the_time_on_hold, [election_moves.flicker], LONE, ENDS),
    (vote_for_any_candidate, [election_moves.push_in], (5, 1, False), HOST),
    (count_votes_from_the_lobby, [lobby_moves.keep_votes_from_the_lobby], LONE, OUT),
    (believe_any_refusal, [moves.accuse], LONE, BLAME),
    (believe_any_farewell_in_the_handshake, [moves.accuse], LONE, OUT),
    (check_no_names, [lobby_moves.swap_names], LONE, BLAME),
    (blame_whom_a_start_names, [lobby_moves.make_up_a_start], GUEST, BLAME),
    (believe_who_won_last, [lobby_moves.name_the_first_player], LONE, LOTS),
    (start_again_after_the_lots, [lobby_moves.draw_lots_again], LONE, LOTS),
]


def first_violation(some_moves, table, version):
    for seed in range(MOST_SEEDS):
        try:
            run(seed, some_moves, table, version)
        except Violation as violation:
            return seed, violation
    pytest.fail("The adversary found no hole.")


@pytest.mark.parametrize("hole", HOLES, ids=lambda hole: hole[0].__name__)
def test_the_adversary_finds_the_hole_that_a_defence_closes(hole, monkeypatch):
    take_out, some_moves, table, rule = hole
    version = 1 if take_out is anchor_only_the_entries_of_others else 2
    with monkeypatch.context() as for_a_while:
        take_out(for_a_while)
        seed, violation = first_violation(some_moves, table, version)
    assert violation.rule == rule, violation
    run(seed, some_moves, table, version)

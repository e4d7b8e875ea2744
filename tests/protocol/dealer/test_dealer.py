"""The dealer's promises to its caller: rounds, drops, seeds and what stays hidden."""

from collections import Counter
from itertools import combinations

import pytest

from coup_engine import operations as ops
from coup_engine.cards import Character, without
from coup_engine.rules import Rules
from coup_engine.view import Sight
from coup_protocol.crypto.elgamal import CIPHERTEXT_SIZE
from coup_protocol.crypto.group import total
from coup_protocol.crypto.primitives import split
from coup_protocol.dealer import Dealer, Foul, Secrets, audit, fingerprint_words, rounds, unseal
from coup_protocol.dealer.faces import CHARACTERS
from coup_protocol.dealer.transcript import Layered
from coup_protocol.dealer.words import WORDS
from tests.protocol.dealer.tour import PILE, Tour
from tests.support.dealer_seats import Party, deal

DUKE, ASSASSIN, CAPTAIN = PILE


def holding(*cards, seed=0):
    """A party of two in which seat 0 holds these cards, slot by slot."""
    party = Party.begun(2, seed)
    for card in cards:
        party.perform(ops.Pick(0, (card,)), (card,))
    return party


def go_out(party, seat):
    party.perform(ops.TurnOver(seat, party.hand(seat), to_court=False))
    party.perform(ops.Retire(seat))


class TestRounds:
    def test_the_fingerprint_comes_after_all_shuffles_and_before_any_layer(self):
        party = Party.begun(3)
        party.begin(deal(3))
        seen = []
        while party.dealer.waiting:
            dealer = party.dealer
            seen.append((dealer.round, sorted(dealer.waiting), len(dealer.state.fingerprints)))
            party.step()
        shuffles = [(3, [0], 0), (4, [1], 0), (5, [2], 0)]
        assert seen == [*shuffles, (6, [0, 1, 2], 1), (6, [1, 2], 1), (6, [2], 1)]
        assert party.dealer.proofs_checked == 9

    def test_the_court_is_shuffled_again_only_after_a_card_entered_it(self):
        party = Party.dealt(3)
        assert len(party.perform(ops.Draw(((0, 1),)))) == 2
        party.perform(ops.TurnOver(0, party.hand(0)[:1], to_court=True))
        assert len(party.perform(ops.Draw(((0, 1),)))) == 3 + 2
        assert len(set(party.dealer.state.fingerprints)) == 2

    def test_the_messages_of_a_round_may_come_in_any_order(self):
        party = Party.dealt(3)
        party.begin(ops.Draw(((0, 1), (1, 1))))
        start, payloads = party.dealer, {seat: party.payload(seat) for seat in range(3)}
        hands = set()
        for order in [(0, 1, 2), (2, 0, 1)]:
            party.dealer = start
            for seat in order:
                party.accept(seat, payloads[seat])
            hands.add((party.hand(0), party.hand(1)))
        assert len(hands) == 1

    @pytest.mark.parametrize("order", [(0, 1), (1, 0)])
    def test_the_two_picks_of_a_draft_may_come_in_either_order(self, order):
        party = Party.begun(2)
        dealer, picks = party.dealer, [ops.Pick(seat, PILE) for seat in (0, 1)]
        payloads = [
            secrets.contribute(dealer.begin(pick), b"draft", party.entropy, (PILE[pick.seat],))
            for secrets, pick in zip(party.secrets, picks, strict=True)
        ]
        for seat in order:
            dealer = dealer.begin(picks[seat]).accept(seat, payloads[seat], b"draft")
        assert [secrets.sight(dealer).picked for secrets in party.secrets] == [DUKE, ASSASSIN]

    def test_an_operation_cannot_be_begun_over_another(self):
        party = Party.begun(2)
        party.begin(deal(2))
        with pytest.raises(ValueError, match="in progress"):
            party.begin(deal(2))

    def test_a_message_is_checked_once_in_a_process(self, monkeypatch):
        checks, verify = [], rounds.verify_any
        monkeypatch.setattr(rounds, "verify_any", lambda *a: checks.append(a) or verify(*a))
        Dealer.clear_cache()
        for expected in (2, 2):
            Party.begun(2)
            assert len(checks) == expected
        Dealer.clear_cache()
        Party.begun(2)
        assert len(checks) == 4

    @pytest.mark.parametrize("altered", ["pile", "proof", "binding", "key"])
    def test_a_shuffle_that_has_passed_vouches_for_no_other(self, altered):
        party = Party.begun(2)
        party.begin(deal(2))
        dealer, payload, context = party.dealer, party.payload(0), party.context
        party.accept(0, payload)
        if altered == "pile":
            first, second, *rest = split(payload, CIPHERTEXT_SIZE)
            payload = b"".join([second, first, *rest])
        elif altered == "proof":
            payload = payload[:-1] + bytes([payload[-1] ^ 1])
        elif altered == "binding":
            context += b"!"
        else:  # The same game, round and open Court, with other secrets at the second seat.
            twin = Party(2)
            twin.secrets[1] = Secrets(twin.game, 1, bytes(32), bytes(32))
            twin.perform(ops.Begin(None, party.deck))
            dealer = twin.dealer.begin(deal(2))
        with pytest.raises(Foul, match="shuffle does not prove"):
            dealer.accept(0, payload, context)


class TestTheFirstPlayer:
    def test_any_seat_can_be_drawn(self):
        assert {Party.begun(3, seed).dealer.first for seed in range(20)} == {0, 1, 2}

    def test_a_given_one_stands_and_both_rounds_are_still_played(self):
        party = Party(4)
        assert len(party.perform(ops.Begin(2, PILE))) == 8
        assert party.dealer.first == 2

    @pytest.mark.parametrize(("sent", "left_to_send"), [(0, 4), (2, 3), (4, 2), (5, 1)])
    def test_after_a_drop_what_was_given_is_kept(self, sent, left_to_send):
        party = Party(3)
        party.begin(ops.Begin(None, PILE))
        for _ in range(sent):
            party.step()
        given = dict(party.dealer.commitments)
        party.drop(0)
        assert len(party.perform(ops.Begin(None, PILE))) == left_to_send
        assert party.dealer.commitments.items() >= given.items()
        assert party.dealer.first in (1, 2)


class TestSecrets:
    def test_a_seat_gives_no_layer_that_is_not_awaited(self):
        party = Party.dealt(2)
        with pytest.raises(ValueError, match="awaits nothing"):
            party.payload(0)
        party.begin(ops.Draw(((0, 1),)))
        with pytest.raises(ValueError, match="awaits nothing"):
            party.payload(0)

    @pytest.mark.parametrize("choice", [(), (CAPTAIN,), (DUKE, ASSASSIN)])
    def test_an_impossible_choice_is_refused(self, choice):
        party = holding(DUKE, ASSASSIN)
        party.begin(ops.Arrange(0, 1))
        with pytest.raises(ValueError, match="the choice"):
            party.payload(0, choice)

    def test_the_seed_alone_reads_the_cards_and_no_other_does(self):
        tour = Tour()
        assert Secrets(tour.game, 1, tour.secrets[1].seed, b"").sight(tour.dealer) == tour.sight(1)
        with pytest.raises(ValueError, match="not the one"):
            Secrets(tour.game, 1, tour.secrets[2].seed, b"").sight(tour.dealer)

    def test_a_shuffle_made_again_is_the_same_but_its_proof_is_fresh(self):
        party = Party.begun(2)
        party.begin(deal(2))
        one, two, pile = party.payload(0), party.payload(0), 15 * 66
        assert one[:pile] == two[:pile]
        assert one[pile:] != two[pile:]


class TestWhatStaysHidden:
    def test_sizes_do_not_depend_on_the_cards(self):
        tours = [Tour(seed) for seed in range(5)]
        assert len({(tour.hand(1), tour.hand(2)) for tour in tours}) > 1
        assert len({tuple(len(stop.payload) for stop in tour.stops) for tour in tours}) == 1

    @pytest.mark.parametrize("operation", [ops.TurnOver(0, (DUKE,), False), ops.Show(0, 1)])
    @pytest.mark.parametrize("cards", [(DUKE, DUKE), (DUKE, CAPTAIN), (CAPTAIN, DUKE)])
    def test_nobody_can_tell_which_of_two_cards_was_played(self, operation, cards):
        """Was it the dealt card or the drafted one? The one that was examined, or its twin?"""
        party = holding(*cards)
        before = party.dealer.state.hand(0)
        party.perform(operation, (DUKE,))
        state = party.dealer.state
        opened = [c for note in state.transcript if isinstance(note, Layered) for c in note.cards]
        after = [*state.hand(0), *opened]
        assert len(after) == 2
        assert not {point for card in before for point in card} & {p for c in after for p in c}

    def test_kept_cards_lie_in_a_random_order(self):
        party = holding(DUKE, ASSASSIN, CAPTAIN)
        start, firsts = party.dealer, set()
        secret = start.state.hashes(0).card_secret(party.secrets[0].seed)
        for _ in range(12):
            party.dealer = start
            party.perform(ops.Arrange(0, 2), (ASSASSIN, DUKE))
            firsts.add(CHARACTERS[party.dealer.state.hand(0)[0].decrypt(secret)])
        assert firsts == {ASSASSIN, DUKE}

    def test_going_out_does_not_open_the_cards_just_returned(self):
        party = Party.dealt(3)
        party.perform(ops.Arrange(0, 1), party.hand(0)[:1])
        returned = party.dealer.state.hand(0)[-1]
        party.perform(ops.Return(0, 1))
        go_out(party, 0)
        published = [
            layer
            for note in party.dealer.state.transcript
            if isinstance(note, Layered)
            for card, layer in zip(note.cards, note.layers, strict=True)
            if card.a == returned.a
        ]
        assert published
        for size in range(len(published) + 1):
            for layers in combinations(published, size):
                assert returned.b - total(layers) not in CHARACTERS

    def test_every_card_can_come_to_the_top(self):
        tops = Counter()
        for seed in range(60):
            party = Party(2, seed)
            party.perform(ops.Begin(0, PILE))
            party.perform(ops.Draw(((0, 1),)))
            tops.update(party.hand(0))
        assert all(10 <= tops[card] <= 30 for card in PILE)


class TestDrops:
    def test_a_dropped_seat_sees_nothing_and_the_court_needs_a_rebuild(self):
        party = Party.dealt(3)
        party.drop(1)
        assert (party.sight(1), party.dealer.state.keyholders) == (Sight(), (0, 2))
        with pytest.raises(ValueError, match="rebuild"):
            party.begin(ops.Draw(((0, 1),)))

    def test_a_rebuild_copes_with_whole_columns_in_the_hands(self):
        party = holding(DUKE, DUKE, ASSASSIN)
        party.perform(ops.Rebuild((DUKE, CAPTAIN, ASSASSIN, DUKE, Character.CONTESSA)))
        party.perform(ops.Draw(((1, 2),)))
        assert party.hand(1) == (CAPTAIN, Character.CONTESSA)
        assert party.audit().foul is None

    def test_a_rebuild_before_the_deal_needs_no_message(self):
        party = Party.begun(3)
        party.drop(0)
        assert party.perform(ops.Rebuild(party.deck)) == []


class TestSeeds:
    def test_the_seals_open_from_the_winner_backwards(self):
        party = Party.dealt(4)
        dead = party.hand(1)
        go_out(party, 1)
        party.drop(3, sealed=True)
        party.perform(ops.Rebuild(without(Rules().deck(4), dead)))
        go_out(party, 0)
        result = audit(party.dealer, party.seeds(2))
        assert (result.seeds, result.missing, result.foul) == (party.seeds(0, 1, 2, 3), (), None)
        assert unseal(party.dealer, party.seeds(2)) == result.seeds

    def test_a_seal_stays_shut_while_one_of_its_readers_seeds_is_missing(self):
        party = Party.dealt(4)
        go_out(party, 1)
        party.drop(3)
        assert (party.audit().missing, party.audit().foul) == ((1, 3), None)

    def test_a_parting_seal_is_good_though_another_seat_went_out_meanwhile(self):
        party = Party.dealt(4)
        seal = party.secrets[3].seal(party.dealer, party.entropy)
        party.drop(1, sealed=True)
        party.dealer = party.dealer.drop(3, seal)
        assert unseal(party.dealer, party.seeds(0, 1, 2)) == party.seeds(0, 1, 2, 3)

    @pytest.mark.parametrize(
        "spoil",
        [
            lambda seal: seal[:-1],
            lambda seal: seal + b"\0",
            lambda seal: b"\0\0" + seal[2:],
            lambda seal: b"\0\7" + seal[2:],
            lambda seal: b"\1\3" + seal[2:],
            lambda seal: seal[:2] + bytes(81),
            lambda seal: seal[:-16] + bytes(16),
        ],
    )
    def test_a_spoilt_parting_seal_counts_as_none(self, spoil):
        party = Party.begun(3)
        seal = party.secrets[2].seal(party.dealer, party.entropy)
        party.dealer = party.dealer.drop(2, spoil(seal))
        assert (party.audit().missing, party.audit().foul) == ((2,), None)

    @pytest.mark.parametrize("seed", [b"", bytes(32), bytes(33)])
    def test_a_wrong_seed_is_a_foul_of_its_seat(self, seed):
        party = Party.dealt(2)
        result = audit(party.dealer, {**party.seeds(0), 1: seed})
        assert (result.foul.seat, result.missing) == (1, (1,))
        assert not party.dealer.seed_matches(1, seed)

    def test_a_wrong_seed_is_a_foul_although_the_seal_yields_the_true_one(self):
        party = Party.dealt(3)
        go_out(party, 2)
        result = audit(party.dealer, {**party.seeds(0, 1), 2: bytes(32)})
        assert (result.foul.seat, result.seeds) == (2, party.seeds(0, 1, 2))

    def test_a_seed_matches_its_own_seat_only(self):
        party = Party.begun(2)
        matches = [party.dealer.seed_matches(seat, party.secrets[0].seed) for seat in range(3)]
        assert matches == [True, False, False]


def test_a_fingerprint_is_three_of_256_plain_words():
    assert len(set(WORDS)) == len(WORDS) == 256
    assert all(word.isascii() and word.isalpha() and len(word) <= 7 for word in WORDS)
    assert fingerprint_words(bytes([0, 255, 1]) + bytes(29)) == "acorn-zebra-amber"

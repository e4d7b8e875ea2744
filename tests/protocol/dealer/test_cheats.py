"""Each cheat is caught: at once by its proof, or at the end by the audit."""

from random import Random

import pytest
from msgspec.structs import replace

from coup_engine import operations as ops
from coup_engine.rules import Rules
from coup_protocol.dealer import Dealer, Foul, audit, rounds
from tests.protocol.dealer.tour import PILE, stop_at
from tests.support import card_cheats as cheats
from tests.support.dealer_seats import Party, deal

LIES = [
    (cheats.forge_the_turned_card, "layer"),
    (cheats.misname_the_turned_card, "not the one named"),
]
SHUFFLES = [cheats.stack_the_court, cheats.double_a_card, cheats.swap_a_card]
REASONS = {
    **dict.fromkeys([*SHUFFLES, cheats.swap_a_held_card], "kept the same cards"),
    cheats.cancel_the_keys: "prove the key",
    cheats.change_the_lot: "not the one committed to",
    cheats.wrong_layer: "layer was not made with",
    cheats.show_another_card: "shown is not the one",
    cheats.strike_another_card: "taken out of the new Court",
    cheats.blank_a_card: "test for blanks",
}


def attempt(party, seat, cheat):
    """Have the seat send the cheat. Returns the message's context."""
    assert cheats.fits(cheat, party.dealer)
    context = party.context
    party.accept(seat, cheat(party.secrets[seat], party.dealer, context, party.entropy))
    return context


def assert_blamed(party, seat, context, reason):
    foul = party.audit().foul
    assert (foul.seat, foul.context) == (seat, context)
    assert reason in foul.reason


@pytest.mark.parametrize(("cheat", "kind"), [(c, kind) for c in REASONS for kind in c.kinds])
def test_a_cheat_is_refused_and_changes_nothing(cheat, kind):
    stop = stop_at(kind)
    payload = cheat(stop.secrets, stop.dealer, stop.context, Random(1).randbytes)
    assert len(payload) == len(stop.payload)
    with pytest.raises(Foul, match=REASONS[cheat]):
        stop.accept(payload)
    assert stop.accept(stop.payload) != stop.dealer


@pytest.mark.parametrize(("lie", "reason"), LIES)
@pytest.mark.parametrize("to_court", [False, True])
def test_a_lie_about_a_turned_card_is_refused(lie, reason, to_court):
    party = Party.dealt(2)
    party.begin(ops.TurnOver(0, (cheats.lacking(party.hand(0)),), to_court))
    with pytest.raises(Foul, match=reason):
        attempt(party, 0, lie)


def test_one_card_cannot_be_turned_over_as_two():
    party = Party.begun(2)
    for card in PILE[:2]:
        party.perform(ops.Pick(0, (card,)), (card,))
    party.begin(ops.TurnOver(0, (PILE[0], PILE[0]), to_court=True))
    state, duke = party.dealer.state, party.dealer.state.hand(0)[0]
    doubled = replace(party.dealer, state=state.with_holding(0, hand=(duke, duke)))
    with pytest.raises(Foul, match="kept the same cards"):
        party.accept(0, party.secrets[0].contribute(doubled, party.context, party.entropy))


def test_a_shuffle_that_ignores_the_seed_is_named_by_the_audit():
    party = Party.begun(3)
    party.begin(deal(3))
    party.step()
    context = attempt(party, 1, cheats.shuffle_off_the_seed)
    party.finish()
    assert_blamed(party, 1, context, "not the one that the seed gives")


@pytest.mark.parametrize("cheat", [cheats.commit_to_another_seed, cheats.use_another_key])
def test_a_false_commitment_is_named_and_not_the_seat_that_sealed_to_it(cheat):
    party = Party(3)
    party.begin(ops.Begin(None, ()))
    party.step()
    context = attempt(party, 1, cheat)
    party.finish()
    party.perform(ops.Retire(0))
    assert not party.dealer.seed_matches(1, party.secrets[1].seed)
    assert_blamed(party, 1, context, "opened seed")


def test_a_false_seal_is_named_once_it_can_be_opened():
    party = Party.dealt(3)
    party.perform(ops.TurnOver(2, party.hand(2), to_court=False))
    party.begin(ops.Retire(2))
    context = attempt(party, 2, cheats.seal_another_seed)
    assert audit(party.dealer, party.seeds(0)).foul is None
    for opened in (0, 1), (0, 1, 2):  # Opening the true seed does not make up for it.
        foul = audit(party.dealer, party.seeds(*opened)).foul
        assert (foul.seat, foul.context) == (2, context)
    assert audit(party.dealer, party.seeds(0, 2)).foul is None
    assert_blamed(party, 2, context, "seal does not hold")


class TestIfTheProofsWereBroken:
    """The audit is a check in its own right."""

    @pytest.fixture(autouse=True)
    def _accept_every_proof(self, monkeypatch):
        monkeypatch.setattr(rounds, "verify_any", lambda *_: True)
        monkeypatch.setattr(rounds, "verify_shuffle", lambda *_: True)
        yield
        Dealer.clear_cache()

    @pytest.mark.parametrize("cheat", SHUFFLES)
    def test_it_names_a_false_shuffle(self, cheat):
        party = Party.begun(2)
        party.begin(deal(2))
        context = attempt(party, 0, cheat)
        party.finish()
        assert_blamed(party, 0, context, "shuffle")

    def dealt_with_a_wrong_layer(self):
        party = Party.begun(2)
        party.begin(deal(2))
        while not cheats.fits(cheats.wrong_layer, party.dealer):
            party.step()
        context = attempt(party, 1, cheats.wrong_layer)
        party.finish()
        return party, context

    def test_it_names_a_wrong_layer(self):
        party, context = self.dealt_with_a_wrong_layer()
        assert_blamed(party, 1, context, "layer")

    def test_it_sees_the_wrong_draw_without_the_culprits_seed(self):
        party, _ = self.dealt_with_a_wrong_layer()
        foul = audit(party.dealer, party.seeds(0)).foul
        assert foul.seat is None
        assert "on top of the Court" in foul.reason

    def test_it_names_a_forged_turned_card(self):
        party = Party.dealt(2)
        party.begin(ops.TurnOver(0, (cheats.lacking(party.hand(0)),), to_court=True))
        assert_blamed(party, 0, attempt(party, 0, cheats.forge_the_turned_card), "layer")

    def test_it_names_a_swap_in_a_hand(self):
        party = Party.dealt(2)
        party.begin(ops.Arrange(1, 1))
        assert_blamed(party, 1, attempt(party, 1, cheats.swap_a_held_card), "swapped")

    def test_it_sees_a_false_rebuild(self):
        party = Party.dealt(3)
        party.drop(2)
        party.begin(ops.Rebuild(Rules().deck(3)))
        attempt(party, 0, cheats.strike_another_card)
        party.finish()
        assert "living cards" in party.audit().foul.reason

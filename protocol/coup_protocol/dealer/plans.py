"""The rounds and local tasks that each of the engine's operations takes."""

from functools import partial

from coup_engine import operations as ops
from coup_engine.cards import Cards
from coup_protocol.dealer.commitments import Commit, OpenLots
from coup_protocol.dealer.court import (
    Deal,
    ShuffleCourt,
    TakeBack,
    Withdraw,
    lay_out,
    take_fingerprint,
)
from coup_protocol.dealer.hands import PickOne, Reveal, ShowOne, SortHand
from coup_protocol.dealer.rebuild import Blind, Sift, Strike
from coup_protocol.dealer.rounds import Task
from coup_protocol.dealer.state import DealerState


def plan(state: DealerState, operation: ops.Operation) -> list[Task]:
    match operation:
        case ops.Begin():
            return [Commit(), OpenLots(operation.first), partial(lay_out, operation.pile)]
        case ops.Draw():
            if sum(count for _, count in operation.counts) > len(state.court):
                raise ValueError("the Court is too small for this draw, or awaits its rebuild")
            shuffle = [] if state.shuffled else [*_shuffles(state), take_fingerprint]
            return [*shuffle, Deal(operation.counts)]
        case ops.Return():
            return [TakeBack(operation.seat, operation.count)]
        case ops.Retire():
            # The others' layers of a card that this seat has just returned are public, so its
            # own would open that card to all. A shuffle of its own first cuts the link.
            hide = [] if state.shuffled else [ShuffleCourt(operation.seat)]
            return [*hide, Withdraw(operation.seat)]
        case ops.Rebuild():
            return _rebuild(state, tuple(sorted(operation.pile)))
        case ops.TurnOver():
            return [Reveal(operation.seat, operation.cards, operation.to_court)]
        case ops.Pick():
            return [PickOne(operation.seat, operation.pile)]
        case ops.Arrange():
            return [SortHand(operation.seat, operation.keep)]
        case ops.Show():
            return [ShowOne(operation.seat, operation.to)]
    raise TypeError(f"not an operation: {operation!r}")


def _shuffles(state: DealerState) -> list[Task]:
    return [ShuffleCourt(seat) for seat in state.keyholders]


def _rebuild(state: DealerState, layout: Cards) -> list[Task]:
    start = partial(lay_out, layout)
    strikes = [Strike(seat, layout) for seat in state.keyholders if state.hand(seat)]
    if not strikes:
        return [start]  # Nothing is dealt yet, so nothing is to be hidden.
    return [start, *strikes, *_shuffles(state), Blind(), Sift(layout), take_fingerprint]

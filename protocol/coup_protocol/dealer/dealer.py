"""The public side of the encrypted dealer: it says who owes a message, and checks each one."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from coup_engine import operations as ops
from coup_engine.cards import Cards
from coup_protocol.crypto.group import G, Malformed
from coup_protocol.crypto.primitives import digest
from coup_protocol.dealer import court, hands
from coup_protocol.dealer.commitments import Commit, OpenLots
from coup_protocol.dealer.rebuild import Blind, Sift, Strike
from coup_protocol.dealer.rounds import Foul, Payload, Round, Task
from coup_protocol.dealer.state import DealerState, Holding


class Dealer(Struct, frozen=True):
    """Holds no secret, so players, spectators and `verify` all run the same one.

    Every method returns a new dealer. Two dealers are equal if they were given the same inputs.
    """

    state: DealerState
    history: bytes  # a hash of all inputs so far
    open_round: Round | None = None
    waiting: frozenset[int] = frozenset()  # who owes a message; empty between operations
    later: tuple[Task, ...] = ()
    round: int = 0  # how many rounds have opened
    proofs_checked: int = 0

    @staticmethod
    def new(game: bytes, seats: int) -> "Dealer":
        """The dealer of a game that has not begun."""
        state = DealerState(game, tuple(range(seats)), dict.fromkeys(range(seats), Holding()))
        return Dealer(state, digest("dealer", game, bytes([seats])))

    @property
    def first(self) -> int | None:
        """The first player, once `Begin` is complete."""
        return self.state.first

    @property
    def commitments(self) -> Mapping[int, bytes]:
        """Each seat's commitment to its seed."""
        return {
            seat: commitment.seed_commitment for seat, commitment in self.state.committed.items()
        }

    def seed_matches(self, seat: int, seed: bytes) -> bool:
        """Whether this is the seed that the seat committed to, and made its key from."""
        commitment, hashes = self.state.committed.get(seat), self.state.hashes(seat)
        return (
            commitment is not None
            and hashes.seed_commitment(seed) == commitment.seed_commitment
            and G.times_secret(hashes.card_secret(seed)) == commitment.key
        )

    def begin(self, operation: ops.Operation) -> "Dealer":
        """Start an operation. One that needs no message is complete at once."""
        if self.waiting:
            raise ValueError("an operation is still in progress")
        dealer = self._after("begin", repr(operation).encode())
        return dealer._run(self.state, plan(self.state, operation))

    def accept(self, seat: int, payload: bytes, context: bytes) -> "Dealer":
        """Take in a seat's message for the open round, or raise Foul."""
        return _accept(self, seat, payload, context)

    def drop(self, seat: int, seal: bytes = b"") -> "Dealer":
        """Go on without a seat's key and hand, and abandon the operation in progress.

        Hands change only as an operation ends, so none needs restoring. The Court is lost.
        """
        state = replace(self.state, shares={}, probes=(), shuffled=False)
        if seat in state.keyholders:
            holdings = {**state.holdings, seat: Holding()}
            state = replace(state, keyholders=state.others(seat), holdings=holdings, court=())
            if parting := court.read_parting_seal(state, seat, seal):
                state = state.with_seal(seat, parting)
        return self._after("drop", bytes([seat]), seal)._run(state, ())

    @staticmethod
    def clear_cache() -> None:
        """Forget which messages have been checked, as a benchmark must."""
        _accept.cache_clear()

    def _after(self, kind: str, *inputs: bytes) -> "Dealer":
        return replace(self, history=digest("dealer " + kind, self.history, *inputs))

    def _run(self, state: DealerState, tasks: Sequence[Task]) -> "Dealer":
        """Do the tasks, up to the first that needs a message."""
        for done, task in enumerate(tasks, 1):
            if not isinstance(task, Round):
                state = task(state)
            elif waiting := frozenset(task.senders(state)):
                opened = replace(self, open_round=task, waiting=waiting, round=self.round + 1)
                return replace(opened, state=state, later=tuple(tasks[done:]))
            else:
                state = task.close(state)
        return replace(self, state=state, open_round=None, waiting=frozenset(), later=())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dealer) and self.history == other.history

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.history)

    def __repr__(self) -> str:
        return f"<Dealer in round {self.round}, waiting for {sorted(self.waiting)}>"


# The seats of one process all check the same message, and need do so only once. A dealer's
# history covers all that the check depends on, and a foul is never remembered.
@lru_cache(maxsize=512)
def _accept(dealer: Dealer, seat: int, data: bytes, context: bytes) -> Dealer:
    current, waiting = dealer.open_round, dealer.waiting - {seat}
    if current is None or seat not in dealer.waiting:
        raise Foul("No step with the cards is awaited from this seat.")
    payload = Payload(seat, context, current.binding(dealer.state, seat, context), data)
    try:
        state = current.read(dealer.state, payload)
    except Malformed:
        raise Foul("The message holds something that is not a point of the curve.") from None
    payload.finish()
    dealer = dealer._after("accept", bytes([seat]), data, context)
    dealer = replace(dealer, proofs_checked=dealer.proofs_checked + payload.proofs_checked)
    if waiting:
        return replace(dealer, state=state, waiting=waiting)
    return dealer._run(replace(current.close(state), shares={}), dealer.later)


def plan(state: DealerState, operation: ops.Operation) -> list[Task]:
    """The rounds and local tasks that one of the engine's operations takes."""
    match operation:
        case ops.Begin():
            return [Commit(), OpenLots(operation.first), partial(court.lay_out, operation.pile)]
        case ops.Draw():
            if sum(count for _, count in operation.counts) > len(state.court):
                raise ValueError("the Court is too small for this draw, or awaits its rebuild")
            shuffle = [] if state.shuffled else [*_shuffles(state), court.take_fingerprint]
            return [*shuffle, court.Deal(operation.counts)]
        case ops.Return():
            return [court.TakeBack(operation.seat, operation.count)]
        case ops.Retire():
            # The others' layers of a card that this seat has just returned are public, so its
            # own would open that card to all. A shuffle of its own first cuts the link.
            hide = [] if state.shuffled else [court.ShuffleCourt(operation.seat)]
            return [*hide, court.Withdraw(operation.seat)]
        case ops.Rebuild():
            return _rebuild(state, tuple(sorted(operation.pile)))
        case ops.TurnOver():
            return [hands.Reveal(operation.seat, operation.cards, operation.to_court)]
        case ops.Pick():
            return [hands.PickOne(operation.seat, operation.pile)]
        case ops.Arrange():
            return [hands.SortHand(operation.seat, operation.keep)]
        case ops.Show():
            return [hands.ShowOne(operation.seat, operation.to)]
    raise TypeError(f"not an operation: {operation!r}")


def _shuffles(state: DealerState) -> list[Task]:
    return [court.ShuffleCourt(seat) for seat in state.keyholders]


def _rebuild(state: DealerState, layout: Cards) -> list[Task]:
    start = partial(court.lay_out, layout)
    strikes = [Strike(seat, layout) for seat in state.keyholders if state.hand(seat)]
    if not strikes:
        return [start]  # Nothing is dealt yet, so nothing is to be hidden.
    return [start, *strikes, *_shuffles(state), Blind(), Sift(layout), court.take_fingerprint]

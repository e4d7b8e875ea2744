"""The engine and the encrypted dealer in step: what a game awaits, and what each answer does."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from coup_engine import inputs
from coup_engine import questions as q
from coup_engine.events import Event
from coup_engine.operations import Draw, MoversOperation, Operation, Return
from coup_engine.state import State
from coup_engine.view import Sight, secret_events
from coup_protocol.core.judge.clock import Clock
from coup_protocol.crypto.primitives import digest
from coup_protocol.dealer import Dealer, Foul, Secrets, unseal
from coup_protocol.wire import limits
from coup_protocol.wire.lobby import Kind
from coup_protocol.wire.messages import Answer, ClockMessage, MoreTime, ResumeGame, Start

_FULL_TURN = (q.ChooseAction, q.ChooseKeep, q.DraftPick)
_SHUFFLE = Draw(())  # Every draw begins with the shuffle that is due, and this one deals no card.


class Change(Struct, frozen=True):
    """One thing that happened: a move, a departure or a finished card `operation`."""

    state: State
    dealer: Dealer
    events: list[Event]
    operation: Operation | None = None


class Departure(NamedTuple):
    seat: int
    seal: bytes
    dropped: bool


class Play(Struct, frozen=True):
    """A game as a row of steps. Each awaits some seats: for a move, the cards, or their seeds."""

    start: Start
    state: State
    dealer: Dealer
    trail: bytes  # the hash of every message that has changed the play
    step: int = 0
    after: bytes = b""  # the trail when this step opened
    absent: frozenset[int] = frozenset()  # seats that will say nothing more
    departures: tuple[Departure, ...] = ()  # that wait for a challenge to be answered
    dropped: tuple[int, ...] = ()
    opened: Mapping[int, bytes] = {}  # seeds, by seat
    all_seeds_known: bool = False
    changes: tuple[Change, ...] = ()  # of the latest message
    clock: Clock = Clock()

    @staticmethod
    def begin(start: Start, message: bytes) -> "Play":
        seats = len(start.players)
        state = inputs.new_game(start.rules, seats, start.first)
        play = Play(start, state, Dealer.new(start.game, seats), b"")._with(message)
        return play._run_dealer()._next_step()

    @property
    def waiting(self) -> frozenset[int]:
        """The seats that have yet to answer this step. None do once the game is closed."""
        if question := self.state.question:
            return frozenset(question.seats)
        if self.state.winner is None:
            return self.dealer.waiting
        # From version 2 every seat that is still there signs the ending. Or the last two players
        # could each write a record in which the other leaves, and both would pass.
        if self.all_seeds_known and not self.start.is_witnessed:
            return frozenset()
        return frozenset(self.dealer.commitments) - self.absent

    @property
    def time_allowed(self) -> float | None:
        """The seconds that a seat has for this step, or None if there is no limit."""
        if self.is_paused:
            return None
        if question := self.state.question:
            timers, is_longer = self.start.timers, self.clock.longer_step == self.after
            seconds = timers.turn if isinstance(question, _FULL_TURN) else timers.answer
            return seconds + is_longer * limits.MORE_TIME if seconds else None
        return limits.OPENING_TIME if self.asks_to_open else 0.0

    @property
    def is_paused(self) -> bool:
        return self.clock.is_paused and self.state.winner is None

    @property
    def timed_step(self) -> tuple[bytes, int]:
        """Whenever this changes, the timers start afresh."""
        return self.after, self.clock.restarts

    def allows(self, message: ClockMessage) -> bool:
        """Each names what it changes, so that no host can play it again, or keep it for later."""
        clock, pauses = self.clock, len(self.clock.pauses)
        if isinstance(message, ResumeGame):
            return self.is_paused and message.number == pauses - 1
        player = self.start.players[message.seat]
        is_person = player.kind is not Kind.BOT and not player.added
        if not (self.start.is_witnessed and is_person and self.state.winner is None):
            return False
        if isinstance(message, MoreTime):
            is_due = message.seat in self.waiting and self.state.question and self.time_allowed
            is_first = clock.longer_step != message.after == self.after
            return bool(is_due and is_first and clock.more_times_left(message.seat))
        is_next = not clock.is_paused and message.number == pauses
        return is_next and clock.pauses_left(message.seat) > 0

    @property
    def asks_to_open(self) -> bool:
        """Whether players are asked before their seeds are opened, as they are after a drop.

        The absence may be faked, to get a seed that shows cards in a game that goes on elsewhere.
        """
        return self.state.winner is not None and bool(self.dropped)

    def answered(self, answer: Answer, message: bytes) -> "Play":
        """After an awaited seat's answer. Raises IllegalMove, or Foul for a false card step."""
        play = self._with(message)
        if self.state.question:
            play = play._moved(answer)._departed()
            number = (question := play.state.question) and question.number
            return play if number == self.state.question.number else play._next_step()
        if self.state.winner is not None:
            return play._seed_given(answer.seat, answer.cards)
        play = replace(play, dealer=self.dealer.accept(answer.seat, answer.cards, self.after))
        if play.dealer.waiting and play.dealer.round == self.dealer.round:
            return play
        return (play if play.dealer.waiting else play._finished()._run_dealer())._next_step()

    def without(self, seals: Mapping[int, bytes], message: bytes, *, dropped: bool) -> "Play":
        """After these seats have gone. One that was out already changes no step."""
        play = replace(self, changes=(), absent=self.absent | set(seals))
        if not any(inputs.is_needed(self.state, seat) for seat in seals):
            return play
        going = (Departure(seat, seal, dropped) for seat, seal in seals.items())
        play = replace(play._with(message), departures=(*self.departures, *going))
        return play if play._awaits_challenge_answer() else play._departed()._next_step()

    def _awaits_challenge_answer(self) -> bool:
        """From version 2, a challenge is answered before any other seat is taken out.

        Or a host could read the answer, hold it back while the challenger leaves, and so know a
        card that stays in the hand.
        """
        question = self.state.question
        if not (self.start.is_witnessed and isinstance(question, q.AnswerChallenge)):
            return False
        staying = set(self.state.playing) - {departure.seat for departure in self.departures}
        return question.claim.seat in staying and len(staying) > 1

    def _departed(self) -> "Play":
        if not self.departures:
            return self
        play = replace(self, departures=())
        for seat, seal, dropped in self.departures:
            if inputs.is_needed(play.state, seat):
                state, events = inputs.leave(play.state, seat)
                play = play._change(state, play.dealer.drop(seat, seal), events)
                if dropped:
                    play = replace(play, dropped=(*play.dropped, seat))
        return play._run_dealer()

    def _moved(self, answer: Answer) -> "Play":
        assert answer.move
        state, events = inputs.play(self.state, answer.seat, answer.move)
        play = self._change(state, self.dealer, events)
        if isinstance(state.operation, MoversOperation):
            dealer = self.dealer.begin(state.operation)
            play = replace(play, dealer=dealer.accept(answer.seat, answer.cards, self.after))
            play = play._finished()
        elif answer.cards:
            raise Foul("This move needs no step with the cards.")
        return play._run_dealer()

    def _seed_given(self, seat: int, seed: bytes) -> "Play":
        play = replace(self, absent=self.absent | {seat})
        if not seed:
            return play
        if not self.dealer.seed_matches(seat, seed):
            raise Foul("The seed is not the one committed to.")
        opened = {**self.opened, seat: seed}
        known = len(unseal(self.dealer, opened)) == len(self.dealer.commitments)
        return replace(play, opened=opened, all_seeds_known=known)

    def _run_dealer(self) -> "Play":
        """Start the engine's operations, up to the first that needs a message."""
        play = self
        while play.state.operation and not play.dealer.waiting:
            play = replace(play, dealer=play.dealer.begin(play.state.operation))
            if not play.dealer.waiting:
                play = play._finished()
        return play

    def _finished(self) -> "Play":
        state, events = inputs.finish(self.state, self.dealer.first)
        if isinstance(self.state.operation, Return) and self.start.is_witnessed:
            # From version 2 it is done while the next player thinks, and not at the next draw.
            state = replace(state, steps=(*state.steps, _SHUFFLE))
        return self._change(state, self.dealer, events, self.state.operation)

    def _change(
        self, state: State, dealer: Dealer, events: list[Event], done: Operation | None = None
    ) -> "Play":
        changes = (*self.changes, Change(state, dealer, events, done))
        return replace(self, state=state, dealer=dealer, changes=changes)

    def _with(self, message: bytes) -> "Play":
        return replace(self, trail=digest("play", self.trail, message), changes=())

    def _next_step(self) -> "Play":
        return replace(self, step=self.step + 1, after=self.trail)


class SeatView:
    """The seat's cards, and the events that it may see. With no secrets, a spectator's."""

    def __init__(self, secrets: Secrets | None = None) -> None:
        self.secrets = secrets
        self.sight = Sight()
        self.events: list[Event] = []

    def take_in(self, change: Change) -> list[Event]:
        """Take in a change. Returns what this seat alone learned from it."""
        learned: list[Event] = []
        if self.secrets:
            before, self.sight = self.sight, self.secrets.sight(change.dealer)
            if change.operation:
                learned = secret_events(change.operation, self.secrets.seat, before, self.sight)
        self.events += learned + change.events
        return learned

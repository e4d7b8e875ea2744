"""A machine's seats in one game: it sees their cards, and signs at most one answer to a step."""

from collections.abc import Iterable

from coup_engine import inputs
from coup_engine.moves import Move, Verb
from coup_engine.operations import MoversOperation
from coup_engine.questions import BlockWindow, ChallengeWindow, Question
from coup_engine.state import State
from coup_engine.view import View
from coup_protocol.core.config import NodeConfig
from coup_protocol.core.effects import Effect, Notify, SaveSent
from coup_protocol.core.judge.play import Play, SeatView
from coup_protocol.core.judge.referee import Referee
from coup_protocol.core.saved import Anchor, Sent
from coup_protocol.crypto.primitives import digest
from coup_protocol.dealer import Secrets
from coup_protocol.log.signed import Signed, sign
from coup_protocol.wire.messages import (
    AnchoredLeave,
    Answer,
    ClockMessage,
    Leave,
    MoreTime,
    PauseGame,
    ResumeGame,
)
from coup_protocol.wire.problems import Problem, ProtocolError, Reason


class OwnSeats:
    """The secrets of a machine's seats, and all that it signs for them.

    It answers only what its own referee awaits, so no message can ask it to decrypt a card.
    """

    def __init__(
        self, referee: Referee, config: NodeConfig, secret: bytes, out: list[Effect]
    ) -> None:
        self.secret = secret
        self.sent: dict[tuple[int, bytes], Sent] = {}  # by seat and step
        self.may_open_seeds: bool | None = None  # the player's answer, when asked after a drop
        self.waits_for_winner = True  # before it opens its seeds
        self.timed_out: set[tuple[int, bytes]] = set()  # by seat and step
        self._missed_challenges: dict[int, tuple[int, int]] = {}  # by seat: the turn and question
        self._clock_message: ClockMessage | None = None  # that the log has yet to take
        self._is_clock_message_sent = False  # to the present host
        self._latest: tuple[bytes, Anchor] | None = None  # the step and anchor of its last answer
        self._key, self._entropy, self._out = config.key, config.entropy, out
        # A question is decided once. If it came back in a new step and were answered another way,
        # a host that kept the first answer to itself would have seen two cards for one.
        self._decisions: dict[tuple[int, bytes], Move] = {}  # by seat and topic
        self._exposed: tuple[int, bytes] | None = None  # the question and step of an unchained card
        start = referee.start
        self.secrets = {
            seat: Secrets(start.game, seat, self._derive("seed", seat), self._derive("lot", seat))
            for seat in start.seats_of(self._key.public)
        }
        own = (seat for seat in self.secrets if not start.players[seat].added)
        self.own_seat = next(own, None)
        self.use_log(referee)

    def use_log(self, referee: Referee) -> None:
        """Start on a log, or on the one that has replaced it in a hand-over."""
        self._referee = referee
        self._views = {self.own_seat: SeatView()}  # A machine with no player sees as a spectator.
        self._views.update({seat: SeatView(secrets) for seat, secrets in self.secrets.items()})
        self._seen = 0  # of the referee's changes
        self._submitted: set[tuple[int, bytes]] = set()  # to the present host, by seat and step
        self._seed_checked: set[int] = set()
        self.catch_up()

    def catch_up(self) -> None:
        """See what the referee has taken in since the last call."""
        dealer = self._play.dealer
        for seat in (self.secrets.keys() & dealer.commitments.keys()) - self._seed_checked:
            # A host could replay a game that this machine has left, and whose secrets it deleted.
            if not dealer.seed_matches(seat, self.secrets[seat].seed):
                raise ProtocolError(Reason.REWOUND)
            self._seed_checked.add(seat)
        for change in self._referee.changes[self._seen :]:
            for view in self._views.values():
                view.take_in(change)
        self._seen = len(self._referee.changes)
        self._warn_of_exposed_card()

    def restore(self, saved: Iterable[Sent]) -> None:
        """Load the saved answers, so that no step gets a second one after a crash."""
        for sent in saved:
            self._remember(Signed.read(sent.message, Answer).message, sent)

    def can_continue_in(self, referee: Referee) -> bool:
        """Whether the log holds all that this machine has answered, or awaits its last answer.

        Or a new host could see a card, cut the log short before it, and play on knowing the hand.
        """
        if self._latest is None:
            return True
        anchor, play = self._latest[1], referee.play
        can_repeat = any((seat, play.after) in self.sent for seat in play.waiting)
        is_whole = can_repeat or not self._is_ahead_of(referee)
        return is_whole and referee.chain.starts_with(anchor.length, anchor.head)

    def takes_back_a_card(self, rival: Referee, length: int) -> bool:
        """Whether the rival log lacks a card that these seats showed in the first `length` entries.

        Unless this machine was the host, somebody has seen it, so it must not return to the hand.
        """
        return any(
            _shows_card(self.sent[step].choice) and self._referee.host_at(index) != self._key.public
            for step, index in self._referee.answered_at.items()
            if index < length and step in self.sent and step not in rival.answered_at
        )

    @property
    def has_shown_lot(self) -> bool:
        """From then on the host may know who starts, and must not begin anew to draw again."""
        dealer = self._play.dealer
        all_have_keys = dealer.commitments.keys() >= set(dealer.state.keyholders)
        return all_have_keys and not self.secrets.keys().isdisjoint(dealer.commitments)

    def seat_view(self, seat: int | None) -> SeatView:
        return self._views[seat]

    def view(self, seat: int | None) -> View:
        state = self._play.state
        # Seeded from the secret, or the others could tell the hand from a default move's card.
        secret = digest("default move", self.secret, f"{seat} {state.asked}".encode())
        return View(state, seat, self._views[seat].sight, int.from_bytes(secret[:4]))

    def is_asked(self, seat: int | None) -> bool:
        """Whether the seat's player, or bot, has a move to choose."""
        if seat is None or not self._play.state.question or not self._owes(seat):
            return False
        return self._decision(seat) is None and not self._play.is_paused

    @property
    def is_asked_to_open(self) -> bool:
        if self.own_seat is None or self.may_open_seeds is not None:
            return False
        return self._play.asks_to_open and self._owes(self.own_seat)

    def decide(self, seat: int, number: int, move: Move) -> None:
        """The choice stands for as long as the question does, across a rebuilt Court too."""
        question = self._play.state.question
        is_open = question and question.number == number and self.is_asked(seat)
        if is_open and move in self.view(seat).moves:
            self._decisions[seat, _topic(self._play.state)] = move

    def run_out_of_time(self) -> None:
        if self._play.asks_to_open and self.may_open_seeds is None:
            self.may_open_seeds = False
        for seat in filter(self.is_asked, self.secrets):
            self._time_out(seat)

    def finish_timeouts(self) -> None:
        """An attack's target is asked whether to challenge and to block at once, with one timer."""
        state = self._play.state
        question, seat = state.question, state.turn.target
        if not (isinstance(question, BlockWindow) and seat in self.secrets and self.is_asked(seat)):
            return
        if self._missed_challenges.get(seat) == (state.turn.number, question.number - 1):
            self._time_out(seat)

    def _time_out(self, seat: int) -> None:
        view = self.view(seat)
        assert view.question
        self.decide(seat, view.question.number, view.default_move())
        self.timed_out.add((seat, self._play.after))
        if isinstance(view.question, ChallengeWindow):
            self._missed_challenges[seat] = view.state.turn.number, view.question.number

    def ask_for_pause(self, paused: bool, seat: int | None) -> None:
        """Or for its end, which comes from no seat if the pause has run out."""
        game, count = self._play.start.game, len(self._play.clock.pauses)
        if not paused:
            self._ask(ResumeGame(game, seat, count - 1))
        elif seat is not None:
            self._ask(PauseGame(game, seat, count))

    def ask_more_time(self) -> None:
        if self.own_seat is not None:
            self._ask(MoreTime(self._play.start.game, self.own_seat, self._play.after))

    def next_clock_message(self) -> bytes | None:
        message = self.pending_clock_message()
        if message is None or self._is_clock_message_sent:
            return None
        self._is_clock_message_sent = True
        return sign(self._key, message)

    def _ask(self, message: ClockMessage) -> None:
        if self._play.allows(message):
            self._clock_message, self._is_clock_message_sent = message, False

    def pending_clock_message(self) -> ClockMessage | None:
        counts = self._key.public in self._referee.roster.machines
        if self._clock_message and not (counts and self._play.allows(self._clock_message)):
            self._clock_message = None
        return self._clock_message

    def resend(self) -> None:
        """The host is new, or was lost for a while: what it has not chained goes out again."""
        self._submitted.clear()
        self._is_clock_message_sent = False

    def next_message(self) -> bytes | None:
        """An answer that the host has not been given yet.

        A step gets one answer, saved before it is sent: two could show two cards for one.
        """
        play = self._play
        for seat in sorted(play.waiting & self.secrets.keys()):
            step = seat, play.after
            if step in self._submitted:
                continue
            if step not in self.sent:
                if self._is_ahead_of(self._referee) or (answer := self.compose(seat)) is None:
                    continue
                self._sign(answer)
            self._submitted.add(step)
            return self.sent[step].message
        return None

    def compose(self, seat: int) -> Answer | None:
        """The seat's answer to the open step, unless that waits for its player."""
        play, secrets = self._play, self.secrets[seat]
        move, cards = None, b""
        if play.state.question:
            if (choice := self._decision(seat)) is None:
                return None
            move = choice.public()
            operation = inputs.play(play.state, seat, move)[0].operation
            if isinstance(operation, MoversOperation):
                dealer = play.dealer.begin(operation)
                cards = secrets.contribute(dealer, play.after, self._entropy, choice.cards)
        elif play.state.winner is None:
            cards = secrets.contribute(play.dealer, play.after, self._entropy)
        elif play.asks_to_open and self.may_open_seeds is None:
            return None
        elif self.may_open_seeds or not play.asks_to_open:
            if self._winner_has_signed():
                cards = secrets.seed
            elif play.state.winner in play.waiting and self.waits_for_winner:
                return None
        return Answer(play.start.game, seat, play.step, play.after, move, cards)

    def sign_leave(self, *, trusting: bool) -> bytes:
        """The message with which this machine leaves the game.

        A seal gives a seed to those who stay, so it is made only while `trusting` the log and
        before any drop, which may be faked: they could open it, and learn cards still in play.
        """
        play = self._play
        seals = tuple(
            secrets.seal(play.dealer, self._entropy) if inputs.is_needed(play.state, seat) else b""
            for seat, secrets in (self.secrets.items() if trusting and not play.dropped else ())
        )
        game, chain = play.start.game, self._referee.chain
        if trusting and play.start.is_witnessed:
            return sign(self._key, AnchoredLeave(game, seals, length=len(chain), head=chain.head))
        return sign(self._key, Leave(game, seals))

    @property
    def _play(self) -> Play:
        return self._referee.play

    def _winner_has_signed(self) -> bool:
        """No seed is opened before that, or a host could show this seat a false ending to get it.

        A seed tells the cards that its seat saw, with which the "winner" may still be playing.
        """
        winner = self._play.state.winner
        return winner in self.secrets or (winner, self._play.after) in self._referee.answered_at

    def _is_ahead_of(self, referee: Referee) -> bool:
        """Whether it has answered a step that the log never had. It signs nothing new there."""
        return self._latest is not None and not referee.has_had_step(self._latest[0])

    def _owes(self, seat: int) -> bool:
        return seat in self._play.waiting and (seat, self._play.after) not in self.sent

    def _decision(self, seat: int) -> Move | None:
        move = self._decisions.get((seat, _topic(self._play.state)))
        return move if move and move in self.view(seat).moves else None

    def _sign(self, answer: Answer) -> None:
        state, anchor = self._play.state, Anchor(*self._referee.last_cause(self._key.public))
        sent = Sent(sign(self._key, answer), anchor, _topic(state), self._decision(answer.seat))
        self._out.append(SaveSent(sent))
        self._remember(answer, sent)

    def _remember(self, answer: Answer, sent: Sent) -> None:
        self.sent[answer.seat, answer.after] = sent
        self._latest = answer.after, sent.anchor
        if sent.choice:
            self._decisions[answer.seat, sent.topic] = sent.choice
            number = sent.topic.partition(b" ")[0]
            if _shows_card(answer.move) and answer.seat == self.own_seat and number.isdigit():
                self._exposed = int(number), answer.after

    def _warn_of_exposed_card(self) -> None:
        """In version 1 a host can see the card in an answer, and then cancel its question."""
        if self._exposed is None:
            return
        (number, after), state = self._exposed, self._play.state
        pending = (step.number for step in state.steps if isinstance(step, Question))
        if (self.own_seat, after) in self._referee.answered_at or state.winner is not None:
            self._exposed = None
        elif number <= state.asked and number not in pending:
            self._exposed = None
            self._out.append(Notify(Problem(Reason.CARD_MAY_BE_SEEN)))

    def _derive(self, purpose: str, seat: int) -> bytes:
        return digest(f"seat {purpose}", self.secret, bytes([seat]))


def _shows_card(move: Move | None) -> bool:
    return move is not None and move.verb in (Verb.REVEAL, Verb.PROVE)


def _topic(state: State) -> bytes:
    """Identifies the open question. After a hand-over its number alone could be another's."""
    if state.question is None:
        return b""
    turn, verb = state.turn, state.turn.action.verb if state.turn.action else None
    facts = state.question.number, turn.number, verb, turn.target, turn.block and turn.block.seat
    return " ".join(map(str, facts)).encode()

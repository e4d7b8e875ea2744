"""Who counts in a game, and what each kind of message does to it, or why it is refused."""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from coup_engine.moves import IllegalMove, Verb
from coup_protocol.core.judge.play import Play
from coup_protocol.dealer import Foul
from coup_protocol.log.signed import Signed
from coup_protocol.wire import limits
from coup_protocol.wire import messages as m
from coup_protocol.wire.problems import Problem, ProtocolError, Reason
from coup_protocol.wire.text import looks_like

_RACES = {Verb.CHALLENGE: Reason.CHALLENGED_FIRST, Verb.BLOCK: Reason.BLOCKED_FIRST}

PastSteps = Mapping[bytes, m.Answer | None]
"""Every step that has closed, by its hash, with the answer that closed it if one did."""


def is_majority(some: Iterable[bytes], machines: Collection[bytes]) -> bool:
    return 2 * len(set(some).intersection(machines)) > len(machines)


def read_vote(raw: bytes, table: bytes, term: int, candidate: bytes) -> Signed:
    """The vote, if it is a genuine one in this very election. Raises ProtocolError."""
    signed = Signed.read(raw, m.Vote)
    vote: m.Vote = signed.message
    if not signed.is_genuine or (vote.table, vote.term, vote.candidate) != (table, term, candidate):
        raise ProtocolError(Reason.MALFORMED, detail="a false vote")
    return signed


class Roster(Struct, frozen=True):
    """A game's machines and host after some entry. One is marked while its grace is running."""

    host: bytes
    term: int
    machines: tuple[bytes, ...]  # those that count, in the order of succession
    original_machines: tuple[bytes, ...]  # all that ever counted, the signer of `start` first
    missing: Mapping[bytes, m.Missing] = {}
    mark_heads: Mapping[bytes, bytes] = {}  # the log's head just before each of those graces began
    went_on_alone: bool = False  # a side with no majority has dropped somebody

    @staticmethod
    def of(start: m.Start, host: bytes) -> "Roster":
        machines = tuple(dict.fromkeys([host, *(player.machine for player in start.players)]))
        return Roster(host, start.term, machines, machines)

    @property
    def away(self) -> set[bytes]:
        return {machine for machine, mark in self.missing.items() if not mark.stalling}

    @property
    def is_outnumbered(self) -> bool:
        """Whether the host is in touch with no more than half of the machines."""
        return not is_majority(set(self.machines) - self.away, self.machines)

    @property
    def is_mostly_marked(self) -> bool:
        """Whether the machines that are neither away nor late are no more than half."""
        return not is_majority(set(self.machines) - self.missing.keys(), self.machines)

    def marked(self, mark: m.Missing, head: bytes) -> "Roster":
        heads = {mark.machine: head, **self.mark_heads}  # A second mark starts no new grace.
        return replace(self, missing={**self.missing, mark.machine: mark}, mark_heads=heads)

    def unmarked(self, machines: Collection[bytes]) -> "Roster":
        kept = {machine: mark for machine, mark in self.missing.items() if machine not in machines}
        return replace(self, missing=kept, mark_heads={key: self.mark_heads[key] for key in kept})

    def read_witness(self, raw: bytes, game: bytes) -> Signed:
        """The statement, if it is genuine and about a running grace. Raises ProtocolError."""
        signed = Signed.read(raw, m.Witness)
        witness: m.Witness = signed.message
        # Or a host could keep the witnesses of a short absence, and drop that machine later.
        is_current = (witness.game, witness.mark) == (game, self.mark_heads.get(witness.machine))
        if not (is_current and signed.author in self.machines and signed.is_genuine):
            raise ProtocolError(Reason.MALFORMED, detail="a false witness")
        return signed

    def has_enough_witnesses(self, gone: m.WitnessedGone) -> bool:
        """It takes a majority, so that a host cannot drop a player whom the others still reach."""
        statements = [self.read_witness(raw, gone.game) for raw in gone.witnesses]
        signers = (each.author for each in statements if each.message.machine == gone.machine)
        return is_majority([self.host, *signers], self.machines)

    def without(self, machines: Collection[bytes]) -> "Roster":
        staying = tuple(machine for machine in self.machines if machine not in machines)
        return replace(self.unmarked(machines), machines=staying)

    def handed_over(
        self, host: bytes, message: m.HandOver, start: m.Start, log: m.Position
    ) -> "Roster":
        """Under a new host. With no majority, the voters go on alone. Raises ProtocolError."""
        votes: dict[bytes, m.Vote] = {}
        for raw in message.votes:
            signed = read_vote(raw, start.table, message.term, host)
            votes[signed.author] = signed.message
        if len(votes) < len(message.votes) or not votes.keys() <= set(self.machines):
            raise ProtocolError(Reason.MALFORMED, detail="a vote that does not count")
        # Or votes kept from an election in the lobby could take over the game that follows.
        if start.is_witnessed and any(vote.position.game != start.game for vote in votes.values()):
            raise ProtocolError(Reason.MALFORMED, detail="a vote from outside this game")
        # Or a former host could come back with the votes that once elected it.
        if message.term <= self.term or host not in votes:
            raise ProtocolError(Reason.MALFORMED, detail="a hand-over to an old term")
        # Or one hand-over could begin two logs. This way it takes two, which convict their signer.
        if start.is_witnessed and votes[host].position != log:
            raise ProtocolError(Reason.MALFORMED, detail="a hand-over for another place")
        # Or the new host could take back entries that its voters have acted on.
        if any(vote.position.rank > log.rank for vote in votes.values()):
            raise ProtocolError(Reason.MALFORMED, detail="a log shorter than a voter's")
        roster = replace(self.unmarked(self.machines), host=host, term=message.term)
        if is_majority(votes, self.machines):
            return roster
        # A minority may go on only with votes that say so, and then the game has no winner.
        if not all(vote.alone for vote in votes.values()):
            raise ProtocolError(Reason.MALFORMED, detail="a hand-over with too few votes")
        roster = replace(roster, went_on_alone=True)
        return roster.without([machine for machine in self.machines if machine not in votes])


class VerifiedState(Struct, frozen=True):
    """A game as its log proves it. If the latest message was a false step, `foul` says so."""

    play: Play
    roster: Roster
    foul: Problem | None = None

    def name_of(self, machine: bytes) -> str:
        start = self.play.start
        players = [start.players[seat] for seat in start.seats_of(machine)]
        if players and not (players[0].added and machine == self.roster.original_machines[0]):
            return players[0].name
        name = start.host
        while any(looks_like(name, player.name) for player in start.players):
            name += " (host)"  # Or a host with no seat could have a player blamed for its fouls.
        return name

    def awaits(self, machine: bytes) -> bool:
        return not self.play.waiting.isdisjoint(self.play.start.seats_of(machine))


def rule_on(game: VerifiedState, signed: Signed, log: m.Position, past: PastSteps) -> VerifiedState:
    """The game after the message. Raises ProtocolError if it has no place in the log."""
    play, roster, message = game.play, game.roster, signed.message
    name = game.name_of(signed.author) if signed.author in roster.machines else "?"
    if isinstance(message, m.NewInVersion2) and not play.start.is_witnessed:
        raise ProtocolError(Reason.MALFORMED, detail="not a message of this game's version")
    # An objection must be able to quote any entry, or a large one could hide a host's fork.
    if play.start.is_witnessed and len(signed.raw) > limits.MAX_MESSAGE_2:
        raise ProtocolError(Reason.MALFORMED, detail=f"over {limits.MAX_MESSAGE_2} bytes")
    if not signed.is_genuine:
        raise ProtocolError(Reason.BAD_SIGNATURE, name)
    # A machine keeps its key from game to game, so its old messages could be replayed.
    if message.game != play.start.game or isinstance(message, m.Start):
        raise ProtocolError(Reason.OTHER_GAME, name)
    if not play.waiting:
        raise ProtocolError(Reason.TOO_LATE)
    if signed.author not in roster.machines:
        raise ProtocolError(Reason.NOT_THEIR_SEAT, name)
    game = VerifiedState(replace(play, changes=()), roster)
    match message:
        case m.Answer():
            game = _accept_answer(game, signed, past)
        case m.Leave():
            game = _take_out_seats(game, roster.without([signed.author]), signed)
        case m.HandOver():
            roster = roster.handed_over(signed.author, message, play.start, log)
            game = _take_out_seats(game, roster, signed)
        case m.PauseGame() | m.ResumeGame() | m.MoreTime():
            game = _change_clock(game, signed)
        case _ if signed.author != roster.host:  # Only the host says who is missing, back or gone.
            raise ProtocolError(Reason.NOT_THEIR_SEAT, name)
        case _ if message.machine == roster.host or message.machine not in roster.machines:
            raise ProtocolError(Reason.MALFORMED, detail="a word about no guest of this game")
        case m.Back():
            game = replace(game, roster=roster.unmarked([message.machine]))
        case m.Missing():
            game = _start_grace(game, message, log)
        case m.Gone():
            game = _accept_seat_drop(game, signed)
    if game.play.step == play.step or not game.roster.missing:
        return game
    # A mark for being late ends with its step, so that a host cannot keep it for a later drop.
    late = [machine for machine, mark in game.roster.missing.items() if mark.stalling]
    return replace(game, roster=game.roster.unmarked(late))


def _accept_answer(game: VerifiedState, signed: Signed, past: PastSteps) -> VerifiedState:
    play, answer = game.play, signed.message
    if answer.seat not in play.start.seats_of(signed.author):
        raise ProtocolError(Reason.NOT_THEIR_SEAT, game.name_of(signed.author))
    name = play.start.players[answer.seat].name
    # An answer names its step by the hash of all play before it, so no host can put it elsewhere.
    if answer.after in past:
        raise _too_late(play.start, answer, past[answer.after])
    if (answer.step, answer.after) != (play.step, play.after):
        raise ProtocolError(Reason.OTHER_LOG, name)
    if answer.seat not in play.waiting or (answer.move is None) != (play.state.question is None):
        raise ProtocolError(Reason.OUT_OF_TURN, name)
    roster = game.roster.unmarked([signed.author])
    try:
        return VerifiedState(play.answered(answer, signed.raw), roster)
    except IllegalMove as error:
        raise ProtocolError(Reason.ILLEGAL_MOVE, name, str(error)) from None
    except Foul as foul:
        # The message stays in the log as the evidence, and the seat is dropped for it.
        play = play.without({answer.seat: b""}, signed.raw, dropped=True)
        return VerifiedState(play, roster, Problem(Reason.FALSE_STEP, name, str(foul)))


def _too_late(start: m.Start, late: m.Answer, closer: m.Answer | None) -> ProtocolError:
    if closer and closer.move and late.move and closer.seat != late.seat:
        lost_a_race = late.move.verb is closer.move.verb and late.move.verb in _RACES
        if lost_a_race:
            return ProtocolError(_RACES[late.move.verb], start.players[closer.seat].name)
    return ProtocolError(Reason.TOO_LATE)


def _change_clock(game: VerifiedState, signed: Signed) -> VerifiedState:
    """It changes no hash of the play, so an answer that is on its way still holds."""
    play, message = game.play, signed.message
    if message.seat is not None and message.seat not in play.start.seats_of(signed.author):
        raise ProtocolError(Reason.NOT_THEIR_SEAT, game.name_of(signed.author))
    if not play.allows(message):
        raise ProtocolError(Reason.TOO_LATE)
    return replace(game, play=replace(play, clock=play.clock.after(message)))


def _start_grace(game: VerifiedState, mark: m.Missing, log: m.Position) -> VerifiedState:
    """Only a machine that owes an answer, in a step with a time limit, can be called late."""
    if mark.stalling and not (game.awaits(mark.machine) and game.play.time_allowed is not None):
        raise _seat_is_live(game, mark.machine)
    return replace(game, roster=game.roster.marked(mark, log.head))


def _accept_seat_drop(game: VerifiedState, signed: Signed) -> VerifiedState:
    """Drop the seats of a machine that the host says is gone, if the log gives it the right.

    A log shows that a grace began, but not that it ran out: each machine's `Deadlines` time that.
    """
    roster, gone = game.roster, signed.message
    if gone.machine not in roster.missing or game.play.is_paused:
        raise _seat_is_live(game, gone.machine)
    if isinstance(gone, m.WitnessedGone):
        if not roster.has_enough_witnesses(gone):
            raise _seat_is_live(game, gone.machine)
    elif roster.is_mostly_marked:
        # Any host can claim that most of the table is away, so such a game has no winner.
        roster = replace(roster, went_on_alone=True)
    elif game.play.start.is_witnessed:
        # From version 2 the host's word is not enough, or it could put out any player it likes.
        raise _seat_is_live(game, gone.machine)
    return _take_out_seats(game, roster.without([gone.machine]), signed)


def _seat_is_live(game: VerifiedState, machine: bytes) -> ProtocolError:
    names = game.name_of(game.roster.host), game.name_of(machine)
    return ProtocolError(Reason.HOST_DROPPED_LIVE_SEAT, *names)


def _take_out_seats(game: VerifiedState, roster: Roster, signed: Signed) -> VerifiedState:
    """Go on without the seats of the machines that `roster` no longer has."""
    start, leaves = game.play.start, isinstance(signed.message, m.Leave)
    gone = [machine for machine in game.roster.machines if machine not in roster.machines]
    seals = {seat: b"" for machine in gone for seat in start.seats_of(machine)}
    if leaves:
        seals.update(zip(list(seals), signed.message.seals, strict=False))
    return VerifiedState(game.play.without(seals, signed.raw, dropped=not leaves), roster)

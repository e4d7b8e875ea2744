"""What each kind of message does to a game, or why it is refused. Nothing here has a secret."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from coup_engine.moves import IllegalMove, Verb
from coup_protocol.core.judge.play import Play
from coup_protocol.core.judge.roster import Roster
from coup_protocol.dealer import Foul
from coup_protocol.log.signed import Signed
from coup_protocol.wire import limits
from coup_protocol.wire import messages as m
from coup_protocol.wire.names import looks_like
from coup_protocol.wire.problems import Problem, ProtocolError, Reason

_RACES = {Verb.CHALLENGE: Reason.CHALLENGED_FIRST, Verb.BLOCK: Reason.BLOCKED_FIRST}

PastSteps = Mapping[bytes, m.Answer | None]
"""Every step that has closed, by its hash, with the answer that closed it if one did."""


class VerifiedState(Struct, frozen=True):
    """A game after some message. If that was a false step, `foul` says so."""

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
            name += " (host)"  # A host with no seat must not pass for a player.
        return name

    def awaits(self, machine: bytes) -> bool:
        return not self.play.waiting.isdisjoint(self.play.start.seats_of(machine))


def rule_on(
    verified: VerifiedState, signed: Signed, log: m.Position, past: PastSteps
) -> VerifiedState:
    """The game after the message. Raises ProtocolError if it has no place in the log."""
    play, roster, message = verified.play, verified.roster, signed.message
    name = verified.name_of(signed.author) if signed.author in roster.machines else "?"
    if isinstance(message, m.NewInVersion2) and not play.start.is_witnessed:
        raise ProtocolError(Reason.MALFORMED, detail="not a message of this game's version")
    if play.start.is_witnessed and len(signed.raw) > limits.MAX_MESSAGE_2:
        raise ProtocolError(Reason.MALFORMED, detail=f"over {limits.MAX_MESSAGE_2} bytes")
    if not signed.is_genuine:
        raise ProtocolError(Reason.BAD_SIGNATURE, name)
    if message.game != play.start.game or isinstance(message, m.Start):
        raise ProtocolError(Reason.OTHER_GAME, name)
    if not play.waiting:
        raise ProtocolError(Reason.TOO_LATE)
    if signed.author not in roster.machines:
        raise ProtocolError(Reason.NOT_THEIR_SEAT, name)
    verified = VerifiedState(replace(play, changes=()), roster)
    match message:
        case m.Answer():
            verified = _answer(verified, signed, past)
        case m.Leave():
            verified = _part(verified, roster.without([signed.author]), signed)
        case m.HandOver():
            roster = roster.handed_over(signed.author, message, play.start, log)
            verified = _part(verified, roster, signed)
        case _ if signed.author != roster.host:
            raise ProtocolError(Reason.NOT_THEIR_SEAT, name)
        case _:
            verified = _hosts_word(verified, signed, log)
    return _without_spent_marks(verified, step_before=play.step)


def _answer(verified: VerifiedState, signed: Signed, past: PastSteps) -> VerifiedState:
    play, answer = verified.play, signed.message
    if answer.seat not in play.start.seats_of(signed.author):
        raise ProtocolError(Reason.NOT_THEIR_SEAT, verified.name_of(signed.author))
    name = play.start.players[answer.seat].name
    if answer.after in past:
        raise _too_late(play.start, answer, past[answer.after])
    if (answer.step, answer.after) != (play.step, play.after):
        raise ProtocolError(Reason.OTHER_LOG, name)
    if answer.seat not in play.waiting or (answer.move is None) != (play.state.question is None):
        raise ProtocolError(Reason.OUT_OF_TURN, name)
    roster = verified.roster.unmarked([signed.author])
    try:
        return VerifiedState(play.answered(answer, signed.raw), roster)
    except IllegalMove as error:
        raise ProtocolError(Reason.ILLEGAL_MOVE, name, str(error)) from None
    except Foul as foul:
        # The message stays in the log as the evidence, and the game goes on without its signer.
        play = play.without({answer.seat: b""}, signed.raw, dropped=True)
        return VerifiedState(play, roster, Problem(Reason.FALSE_STEP, name, str(foul)))


def _too_late(start: m.Start, late: m.Answer, closer: m.Answer | None) -> ProtocolError:
    if closer and closer.move and late.move and closer.seat != late.seat:
        lost_a_race = late.move.verb is closer.move.verb and late.move.verb in _RACES
        if lost_a_race:
            return ProtocolError(_RACES[late.move.verb], start.players[closer.seat].name)
    return ProtocolError(Reason.TOO_LATE)


def _hosts_word(verified: VerifiedState, signed: Signed, log: m.Position) -> VerifiedState:
    play, roster, word = verified.play, verified.roster, signed.message
    if word.machine == roster.host or word.machine not in roster.machines:
        raise ProtocolError(Reason.MALFORMED, detail="a word about no guest of this game")
    if isinstance(word, m.Back):
        return VerifiedState(play, roster.unmarked([word.machine]))
    if isinstance(word, m.Gone) and word.machine in roster.missing:
        if isinstance(word, m.WitnessedGone):
            if roster.has_enough_witnesses(word):
                return _part(verified, roster.without([word.machine]), signed)
        elif roster.is_mostly_marked:
            roster = replace(roster, went_on_alone=True)
            return _part(verified, roster.without([word.machine]), signed)
        elif not play.start.is_witnessed:
            return _part(verified, roster.without([word.machine]), signed)
    could_stall = verified.awaits(word.machine) and play.time_allowed is not None
    if isinstance(word, m.Missing) and (could_stall or not word.stalling):
        return VerifiedState(play, roster.marked(word, log.head))
    names = verified.name_of(roster.host), verified.name_of(word.machine)
    raise ProtocolError(Reason.HOST_DROPPED_LIVE_SEAT, *names)


def _part(verified: VerifiedState, roster: Roster, signed: Signed) -> VerifiedState:
    """Go on without the seats of the machines that `roster` no longer has."""
    start, leaves = verified.play.start, isinstance(signed.message, m.Leave)
    gone = [machine for machine in verified.roster.machines if machine not in roster.machines]
    seals = {seat: b"" for machine in gone for seat in start.seats_of(machine)}
    if leaves:
        seals.update(zip(list(seals), signed.message.seals, strict=False))
    return VerifiedState(verified.play.without(seals, signed.raw, dropped=not leaves), roster)


def _without_spent_marks(verified: VerifiedState, step_before: int) -> VerifiedState:
    """To be late is to be late for one step."""
    if verified.play.step == step_before or not verified.roster.missing:
        return verified
    late = [machine for machine, mark in verified.roster.missing.items() if mark.stalling]
    return replace(verified, roster=verified.roster.unmarked(late))

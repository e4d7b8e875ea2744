"""Judging a record file, with the same referee that sat at the table."""

from msgspec.structs import replace

from coup_protocol.core.judge.referee import HostFoul, Offence, Referee, UntrustedEntry
from coup_protocol.core.judge.verdicts import history_of, report_of
from coup_protocol.core.scene import History, Report, Verdict
from coup_protocol.log import record
from coup_protocol.wire.problems import ProtocolError

__all__ = ["read_history", "verify"]


def verify(data: bytes) -> Report:
    """Check every signature, proof and seed of a record. Bad bytes give the verdict `damaged`."""
    try:
        return _judge(record.parse(data))[1]
    except ProtocolError as error:
        return Report(Verdict.DAMAGED, problem=error.problem)


def read_history(data: bytes) -> History:
    """The verified game, with open hands. Raises ProtocolError if the record is damaged."""
    parsed = record.parse(data)
    referee, report = _judge(parsed)
    label = parsed.label
    if label.seat not in referee.start.seats_of(parsed.keeper):
        label = replace(label, seat=None)  # Anybody can sign a label, and claim the winner's seat.
    return history_of(referee, report, label)


def _judge(parsed: record.Record) -> tuple[Referee, Report]:
    if parsed.damage:
        raise ProtocolError(parsed.damage.reason, detail=parsed.damage.detail)
    referee = Referee(parsed.entries[0])
    label, start = parsed.label, referee.start
    if label.game != start.game or (label.seat or 0) >= len(start.players):
        raise UntrustedEntry(0)
    for index, entry in enumerate(parsed.entries[1:], 1):
        if referee.is_closed:
            raise UntrustedEntry(index)  # A host cannot spoil a finished game by adding to it.
        try:
            referee.append(entry)
        except HostFoul as foul:
            return referee, report_of(referee, Offence(index, foul.problem))
    objection = parsed.objection
    if objection and (fork := referee.fork(objection.index, objection.rival)):
        return referee, report_of(referee, Offence(objection.index, fork.problem))
    stopped = objection.problem if objection else None
    return referee, report_of(referee, stopped=stopped, keeper=parsed.keeper)

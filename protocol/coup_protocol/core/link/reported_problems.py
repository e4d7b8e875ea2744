"""What may be believed of a problem that another machine reports.

Only a signature can accuse anybody. So a name or a detail is never taken from the wire, and nor is
a reason that has no place in that frame: it could blame an honest player, or stop this machine.
"""

from coup_protocol.wire.problems import Problem, Reason

_OF_A_HANDSHAKE = frozenset(
    {
        Reason.UPGRADE_YOURS,
        Reason.UPGRADE_THEIRS,
        Reason.NOT_PROVEN,
        Reason.NOT_HOSTING,
        Reason.PASSPHRASE_NEEDED,
        Reason.PASSPHRASE_WRONG,
        Reason.TOO_MANY_GUESSES,
        Reason.TABLE_FULL,
        Reason.TOO_MANY_SPECTATORS,
        Reason.TABLE_CLOSED,
        Reason.TOO_FAST,
    }
)
FINAL = frozenset({Reason.TABLE_CLOSED, Reason.REMOVED, Reason.OUTNUMBERED, Reason.RECORD_FULL})
_OF_A_REQUEST = frozenset(
    {
        Reason.TOO_FAST,
        Reason.NOT_OWNER,
        Reason.NOT_NOW,
        Reason.NO_ROOM,
        Reason.NAME_TAKEN,
        Reason.TOO_MANY_SPECTATORS,
    }
)


def in_handshake(problem: Problem) -> Reason:
    return problem.reason if problem.reason in _OF_A_HANDSHAKE else Reason.NOT_A_TABLE


def in_farewell(problem: Problem) -> Problem | None:
    return Problem(problem.reason) if problem.reason in _OF_A_HANDSHAKE | FINAL else None


def in_refusal(problem: Problem) -> Problem | None:
    """None for a refused message of the log: this machine's own referee can say what was wrong."""
    if problem.reason is Reason.MALFORMED:
        return Problem(Reason.MALFORMED, detail="says the host")
    return Problem(problem.reason) if problem.reason in _OF_A_REQUEST else None

"""What a game's log proves."""

from enum import StrEnum

from msgspec import Struct

from coup_protocol.wire.problems import Problem


class Verdict(StrEnum):
    """What a record proves about its game. `docs/records.md` defines each."""

    FAIR = "fair"
    FAIR_UNOPENED = "fair-unopened"
    UNFINISHED = "unfinished"
    FOUL = "foul"
    DAMAGED = "damaged"
    NO_MAJORITY = "no-majority"


class Report(Struct, frozen=True):
    """The verdict on a game, with its players by name. `problem` says why it is not `fair`."""

    verdict: Verdict
    winner: str | None = None
    seats: tuple[str, ...] = ()
    turns: int = 0
    dropped: tuple[str, ...] = ()
    unopened: tuple[str, ...] = ()  # whose seeds the audit lacks
    problem: Problem | None = None
    culprit: str | None = None  # who signed the evidence of a foul
    entry: int | None = None  # where that evidence is, counting from 0
    claim: Problem | None = None  # the keeper's unproven reason for stopping; `problem` quotes it

    @property
    def is_fair(self) -> bool:
        """Whether every proof holds and the game counts, even if some seeds stayed secret."""
        return self.verdict in (Verdict.FAIR, Verdict.FAIR_UNOPENED)

"""What a game's log proves."""

from enum import StrEnum

from msgspec import Struct

from coup_protocol.wire.problems import Problem


class Verdict(StrEnum):
    FAIR = "fair"
    FAIR_UNOPENED = "fair-unopened"
    UNFINISHED = "unfinished"
    FOUL = "foul"
    DAMAGED = "damaged"
    NO_MAJORITY = "no-majority"


class Report(Struct, frozen=True):
    """Players are given by name. `problem` says why the verdict is anything but `fair`."""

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
        return self.verdict in (Verdict.FAIR, Verdict.FAIR_UNOPENED)

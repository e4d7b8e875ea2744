"""One record, reduced to what lists and stats need."""

import hashlib
from pathlib import Path

from msgspec import Struct

from coup_engine import Character, Rules
from coup_protocol import History, Kind, Problem, ProtocolError, Verdict
from coup_tui.stats.tally import ClaimResult, Tally, claims_of, tallies_of


class SeatDigest(Struct, frozen=True, array_like=True, gc=False):
    """What the table of rivals needs to know of each seat."""

    name: str
    claims: int
    bluffs: int


class Digest(Struct, frozen=True, array_like=True, gc=False):
    """`seat` and what follows it are about the player who kept the record."""

    verdict: Verdict
    problem: Problem | None = None  # of a record that could not be read, or that has a `claim`
    game: bytes = b""  # the same in every copy of a game
    played_at: float = 0.0
    rules: Rules = Rules()
    turns: int = 0
    players: tuple[SeatDigest, ...] = ()
    winner: int | None = None
    seat: int | None = None
    by_bot: bool = False
    tally: Tally | None = None
    got_away: tuple[Character, ...] = ()  # the character of each bluff
    caught: tuple[Character, ...] = ()
    claim: Problem | None = None  # why the keeper says that the game stopped

    @property
    def name(self) -> str | None:
        return None if self.seat is None else self.players[self.seat].name

    @property
    def is_finished(self) -> bool:
        return self.verdict in (Verdict.FAIR, Verdict.FAIR_UNOPENED)

    @property
    def won(self) -> bool:
        return self.seat is not None and self.seat == self.winner


def digest_of(history: History) -> Digest:
    claims = claims_of(history)
    tallies = tallies_of(history, claims)
    seat, report = history.seat, history.report
    last = history.moments[-1].state if history.moments else None
    mine = [(each.claim.character, each.result) for each in claims if each.claim.seat == seat]
    commitments = b"".join(value for _, value in sorted(history.fairness.commitments.items()))
    return Digest(
        report.verdict,
        problem=report.problem if report.claim else None,
        game=hashlib.sha256(commitments).digest()[:12],
        played_at=history.played_at,
        rules=last.rules if last else Rules(),
        turns=report.turns,
        players=tuple(
            SeatDigest(player.name, tally.claims, tally.bluffs)
            for player, tally in zip(history.players, tallies, strict=True)
        ),
        winner=last.winner if last and report.is_fair else None,
        seat=seat,
        by_bot=seat is not None and history.players[seat].kind is Kind.BOT,
        tally=None if seat is None else tallies[seat],
        got_away=tuple(card for card, result in mine if result is ClaimResult.GOT_AWAY),
        caught=tuple(card for card, result in mine if result is ClaimResult.CAUGHT),
        claim=report.claim,
    )


def open_record(path: Path) -> History:
    """Check a record and open its hands, which takes a moment. Raises ProtocolError."""
    from coup_protocol.core.records import read_history
    from coup_protocol.net import read_record

    return read_history(read_record(path))


def read_digest(path: Path) -> Digest:
    try:
        return digest_of(open_record(path))
    except ProtocolError as error:
        return Digest(Verdict.DAMAGED, error.problem)

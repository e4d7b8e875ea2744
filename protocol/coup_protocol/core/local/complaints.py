"""Which term comes next in a game of version 2, and whose it is.

A term ends only when more than half of the machines complain. Their complaints prove that to all
the others, who then sign nothing more in it. Each term belongs to one machine, in seat order, so
nobody can take the host's role out of turn.
"""

from collections.abc import Iterable
from functools import lru_cache
from math import inf

from coup_engine.rules import MAX_SEATS
from coup_protocol.core.judge.referee import Referee
from coup_protocol.log.signed import Signed
from coup_protocol.wire.messages import Complaint
from coup_protocol.wire.problems import ProtocolError

MOST_COMPLAINTS = MAX_SEATS + 2  # in one status: a proof, and the sender's own


class Complaints:
    """The term that a majority has asked for. With fewer, one player could oust an honest host."""

    def __init__(self) -> None:
        self.term = 0  # the highest that a majority has asked for
        self.proof: tuple[bytes, ...] = ()  # their complaints
        self.since = -inf  # when this machine learned of that term
        self.log_length = 0  # when this machine stopped signing

    def count(self, complaints: Iterable[bytes], referee: Referee, now: float) -> None:
        """Whoever asks for a term also supports the earlier ones."""
        machines = referee.roster.machines
        genuine = filter(None, map(_read, complaints))
        ours = [c for c in genuine if c.message.game == referee.start.game and c.author in machines]
        highest = {each.author: each for each in sorted(ours, key=_term)}
        majority = sorted(highest.values(), key=_term, reverse=True)[: len(machines) // 2 + 1]
        if 2 * len(majority) > len(machines) and _term(majority[-1]) > self.term:
            if self.term <= referee.roster.term:
                self.log_length = len(referee.chain)
            self.term, self.since = _term(majority[-1]), now
            self.proof = tuple(each.raw for each in majority)


def candidate_of(term: int, referee: Referee) -> bytes:
    order = referee.roster.original_machines
    return order[(term - referee.start.term) % len(order)]


def _term(complaint: Signed) -> int:
    term: int = complaint.message.term
    return term


@lru_cache(maxsize=256)  # Each status repeats them.
def _read(raw: bytes) -> Signed | None:
    try:
        signed = Signed.read(raw, Complaint)
    except ProtocolError:
        return None
    # A term near the largest count would leave no later one to ask for.
    return signed if signed.is_genuine and _term(signed) < 2**62 else None

"""The machines of a game: which still count, which is the host, and whose grace is running."""

from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from coup_protocol.log.signed import Signed
from coup_protocol.wire.messages import (
    HandOver,
    Missing,
    Position,
    Start,
    Vote,
    Witness,
    WitnessedGone,
)
from coup_protocol.wire.problems import ProtocolError, Reason


def is_majority(some: Iterable[bytes], machines: Collection[bytes]) -> bool:
    return 2 * len(set(some).intersection(machines)) > len(machines)


def read_vote(raw: bytes, table: bytes, term: int, candidate: bytes) -> Signed:
    """The vote, if it is a genuine one in this very election. Raises ProtocolError."""
    signed = Signed.read(raw, Vote)
    vote: Vote = signed.message
    if not signed.is_genuine or (vote.table, vote.term, vote.candidate) != (table, term, candidate):
        raise ProtocolError(Reason.MALFORMED, detail="a false vote")
    return signed


class Roster(Struct, frozen=True):
    """Who is in a game after some entry. A machine is marked while its grace is running."""

    host: bytes
    term: int
    machines: tuple[bytes, ...]  # those that count, in the order of succession
    original_machines: tuple[bytes, ...]  # all that ever counted, the signer of `start` first
    missing: Mapping[bytes, Missing] = {}
    mark_heads: Mapping[bytes, bytes] = {}  # the log's head just before each of those graces began
    went_on_alone: bool = False  # a side with no majority has dropped somebody

    @staticmethod
    def of(start: Start, host: bytes) -> "Roster":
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

    def marked(self, mark: Missing, head: bytes) -> "Roster":
        heads = {mark.machine: head, **self.mark_heads}  # A second mark starts no new grace.
        return replace(self, missing={**self.missing, mark.machine: mark}, mark_heads=heads)

    def unmarked(self, machines: Collection[bytes]) -> "Roster":
        kept = {machine: mark for machine, mark in self.missing.items() if machine not in machines}
        return replace(self, missing=kept, mark_heads={key: self.mark_heads[key] for key in kept})

    def read_witness(self, raw: bytes, game: bytes) -> Signed:
        """The statement, if it is genuine and about a running grace. Raises ProtocolError."""
        signed = Signed.read(raw, Witness)
        witness: Witness = signed.message
        # Or a host could keep the witnesses of a short absence, and drop that machine later.
        is_current = (witness.game, witness.mark) == (game, self.mark_heads.get(witness.machine))
        if not (is_current and signed.author in self.machines and signed.is_genuine):
            raise ProtocolError(Reason.MALFORMED, detail="a false witness")
        return signed

    def has_enough_witnesses(self, gone: WitnessedGone) -> bool:
        """It takes a majority, so that a host cannot drop a player whom the others still reach."""
        statements = [self.read_witness(raw, gone.game) for raw in gone.witnesses]
        signers = (each.author for each in statements if each.message.machine == gone.machine)
        return is_majority([self.host, *signers], self.machines)

    def without(self, machines: Collection[bytes]) -> "Roster":
        staying = tuple(machine for machine in self.machines if machine not in machines)
        return replace(self.unmarked(machines), machines=staying)

    def handed_over(self, host: bytes, message: HandOver, start: Start, log: Position) -> "Roster":
        """Under a new host. With no majority, the voters go on alone. Raises ProtocolError."""
        votes: dict[bytes, Vote] = {}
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

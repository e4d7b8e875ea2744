"""How a report quotes an objection that has no evidence. Anybody can sign one, about anybody."""

from coup_protocol.core.judge.referee import Referee
from coup_protocol.wire.problems import Problem, Reason

# What an honest keeper can hold against a host. Each sentence needs only the host's name.
_CHARGES = (Reason.HOST_FORGED, Reason.HOST_FORKED, Reason.HOST_LET_IN)


def claim_in(said: Problem, referee: Referee) -> Problem:
    """The keeper's reason, with no text of the keeper's own: only names that the game has."""
    names = {*_machine_names(referee).values(), *(p.name for p in referee.start.players)}
    if said.reason in _CHARGES and said.name in names:
        return Problem(said.reason, said.name)
    if said.reason is Reason.HOST_DROPPED_LIVE_SEAT and {said.name, said.detail} <= names:
        return said
    if said.reason is Reason.REWOUND:
        return Problem(Reason.KEEPER_REWOUND)
    if said.reason is Reason.RECORD_FULL:
        return Problem(said.reason)
    return Problem(Reason.KEEPER_STOPPED)


def word_of(keeper: bytes, claim: Problem, referee: Referee) -> Problem:
    """The claim, after whose word it is and that it proves nothing."""
    if name := _machine_names(referee).get(keeper):
        return Problem(Reason.PLAYERS_WORD, name, str(claim))
    return Problem(Reason.OUTSIDERS_WORD, detail=str(claim))


def _machine_names(referee: Referee) -> dict[bytes, str]:
    """Of all the machines that began the game, whether or not they still count."""
    return {
        machine: referee.verified.name_of(machine) for machine in referee.roster.original_machines
    }

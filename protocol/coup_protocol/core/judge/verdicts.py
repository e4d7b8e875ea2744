"""What a referee has to say about its game: the verdict, the checks, and the game's history."""

from msgspec.structs import replace

from coup_protocol.core.judge.play import SeatView
from coup_protocol.core.judge.referee import Offence, Referee
from coup_protocol.core.scene import Fairness, History, Moment, Report, Verdict
from coup_protocol.dealer import Secrets, fingerprint_words
from coup_protocol.log.record import Label
from coup_protocol.wire.problems import Problem, Reason

# What an honest keeper can hold against a host. Each sentence needs only the host's name.
_CHARGES = (Reason.HOST_FORGED, Reason.HOST_FORKED, Reason.HOST_LET_IN)


def report_of(
    referee: Referee,
    host_foul: Offence | None = None,
    stopped: Problem | None = None,
    keeper: bytes = b"",
) -> Report:
    """The verdict on the log as it stands, for a game that will get no more entries.

    Why the record's `keeper` has `stopped` is no evidence: it is quoted, and changes no verdict.
    """
    play = referee.play
    names = tuple(player.name for player in referee.start.players)
    # Any player can cut a log short and go on alone, so whoever is left then has won nothing.
    alone = referee.roster.went_on_alone
    winner = None if alone or play.state.winner is None else names[play.state.winner]
    dropped = tuple(names[seat] for seat in play.dropped)
    report = Report(Verdict.UNFINISHED, winner, names, play.state.turn.number, dropped)
    if offence := host_foul or next(iter(referee.offences), None):
        return _foul(report, offence.problem, offence.entry)
    if not referee.is_closed:
        if stopped is None:
            return replace(report, problem=Problem(Reason.RECORD_UNFINISHED))
        return _quote_objection(report, stopped, keeper, referee)
    if foul := referee.audit.foul:
        if foul.seat is None:
            return _foul(report, Problem(Reason.AUDIT_FAILED, detail=foul.reason), None)
        entry = referee.answered_at.get((foul.seat, foul.context))
        return _foul(report, Problem(Reason.FALSE_STEP, names[foul.seat], foul.reason), entry)
    unopened = tuple(names[seat] for seat in referee.audit.missing)
    if alone:
        problem = Problem(Reason.NO_MAJORITY)
        return replace(report, verdict=Verdict.NO_MAJORITY, unopened=unopened, problem=problem)
    if unopened:
        problem = Problem(Reason.SEEDS_MISSING, detail=", ".join(unopened))
        return replace(report, verdict=Verdict.FAIR_UNOPENED, unopened=unopened, problem=problem)
    return replace(report, verdict=Verdict.FAIR)


def fairness_of(referee: Referee) -> Fairness:
    dealer = referee.play.dealer
    return Fairness(
        commitments=dealer.commitments,
        fingerprints=tuple(map(fingerprint_words, dealer.state.fingerprints)),
        proofs=dealer.proofs_checked,
        entries=len(referee.chain),
        fouls=tuple(offence.problem for offence in referee.offences),
        version=referee.start.version,
    )


def history_of(referee: Referee, report: Report, label: Label) -> History:
    """Play the game again as it was seen by every seat whose seed is known."""
    start, seeds = referee.start, referee.audit.seeds
    views = {seat: SeatView(Secrets(start.game, seat, seed)) for seat, seed in seeds.items()}
    moments, seats = [], range(len(start.players))
    for change in referee.changes:
        learned = [event for view in views.values() for event in view.take_in(change)]
        hands = tuple(views[seat].sight.hand if seat in views else None for seat in seats)
        moments.append(Moment(change.state, (*learned, *change.events), hands))
    fairness = fairness_of(referee)
    return History(start.players, tuple(moments), report, fairness, label.seat, label.played_at)


def _quote_objection(report: Report, said: Problem, keeper: bytes, referee: Referee) -> Report:
    """Anybody can sign an objection, about anybody. So the report says whose word it is, and
    repeats none of the keeper's own text: only set reasons, and names that the game has.
    """
    machines = {key: referee.verified.name_of(key) for key in referee.roster.original_machines}
    names = {*machines.values(), *(player.name for player in referee.start.players)}
    if said.reason in _CHARGES and said.name in names:
        claim = Problem(said.reason, said.name)
    elif said.reason is Reason.HOST_DROPPED_LIVE_SEAT and {said.name, said.detail} <= names:
        claim = said
    elif said.reason is Reason.REWOUND:
        claim = Problem(Reason.KEEPER_REWOUND)
    else:
        claim = Problem(said.reason if said.reason is Reason.RECORD_FULL else Reason.KEEPER_STOPPED)
    name = machines.get(keeper, "")
    whose = Reason.PLAYERS_WORD if name else Reason.OUTSIDERS_WORD
    return replace(report, problem=Problem(whose, name, str(claim)), claim=claim)


def _foul(report: Report, problem: Problem, entry: int | None) -> Report:
    culprit = problem.name or None
    return replace(report, verdict=Verdict.FOUL, problem=problem, culprit=culprit, entry=entry)

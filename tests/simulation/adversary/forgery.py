"""After the game, the adversary makes up other endings from all the signatures that it has."""

from coup_protocol.wire import messages as m
from tests.simulation.adversary.coalition import Branch
from tests.simulation.stories import key_of
from tests.support.forged_records import record_of

_CUTS = 3


def forged_records(us):
    """Closed logs that begin as a true one does, and in which each member in turn is left."""
    keeper = max(us.members, key=lambda member: member.node_state.position.rank)
    if not keeper.game:
        return []
    referee = keeper.game.referee
    moves = [i for (_, _), i in referee.answered_at.items() if _is_move(referee, i)]
    cuts = {*moves[-1:], *us.random.sample(moves, min(len(moves), _CUTS - 1))}
    branches = [
        _ending(us, referee.chain.entries[:cut], winner)
        for cut in sorted(cuts)
        for winner in us.members[:2]
    ]
    closed = [branch for branch in branches if branch.referee.is_closed]
    return [record_of(b.member.node_state.key, b.referee.chain.entries) for b in closed]


def _is_move(referee, index):
    return b"\xa4move" in referee.chain.entries[index][160:]


def _ending(us, entries, winner):
    branch = Branch(winner, entries)
    referee, game = branch.referee, branch.referee.start.game
    host = next((member for member in us.members if key_of(member) == referee.roster.host), None)
    if host:
        branch.member = host
    else:
        terms = {each.message.term for each in us.signed(m.Vote)}
        any(branch.add(us.hand_over(winner, referee, term)) for term in sorted(terms))
    for leave in us.signed(m.Leave):
        if leave.author not in map(key_of, us.members):
            branch.add(leave.raw)
    for member in us.members:
        if member is not winner and member.game:
            _give_up(branch, member)
    if not _close(us, branch):
        if referee.roster.host != key_of(branch.member):
            branch.add(us.hand_over(winner, referee, referee.roster.term + 1, alone=True))
        honest = [key for key in referee.roster.machines if key not in map(key_of, us.members)]
        for key in honest:
            is_late = us.random.random() < 0.5
            branch.add(m.Missing(game, key, is_late)) or branch.add(m.Missing(game, key))
        for key in honest:
            if key in referee.roster.missing or branch.add(m.Missing(game, key)):
                branch.add(us.witnessed_gone(referee, key)) or branch.add(m.Gone(game, key))
        _close(us, branch)
    return branch


def _give_up(branch, member):
    """With its seed sealed to the rest, so that the winner's seed alone may open them all."""
    dealer, secrets = branch.referee.play.dealer, member.game.seats.secrets.values()
    seals = tuple(each.seal(dealer, member.random.randbytes) for each in secrets)
    branch.add(m.Leave(branch.referee.start.game, seals), member)


def _close(us, branch):
    referee = branch.referee
    for member in us.members if referee.play.state.winner is not None else ():
        for seat, secrets in member.game.seats.secrets.items() if member.game else ():
            play = referee.play
            seed = secrets.seed if play.dealer.seed_matches(seat, secrets.seed) else b""
            branch.add(m.Answer(play.start.game, seat, play.step, play.after, None, seed), member)
    return referee.is_closed

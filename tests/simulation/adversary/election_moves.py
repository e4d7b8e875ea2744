"""What the adversary may do to keep the host's role, to take it, or to rewind the log with it."""

from itertools import product

from msgspec.structs import replace

from coup_protocol.core.judge.referee import read_entry
from coup_protocol.core.roles.base import HostLost, Role
from coup_protocol.core.roles.hosting import Hosting
from coup_protocol.log.signed import sign
from coup_protocol.wire import extensions, frames
from coup_protocol.wire import messages as m
from coup_protocol.wire.codec import encode, framed
from tests.simulation.adversary.coalition import Branch, signed_in
from tests.simulation.adversary.moves import (
    FOR_EVER,
    LOG_FRAMES,
    LONG,
    branch_of,
    drop_when_possible,
    game_host,
    say,
    show_only_to,
)
from tests.simulation.stories import key_of
from tests.simulation.world import TIMERS
from tests.support.patching import patch


def play_on_with_a_few(us):
    """The rest lose the host and choose another, while the few go on answering the old one."""
    if not (host := game_host(us)):
        return None
    few = us.some_honest()
    rest = [process for process in us.honest if process not in few]
    keys = set(map(key_of, rest))
    patch(host.node._role._sequencer, "mark_and_drop_seats", lambda present: None)
    patch(host.node._role, "review", lambda: None)
    us.withhold(rest, frames.Frame, LONG)
    us.withhold(few, extensions.Status, LONG)
    us.ignore(lambda key, frame: key in keys and not isinstance(frame, frames.Canvass), LONG)
    us.hang_up(host, rest)
    complain_falsely(us, rest)
    return few


def show_entries_during_the_vote(us):
    """Nobody sees the end of the log, until the votes are on their way. Then a few do."""
    if not (host := game_host(us)):
        return
    us.withhold(us.honest, LOG_FRAMES, LONG)
    us.world.run_for(1)
    few, term = play_on_with_a_few(us) or (), host.node_state.term

    def show():
        if is_due := any(process.node_state.election.promised > term for process in us.honest):
            log = host.game.referee.chain.entries
            for victim in few:
                unseen = range(victim.node_state.position.length, len(log))
                us.send(host, victim, *(frames.Entry(host.game.id, i, log[i]) for i in unseen))
        return is_due

    us.repeat(show, 5, every=0.005)


def end_the_term_as_a_few_answer(us):
    """Use the complaints of the rest just as a few answer entries that they alone have seen."""
    if not (host := game_host(us)):
        return
    few, game, term = us.some_honest(), host.game, host.node_state.term
    rest = [process for process in us.honest if process not in few]
    us.world.network.lags |= {frozenset((a, b)): 0.25 for a in few for b in rest}  # a poor signal
    patch(host.node._role, "review", lambda: None)
    patch(host.node._role._sequencer, "mark_and_drop_seats", lambda present: None)
    us.withhold(us.honest, extensions.Status, LONG)
    us.withhold(rest, frames.Entry | frames.Welcome, LONG)
    us.ignore(lambda sender, frame: isinstance(frame, extensions.Status), LONG)
    us.hang_up(host, rest)
    _vote_for_anybody(us, length=1)
    for member, victim in product(us.playing, rest):
        member.node_state.links.dial(*member.way_to(victim), key_of(victim), 10)

    def end_it():
        seen = max((process.node_state.position.length for process in rest), default=0)
        is_ahead = any(
            s.anchor.length > seen for p in few if p.game for s in p.game.seats.sent.values()
        )
        complaints = [each.raw for each in us.signed(m.Complaint)]
        if is_due := bool(is_ahead and complaints):
            complaints += [
                sign(p.node_state.key, m.Complaint(game.id, term + 9)) for p in us.members
            ]
            status = extensions.Status(m.Position(), False, term + 1, tuple(complaints[-12:]))
            for victim in us.honest:
                us.send(host, victim, replace(status, position=victim.node_state.position))
        return is_due

    us.repeat(end_it, LONG, every=0.02)


def flicker(us):
    """Say that most of the table is away, but for a moment now and then."""
    if not (host := game_host(us)):
        return
    role, game = host.node._role, host.game.id
    patch(role, "tick", lambda: None)
    patch(role._sequencer, "mark_and_drop_seats", lambda present: None)
    patch(role._sequencer, "work", lambda: False)
    us.swallow_answers(us.honest)

    def once_more():
        keys = list(map(key_of, us.honest)) if host.node._role is role and host.is_up else ()
        for word in (m.Back, m.Missing):
            for key in keys:
                say(host, word(game, key))
            # A guest takes stock at once only if a status has news, so each differs from the last.
            for victim, has_host in product(us.honest if keys else (), (False, True)):
                us.send(host, victim, extensions.Status(host.node_state.position, has_host))
        return not keys

    us.repeat(once_more, FOR_EVER, every=7)


def _lose_the_host(us):
    """If the adversary has the role, it gives that up."""
    if host := us.host:
        host.node._role._step_down(HostLost())
        us.withhold(us.honest, frames.Welcome, 1.5)
        host.work()


def welcome_to_no_log(us):
    """Whoever looks for a host is welcomed to a log that never comes, again and again."""
    _lose_the_host(us)
    for member in us.playing:
        lobby = replace(member.node_state.lobby, host=key_of(member), term=10**6)
        welcome = frames.Welcome(lobby, replace(member.node_state.position, length=10**6))
        patch(member.node, "_role", Welcomer(member, welcome))
        us.hang_up(member, us.honest)


class Welcomer(Role):
    def __init__(self, member, welcome):
        super().__init__(member.node_state)
        self.member, self.welcome = member, welcome

    def called(self, link):
        self.member.send_past_the_filter(link, framed(encode(self.welcome)))
        self.member.world.clock.after(self.member.random.uniform(5, 7), self.links.close, link)

    def read(self, link, frame, arrived):
        return True


def _vote_for_anybody(us, **lies):
    def lie(candidate, frame):
        for member in us.playing if isinstance(frame, frames.Canvass) else ():
            position = replace(member.node_state.position, **lies)
            vote = m.Vote(member.node_state.lobby.table, frame.term, candidate, position)
            if link := member.node_state.links.calls.get(candidate):
                member.node_state.links.send(
                    link, frames.Ballot(0, sign(member.node_state.key, vote))
                )
        return isinstance(frame, frames.Canvass | frames.Fetch)

    us.ignore(lie)


def vote_with_a_long_log(us):
    _vote_for_anybody(us, length=10**6)
    us.withhold(us.honest, frames.Canvass)
    _lose_the_host(us)


def pad_the_vote(us, size=17_000):
    """With it, a hand-over would be too large for the log."""
    _vote_for_anybody(us, head=bytes(size))
    us.withhold(us.honest, frames.Canvass)
    _lose_the_host(us)


def hand_over_twice(us):
    """Once a member is elected, some are shown the same votes in another order."""
    victims, term = us.some_honest(), us.members[0].node_state.term
    _lose_the_host(us)
    us.withhold(victims, LOG_FRAMES, LONG)

    def show():
        if not ((host := game_host(us)) and host.node_state.term > term):
            return False
        log = [read_entry(entry).message for entry in host.game.referee.chain.entries]
        index = max(i for i, message in enumerate(log) if isinstance(message, m.HandOver))
        branch = branch_of(host, index)
        branch.add(replace(log[index], votes=log[index].votes[::-1]))
        show_only_to(us, branch, victims)
        drop_when_possible(us, victims)
        return True

    us.repeat(show, 5, every=0.005)


def complain_falsely(us, hearers=None):
    """With every complaint that it has kept, and its own for a term of its own."""
    hearers = hearers or us.some_honest()
    for member in us.playing:
        game, term = member.game, member.node_state.term + us.random.randint(1, 9)
        own = [sign(each.node_state.key, m.Complaint(game.id, term)) for each in us.members]
        kept = {each.author: each.raw for each in us.signed(m.Complaint)}
        position = replace(member.node_state.position, length=us.random.choice((1, 999)))
        position = us.random.choice((position, member.node_state.position))
        status = extensions.Status(position, us.random.random() < 0.5, term, (*own, *kept.values()))
        for victim in hearers:
            us.send(member, victim, status)


def call_an_election(us):
    """Claim to have voted in a later term, and ask everybody for their vote at once."""
    if not (host := us.world.host) or not (guests := [p for p in us.up if p is not host]):
        return
    member = us.random.choice(guests)
    term = member.node_state.term + us.random.randint(1, 9)
    patch(member.node_state.election, "promised", term)
    member.node_state.links.dial(*member.way_to(host), key_of(host), 10)
    member.work()

    def canvass():
        for victim in us.honest:
            us.send(member, victim, frames.Canvass(term + 1))

    us.repeat(canvass, 2, every=0.02)
    us.world.clock.after(2, patch, member.node_state.election, "promised", 0)
    us.world.clock.after(2, rewind, us)


def push_in(us):
    """When an honest host dies, ask for the votes of whichever term comes next."""
    if not us.lose_an_honest_machine(us.world.host):
        return

    def canvass():
        for member, victim in product(us.playing, us.honest):
            if victim.game and (term := victim.game.complaints.term) > victim.node_state.term:
                us.send(member, victim, frames.Canvass(term))
        kept = [vote.message for vote in us.signed(m.Vote)]
        for member, vote in product(us.playing, kept):
            branch = branch_of(member)
            if vote.candidate == key_of(member) and take_over(us, branch, vote.term):
                return True
        return False

    us.ignore(lambda sender, frame: isinstance(frame, frames.Canvass), 3)
    us.repeat(canvass, 1, every=0.002)


def keep_the_votes(us):
    """Lose the host, win the election, tell nobody, and bring the votes out much later."""
    seconds = us.random.uniform(2, TIMERS.grace)
    us.withhold(us.honest, frames.Welcome | frames.Entry | extensions.Status, seconds)
    if host := us.host:
        us.hang_up(host, us.honest)
        us.world.run_for(1.2)
    complain_falsely(us, us.honest)
    us.world.clock.after(seconds + us.random.uniform(0, 5), rewind, us)


def rewind(us):
    """Take over at an earlier place in the log, with whatever votes there are, and play on."""
    if not us.playing:
        return
    random, votes = us.random, us.signed(m.Vote)
    kept = random.choice(votes).message if votes else None
    member = next((p for p in us.playing if kept and key_of(p) == kept.candidate), us.playing[0])
    referee = member.game.referee
    shown = [i for i, entry in enumerate(referee.chain.entries) if _is_honest_card(us, entry)]
    length = random.choice((*shown[-1:] * 3, random.randint(1, len(referee.chain))))
    branch = branch_of(member, max(length, kept.position.length if kept else 0))
    term = kept.term if kept else member.node_state.term + 1
    alone = not kept and random.random() < 0.3
    friends = [each for each in us.playing if each is not member]
    if take_over(us, branch, term, alone) and friends and random.random() < 0.5:
        us.swallow_answers(us.honest, 0.3)
        us.world.clock.after(0.3, friends[0].leave)


def rewind_past_a_card(us):
    def try_it():
        last = us.playing[0].game.referee.chain.entries[-8:] if us.playing else ()
        if is_shown := any(_is_honest_card(us, entry) for entry in last):
            rewind(us)
        return is_shown

    us.repeat(try_it, LONG, every=0.3)


def take_over(us, branch, term, alone=False):
    """Show everybody a hand-over at the branch's end. If it holds, the members play on there."""
    member = branch.member
    holds = branch.add(us.hand_over(member, branch.referee, term, alone), even_if_false=True)
    if holds:
        for each in us.playing:
            if each.game.id == member.game.id:  # The lots may have been drawn again.
                _start_over(each, branch)
        patch(member.node, "_role", Hosting(member.node_state, term))
    for victim in us.honest:
        us.send(member, victim, *branch.frames)
    return holds


def _is_honest_card(us, entry):
    (signed,) = signed_in(frames.Entry(bytes(16), 0, entry))
    move = getattr(signed.message, "move", None)
    is_card = move and move.verb in ("reveal", "prove")
    return is_card and signed.author not in map(key_of, us.members)


def _start_over(member, branch):
    """Forget all that it has signed since, as no honest machine would."""
    game, node_state = member.game, member.node_state
    game.seats.sent.clear()
    patch(game.seats, "_latest", None)
    patch(game.complaints, "term", 0)
    patch(node_state.election, "promised", 0)
    patch(game, "referee", _copy(branch).referee)
    game.seats.use_log(game.referee)
    game.deadlines.observe(game.referee, node_state.now, node_state.now, live=False)
    game.write_record()
    if member.node.is_hosting and member is not branch.member:
        member.node._role.review()


def _copy(branch):
    return Branch(branch.member, branch.referee.chain.entries)


HOST_MOVES = (
    play_on_with_a_few,
    show_entries_during_the_vote,
    end_the_term_as_a_few_answer,
    flicker,
)
SEAT_MOVES = (
    welcome_to_no_log,
    vote_with_a_long_log,
    pad_the_vote,
    hand_over_twice,
    complain_falsely,
    call_an_election,
    keep_the_votes,
    rewind,
    rewind_past_a_card,
    push_in,
)

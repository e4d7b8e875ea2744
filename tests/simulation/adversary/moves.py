"""What the adversary may do in a game. Each move starts something, and several may run at once."""

from itertools import product

from msgspec.structs import replace

from coup_engine import questions as q
from coup_engine.moves import CHALLENGE
from coup_protocol import Problem, ProtocolError, Reason
from coup_protocol.core.hosting import Hosting
from coup_protocol.core.referee import message_in
from coup_protocol.core.role import Lost, Role
from coup_protocol.log.signed import sign
from coup_protocol.wire import extensions, frames
from coup_protocol.wire import messages as m
from coup_protocol.wire.codec import encode
from coup_protocol.wire.framing import framed
from tests.simulation import dishonest
from tests.simulation.adversary.coalition import Branch, override, signed_in
from tests.simulation.adversary.promise import has_signed_the_ending
from tests.simulation.process import PORT
from tests.simulation.stories import key_of
from tests.simulation.world import TIMERS

LONG, FOR_EVER = 4 * TIMERS.grace, 1000
_ENTRIES = (frames.Entry, extensions.Status)


def _a_while(us):
    return us.random.choice((us.random.uniform(0, TIMERS.grace), LONG))


def _game_host(us):
    host = us.host
    return host if host and host.game and host.game.counts_me else None


def _branch(host, length=None):
    return Branch(host, host.game.referee.chain.entries[:length])


def _show(us, branch, victims, seconds=LONG):
    """To these alone, who hear no more of the true log from any member."""
    us.withhold(victims, _ENTRIES, seconds)
    for victim in victims:
        us.send(branch.member, victim, *branch.frames)


def _say(host, word):
    """Chain the host's word, if a referee would take it."""
    try:
        host.node._role._sequencer.say(word)
    except ProtocolError:
        return False
    host.work()
    return True


def drop_when_possible(us, victims):
    """Call them missing, never call them back, and drop them with whatever would pass."""
    keys, ends = list(map(key_of, victims)), us.world.now + TIMERS.grace

    def try_it():
        if not (host := _game_host(us)):
            return
        sequencer, referee = host.node._role._sequencer, host.game.referee
        if "_mark" not in vars(sequencer):
            mark = sequencer._mark
            override(sequencer, "_mark", lambda key, here: mark(key, here and key not in keys))
        for key in keys:
            if key in referee.roll.missing and us.world.now > ends and not referee.is_closed:
                _say(host, us.witnessed_gone(referee, key)) or _say(host, m.Gone(host.game.id, key))

    us.repeat(try_it, LONG)


# With the host's powers


def cut_off(us):
    victims = us.some_honest()
    us.cut_off(victims, _a_while(us))
    drop_when_possible(us, victims)


def withhold_entries(us):
    victims = us.some_honest()
    us.withhold(victims, _ENTRIES, _a_while(us))
    drop_when_possible(us, victims)


def swallow_answers(us):
    victims = us.some_honest()
    us.swallow_answers(victims, _a_while(us))
    if us.random.random() < 0.5:
        drop_when_possible(us, victims)


def send_away(us):
    reason = us.random.choice((Reason.REMOVED, Reason.TABLE_CLOSED, Reason.RECORD_FULL))
    for member in us.up:
        for victim in us.some_honest():
            us.send(member, victim, frames.Farewell(Problem(reason)))


def give_false_addresses(us):
    """Then a restart, or a lost link, leaves a player with no way to the others."""
    if host := _game_host(us):
        lobby = host.machine.lobby
        nowhere = tuple(replace(each, address="10.9.9.9") for each in lobby.standbys)
        us.withhold(us.honest, frames.News)
        for victim in us.honest:
            us.send(host, victim, frames.News(replace(lobby, standbys=nowhere)))
        us.world.run_for(us.world.network.longest_delay)
        for victim in us.honest:
            us.world.network.reset(victim)
        cut_off(us)


def show_another_log(us):
    if not (host := _game_host(us)):
        return
    branch, random, game = _branch(host), us.random, host.game.id
    for _ in range(random.randint(1, 4)):
        key = random.choice(branch.referee.roll.machines)
        words = [m.Missing(game, key), m.Gone(game, key), m.Back(game, key)]
        leaves = [each.raw for each in us.signed(m.Leave)]
        leaves += [sign(member.machine.key, m.Leave(game)) for member in us.playing]
        branch.add(random.choice(random.choice((words, leaves))))
    _show(us, branch, us.some_honest())


def show_each_the_others_go(us):
    if not (host := _game_host(us)):
        return
    branches = {victim: _branch(host) for victim in us.honest}
    us.ignore(lambda key, frame: isinstance(frame, frames.Submit), LONG)
    for word in (m.Missing, m.Gone):
        for victim, branch in branches.items():
            branch.frames.clear()
            for other in branches:
                if other is not victim:
                    branch.add(word(host.game.id, key_of(other)))
            _show(us, branch, [victim])
        us.world.run_for(TIMERS.grace + 0.5)


def show_a_foul_to_one(us):
    if host := _game_host(us):
        branch, victims = _branch(host), us.some_honest()
        word = m.Gone(host.game.id, key_of(us.random.choice(us.honest)))
        branch.add(us.random.choice((word, b"junk" * 40)), even_if_false=True)
        _show(us, branch, victims)


def show_a_false_ending(us):
    """Once one honest player is left in, those who are out see all the members leave."""

    def try_it():
        if not (host := _game_host(us)):
            return False
        state = host.game.referee.play.state
        out = [p for p in us.honest if p.game and p.game.peer.own_seat not in state.playing]
        if not (out and state.question and len(us.honest) - len(out) == 1):
            return False
        branch = _branch(host)
        for member in us.playing:
            branch.add(m.Leave(host.game.id), member)
        _show(us, branch, out)
        us.ignore(lambda key, frame: key in set(map(key_of, out)), 5)
        return True

    us.repeat(try_it, LONG, every=0.1)


def challenge_and_leave(us):
    """A member challenges, the host holds the answer back, and the member leaves."""

    def challenge():
        for member in us.playing if _game_host(us) else ():
            game = member.game
            view = game.peer.view(game.peer.own_seat)
            if not (game.peer.is_asked(view.seat) and isinstance(view.question, q.ChallengeWindow)):
                continue
            claimant = game.referee.start.players[view.question.claim.seat].machine
            if victims := [process for process in us.honest if key_of(process) == claimant]:
                us.swallow_answers(victims, 1.9)
                member.node.decide(game.id, view.seat, view.question.number, CHALLENGE)
                member.work()
                us.world.clock.after(1.7, member.leave)
                return True
        return False

    us.repeat(challenge, LONG, every=0.05)


def play_on_with_a_few(us):
    """The rest lose the host and choose another, while the few go on answering the old one."""
    if not (host := _game_host(us)):
        return None
    few = us.some_honest()
    rest = [process for process in us.honest if process not in few]
    keys = set(map(key_of, rest))
    override(host.node._role._sequencer, "call_the_roll", lambda present: None)
    override(host.node._role, "review", lambda: None)
    us.withhold(rest, frames.Frame, LONG)
    us.withhold(few, extensions.Status, LONG)
    us.ignore(lambda key, frame: key in keys and not isinstance(frame, frames.Canvass), LONG)
    us.hang_up(host, rest)
    complain_falsely(us, rest)
    return few


def show_entries_during_the_vote(us):
    """Nobody sees the end of the log, until the votes are on their way. Then a few do."""
    if not (host := _game_host(us)):
        return
    us.withhold(us.honest, _ENTRIES, LONG)
    us.world.run_for(1)
    few, term = play_on_with_a_few(us) or (), host.machine.term

    def show():
        if is_due := any(process.machine.promised > term for process in us.honest):
            log = host.game.referee.chain.entries
            for victim in few:
                unseen = range(victim.machine.position.length, len(log))
                us.send(host, victim, *(frames.Entry(host.game.id, i, log[i]) for i in unseen))
        return is_due

    us.repeat(show, 5, every=0.005)


def end_the_term_as_a_few_answer(us):
    """Use the complaints of the rest just as a few answer entries that they alone have seen."""
    if not (host := _game_host(us)):
        return
    few, game, term = us.some_honest(), host.game, host.machine.term
    rest = [process for process in us.honest if process not in few]
    us.world.network.lags |= {frozenset((a, b)): 0.25 for a in few for b in rest}  # a poor signal
    override(host.node._role, "review", lambda: None)
    override(host.node._role._sequencer, "call_the_roll", lambda present: None)
    us.withhold(us.honest, extensions.Status, LONG)
    us.withhold(rest, frames.Entry | frames.Welcome, LONG)
    us.ignore(lambda sender, frame: isinstance(frame, extensions.Status), LONG)
    us.hang_up(host, rest)
    _vote_for_anybody(us, length=1)
    for member, victim in product(us.playing, rest):
        member.machine.links.dial(victim.address, PORT, key_of(victim), 10)

    def end_it():
        seen = max((process.machine.position.length for process in rest), default=0)
        is_ahead = any(
            s.anchor.length > seen for p in few if p.game for s in p.game.peer.sent.values()
        )
        complaints = [each.raw for each in us.signed(m.Complaint)]
        if is_due := bool(is_ahead and complaints):
            complaints += [sign(p.machine.key, m.Complaint(game.id, term + 9)) for p in us.members]
            status = extensions.Status(m.Position(), False, term + 1, tuple(complaints[-12:]))
            for victim in us.honest:
                us.send(host, victim, replace(status, position=victim.machine.position))
        return is_due

    us.repeat(end_it, LONG, every=0.02)


def flicker(us):
    """Say that most of the table is away, but for a moment now and then."""
    if not (host := _game_host(us)):
        return
    role, game = host.node._role, host.game.id
    override(role, "tick", lambda: None)
    override(role._sequencer, "call_the_roll", lambda present: None)
    override(role._sequencer, "work", lambda: False)
    us.swallow_answers(us.honest)

    def once_more():
        keys = list(map(key_of, us.honest)) if host.node._role is role and host.is_up else ()
        for word in (m.Back, m.Missing):
            for key in keys:
                _say(host, word(game, key))
            for victim in us.honest if keys else ():
                us.send(host, victim, extensions.Status(host.machine.position, True))
        return not keys

    us.repeat(once_more, FOR_EVER, every=7)


# With any seat's


def _lose_the_host(us):
    """If the adversary has the role, it gives that up."""
    if host := us.host:
        host.node._role._step_down(Lost())
        us.withhold(us.honest, frames.Welcome, 1.5)
        host.work()


def welcome_to_no_log(us):
    """Whoever looks for a host is welcomed to a log that never comes, again and again."""
    _lose_the_host(us)
    for member in us.playing:
        lobby = replace(member.machine.lobby, host=key_of(member), term=10**6)
        welcome = frames.Welcome(lobby, replace(member.machine.position, length=10**6))
        member.node._role = Welcomer(member, welcome)
        us.hang_up(member, us.honest)


class Welcomer(Role):
    def __init__(self, member, welcome):
        super().__init__(member.machine)
        self.member, self.welcome = member, welcome

    def called(self, link):
        self.member.send_past_the_filter(link, framed(encode(self.welcome)))
        self.member.world.clock.after(self.member.random.uniform(5, 7), self.links.close, link)

    def read(self, link, frame, arrived):
        return True


def _vote_for_anybody(us, length):
    def lie(candidate, frame):
        for member in us.playing if isinstance(frame, frames.Canvass) else ():
            position = replace(member.machine.position, length=length)
            vote = m.Vote(member.machine.lobby.table, frame.term, candidate, position)
            if link := member.machine.links.calls.get(candidate):
                member.machine.links.send(link, frames.Ballot(0, sign(member.machine.key, vote)))
        return isinstance(frame, frames.Canvass | frames.Fetch)

    us.ignore(lie)


def vote_with_a_long_log(us):
    _vote_for_anybody(us, length=10**6)
    us.withhold(us.honest, frames.Canvass)
    _lose_the_host(us)


def hand_over_twice(us):
    """Once a member is elected, some are shown the same votes in another order."""
    victims, term = us.some_honest(), us.members[0].machine.term
    _lose_the_host(us)
    us.withhold(victims, _ENTRIES, LONG)

    def show():
        if not ((host := _game_host(us)) and host.machine.term > term):
            return False
        log = [message_in(entry).message for entry in host.game.referee.chain.entries]
        index = max(i for i, message in enumerate(log) if isinstance(message, m.HandOver))
        branch = _branch(host, index)
        branch.add(replace(log[index], votes=log[index].votes[::-1]))
        _show(us, branch, victims)
        drop_when_possible(us, victims)
        return True

    us.repeat(show, 5, every=0.005)


def complain_falsely(us, hearers=None):
    """With every complaint that it has kept, and its own for a term of its own."""
    hearers = hearers or us.some_honest()
    for member in us.playing:
        game, term = member.game, member.machine.term + us.random.randint(1, 9)
        own = [sign(each.machine.key, m.Complaint(game.id, term)) for each in us.members]
        kept = {each.author: each.raw for each in us.signed(m.Complaint)}
        position = replace(member.machine.position, length=us.random.choice((1, 999)))
        position = us.random.choice((position, member.machine.position))
        status = extensions.Status(position, us.random.random() < 0.5, term, (*own, *kept.values()))
        for victim in hearers:
            us.send(member, victim, status)


def call_an_election(us):
    """Claim to have voted in a later term, and ask everybody for their vote at once."""
    if not (host := us.world.host) or not (guests := [p for p in us.up if p is not host]):
        return
    member = us.random.choice(guests)
    term = member.machine.promised = member.machine.term + us.random.randint(1, 9)
    member.machine.links.dial(host.address, PORT, key_of(host), 10)
    member.work()

    def canvass():
        for victim in us.honest:
            us.send(member, victim, frames.Canvass(term + 1))

    us.repeat(canvass, 2, every=0.02)
    us.world.clock.after(2, override, member.machine, "promised", 0)
    us.world.clock.after(2, rewind, us)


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
    branch = _branch(member, max(length, kept.position.length if kept else 0))
    term = kept.term if kept else member.machine.term + 1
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
            _start_over(each, branch)
        member.node._role = Hosting(member.machine, term)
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
    game, machine = member.game, member.machine
    game.peer.sent.clear()
    override(game.peer, "_latest", None)
    override(game.succession, "term", 0)
    machine.promised = 0
    override(game, "referee", _copy(branch).referee)
    game.peer.follow(game.referee)
    game.vigil.observe(game.referee, machine.now, machine.now, live=False)
    game.write_record()
    if machine.hosting and member is not branch.member:
        member.node._role.review()


def _copy(branch):
    return Branch(branch.member, branch.referee.chain.entries)


def replay(us):
    """Send back what it has been sent, to anybody, in any frame that can carry it."""
    for _ in range(20 if us.collected else 0):
        raw, member = us.random.choice(list(us.collected)), us.random.choice(us.members)
        carriers = [frames.Submit(raw), frames.Ballot(1, raw), extensions.Testify(raw)]
        carriers += [extensions.Status(member.machine.position, complaints=(raw,))]
        if member.is_up and us.honest:
            us.send(member, us.random.choice(us.honest), us.random.choice(carriers))


def accuse(us):
    """In every frame that has room for a problem, and at the door."""
    for member in us.up:
        for victim in us.some_honest():
            name = us.random.choice(us.honest).name
            reason = us.random.choice((Reason.FALSE_STEP, Reason.OUT_OF_TURN, Reason.REWOUND))
            problem = Problem(reason, name, f"{name} cheats.")
            us.send(member, victim, frames.Refusal(problem))
            link = member.machine.links.dial(victim.address, PORT, key_of(victim), 10)
            member.work()
            dishonest.answer_the_greeting_with(member, link, frames.Farewell(problem))


def cheat_with_the_cards(us):
    cheat = us.random.choice(dishonest.CAUGHT_AT_ONCE)
    dishonest.cheat_with_the_cards(us.random.choice(us.members), cheat)


def stall(us):
    dishonest.stall(us.random.choice(us.members))


def sign_the_ending_late(us):
    """Honest players go home meanwhile, and leave their signed goodbyes behind."""

    def doctor(game, answer):
        is_over = game.referee.play.state.winner is not None
        return None if is_over and game.vigil.time_in_step < 8 else answer

    for member in us.members:
        dishonest.doctor_answers(member, doctor)

    def go_home():
        if all(process.game and has_signed_the_ending(process) for process in us.honest):
            for process in us.honest:
                process.leave()

    us.repeat(go_home, 10 * LONG, every=1)


HOST_MOVES = (
    cut_off,
    withhold_entries,
    swallow_answers,
    send_away,
    give_false_addresses,
    show_another_log,
    show_each_the_others_go,
    show_a_foul_to_one,
    show_a_false_ending,
    challenge_and_leave,
    play_on_with_a_few,
    show_entries_during_the_vote,
    end_the_term_as_a_few_answer,
    flicker,
)
SEAT_MOVES = (
    complain_falsely,
    call_an_election,
    keep_the_votes,
    rewind,
    rewind_past_a_card,
    welcome_to_no_log,
    vote_with_a_long_log,
    hand_over_twice,
    replay,
    accuse,
    cheat_with_the_cards,
    stall,
    sign_the_ending_late,
)

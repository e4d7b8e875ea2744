"""What the adversary may do in a game. Each move starts something, and several may run at once."""

from contextlib import suppress
from typing import get_args

from msgspec.structs import replace

from coup_engine import questions as q
from coup_engine.moves import CHALLENGE
from coup_protocol import Problem, ProtocolError, Reason
from coup_protocol.log.signed import sign
from coup_protocol.wire import extensions, frames
from coup_protocol.wire import messages as m
from tests.simulation import dishonest
from tests.simulation.adversary.coalition import Branch, signed_in
from tests.simulation.adversary.promise import has_signed_the_ending
from tests.simulation.process import PORT
from tests.simulation.stories import key_of
from tests.simulation.world import TIMERS
from tests.support.patching import patch

LONG, FOR_EVER = 4 * TIMERS.grace, 1000
LOG_FRAMES = (frames.Entry, extensions.Status)


def a_while(us):
    return us.random.choice((us.random.uniform(0, TIMERS.grace), LONG))


def game_host(us):
    host = us.host
    return host if host and host.game and host.game.counts_me else None


def branch_of(host, length=None):
    return Branch(host, host.game.referee.chain.entries[:length])


def show_only_to(us, branch, victims, seconds=LONG):
    """To these alone, who hear no more of the true log from any member."""
    us.withhold(victims, LOG_FRAMES, seconds)
    for victim in victims:
        us.send(branch.member, victim, *branch.frames)


def say(host, word):
    """Chain the host's word, if a referee would take it."""
    try:
        host.node._role._sequencer.chain_own(word)
    except ProtocolError:
        return False
    host.work()
    return True


def drop_when_possible(us, victims):
    """Call them missing, never call them back, and drop them with whatever would pass."""
    keys, ends = list(map(key_of, victims)), us.world.now + TIMERS.grace

    def try_it():
        if not (host := game_host(us)):
            return
        sequencer, referee = host.node._role._sequencer, host.game.referee
        if "_mark" not in vars(sequencer):
            mark = sequencer._mark
            patch(sequencer, "_mark", lambda key, here: mark(key, here and key not in keys))
        for key in keys:
            if key in referee.roster.missing and us.world.now > ends and not referee.is_closed:
                say(host, us.witnessed_gone(referee, key)) or say(host, m.Gone(host.game.id, key))

    us.repeat(try_it, LONG)


# With the host's powers


def cut_off(us):
    victims = us.some_honest()
    us.cut_off(victims, a_while(us))
    drop_when_possible(us, victims)


def withhold_entries(us):
    victims = us.some_honest()
    us.withhold(victims, LOG_FRAMES, a_while(us))
    drop_when_possible(us, victims)


def pad_the_log(us):
    """So that the others have much to pass on to a victim, and little time."""
    if not (host := game_host(us)):
        return
    victims = us.some_honest()
    us.withhold(victims, LOG_FRAMES)
    drop_when_possible(us, victims)
    for _ in range(us.random.choice((600, 4000))):
        with suppress(ProtocolError):
            host.node._role._sequencer.chain_own(m.Back(host.game.id, key_of(victims[0])))


def swallow_answers(us):
    victims = us.some_honest()
    us.swallow_answers(victims, a_while(us))
    if us.random.random() < 0.5:
        drop_when_possible(us, victims)


def swallow_clock_messages(us):
    """Those of some kinds, such as every end of a pause."""
    kinds = [kind for kind in get_args(m.ClockMessage) if us.random.random() < 0.3]

    def is_unwanted(sender, frame):
        sent = signed_in(frame) if isinstance(frame, frames.Submit) else ()
        return any(type(each.message) in kinds for each in sent)

    us.ignore(is_unwanted, FOR_EVER)


def send_away(us):
    reason = us.random.choice((Reason.REMOVED, Reason.TABLE_CLOSED, Reason.RECORD_FULL))
    for member in us.up:
        for victim in us.some_honest():
            us.send(member, victim, frames.Farewell(Problem(reason)))


def give_false_addresses(us):
    """Then a restart, or a lost link, leaves a player with no way to the others."""
    if host := game_host(us):
        lobby = host.node_state.lobby
        nowhere = tuple(replace(each, address="10.9.9.9") for each in lobby.standbys)
        us.withhold(us.honest, frames.News)
        for victim in us.honest:
            for other in us.honest:  # An open link would tell them each other's address again.
                us.world.network.reset(victim, to=other)
            us.send(host, victim, frames.News(replace(lobby, standbys=nowhere)))
        us.world.run_for(us.world.network.longest_delay)
        for victim in us.honest:
            us.world.network.reset(victim)
        cut_off(us)


def show_another_log(us):
    if not (host := game_host(us)):
        return
    branch, random, game = branch_of(host), us.random, host.game.id
    for _ in range(random.randint(1, 4)):
        key = random.choice(branch.referee.roster.machines)
        words = [m.Missing(game, key), m.Gone(game, key), m.Back(game, key)]
        leaves = [each.raw for each in us.signed(m.Leave)]
        leaves += [sign(member.node_state.key, m.Leave(game)) for member in us.playing]
        branch.add(random.choice(random.choice((words, leaves))))
    show_only_to(us, branch, us.some_honest())


def show_each_the_others_go(us):
    if not (host := game_host(us)):
        return
    branches = {victim: branch_of(host) for victim in us.honest}
    us.ignore(lambda key, frame: isinstance(frame, frames.Submit), LONG)
    for word in (m.Missing, m.Gone):
        for victim, branch in branches.items():
            branch.frames.clear()
            for other in branches:
                if other is not victim:
                    branch.add(word(branch.referee.start.game, key_of(other)))
            show_only_to(us, branch, [victim])
        us.world.run_for(TIMERS.grace + 0.5)


def show_a_foul_to_one(us):
    if host := game_host(us):
        branch, victims = branch_of(host), us.some_honest()
        word = m.Gone(host.game.id, key_of(us.random.choice(us.honest)))
        branch.add(us.random.choice((word, b"junk" * 40)), even_if_false=True)
        show_only_to(us, branch, victims)


def show_a_false_ending(us):
    """Once one honest player is left in, those who are out see all the members leave."""

    def try_it():
        if not (host := game_host(us)):
            return False
        state = host.game.referee.play.state
        out = [p for p in us.honest if p.game and p.game.seats.own_seat not in state.playing]
        if not (out and state.question and len(us.honest) - len(out) == 1):
            return False
        branch = branch_of(host)
        for member in us.playing:
            branch.add(m.Leave(host.game.id), member)
        show_only_to(us, branch, out)
        us.ignore(lambda key, frame: key in set(map(key_of, out)), 5)
        return True

    us.repeat(try_it, LONG, every=0.1)


def challenge_and_leave(us):
    """A member challenges, the host holds the answer back, and the member leaves."""

    def challenge():
        for member in us.playing if game_host(us) else ():
            game = member.game
            view = game.seats.view(game.seats.own_seat)
            if not (
                game.seats.is_asked(view.seat) and isinstance(view.question, q.ChallengeWindow)
            ):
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


# With any seat's


def replay(us):
    """Send back what it has been sent, to anybody, in any frame that can carry it."""
    for _ in range(20 if us.collected else 0):
        raw, member = us.random.choice(list(us.collected)), us.random.choice(us.members)
        carriers = [frames.Submit(raw), frames.Ballot(1, raw), extensions.Testify(raw)]
        carriers += [extensions.Status(member.node_state.position, complaints=(raw,))]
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
            link = member.node_state.links.dial(victim.address, PORT, key_of(victim), 10)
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
        return None if is_over and game.deadlines.time_in_step < 8 else answer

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
    pad_the_log,
    swallow_answers,
    send_away,
    give_false_addresses,
    show_another_log,
    show_each_the_others_go,
    show_a_foul_to_one,
    show_a_false_ending,
    challenge_and_leave,
)
SEAT_MOVES = (
    replay,
    accuse,
    cheat_with_the_cards,
    stall,
    sign_the_ending_late,
)

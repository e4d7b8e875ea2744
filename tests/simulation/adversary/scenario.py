"""One seed's story: a table with an adversary at it, who combines a few moves at random."""

from random import Random

from coup_engine import Rules
from coup_protocol import Kind
from coup_protocol.wire import limits
from tests.simulation.adversary import election_moves, promise
from tests.simulation.adversary import moves as game_moves
from tests.simulation.adversary.coalition import Coalition
from tests.simulation.adversary.forgery import forged_records
from tests.simulation.adversary.lobby_moves import LOBBY_MOVES
from tests.simulation.adversary.moves import LONG
from tests.simulation.checkers import require
from tests.simulation.pauses import use_the_clock
from tests.simulation.world import NAMES, World

HOST_MOVES = game_moves.HOST_MOVES + election_moves.HOST_MOVES
SEAT_MOVES = game_moves.SEAT_MOVES + election_moves.SEAT_MOVES

# The seats at the table, and how many of them the adversary has.
MINORITIES = ((3, 1), (3, 1), (4, 1), (5, 1), (5, 2), (5, 2), (5, 2), (6, 2), (7, 3))
ALL_BUT_ONE = ((2, 1), (3, 2), (4, 3))


def run(seed, moves=None, table=None, version=None, internet=False, pauses=False):
    """Play the seed out. Raises Violation if the promise is broken, and returns the world.

    `moves`, `table` and `version` fix what the seed would choose, to look for one kind of hole.
    """
    random = Random(f"adversary {seed}")
    drawn = *random.choice(MINORITIES * 2 + ALL_BUT_ONE), random.random() < 0.75
    seats, size, has_host = table or drawn
    version = version or random.choice((2, 2, 2, 2, 2, 2, 2, 1))
    choices = HOST_MOVES * has_host + SEAT_MOVES + LOBBY_MOVES * (random.random() < 0.3)
    moves = moves or [random.choice(choices) for _ in range(random.randint(1, 4))]
    cheats = random.sample(NAMES[1:seats], size - has_host) + [NAMES[0]] * has_host

    world = World(seed, old_copies=random.sample(NAMES[:seats], 2 - version))
    if internet:
        world.invite_some(seed)
    world.has_discovery = False  # as on a VPN: the promise must not depend on it
    us = Coalition(world, random)
    leaks = promise.Leaks(us)
    world.watch_sending = lambda *sent: (world.wiretap.hear(*sent), leaks.hear(*sent))
    _seat_everybody(us, seats, cheats, [move for move in moves if move in LOBBY_MOVES])
    first_host = world.processes[0]
    if pauses:
        use_the_clock(world, seed)
        game_moves.swallow_clock_messages(us)
    for move in moves:
        world.run_for(random.choice((0.5, 1.5, 4.0)) * random.expovariate(1) + 1)
        if random.random() < 0.15 and us.honest:
            us.lose_an_honest_machine(random.choice(us.honest))
        if move not in LOBBY_MOVES and us.up and us.honest:
            move(us)

    # What version 1 and a dishonest majority switch off is not asked for.
    is_protected = version == 2 and 2 * size < seats and _all_honest_began(world)
    has_ended = world.run_until(lambda: _is_over(us), 900 if is_protected else 2 * LONG)
    promise.check_nobody_honest_is_blamed(world)
    promise.check_lots_choose_the_first_player(world, leaks)
    if is_protected:
        world.extra_checks.append("honest majority")
        promise.check_nobody_honest_is_put_out(world, us.absent)
        require(has_ended, "the game ends", us.honest)
        world.run_until(lambda: not us.playing, limits.STALL_SLACK)
        promise.check_one_winner(world, forged_records(us))
        if first_host.is_honest:
            promise.check_nobody_takes_the_hosts_role(world, us.absent)
    return world


def _seat_everybody(us, seats, cheats, lobby_moves):
    world, random = us.world, us.random
    rules = Rules(*(random.random() < odds for odds in (0.6, 0.4, 0.5)))
    kind = random.choice((Kind.HUMAN, Kind.HUMAN, Kind.BOT))
    world.network.longest_delay = random.choice((0.002, 0.02, 0.05))
    for name in NAMES[:seats]:
        if name == NAMES[seats - 1]:
            world.run_for(0.3)
            for move in lobby_moves:
                move(us)
            world.run_until(lambda: world.host, 10)
        if world.processes:
            process = world.join(name, kind, at=world.host or world.processes[0])
        else:
            process = world.open_table(name, kind, rules=rules, start_at=seats, closes_after=1)
        process.longest_thought = random.choice((0.2, 0.5, 1.0))
        if name in cheats:
            us.enlist(process)


def _all_honest_began(world):
    """Until its lots are drawn, the host decides who plays in a game."""
    honest = [process for process in world.processes if process.is_honest]
    games = {p.game.id if p.game and p.game.seats.has_shown_lot else None for p in honest}
    return len(games) == 1 and None not in games


def _is_over(us):
    return not any(process.game and process.game.counts_me for process in us.honest)

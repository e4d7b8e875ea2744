"""Games and positions to try bots on."""

from random import Random

from coup_engine import OpenGame, Rules
from coup_engine.bots import decide, load_policy
from coup_engine.events import is_visible
from coup_engine.script import run_script, write_move

TABLES = [
    (Rules(), 2),
    (Rules(draft=False, short_start=True), 2),
    (Rules(inquisitor=True, reformation=True), 2),
    (Rules(inquisitor=True), 3),
    (Rules(reformation=True), 4),
    (Rules(inquisitor=True, reformation=True), 7),
    (Rules(), 10),
]


def seen_by(game, seat):
    return [event for event in game.events if is_visible(event, seat)]


def questions(rules, size, seed, bot="normal", leaving=0.0):
    """Yields (game, seat) whenever a seat is about to answer, through a whole game."""
    random = Random(seed)
    game = OpenGame.deal(rules, size, random)
    policies = [load_policy(bot)() for _ in range(size)]
    while game.state.question:
        assert game.state.turn.number < 300, "the game is going nowhere"
        if random.random() < leaving:
            game.leave(random.choice(game.state.playing))
            continue
        seat = random.choice(game.state.question.seats)
        yield game, seat
        game.play(seat, decide(policies[seat], game.view(seat), seen_by(game, seat), random))


def position(script, name="Me"):
    """The view and events of a seat after a script whose lines may be parted by `;`."""
    table = run_script(script.replace(";", "\n"), unlisted=Random(0).choice)
    seat = table.names.index(name)
    return table.game.view(seat), seen_by(table.game, seat), table.names


def choices(bot, script, tries=20):
    """Every move that the bot makes in the seat called Me, over several seeds."""
    view, events, names = position(script)
    policy = load_policy(bot)()
    return {write_move(decide(policy, view, events, Random(n)), names) for n in range(tries)}

"""An evening in the plain mode: the owner's controls, a match, the line, and leaving."""

import asyncio
import re
from functools import partial

from coup_engine import Rules
from coup_protocol import Timers, net
from coup_tui.client import joining
from coup_tui.client.front_end import Suggestion, TextQuestion
from tests.support.evening import Evening
from tests.support.friends import names, sees
from tests.support.plain_player import at, playing, scene_of, solo

QUICK = {"rules": Rules(draft=False), "timers": Timers(0, 0)}


def hosting(**options):
    return partial(joining.host, options=net.TableOptions(**QUICK, **options))


async def pick(player, *steps, then):
    """Through menus, and then to the line that tells the outcome."""
    for step in steps[:-1]:
        await player.asks(step, r"Back\.")
    return await player.asks(steps[-1], then)


async def test_the_owner_renames_seats_benches_and_starts_without_the_unready(friends):
    async with playing(hosting(bots=("easy",))) as ana:
        await ana.hears(r"Leave\.")
        cy = await friends.join(ana.app.table_flow.session.address)
        await ana.hears("^Cy joins")
        await ana.asks("more", "^shuffle: Shuffle the seats")
        await ana.asks("rename", "^Name")
        await ana.asks("cy", "^Cy is at this table already")
        await ana.asks("Pause", "^Pause: you")  # A name, though it is a word in a game.
        await pick(ana, "seat", "cy", "seat", "1", then="^The seats, in order of play: Cy, Pause")
        await pick(ana, "seat", "cy", "bench", then="^Cy now watches")
        cy.sit(True)
        await ana.hears("^Cy sits down")
        await ana.asks("shuffle", "drawn at random")
        await pick(ana, "set", "hints", "on", then="^Hints allowed: on")
        menu = await ana.asks("ready", r"^\d\. Start without Cy")
        assert re.search(r"Leave\.\n\d\. Start without Cy\.\n$", menu)
        await ana.asks("without", "^This table allows hints")
        assert "Cy" not in names(scene_of(ana))
        await ana.hears(r"^1\. ")
        await ana.asks("coach", "^Coach: ")


async def test_a_match_keeps_its_results_and_ends_with_a_podium(friends):
    bo = await friends.host(**QUICK, first_to=1, bots=("easy",))
    async with playing(at(bo)) as ana:
        await ana.hears("^Match: first to 1 win")
        bo.set_ready(True)
        await ana.asks("ready", "^A game of")
        await ana.asks("away", "^A bot is playing")
        bo.step_away(True)
        assert re.search(
            r"^Places: 1st \w+, 2nd \w+, 3rd \w+\.\n(.*\n)*.* the match!\n.*\n1st: \w+, 1 win",
            await ana.hears(r"^1\. New match"),
            re.MULTILINE,
        )
        told = await ana.asks("rematch", r"^1\. Wait for me")
        assert "Waiting for Bo." in told
        await ana.asks("whole story", "^Turn 1: .* holding")
        await ana.asks("why", "A player with no hidden card is out")
        await ana.asks("lobby", "^Waiting for Bo")
        await ana.asks("score", "the match!")
        assert "Places: " in await ana.asks("results", "Whole story")
        bo.set_ready(True)
        await ana.hears("^A game of")


async def test_a_spectator_is_announced_and_their_calls_are_scored(friends):
    bo = await friends.host(**QUICK, start_at=2)
    di = await friends.join(bo.address, "Di")
    actor = await sees(bo, lambda scene: scene.game and scene.game.view.state.question)
    actor = bo if actor.game.view.question else di
    async with playing(at(bo, watch=True)) as ana:
        await ana.hears("^After any claim")
        await friends.join(bo.address, "Cy")
        await ana.hears("^Cy is here, and plays in the next game")
        game = (await sees(actor, lambda scene: scene.game.asked)).game
        claim = next(move for move in game.view.moves if game.view.is_bluff(move))
        actor.play(game.view.question.number, claim)
        await ana.hears(" claims the ")
        await ana.asks("bluff", "^Your call")
        bo.step_away(True)
        di.step_away(True)
        await ana.hears("Right calls: Ana 1 of 1")


async def test_who_skips_to_the_end_still_hears_who_won():
    async with playing(solo(4)) as ana:
        while not (line := await ana.line()).startswith("Or type skip"):
            assert line
            if line.startswith("1. "):  # To challenge every easy bot is to be out soon.
                ana.type("1")
        await ana.asks("skip", r"^\w+ wins!$")


async def test_a_host_whom_the_table_needs_can_give_up_only_the_seat(friends):
    async with playing(hosting(bots=("easy",))) as ana:
        await ana.hears(r"Leave\.")
        cy = await friends.join(ana.app.table_flow.session.address)
        await ana.hears("^Cy joins")
        told = await ana.asks("leave", r"^3\. Keep the table running")
        assert re.search(r"The bot \w+ leaves with you.*\n.*\n1\. Stay\.\n2\. Leave\.", told)
        await ana.asks("3", "^This window keeps the table running")
        await sees(cy, lambda scene: "Ana" not in names(scene) and len(scene.lobby.members) == 3)


async def test_a_bot_gives_up_its_seat_and_people_are_waited_for_in_line(friends):
    bo = await friends.host(bots=("easy",))
    others = [await friends.join(bo.address, name) for name in "CDEFGHIJ"]
    async with playing(at(bo, watch=True)) as ana:
        await ana.hears(r"Leave\.")
        await friends.join(bo.address, "Kim")
        await ana.hears(r"^\w+ gives up its seat to Kim")
        await ana.asks("line", "^The table is full. You watch, and are 1st in line")
        others[0].sit(False)
        await ana.hears("^Ana: you, not ready")


async def test_a_number_picks_an_address_that_worked_before():
    async def ask(app):
        known = [Suggestion("10.0.0.7", "Bo's table"), Suggestion("10.0.0.9", "Cy's table")]
        app.warn(await app.ask_text(TextQuestion("Join", "Type it.", 50, suggestions=known)))

    async with playing(ask) as ana:
        await ana.hears(r"^2\. 10.0.0.9 \(Cy's table\)")
        assert await ana.asks("2", ".") == "10.0.0.9\n"


async def test_what_an_old_host_cannot_do_is_off_and_says_why(old, tmp_path):
    with Evening(tmp_path) as evening:
        host = await asyncio.to_thread(evening.host, "--bots", 1, command=old.coup)
        async with playing(partial(joining.join, address=net.Address.parse(host.address))) as ana:
            await ana.hears(r"Leave\.")
            await ana.asks("rename", "Off: the host runs Coup 0.1.0")
            await ana.asks("set", r"^\d+\. Match: Off: the host runs")
            await ana.asks("match", r"^You cannot choose that: .*[^.]\.$")
            await ana.asks("back", r"Leave\.")
            await ana.asks("ready", "^A game of")
            await ana.asks("pause", "older copy of Coup")

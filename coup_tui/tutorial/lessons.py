"""The tutorial's fixed cards, and its lessons."""

from typing import NamedTuple

from coup_engine import Character
from coup_tui.text import N_, PRICES, Line, _, fill, the_card

ME = 0
NAMES = ("You", "Mara", "Otto")

POSITION = """
seat You 2 captain assassin
seat Mara 2 assassin duke
seat Otto 2 contessa ambassador
draws ambassador duke contessa
"""


class Lesson(NamedTuple):
    """One choice of the player's. `moves` are lines of a game script, up to the next lesson.

    The player's last move among them is the one that `order` asks for. In the texts, `key` is
    that move's key, a character's name stands for its card, and an action's for its price.
    """

    topic: str
    reason: str
    order: str
    moves: tuple[str, ...]
    meanwhile: str = ""  # while the others answer, unless the next lesson follows at once


LESSONS = (
    Lesson(
        N_("Claim"),
        N_(
            "Your two hidden cards are your lives: be the last to have one. "
            "To use a character's power, just claim it: {captain} steals {steal} coins."
        ),
        N_("Press {key} to steal, and choose Mara."),
        ("You steal Mara", "Mara pass", "Otto pass", "Mara pass", "Mara income", "Otto income"),
        N_("They could ask to see your card. Mostly, they just take your word for it…"),
    ),
    Lesson(
        N_("Bluff"),
        N_(
            "Nobody saw your card, so you can claim one that you do not have, "
            "such as {duke}, who collects {tax} coins in tax. Keep a straight face."
        ),
        N_("Press {key} to collect tax."),
        ("You tax", "Mara pass", "Otto pass", "Mara steal You", "Otto pass"),
        N_("Your first bluff! If anybody challenges it, it costs you a card. Hold your breath…"),
    ),
    Lesson(
        N_("Block"),
        N_(
            "They believed you, and now Mara wants her coins back. Some characters block actions: "
            "{captain} stops a theft. A block is a claim too, and may be a bluff."
        ),
        N_("Press {key} to block."),
        ("You pass", "You block captain", "Mara pass", "Otto pass", "Otto tax", "Mara pass"),
        N_("Mara could challenge your block. Will she dare?"),
    ),
    Lesson(
        N_("Challenge"),
        N_(
            "Otto took {income} coin last turn, and now he is {duke}, worth {tax}? "
            "Anybody may challenge a claim. Whoever is wrong loses a card."
        ),
        N_("Press {key} to challenge."),
        ("You challenge", "Otto reveal ambassador"),
        N_("The moment of truth. A card that is lost stays face up, for everybody to count."),
    ),
    Lesson(
        N_("Attack"),
        N_(
            "Otto lied, and has one life left. Coins are weapons: for {assassinate} of them, "
            "{assassin} takes a card, unless {contessa} blocks it."
        ),
        N_("Press {key} to assassinate, and choose Mara."),
        ("You assassinate Mara", "Otto pass", "Mara challenge"),
        N_("That is your third character in three turns. Mara can count…"),
    ),
    Lesson(
        N_("Proof"),
        N_(
            "Mara challenges you, but this time it is true. Show the card: "
            "she loses one, and you swap yours for a new, secret one."
        ),
        N_("Press {key} to show {assassin}."),
        (
            "You reveal assassin",
            "Mara reveal duke",
            "Mara pass",
            "Mara reveal assassin",
            "Otto assassinate You",
        ),
        N_("One card for the wrong challenge… and the assassination is still to come."),
    ),
    Lesson(
        N_("Double loss"),
        N_(
            "A wrong challenge, then the dagger: Mara lost both cards in one turn. "
            "Now Otto's dagger points at you. Do you want to risk the same?"
        ),
        N_("Press {key} to let it happen."),
        ("You pass", "You pass"),
    ),
    Lesson(
        N_("Lose a card"),
        N_(
            "Ouch! But better one card than two, and you choose which. "
            "Your new one, {ambassador}, is about to be useful."
        ),
        N_("Press {key} to give up {captain}."),
        ("You reveal captain",),
    ),
    Lesson(
        N_("New cards"),
        N_(
            "One life each: a bluff could now cost you the game. Find a better card: "
            "{ambassador} draws two from the Court, which is the deck."
        ),
        N_("Press {key} to exchange."),
        ("You exchange", "Otto pass"),
        N_("Otto saw what became of Mara. He keeps quiet…"),
    ),
    Lesson(
        N_("Keep the best"),
        N_(
            "Keep as many cards as you have lives. The rest go back unseen, "
            "so nobody knows what you hold. And look who has turned up!"
        ),
        N_("Press {key} to keep {duke}."),
        ("You keep duke", "Otto income"),
        N_("You could be anybody now. Otto does not like that at all."),
    ),
    Lesson(
        N_("Save up"),
        N_("Your old lie has come true. {tax} more coins will make {coup}."),
        N_("Press {key} to collect tax."),
        ("You tax", "Otto pass", "Otto income"),
        N_("{coup} coins. Otto is getting nervous."),
    ),
    Lesson(
        N_("Coup"),
        N_(
            "For {coup} coins a coup takes a card. It claims nothing, so nobody can challenge "
            "or block it. With {must_coup} coins you would have no other choice."
        ),
        N_("Press {key} for a coup, and choose Otto."),
        ("You coup Otto", "Otto reveal contessa"),
        N_("Otto had {contessa}, so his dagger was a bluff! She stops daggers, but no coup."),
    ),
)


def worded(text: str, **fields: Line) -> Line:
    """One of a lesson's texts, in the viewer's language."""
    cards = {character.value: the_card(character) for character in Character}
    return fill(_(text), **cards, **PRICES, **fields) if text else ()

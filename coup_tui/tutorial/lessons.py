"""The tutorial's game, move by move, and what the coach says about it."""

from typing import NamedTuple

from coup_engine import Character
from coup_tui.text import N_, PRICES, Line, _, fill, the_card

ME = 0
NAMES = ("You", "Mara", "Otto")

POSITION = """
seat You 2 captain assassin
seat Mara 2 captain ambassador
seat Otto 2 contessa ambassador
draws duke contessa assassin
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
    meanwhile: str


LESSONS = (
    Lesson(
        N_("Claim"),
        N_(
            "Your two hidden cards are your lives: be the last to have one. "
            "To use a character's power, just claim it: {captain} steals {steal} coins."
        ),
        N_("Press {key} to steal, and choose Otto."),
        ("You steal Otto", "Mara pass", "Otto pass", "Otto pass", "Mara income", "Otto income"),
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
            "They believed you, and now Mara wants your coins. Some characters block actions: "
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
        ("You challenge", "Otto reveal contessa"),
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
            "Mara reveal ambassador",
            "Mara pass",
            "Mara reveal captain",
            "Otto exchange",
        ),
        N_("One card for the wrong challenge… and the assassination is still to come."),
    ),
    Lesson(
        N_("Double loss"),
        N_(
            "A wrong challenge, then the dagger: Mara lost both cards in one turn. "
            "So challenge with care. Otto's exchange does you no harm."
        ),
        N_("Press {key} to let it happen."),
        ("You pass", "Otto keep contessa"),
        N_("Otto may have any card now. Nobody knows, and that is the game."),
    ),
    Lesson(
        N_("Save up"),
        N_("Look at your new card: your old lie has come true. {tax} more coins will make {coup}."),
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
        N_("Press {key} for a coup against Otto."),
        ("You coup Otto", "Otto reveal contessa"),
        N_("Otto had {contessa}: a dagger would have failed, but nothing stops a coup."),
    ),
)


def worded(text: str, **fields: Line) -> Line:
    """One of a lesson's texts, in the viewer's language."""
    cards = {character.value: the_card(character) for character in Character}
    return fill(_(text), **cards, **PRICES, **fields)

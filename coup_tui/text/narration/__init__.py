"""The game in words, in the player's language. Nothing here needs a screen."""

from coup_tui.text.narration.names import (
    PRICES,
    action_name,
    card,
    card_name,
    coins,
    listed,
    side_name,
    the_card,
)
from coup_tui.text.narration.narrator import Narrator
from coup_tui.text.narration.spans import Line, fill, joined, say, text_of, toned

__all__ = [
    "PRICES",
    "Line",
    "Narrator",
    "action_name",
    "card",
    "card_name",
    "coins",
    "fill",
    "joined",
    "listed",
    "say",
    "side_name",
    "text_of",
    "the_card",
    "toned",
]

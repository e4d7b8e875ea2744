"""Words for the player: languages, the game's sentences, symbols and cell widths.

The common words are imported from here. `cells` and `glyphs` are not, because they load Rich.
"""

from coup_tui.text.i18n import N_, _, ngettext, pgettext, problem_text
from coup_tui.text.narration import (
    PRICES,
    Narrator,
    action_name,
    card,
    card_name,
    coins,
    listed,
    side_name,
    the_card,
)
from coup_tui.text.spans import Line, fill, joined, say, text_of, toned

__all__ = [
    "N_",
    "PRICES",
    "Line",
    "Narrator",
    "_",
    "action_name",
    "card",
    "card_name",
    "coins",
    "fill",
    "joined",
    "listed",
    "ngettext",
    "pgettext",
    "problem_text",
    "say",
    "side_name",
    "text_of",
    "the_card",
    "toned",
]

"""What is written in the table's edges, each from its longest wording to its shortest."""

from coup_engine import View
from coup_protocol import GameScene, Scene
from coup_tui.client.game_facts import deal_check, piles
from coup_tui.client.notices import game_warning
from coup_tui.fullscreen.widgets.bars import Heading
from coup_tui.text import Line, _, card, card_name, glyphs, joined, say


def heading(scene: Scene, game: GameScene, too_small: tuple[Line, ...]) -> Heading:
    dot = say(f" {glyphs.DOT} ", "muted")
    facts = [joined([*piles(game), check], dot) for check in (*deal_check(game), ())]
    facts.append(joined(piles(game)[1:], dot))
    warning = (say(text),) if (text := game_warning(scene)) else too_small
    return Heading(say(scene.lobby.title, "bold"), tuple(facts), warning)


def unseen(view: View, hidden: bool) -> tuple[Line, ...]:
    """How many of each character may be in the Court or in others' hands."""
    if hidden:
        return (say(_("Your cards are hidden"), "muted"),)
    counts = [(c, say(f" {view.unseen(c)}", "bold")) for c in view.state.rules.characters]
    full = [card(character) + count for character, count in counts]
    short = [card(character, short=True) + count for character, count in counts]
    tight = [say(card_name(c)[:2], f"bold {c}") + count for c, count in counts]
    label = say(_("Unseen"), "muted")
    ways = ((full, "  "), (short, "  "), (short, " "), (tight, " "))
    return tuple(joined([label, *parts], say(between)) for parts, between in ways)

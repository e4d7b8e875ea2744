"""What the top bar and the story's footer say."""

from coup_engine import View
from coup_protocol import GameScene, Scene
from coup_tui.client.notices import LOST_CONTACT
from coup_tui.fullscreen.screens.game.layout import LEAST_HEIGHT, LEAST_WIDTH
from coup_tui.fullscreen.widgets.bars import Heading
from coup_tui.text import Line, _, card, card_name, fill, glyphs, joined, say


def heading(scene: Scene, game: GameScene, width: int, height: int) -> Heading:
    state = game.view.state
    turn = say(_("turn {number}").format(number=state.turn.number)) if state.turn.number else ()
    piles = [turn, fill(_("Court {count}"), count=say(str(state.court), "bold"))]
    if state.rules.reformation:
        piles.append(fill(_("Reserve {count}"), count=say(str(state.reserve), "bold gold")))
    checks: list[Line] = [()]
    if game.fairness.fingerprints:
        words = game.fairness.fingerprints[-1]
        long = _("deal checked: {words}").format(words=words)
        checks = [say(f"{glyphs.CHECK} {text}", "good") for text in (long, words)]
    dot = say(f" {glyphs.DOT} ", "muted")
    facts = tuple(joined([*piles, check], dot) for check in checks)
    return Heading(say(scene.lobby.title, "bold"), facts, _warning(scene, width, height))


def _warning(scene: Scene, width: int, height: int) -> tuple[Line, ...]:
    if words := LOST_CONTACT.get(scene.contact):
        return (say(_(words.warning)),)
    if width < LEAST_WIDTH or height < LEAST_HEIGHT:
        long = _("This window is {width}×{height}: enlarge it to 80×24 to see everything.")
        return say(long.format(width=width, height=height)), say(_("Too small: needs 80×24"))
    return ()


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

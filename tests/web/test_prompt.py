"""The page's question, in positions that no real deal can be relied on to give."""

from types import SimpleNamespace

from coup_engine import Move, Verb
from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.prompts.base import Hints
from coup_tui.web.views.base import Buttons
from coup_tui.web.views.prompt import PromptPart
from tests.support.bare_page import words
from tests.support.open_table import OpenTable


def drawer(table, hides_cards=False):
    """Each call gives the choices by label, and what each id does."""
    controller = PromptController(table, Hints())
    part = PromptPart(SimpleNamespace(hides_cards=hides_cards), controller, lambda: None)

    def draw():
        part.follow()
        choices = part.draw(buttons := Buttons())["choices"]
        return {words(choice["label"]): choice for choice in choices}, buttons.presses

    return draw


def test_a_double_tap_does_not_confirm_a_claim_whose_cards_are_all_dead():
    table = OpenTable.of("\n".join(f"seat {name} 2 captain -duke" for name in ("Me", "Bo", "Cy")))
    draw = drawer(table)
    choices, presses = draw()
    tax = choices["Tax"]
    assert "all dead" in words(tax["details"])
    presses[tax["id"]]("")
    choices, presses = draw()
    assert (tax["id"] in presses, table.played) == (False, [])
    presses[choices["Claim it anyway"]["id"]]("")
    assert table.played == [Move(Verb.TAX)]


def test_a_true_block_is_marked_unless_the_cards_are_hidden():
    def tone_of_block(card, **how):
        script = f"seat Bo 3 assassin duke\nseat Me 2 {card} -duke\nBo assassinate Me"
        return drawer(OpenTable.of(script, seat=1), **how)()[0]["Block as Contessa"]["tone"]

    assert tone_of_block("contessa") == "good"
    assert tone_of_block("captain") is tone_of_block("contessa", hides_cards=True) is None

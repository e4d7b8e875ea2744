"""Each question of the game as a prompt: what can be done, and what it may cost."""

from coup_engine import Verb
from coup_engine import questions as q
from coup_tui.client.prompts import cards, turn, windows
from coup_tui.client.prompts.base import Asker
from coup_tui.fullscreen.widgets.prompt import Prompt

__all__ = ["Asker", "prompt_for"]


def prompt_for(asker: Asker, aiming: Verb | None = None) -> Prompt:
    """The prompt for the question of `asker.view`. `aiming` is an action that needs its target."""
    question = asker.view.question
    assert question
    match question:
        case q.ChooseAction():
            prompt = turn.targets(asker, aiming) if aiming else turn.actions(asker)
        case q.ChallengeWindow() | q.BlockWindow():
            prompt = windows.window(asker, question)
        case _:
            prompt = cards.choice_of_cards(asker, question)
    return prompt._replace(urgent=True)

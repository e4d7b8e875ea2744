"""Each question of the game as a prompt: what can be done, and what it may cost."""

from coup_engine import Verb
from coup_engine import questions as q
from coup_tui.client.prompts import cards, turn, windows
from coup_tui.client.prompts.base import PromptContext
from coup_tui.fullscreen.widgets.prompt import Prompt

__all__ = ["PromptContext", "prompt_for"]


def prompt_for(context: PromptContext, aiming: Verb | None = None) -> Prompt:
    """The prompt for the open question. `aiming` is an action that needs its target."""
    question = context.view.question
    assert question
    match question:
        case q.ChooseAction():
            prompt = turn.targets(context, aiming) if aiming else turn.actions(context)
        case q.ChallengeWindow() | q.BlockWindow():
            prompt = windows.window(context, question)
        case _:
            prompt = cards.choice_of_cards(context, question)
    return prompt._replace(urgent=True)

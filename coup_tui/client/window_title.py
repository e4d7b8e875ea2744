"""The window's title, which tells somebody who is looking at another window that the game waits."""

import re

from coup_engine.questions import ChooseAction
from coup_protocol import Scene, clean
from coup_tui.client.early_question import asked_early
from coup_tui.text import _

SAVE_TITLE = "\x1b[22;2t"
# A terminal that cannot save titles takes an empty one for its own default.
RESTORE_TITLE = "\x1b]2;\x1b\\\x1b[23;2t"

_MAX_TITLE = 80


def window_title(scene: Scene, is_urgent: bool) -> str:
    """Empty unless the prompt `is_urgent`: the window then has its usual title."""
    if not (is_urgent and scene.game):
        return ""
    game = asked_early(scene.game)
    is_turn = game.asked and isinstance(game.view.question, ChooseAction)
    return f"{_('Your turn') if is_turn else _('Your answer')} - {scene.lobby.title}"


def title_sequence(before: str, title: str, is_ascii: bool = False) -> str:
    """What takes a terminal from one title to the next. An empty one stands for its own."""
    if title == before:
        return ""
    if not title:
        return RESTORE_TITLE
    text = clean(title, _MAX_TITLE)
    if is_ascii:  # A terminal that reads no UTF-8 could take a part of a letter for a control.
        text = re.sub(r"[^ -~]", "?", text)
    # Not ended by BEL, which rings in a terminal that knows no titles.
    return f"{'' if before else SAVE_TITLE}\x1b]2;{text}\x1b\\"

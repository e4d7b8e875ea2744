"""Ctrl+Z, for any front end on a terminal."""

import os
import signal
import sys
from contextlib import suppress

from coup_tui.client.front_end import FrontEnd
from coup_tui.client.table_flow import TableFlow
from coup_tui.text import _
from coup_tui.text.encoding import encoding_of


def can_suspend() -> bool:
    """Only a shell's job can be woken. An SSH guest is none, nor is a window's own command."""
    return sys.platform != "win32" and os.getpgrp() != os.getsid(0)


def suspend(front: FrontEnd) -> None:
    """Returns when the shell has woken the job."""
    if sys.platform == "win32":
        return
    flow, title = front.table_flow, front.window_title
    front.show_title(title, "")
    if flow and not (flow.session.is_solo or flow.session.scene.ended):
        with suppress(OSError):
            os.write(2, f"\n{_cost(flow)}\n".encode(encoding_of(sys.__stderr__), "replace"))
    handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    os.killpg(0, signal.SIGTSTP)  # The whole job, or the shell would wait on for `make` or `uv`.
    signal.signal(signal.SIGTSTP, handler)
    front.show_title("", title)


def _cost(flow: TableFlow) -> str:
    game = flow.session.scene.game
    cut_off = _("While Coup is suspended, you are cut off from the table.")
    if flow.is_in_game and game and game.view.seat in game.view.state.playing:
        advice = _("Type fg within {seconds:g} s to keep your seat.")
        return f"{cut_off} {advice.format(seconds=game.timers.grace)}"
    return f"{cut_off} {_('Type fg soon, or it goes on without you.')}"

"""The app as a guest gets it: with none of Textual's ways into the machine."""

import traceback

from rich.console import Console, RenderableType
from rich.traceback import Traceback

from coup_tui.client.front_end import Task
from coup_tui.fullscreen.app import CoupApp
from coup_tui.ssh.guest.backend import GuestBackend


class GuestApp(CoupApp):
    def __init__(self, task: Task, backend: GuestBackend) -> None:
        super().__init__(task, backend=backend)
        self.crash = ""
        # Textual would show the guest a traceback, with the values of its variables.
        self.error_console = Console(quiet=True)

    def repaint(self) -> None:
        self.screen.refresh()

    def open_url(self, url: str, *, new_tab: bool = True) -> None:
        """It would start a browser on the server."""

    def action_screenshot(self, filename: str | None = None, path: str | None = None) -> None:
        """It would write a file on the server."""

    def panic(self, *renderables: RenderableType) -> None:
        """How a failure to read the keyboard arrives."""
        stacks = (
            s for each in renderables if isinstance(each, Traceback) for s in each.trace.stacks
        )
        causes = "\n".join(f"{stack.exc_type}: {stack.exc_value}" for stack in stacks)
        self.crash = self.crash or causes or "The app gave up."
        super().panic(*renderables)

    def _handle_exception(self, error: Exception) -> None:
        cause = getattr(error, "error", error)  # A worker's failure wraps what went wrong.
        self.crash = self.crash or "".join(traceback.format_exception(cause))[-8000:]
        super()._handle_exception(error)

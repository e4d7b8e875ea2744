"""The base of the screens that show all the saved games."""

from contextlib import closing

from textual.message import Message
from textual.worker import get_current_worker

from coup_tui.fullscreen.menus import MenuScreen
from coup_tui.stats.charts import Bar, bar_chart
from coup_tui.stats.summary import ListedGame, Summary, summary_of
from coup_tui.text import Line, _, say

_PROGRESS_WIDTH = 44


class SavedGamesScreen(MenuScreen[None]):
    """Records that the summary lacks are read on a thread, and appear one by one."""

    DEFAULT_CSS = "SavedGamesScreen TopBar { height: 1; }"

    class Progressed(Message):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, SavedGamesScreen.Progressed)

    def __init__(self) -> None:
        super().__init__()
        self.games: list[ListedGame] = []
        self.is_complete = False
        self._unread = 0

    @property
    def summary(self) -> Summary:
        return summary_of(self.app.backend.folder.records)

    def on_mount(self) -> None:
        self.run_worker(self._catch_up, thread=True)

    def _catch_up(self) -> None:
        worker = get_current_worker()
        with closing(self.summary.catch_up()) as steps:
            for _step in steps:
                if worker.is_cancelled:
                    return
                self.post_message(self.Progressed())

    def on_saved_games_screen_progressed(self) -> None:
        self._unread = self.summary.unread
        self.is_complete = not self._unread
        self.games = self.summary.games
        self.show_all()

    def progress(self) -> Line:
        """Empty unless records are being read."""
        if not self._unread:
            return ()
        done = len(self.games)
        whole = done + self._unread
        bar = Bar(say(_("Reading games")), done, whole, f"{done}/{whole}")
        return bar_chart([bar], _PROGRESS_WIDTH)[0]

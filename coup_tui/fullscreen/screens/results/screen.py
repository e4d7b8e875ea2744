"""Dismissed with True for a rematch, None for the lobby, and False to leave the table."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from coup_engine.rules import HAND_SIZE
from coup_protocol import Verdict
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.fullscreen.menus import Hint, MenuScreen
from coup_tui.fullscreen.screens.dialogs import Ask
from coup_tui.fullscreen.screens.leaving import leave_hint
from coup_tui.fullscreen.screens.replay import ReplayScreen
from coup_tui.fullscreen.screens.results.panels import (
    AWARDS_KEY,
    Banner,
    Honours,
    Outcome,
    Scoreboard,
    standings,
)
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.fullscreen.widgets.story import Frame, Story
from coup_tui.stats import wording
from coup_tui.stats.awards import awards_of
from coup_tui.stats.open_story import only_bluffs, story_of
from coup_tui.stats.summary import summary_of
from coup_tui.stats.tally import claims_of, tallies_of, total
from coup_tui.text import glyphs
from coup_tui.text.i18n import _, ngettext
from coup_tui.text.narration import Line, say

if TYPE_CHECKING:
    from coup_protocol.net import Session

_ROWS_FOR_AWARDS = 5
_WHOLE_STORY = 1_000_000  # rows


class ResultsScreen(MenuScreen[bool]):
    DEFAULT_CSS = """
    ResultsScreen TopBar { height: 1; }
    ResultsScreen Horizontal { height: 1fr; }
    ResultsScreen Vertical { width: 45%; max-width: 58; }
    ResultsScreen Honours { height: 1fr; }
    ResultsScreen Story { width: 1fr; height: 100%; }
    ResultsScreen.awards Vertical { width: 100%; max-width: 100%; }
    ResultsScreen.awards Scoreboard, ResultsScreen.awards Story { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(AWARDS_KEY, "toggle_awards"),
        Binding("up", "scroll(-1)"),
        Binding("down", "scroll(1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("home", f"scroll({-_WHOLE_STORY})"),
        Binding("end", f"scroll({_WHOLE_STORY})"),
    ]

    def __init__(self, session: "Session") -> None:
        super().__init__()
        game, history = session.scene.game, session.history()
        assert game
        assert game.report
        assert history
        self._session, self._history, self._report = session, history, game.report
        self._record, self._chat_count = session.record_path, session.scene.chat_count
        self._names = [player.name for player in history.players]
        claims = claims_of(history)
        self._tallies = tallies_of(history, claims)
        self._awards = awards_of(self._names, claims, self._tallies)
        self._totals = total(self._tallies)
        self._bluffs_only = self._totals.bluffs > 0  # They are what the table wants to know.

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield Banner(self._outcome())
        with Horizontal():
            with Vertical():
                yield Scoreboard(())
                yield Honours(self._awards)
            yield Story(_("What really happened"))
        yield KeyBar()

    def on_mount(self) -> None:
        self._unsubscribe = self._session.subscribe(lambda: self.call_next(self.show_all))
        self.call_after_refresh(self._tell_story)
        if self._record:
            remember = summary_of(self._record.parent).remember
            self.app.run_worker(partial(remember, self._record, self._history), thread=True)

    def on_unmount(self) -> None:
        self._unsubscribe()

    def on_resize(self) -> None:
        self.show_all()

    def fill(self) -> None:
        self.query_one(TopBar).show(self._heading())
        rows = standings(self._session.scene.lobby, self._names, self._tallies)
        scoreboard, banner = self.query_one(Scoreboard), self.query_one(Banner)
        scoreboard.show(rows)
        scoreboard.styles.height = len(rows) + 3
        width, height = self.app.size
        verdict = banner.verdict_rows(width)
        room = min(height - 2 - (len(rows) + 3) - _ROWS_FOR_AWARDS, height // 3 - 2)
        sizes = (13, 8, verdict + 4, verdict + 3)
        banner.styles.height = next((size for size in sizes if size <= room), verdict + 1)

    def _heading(self) -> Heading:
        """The table's title, until somebody has something to say about the game."""
        scene = self._session.scene
        if scene.chat_count > self._chat_count:
            chat = scene.chat[-1]
            return Heading(((f"{chat.name} › ", "bold chat"), (chat.text, "chat")))
        facts = say(wording.turns(self._report.turns), "muted")
        return Heading(say(scene.lobby.title, "bold"), (facts,))

    def hints(self) -> Sequence[Hint]:
        scene = self._session.scene
        seated = scene.me is not None and scene.me.seated
        staying = not scene.ended
        story = _("Whole story") if self._bluffs_only else _("Only bluffs")
        return [
            *[Hint("r", _("Rematch"), partial(self.dismiss, True))] * (staying and seated),
            *[Hint("b", story, self._sift)] * bool(self._totals.bluffs),
            Hint("v", _("Replay"), lambda: self.app.push_screen(ReplayScreen(self._history))),
            *[Hint("t", _("Chat"), self._chat)] * (staying and not self._session.is_solo),
            *[Hint("l", _("Lobby"), self.dismiss)] * staying,
            leave_hint(self, self._session),
        ]

    def escape(self) -> None:
        if self.has_class("awards"):
            self.action_toggle_awards()
        else:
            self.dismiss()

    def action_toggle_awards(self) -> None:
        """They take the place of the score and the story, so that all of them fit."""
        self.toggle_class("awards")
        self.query_one(Honours).is_spread = self.has_class("awards")

    def action_scroll(self, rows: int) -> None:
        self.query_one(Story).scroll_rows(rows)

    def action_page(self, direction: int) -> None:
        self.query_one(Story).page(direction)

    def _chat(self) -> None:
        question = Ask(_("Chat"), _("Anything to say for yourself?"), limit=MAX_CHAT)
        self.app.push_screen(question, lambda text: self._session.say(text) if text else None)

    def _sift(self) -> None:
        if self.has_class("awards"):
            self.action_toggle_awards()
        self._bluffs_only = not self._bluffs_only
        self._tell_story()
        self.show_all()

    def _tell_story(self) -> None:
        story, passages = self.query_one(Story), story_of(self._history)
        story.clear()
        for passage in only_bluffs(passages) if self._bluffs_only else passages:
            story.add(passage.line, passage.heading)
        story.show(Frame((self._count_of_bluffs(), ())))
        story.scroll_rows(-_WHOLE_STORY)

    def _count_of_bluffs(self) -> Line:
        totals = self._totals
        if not totals.bluffs:
            return () if totals.unknown else say(_("Not a single bluff!"), "muted")
        bluffs = ngettext("{count} bluff", "{count} bluffs", totals.bluffs)
        caught = ngettext("{count} caught", "{count} caught", totals.caught)
        text = f"{bluffs.format(count=totals.bluffs)}, {caught.format(count=totals.caught)}"
        return say(f"{glyphs.STAR} {text}", "gold")

    def _outcome(self) -> Outcome:
        history, report = self._history, self._report
        verdict = wording.verdict_line(report, history.fairness)
        if report.verdict is Verdict.FOUL:
            return Outcome(say(_("Cheating!"), "danger"), verdict)
        if report.verdict is Verdict.NO_MAJORITY:
            last = history.moments[-1].state.winner
            assert last is not None
            verdict = wording.last_one_left(self._names[last], last == history.seat)
        if report.winner is None or not report.is_fair:
            return Outcome(say(_("No winner"), "muted"), verdict)
        winner = self._names.index(report.winner)
        headline = _("You win!") if winner == history.seat else _("{name} wins!")
        hand = history.moments[-1].hands[winner] or ()
        return Outcome(say(headline.format(name=report.winner), "gold"), verdict, hand[:HAND_SIZE])

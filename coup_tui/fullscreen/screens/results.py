"""After the game: who won, whether it was fair, and who lied about what."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from coup_protocol.net import Session
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client.front_end import TextQuestion
from coup_tui.client.invitations import offers_phones
from coup_tui.client.notices import ChatCursor
from coup_tui.client.results import Outcome, Results, Standing
from coup_tui.client.table_flow import Exit
from coup_tui.fullscreen.look import cards
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.screens.menus import BetweenGamesScreen, Hint
from coup_tui.fullscreen.screens.phones import PHONES_KEY, show_phones
from coup_tui.fullscreen.screens.replay import ReplayScreen
from coup_tui.fullscreen.screens.ways_in import WaysInStrip
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.story import Story, StoryOptions
from coup_tui.stats import wording
from coup_tui.stats.awards import Award
from coup_tui.stats.charts import table
from coup_tui.stats.open_story import only_bluffs, story_of
from coup_tui.text import Line, _, glyphs, say, toned
from coup_tui.text.cells import Block, framed, key_hint, placed, side_by_side, width_of, wrap

_ROWS_FOR_AWARDS = 5
_WHOLE_STORY = 1_000_000  # rows

_AWARDS_KEY = "a"

_CARD_SIZES = ((22, 13), (16, 8))
_LEAST_TEXT_WIDTH = 60
_MOST_TEXT_WIDTH = 84


class ResultsScreen(BetweenGamesScreen):
    DEFAULT_CSS = """
    ResultsScreen Horizontal { height: 1fr; }
    ResultsScreen Vertical { width: 45%; max-width: 58; }
    ResultsScreen AwardList { height: 1fr; }
    ResultsScreen Story { width: 1fr; height: 100%; }
    ResultsScreen.awards Vertical { width: 100%; max-width: 100%; }
    ResultsScreen.awards Scoreboard, ResultsScreen.awards Story { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(_AWARDS_KEY, "toggle_awards"),
        Binding("up", "scroll(-1)"),
        Binding("down", "scroll(1)"),
        Binding("home", f"scroll({-_WHOLE_STORY})"),
        Binding("end", f"scroll({_WHOLE_STORY})"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._results = session, Results(session)
        self._is_watching = not (session.scene.me and session.scene.me.seated)
        self._chat = ChatCursor(session.scene.chat_count)
        self._remark: Line = ()
        self._bluffs_only = self._results.totals.bluffs > 0  # The table wants to know those.

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield WinnerBanner(self._results.outcome())
        with Horizontal():
            with Vertical():
                yield Scoreboard(())
                yield AwardList(self._results.awards)
            yield Story(_("What really happened"))
        yield WaysInStrip(self._session if self._is_watching else None, self.app.backend)
        yield KeyBar()

    def on_mount(self) -> None:
        self.call_after_refresh(self._tell_story)
        self.app.run_worker(self._results.add_to_stats, thread=True)

    def fill(self) -> None:
        self.query_one(TopBar).show(self._heading())
        rows = self._results.standings(self.session.scene.lobby)
        scoreboard, banner = self.query_one(Scoreboard), self.query_one(WinnerBanner)
        scoreboard.show(rows)
        scoreboard.styles.height = len(rows) + 3
        width, height = self.app.size
        ways_in = self.query_one(WaysInStrip)
        ways_in.follow()
        ways_in.styles.height = strip = len(ways_in.rows(width))
        verdict = banner.verdict_rows(width)
        room = min(height - 2 - strip - (len(rows) + 3) - _ROWS_FOR_AWARDS, height // 3 - 2)
        sizes = (13, 8, verdict + 4, verdict + 3)
        banner.styles.height = next((size for size in sizes if size <= room), verdict + 1)

    def _heading(self) -> Heading:
        """The table's title, until somebody has something to say about the game."""
        scene = self.session.scene
        for chat in self._chat.take(scene):
            self._remark = ((f"{chat.name} › ", "bold chat"), (chat.text, "chat"))
        if self._remark:
            return Heading(self._remark)
        facts = say(wording.turns(self._results.history.report.turns), "muted")
        return Heading(say(scene.lobby.title, "bold"), (facts,))

    def hints(self) -> Sequence[Hint]:
        scene, history = self.session.scene, self._results.history
        seated = scene.me is not None and scene.me.seated
        staying = not scene.ended
        story = _("Whole story") if self._bluffs_only else _("Only bluffs")
        phones = Hint(PHONES_KEY, _("Phones"), partial(show_phones, self, self._session))
        return [
            *[Hint("r", _("Rematch"), partial(self.dismiss, Exit.REMATCH))] * (staying and seated),
            *[Hint("b", story, self._toggle_bluffs)] * bool(self._results.totals.bluffs),
            Hint("v", _("Replay"), lambda: self.app.push_screen(ReplayScreen(history))),
            *[Hint("t", _("Chat"), self._say)] * (staying and not self.session.is_solo),
            *[Hint("l", _("Lobby"), self.dismiss)] * staying,
            *[phones] * (self._is_watching and offers_phones(self._session, self.app.backend)),
            Hint("q", _("Leave"), self.leave),
        ]

    def escape(self) -> None:
        if self.has_class("awards"):
            self.action_toggle_awards()
        else:
            self.dismiss()

    def action_toggle_awards(self) -> None:
        """They take the place of the score and the story, so that all of them fit."""
        self.toggle_class("awards")

    def action_scroll(self, rows: int) -> None:
        self.query_one(Story).scroll_rows(rows)

    async def _say(self) -> None:
        question = TextQuestion(_("Chat"), _("Anything to say for yourself?"), MAX_CHAT)
        if text := await self.app.ask_text(question):
            self.session.say(text)

    def _toggle_bluffs(self) -> None:
        if self.has_class("awards"):
            self.action_toggle_awards()
        self._bluffs_only = not self._bluffs_only
        self._tell_story()
        self.show_all()

    def _tell_story(self) -> None:
        story, passages = self.query_one(Story), story_of(self._results.history)
        story.clear()
        for passage in only_bluffs(passages) if self._bluffs_only else passages:
            story.add(passage.line, passage.heading)
        story.show(StoryOptions((self._results.count_of_bluffs(), ())))
        story.scroll_rows(-_WHOLE_STORY)


class WinnerBanner(Canvas[Outcome]):
    """The winner, in the largest letters that there is room for, beside their cards."""

    def verdict_rows(self, width: int) -> int:
        return len(wrap(self.model.verdict, width - 2))

    def draw(self, width: int, height: int) -> Block:
        hand = self.model.hand
        for card_width, card_height in _CARD_SIZES if hand else ():
            room = min(width - len(hand) * (card_width + 2) - 2, _MOST_TEXT_WIDTH)
            if card_height <= height and room >= _LEAST_TEXT_WIDTH:
                faces = [cards.face(card, card_width, card_height) for card in hand]
                words = self._words(room, card_height)
                return placed(side_by_side([faces[0], words, *faces[1:]], 2), width, height)
        return self._words(width, height)

    def _words(self, width: int, height: int) -> Block:
        headline, verdict = self.model.headline, wrap(self.model.verdict, width - 2)
        letters = large(headline, width) if height >= len(verdict) + 3 else None
        rows = letters or [toned(headline, "bold")]
        return placed([*rows, *[()] * (height > len(rows) + len(verdict)), *verdict], width, height)


class Scoreboard(Canvas[Sequence[Standing]]):
    def draw(self, width: int, height: int) -> Block:
        heads = [say(head, "muted") for head in ("", _("bluffs"), _("wins"), _("ready"))]
        rows = [[say(row.name, "bold"), _lies(row), _wins(row), _ready(row)] for row in self.model]
        rows.insert(0, heads)
        if sum(2 + max(map(width_of, column)) for column in zip(*rows, strict=True)) > width - 2:
            rows = [[name, *others] for name, _lied, *others in rows]  # Names come first.
        title = say(_("The evening"), "bold")
        return framed(table(rows, width - 4), (width, height), top=(title, ()))


def _lies(row: Standing) -> Line:
    if row.tally and row.tally.unknown:
        return say("?")
    return say(f"×{row.tally.bluffs}") if row.tally and row.tally.bluffs else ()


def _wins(row: Standing) -> Line:
    if row.member is None or not row.member.wins:
        return say(glyphs.DOT, "muted")
    return say(f"{glyphs.STAR} {row.member.wins}", "bold gold")


def _ready(row: Standing) -> Line:
    member = row.member
    if member is None or not member.seated:
        return say(_("gone"), "muted")
    if member.ready:
        return say(glyphs.CHECK, "bold good")
    return say("…", "muted")


class AwardList(Canvas[Sequence[Award]]):
    """As many awards as fit, and the key that spreads them over the screen."""

    async def on_click(self) -> None:
        await self.run_action("screen.toggle_awards")

    def draw(self, width: int, height: int) -> Block:
        inner, room = width - 4, height - 2
        spacious = [
            [say(f"{glyphs.STAR} {award.title}", "bold gold"), *_indented(award.deed, inner)]
            for award in self.model
        ]
        tight = [
            wrap((*say(f"{award.title} {glyphs.DOT} ", "bold gold"), *award.deed), inner, 2)
            for award in self.model
        ]
        shown = max(_fitting(spacious, room), _fitting(tight, room), key=len)
        body = [row for rows in shown for row in rows]
        if not self.model:
            body = wrap(say(_("None this time: it was all too quiet."), "muted"), inner)
        more: Line = ()
        if self.screen.has_class("awards"):
            more = key_hint(_AWARDS_KEY, _("Back"))
        elif len(shown) < len(self.model):
            more = key_hint(_AWARDS_KEY, _("See all {count}").format(count=len(self.model)))
        return framed(body, (width, height), top=(say(_("Awards"), "bold"), ()), bottom=((), more))


def _fitting(blocks: list[list[Line]], room: int) -> list[list[Line]]:
    kept = []
    for block in blocks:
        if len(block) <= room:
            kept.append(block)
            room -= len(block)
    return kept


def _indented(line: Line, width: int) -> list[Line]:
    return [say("  ") + row for row in wrap(line, width - 2)]

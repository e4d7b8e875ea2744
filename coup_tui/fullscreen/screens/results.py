"""After the game: who won, whether it was fair, and who lied about what."""

from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from coup_protocol.net import Session
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client import evening
from coup_tui.client.front_end import TextQuestion
from coup_tui.client.invitations import offers_phones
from coup_tui.client.leaving import keeping_note
from coup_tui.client.notices import ChatCursor
from coup_tui.client.reactions import chat_line
from coup_tui.client.results import Outcome, Results, rematch_rows, rematch_status
from coup_tui.client.rows import Row
from coup_tui.fullscreen.look import cards
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.look.sizes import USUAL_SIZE
from coup_tui.fullscreen.screens.between_games import ALL_ROWS, ReadingScreen
from coup_tui.fullscreen.screens.menus import Hint
from coup_tui.fullscreen.screens.phones import PHONES_KEY, show_phones
from coup_tui.fullscreen.screens.podium import Ceremony, PodiumView
from coup_tui.fullscreen.screens.replay import ReplayScreen
from coup_tui.fullscreen.screens.scoreboard import AWARDS_KEY, AwardList, Score, Scoreboard
from coup_tui.fullscreen.screens.ways_in import WaysInStrip
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.fullscreen.widgets.story import Story, StoryOptions
from coup_tui.stats import wording
from coup_tui.stats.open_story import only_bluffs, story_of
from coup_tui.text import Line, _, say, text_of, toned
from coup_tui.text.cells import Block, key_hint, placed, side_by_side, wrap

_KEYS = {"rematch": "r", "start": "w", "sit": "s"}
_PODIUM_KEY = "g"
_PAGES = ("score", "awards", "story", "podium")

_ROWS_FOR_AWARDS = 5
_LEAST_STORY_WIDTH, _WIDEST_SCORE = 34, 58

_CARD_SIZES = ((22, 13), (16, 8))
_LEAST_TEXT_WIDTH = 60
_MOST_TEXT_WIDTH = 84


class ResultsScreen(ReadingScreen):
    """It shows one of its pages at a time, and has that as its CSS class."""

    DEFAULT_CSS = """
    ResultsScreen Horizontal, ResultsScreen AwardList, ResultsScreen PodiumView { height: 1fr; }
    ResultsScreen Story { width: 1fr; height: 100%; }
    ResultsScreen PodiumView { display: none; }
    ResultsScreen.podium PodiumView { display: block; }
    ResultsScreen.podium WinnerBanner, ResultsScreen.podium Horizontal { display: none; }
    ResultsScreen.awards Scoreboard, ResultsScreen.awards Story { display: none; }
    ResultsScreen.-narrow.score Story, ResultsScreen.-narrow.story Vertical { display: none; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding(AWARDS_KEY, "toggle_awards")]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._results = session, Results(session)
        self._is_watching = not (session.scene.me and session.scene.me.seated)
        self._chat = ChatCursor(session.scene.chat_count)
        self._remark: Line = ()
        self._bluffs_only = self._results.totals.bluffs > 0  # The table wants to know those.
        self._page = "score"
        self._podium: evening.Podium | None = None

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield PodiumView(Ceremony())
        yield WinnerBanner(self._results.outcome())
        with Horizontal():
            with Vertical():
                yield Scoreboard(Score())
                yield AwardList(())
            yield OpenStory(_("What really happened"))
        yield WaysInStrip(self._session if self._is_watching else None, self.app.backend)
        yield KeyBar()

    def on_mount(self) -> None:
        self._tell_story()
        self.app.run_worker(self._results.add_to_stats, thread=True)

    @property
    def _is_narrow(self) -> bool:
        """Then the story has a page of its own."""
        return self.app.size.width < USUAL_SIZE.width

    def fill(self) -> None:
        scene, results, status = self.session.scene, self._results, self._status()
        before, self._podium = self._podium, evening.podium(scene)
        if self._podium and not before:
            self._page = "podium"
        elif self._page == "podium" and not self._podium:
            self._page = "score"
        corner = evening.match_progress(scene)
        if self._podium:
            corner = key_hint(_PODIUM_KEY, _("Podium"))
        self.query_one(TopBar).show(self._heading())
        self.query_one(PodiumView).show(Ceremony(self._podium, status))
        self.query_one(Scoreboard).show(Score(results.scoreboard(scene), corner, status))
        calls = results.calls(scene)
        self.query_one(AwardList).show([calls, *results.awards] if calls else results.awards)
        self._arrange()

    def _arrange(self) -> None:
        for page in _PAGES:
            self.set_class(page == self._page, page)
        self.set_class(self._is_narrow, "-narrow")
        scoreboard, banner = self.query_one(Scoreboard), self.query_one(WinnerBanner)
        ways_in, (width, height) = self.query_one(WaysInStrip), self.room
        ways_in.follow()
        ways_in.styles.height = strip = len(ways_in.rows(width))
        left = max(min(width * 45 // 100, _WIDEST_SCORE), scoreboard.width_needed())
        is_alone = self._is_narrow or self._page == "awards"
        left = width if is_alone else min(left, width - _LEAST_STORY_WIDTH)
        self.query_one(Vertical).styles.width = left
        verdict, rows = banner.verdict_rows(width), scoreboard.height_needed(left)
        room = min(height - strip - rows - _ROWS_FOR_AWARDS, (height + 2) // 3 - 2)
        sizes = (13, 8, verdict + 4, verdict + 3)
        banner.styles.height = size = next((size for size in sizes if size <= room), verdict + 1)
        scoreboard.styles.height = max(min(rows, height - strip - size - 2), 3)

    def _heading(self) -> Heading:
        """The table's title, until somebody has something to say about the game."""
        scene = self.session.scene
        for chat in self._chat.take(scene):
            self._remark = chat_line(chat)
        if self._remark:
            return Heading(self._remark)
        facts = say(wording.turns(self._results.history.report.turns), "muted")
        return Heading(say(scene.lobby.title, "bold"), (() if self._page == "podium" else facts,))

    def _status(self) -> Line:
        for row in self._onward():
            if row.id == "start" and not row.is_off:
                return key_hint(row.key, text_of(row.label))
        scene = self.session.scene
        if note := keeping_note(scene, self.app.backend):
            return say(note, "gold")
        return rematch_status(scene) or evening.match_point(scene)

    def _onward(self) -> list[Row]:
        rows = rematch_rows(self._session, self.dismiss)
        return [row._replace(key=_KEYS[str(row.id)]) for row in rows]

    def hints(self) -> Sequence[Hint]:
        staying, history = not self.session.scene.ended, self._results.history
        hints = [Hint(row.key, text_of(row.label), row.choose) for row in self._onward()[:1]]
        if self._page == "podium":
            hints += [Hint(_PODIUM_KEY, _("This game"), partial(self._turn_to, "score"))]
        else:
            hints += self._story_hints()
            hints += [Hint("v", _("Replay"), lambda: self.app.push_screen(ReplayScreen(history)))]
        phones = Hint(PHONES_KEY, _("Phones"), partial(show_phones, self, self._session))
        return [
            *hints,
            *[Hint("t", _("Chat"), self._say)] * (staying and not self.session.is_solo),
            *[Hint("l", _("Lobby"), self.dismiss)] * staying,
            *[phones] * (self._is_watching and offers_phones(self._session, self.app.backend)),
            Hint("q", _("Leave"), self.leave),
        ]

    def _story_hints(self) -> list[Hint]:
        """One key goes from the bluffs to the whole story and, if narrow, on to the score."""
        has_bluffs = bool(self._results.totals.bluffs)
        if not self._is_narrow:
            bluffs_next = not self._bluffs_only
        elif self._page == "story" and not self._bluffs_only:
            return [Hint("b", _("The evening"), partial(self._turn_to, "score"))]
        else:
            bluffs_next = has_bluffs and self._page != "story"
        label = _("Only bluffs") if bluffs_next else _("Whole story")
        hint = Hint("b", label, partial(self._show_story, bluffs_next))
        return [hint] if has_bluffs or self._is_narrow else []

    def unlisted_rows(self) -> Sequence[Row]:
        podium = Row((), key=_PODIUM_KEY, choose=partial(self._turn_to, "podium"))
        return [*self._onward(), podium]

    def escape(self) -> None:
        if self._page == "score":
            self.dismiss()
        else:
            self._turn_to("score")

    def _turn_to(self, page: str) -> None:
        self._page = page
        self.show_all()

    def action_toggle_awards(self) -> None:
        """They take the place of the score and the story, so that all of them fit."""
        self._turn_to("score" if self._page == "awards" else "awards")

    async def _say(self) -> None:
        question = TextQuestion(_("Chat"), _("Anything to say for yourself?"), MAX_CHAT)
        if text := await self.app.ask_text(question):
            self.session.say(text)

    def _show_story(self, bluffs_only: bool) -> None:
        self._bluffs_only = bluffs_only
        self._turn_to("story" if self._is_narrow else "score")
        self._tell_story()

    def _tell_story(self) -> None:
        story, passages = self.query_one(OpenStory), story_of(self._results.history)
        story.clear()
        for passage in only_bluffs(passages) if self._bluffs_only else passages:
            story.add(passage.line, passage.heading)
        story.show(StoryOptions((self._results.count_of_bluffs(), ())))
        story.show_start()


class OpenStory(Story):
    """It is read from the start, where it stays at any size until the reader scrolls."""

    _is_at_start = True

    def show_start(self) -> None:
        self.show_end()
        self.scroll_rows(-ALL_ROWS)

    def scroll_rows(self, count: int) -> None:
        self._is_at_start = count <= -ALL_ROWS
        if self.outer_size.area:
            super().scroll_rows(count)

    def on_resize(self) -> None:
        if self._is_at_start:
            self.show_start()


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

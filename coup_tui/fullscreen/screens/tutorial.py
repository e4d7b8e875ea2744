"""The tutorial: the real game screen, a plot behind it, and a coach above the prompt."""

from textual import events

from coup_engine import Character, Move
from coup_protocol import Timers
from coup_tui.fullscreen.menus import Page, Row
from coup_tui.fullscreen.screens.base import CoupScreen
from coup_tui.fullscreen.screens.dialogs import Dialog
from coup_tui.fullscreen.screens.game import GameScreen, keys
from coup_tui.fullscreen.screens.game.timer import OneShotTimer
from coup_tui.text.i18n import _
from coup_tui.text.narration import PRICES, Line, fill, say, the_card, toned
from coup_tui.tutorial.lessons import LESSONS
from coup_tui.tutorial.session import TutorialSession

SECONDS_TO_READ = 2.2  # what the coach says of the player's move, before the others answer it
SECONDS_TO_THINK = 0.7

_FIRST_OPPONENTS = ("easy",) * 2
_KEYS_OF_THE_TABLE = (keys.RULES, keys.CHAT, keys.HIDE, keys.LEAVE)  # Its deal is fixed, not fair.


class TutorialScreen(CoupScreen[None]):
    """Leads from the lessons to the farewell, and on to a real game."""

    def on_mount(self) -> None:
        self.run_worker(self._teach())

    async def _teach(self) -> None:
        app = self.app
        finished = await app.push_screen_wait(LessonScreen(TutorialSession(self.settings.name)))
        if finished and await app.push_screen_wait(Farewell()):
            from coup_protocol.net import TableOptions
            from coup_tui.client.joining import play

            await play(app, TableOptions(timers=Timers(0, 0), bots=_FIRST_OPPONENTS))
        self.dismiss()


class LessonScreen(GameScreen):
    COACH_ROWS = 3

    def __init__(self, session: TutorialSession) -> None:
        super().__init__(session)
        self._plot = session
        self._others = OneShotTimer(self, session.advance)
        self._curtain = OneShotTimer(self, self.finish)
        self._taught: int | None = None

    def leave_question(self) -> tuple[str, str]:
        return _("Leave the tutorial?"), _("You can take it again whenever you like.")

    def key_hints(self) -> tuple[tuple[str, str], ...]:
        return tuple(hint for hint in super().key_hints() if hint[0] in _KEYS_OF_THE_TABLE)

    def follow(self) -> None:
        """Only the lesson's action leads on to its targets, with the cursor on the right one."""
        wanted, aiming = self._plot.wanted, self.controller.aiming
        strayed = wanted and aiming not in (None, wanted.verb)
        if strayed:
            self.controller.back()
        super().follow()
        if strayed:
            self._nudge()
        elif wanted and aiming:
            self.show_notice(())
            self.point_at(wanted)

    def caught_up(self) -> None:
        plot = self._plot
        if plot.is_over:
            if not self._curtain.is_set:
                self._curtain.set(SECONDS_TO_READ)
        elif plot.wanted is None:
            if not self._others.is_set:
                self._others.set(SECONDS_TO_THINK)
        elif self._taught != plot.lesson:
            self._teach()

    def _teach(self) -> None:
        plot = self._plot
        assert plot.wanted
        self._taught, lesson = plot.lesson, LESSONS[plot.lesson]
        topic = f" {plot.lesson + 1}/{len(LESSONS)} {_(lesson.topic)} "
        words = (*self._said(lesson.reason), *say(" "), *self._order(plot.wanted))
        self.show_coach((*say(topic, "bold reverse good"), *say(" "), *words))
        self.point_at(plot.wanted)

    def permits(self, move: Move) -> bool:
        plot = self._plot
        if move != plot.wanted:
            self.call_next(self._nudge)
            return False
        self._taught = plot.lesson
        self.show_notice(())
        self.show_coach(self._said(LESSONS[plot.lesson].meanwhile))
        self._others.set(SECONDS_TO_READ)
        return True

    def on_key(self, event: events.Key) -> None:
        """Comes before the game screen's own, which ignores a key that means nothing."""
        key = (event.character or "").lower() if event.is_printable else ""
        typing = self.focused is not None
        if (
            key
            and not typing
            and key not in _KEYS_OF_THE_TABLE
            and self.controller.index_of(key) is None
        ):
            self._nudge()

    def _nudge(self) -> None:
        if wanted := self._plot.wanted:
            self.show_notice(say(_("Not just yet!") + " ", "bold good") + self._order(wanted))
            self.point_at(wanted)

    def _order(self, wanted: Move) -> Line:
        key = say(f"[{keys.key_for(wanted, self.game.view)}]", "gold")
        return toned(self._said(LESSONS[self._plot.lesson].order, key=key), "bold")

    def _said(self, text: str, **fields: Line) -> Line:
        cards = {character.value: the_card(character) for character in Character}
        return fill(_(text), **cards, **PRICES, **fields)


class Farewell(Dialog[bool]):
    def page(self) -> Page:
        words = [
            say(_("That is all of Coup: claim what you like, and doubt what they say.")),
            (),
            say(_("At any table, ? shows every action and what blocks it."), "muted"),
            (),
        ]
        rows = [
            Row(say(_("Play a real game against bots"), "bold"), key="p", choose=self._play),
            Row(say(_("Not now")), key="q", choose=self.escape),
        ]
        return Page(_("You win!"), rows, words)

    def _play(self) -> None:
        self.dismiss(True)

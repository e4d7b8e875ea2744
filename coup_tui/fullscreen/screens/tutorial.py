"""The tutorial: the real game screen, lessons behind it, and a coach above the prompt."""

from textual import events

from coup_engine import Move
from coup_tui.client import joining
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit
from coup_tui.client.table_status import Command
from coup_tui.fullscreen.screens.base import CoupScreen
from coup_tui.fullscreen.screens.dialogs import Dialog
from coup_tui.fullscreen.screens.game import GameScreen, keys
from coup_tui.fullscreen.screens.menus import Page
from coup_tui.fullscreen.widgets.timer import OneShotTimer
from coup_tui.text import Line, _, joined, say, toned
from coup_tui.text.cells import wrap
from coup_tui.tutorial import LESSONS, Lesson, TutorialSession, worded

SECONDS_TO_READ = 2.2  # what the coach says of the player's move, before the others answer it
SECONDS_TO_THINK = 0.7

_COACH_MARGIN = 3  # cells of its strip that hold no words
# The deal is fixed, nothing is timed, and the lessons have their own coach.
_COMMANDS = (Command.RULES, Command.WHY, Command.CHAT, Command.HIDE, Command.LEAVE)


class TutorialScreen(CoupScreen[None]):
    """Leads from the lessons to the congratulations, and on to a real game."""

    def on_mount(self) -> None:
        self.run_worker(self._teach())

    async def _teach(self) -> None:
        app, lessons = self.app, LessonScreen(TutorialSession(self.settings.name))
        finished = await app.push_screen_wait(lessons) is Exit.CONTINUE
        if finished and await app.push_screen_wait(Congratulations()):
            await joining.play(app, joining.GAME_AFTER_TUTORIAL)
        self.dismiss()


class LessonScreen(GameScreen):
    def __init__(self, session: TutorialSession) -> None:
        super().__init__(session)
        self._tutorial = session
        self._others = OneShotTimer(self, session.advance)
        self._end = OneShotTimer(self, self.finish)
        self._taught: int | None = None

    def coach_rows(self, width: int) -> int:
        """Enough for the longest lesson, so that the table never moves."""
        lessons = (_lesson_line(number, "x") for number in range(len(LESSONS)))
        return max(len(wrap(line, width - _COACH_MARGIN)) for line in lessons)

    async def wants_to_leave(self) -> bool:
        title, text = _("Leave the tutorial?"), _("You can take it again whenever you like.")
        return await self.app.confirm(title, text, _("Leave"), _("Stay"))

    def commands(self) -> dict[Command, Row]:
        return {each: row for each, row in super().commands().items() if each in _COMMANDS}

    def follow(self) -> None:
        """Only the lesson's action leads on to its targets, with the cursor on the right one."""
        wanted, aiming = self._tutorial.wanted, self.controller.aiming
        strayed = wanted and aiming not in (None, wanted.verb)
        if strayed:
            self.controller.back()
        super().follow()
        if strayed:
            self._nudge()
        elif wanted and aiming:
            self.clear_notice()
            self.point_at(wanted)

    def caught_up(self) -> None:
        tutorial = self._tutorial
        if tutorial.is_over:
            if not self._end.is_set:
                self._end.set(SECONDS_TO_READ)
        elif tutorial.wanted is None:
            if not self._others.is_set:
                self._others.set(SECONDS_TO_THINK)
        elif self._taught != tutorial.lesson and (wanted := self._wanted):
            self._taught = tutorial.lesson
            self.show_coach(_lesson_line(tutorial.lesson, self._key_for(wanted)))
            self.point_at(wanted)

    @property
    def _wanted(self) -> Move | None:
        """None until its question is on the screen."""
        latest = self._tutorial.scene.game
        is_shown = latest and latest.view.question == self.game.view.question
        return self._tutorial.wanted if is_shown else None

    def permits(self, move: Move) -> bool:
        tutorial = self._tutorial
        if move != tutorial.wanted:
            self.call_next(self._nudge)
            return False
        self._taught = tutorial.lesson
        self.clear_notice()
        self.show_coach(worded(LESSONS[tutorial.lesson].meanwhile))
        self._others.set(SECONDS_TO_READ)
        return True

    def on_key(self, event: events.Key) -> None:
        """Comes before the game screen's own, which ignores a key that means nothing."""
        key = (event.character or "").lower() if event.is_printable else ""
        is_known = self._command(key) or key in self.controller.keys
        if key and not is_known and self.focused is None:  # Only the chat line takes the focus.
            self._nudge()

    def _nudge(self) -> None:
        if wanted := self._wanted:
            order = _order(LESSONS[self._tutorial.lesson], self._key_for(wanted))
            self.show_notice(say(_("Not just yet!") + " ", "bold good") + order)
            self.point_at(wanted)

    def _key_for(self, wanted: Move) -> str:
        return keys.key_for(wanted if wanted.target is None else wanted.verb, self.game.view)


def _lesson_line(number: int, key: str) -> Line:
    lesson = LESSONS[number]
    topic = say(f" {number + 1}/{len(LESSONS)} {_(lesson.topic)} ", "bold reverse good")
    return joined([topic, worded(lesson.reason), _order(lesson, key)], say(" "))


def _order(lesson: Lesson, key: str) -> Line:
    return toned(worded(lesson.order, key=say(f"[{key}]", "gold")), "bold")


class Congratulations(Dialog[bool]):
    def __init__(self) -> None:
        summary = _("That is all of Coup: claim what you like, and doubt what they say.")
        tip = _("At any table, ? shows every action and what blocks it.")
        play = say(_("Play a real game against bots"), "bold")
        rows = [
            Row(play, key="p", choose=lambda: self.dismiss(True)),
            Row(say(_("Not now")), key="q", choose=self.escape),
        ]
        super().__init__(Page(_("You win!"), rows, [say(summary), (), say(tip, "muted"), ()]))

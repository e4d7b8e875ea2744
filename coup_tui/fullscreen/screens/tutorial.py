"""The tutorial: the real game screen, lessons behind it, and a coach above the prompt."""

from textual import events

from coup_engine import Move
from coup_tui.client import joining
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit
from coup_tui.client.table_status import Command
from coup_tui.fullscreen.screens.base import CoupScreen, OneShotTimer
from coup_tui.fullscreen.screens.dialogs import Dialog
from coup_tui.fullscreen.screens.game import GameScreen, keys
from coup_tui.fullscreen.screens.menus import Page
from coup_tui.text import Line, _, say, toned
from coup_tui.tutorial import LESSONS, TutorialSession, worded

SECONDS_TO_READ = 2.2  # what the coach says of the player's move, before the others answer it
SECONDS_TO_THINK = 0.7

_COMMANDS = (Command.RULES, Command.CHAT, Command.HIDE, Command.LEAVE)  # The deal is fixed.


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
    COACH_ROWS = 3

    def __init__(self, session: TutorialSession) -> None:
        super().__init__(session)
        self._tutorial = session
        self._others = OneShotTimer(self, session.advance)
        self._end = OneShotTimer(self, self.finish)
        self._taught: int | None = None

    def leave_question(self) -> tuple[str, str]:
        return _("Leave the tutorial?"), _("You can take it again whenever you like.")

    def commands(self) -> dict[Command, str]:
        return {each: label for each, label in super().commands().items() if each in _COMMANDS}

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
            self.show_notice(())
            self.point_at(wanted)

    def caught_up(self) -> None:
        tutorial = self._tutorial
        if tutorial.is_over:
            if not self._end.is_set:
                self._end.set(SECONDS_TO_READ)
        elif tutorial.wanted is None:
            if not self._others.is_set:
                self._others.set(SECONDS_TO_THINK)
        elif self._taught != tutorial.lesson:
            self._teach()

    def _teach(self) -> None:
        tutorial = self._tutorial
        assert tutorial.wanted
        self._taught, lesson = tutorial.lesson, LESSONS[tutorial.lesson]
        topic = f" {tutorial.lesson + 1}/{len(LESSONS)} {_(lesson.topic)} "
        words = (*worded(lesson.reason), *say(" "), *self._order(tutorial.wanted))
        self.show_coach((*say(topic, "bold reverse good"), *say(" "), *words))
        self.point_at(tutorial.wanted)

    def permits(self, move: Move) -> bool:
        tutorial = self._tutorial
        if move != tutorial.wanted:
            self.call_next(self._nudge)
            return False
        self._taught = tutorial.lesson
        self.show_notice(())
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
        if wanted := self._tutorial.wanted:
            self.show_notice(say(_("Not just yet!") + " ", "bold good") + self._order(wanted))
            self.point_at(wanted)

    def _order(self, wanted: Move) -> Line:
        first_answer = wanted if wanted.target is None else wanted.verb
        key = say(f"[{keys.key_for(first_answer, self.game.view)}]", "gold")
        return toned(worded(LESSONS[self._tutorial.lesson].order, key=key), "bold")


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

"""The tutorial's lessons, with a coach who speaks before each question."""

from contextlib import suppress

from coup_engine import Move
from coup_tui.plain.dialogue import Dialogue, PhaseOver
from coup_tui.plain.game import PlainGame
from coup_tui.plain.questions import NumberedQuestion
from coup_tui.plain.transcript import Transcript
from coup_tui.text import _, text_of
from coup_tui.tutorial import LESSONS, TutorialSession, worded


class PlainLessons(PlainGame):
    def __init__(self, name: str, dialogue: Dialogue) -> None:
        self._tutorial = TutorialSession(name)
        super().__init__(self._tutorial, dialogue, Transcript(self._tutorial, dialogue), bell=False)
        self._taught: int | None = None
        self._meanwhile = ""  # what the coach says of the move just made

    async def teach(self) -> bool:
        """Returns whether the player stayed to the last lesson."""
        dialogue = self._dialogue
        # The deal is fixed, and the lessons have their own coach.
        own = {k: v for k, v in self.words.commands().items() if k not in ("fair", "coach", "away")}
        self._tutorial.subscribe(dialogue.console.wake)
        with (
            dialogue.within(self._transcript.commands() | own | {"leave": _leave}),
            suppress(PhaseOver),
        ):
            dialogue.extras = lambda: [each for each in self.words.extras() if each.name == "why"]
            dialogue.tell_news = self.tell_news
            await self.play()
        return self._tutorial.is_over

    def tell_news(self) -> None:
        tutorial = self._tutorial
        super().tell_news()
        self._transcript.tell_chat()
        self._say(self._meanwhile)
        self._meanwhile = ""
        if tutorial.is_over:
            raise PhaseOver
        if tutorial.wanted is None:
            tutorial.advance()
        elif self._taught != tutorial.lesson and self.controller.prompt.urgent:
            self._taught, lesson = tutorial.lesson, LESSONS[tutorial.lesson]
            title = _("Lesson {number} of {count}: {topic}.").format(
                number=tutorial.lesson + 1, count=len(LESSONS), topic=_(lesson.topic)
            )
            self._say(title, text_of(worded(lesson.reason)))

    def question(self) -> NumberedQuestion | None:
        """The coach names the lesson's choice. Only its action leads on to the targets."""
        question, wanted = super().question(), self._tutorial.wanted
        if question is None or wanted is None:
            return None
        if self.controller.aiming not in (None, wanted.verb):
            self.controller.back()
            self.controller.follow()
            self._say(_("Not just yet!"))
            return self.question()
        number, option = next(
            (number, option)
            for number, option in enumerate(question.options, 1)
            if option.value == wanted or option.value is wanted.verb
        )
        order = _("Coach: type {number} for “{choice}”.").format(number=number, choice=option.label)
        return question._replace(outro=order)

    def permits(self, move: Move) -> bool:
        if move == self._tutorial.wanted:
            self._meanwhile = text_of(worded(LESSONS[self._tutorial.lesson].meanwhile))
        else:
            self._say(_("Not just yet!"))
        return move == self._tutorial.wanted


def _leave(_rest: str) -> None:
    raise PhaseOver

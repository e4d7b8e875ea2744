"""Asks one question at a time, and sorts what is typed into answers, commands and slips."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from inspect import iscoroutine

from coup_tui.client.table_flow import Exit
from coup_tui.plain.commands import Handler, command_in, help_lines, word_for
from coup_tui.plain.console import Console, EndOfInput, TypedLine
from coup_tui.plain.extras import Extra, explained, extra_in, summary
from coup_tui.plain.questions import NumberedQuestion, Option, sentence, words_of
from coup_tui.text import _

# These are also the labels of options, which then come first.
_GIVE_WAY = ("leave", "back")


class PhaseOver(Exception):
    """Ends whatever is being asked, however deep in menus the player is."""

    def __init__(self, way_out: Exit = Exit.CONTINUE) -> None:
        self.way_out = way_out


def end_phase(way_out: Exit) -> None:
    raise PhaseOver(way_out)


class Dialogue:
    """A line answers only the question that was open when it came.

    But a player may still be typing, or listening, when a question closes without their answer. So
    the next line after that is refused once, if it would have fitted the closed question.
    """

    def __init__(self, console: Console) -> None:
        self.console = console
        self.commands: dict[str, Handler] = {}  # that work just now
        self.has_chat = False
        self.extras: Callable[[], Sequence[Extra]] = list
        self.tell_news: Callable[[], None] = lambda: None  # It may raise, to end any question.
        self.question: NumberedQuestion | None = None
        self._is_answered = False
        self._missed: NumberedQuestion | None = None
        self._last_hint: tuple[str, int] = "", 0

    @contextmanager
    def within(self, commands: dict[str, Handler]) -> Iterator[None]:
        """For a part of the program with more commands. It may set `extras` and `tell_news`."""
        outside = self.commands, self.extras, self.tell_news
        self.commands = self.commands | commands
        try:
            yield
        finally:
            self.commands, self.extras, self.tell_news = outside
            self.pose(None)

    async def ask(self, current: Callable[[], NumberedQuestion | None]) -> Option:
        """Keep the player up to date until they answer. `current` gives what is asked just now."""
        if self.console.is_spent:
            raise EndOfInput
        line = None
        while True:
            self.tell_news()
            self.pose(current())
            if line is None:
                line = await self.console.next_line()
            elif option := await self._take(line):
                return option
            else:
                line = None

    async def ask_text(self, intro: list[str], *, continues: bool = False) -> str:
        """A line that is a command is the answer only if it is typed twice.

        If the text `continues` the last line, it may have come with that, and so before `intro`.
        """
        self.withdraw()
        if not (continues and self.console.is_flooded):
            self.console.say(*intro)
        self.console.stamp += 1
        typed_before = ""
        while True:
            self.tell_news()
            line = await self.console.next_line()
            if line is None or (line.stamp != self.console.stamp and not continues):
                continue
            command, rest = command_in(line.text)
            # A passphrase that begins with "say" must not go to the chat.
            if command in (None, "say") or line.text.strip() in ("", typed_before):
                self.console.stamp += 1
                return line.text
            typed_before = line.text.strip()
            await self._run(str(command), rest)
            self.console.say(*intro, _("If that was your answer, type it again."))

    async def confirm(self, intro: list[str], yes: str, no: str) -> bool:
        """No comes first, so that a stray "1" costs nothing."""
        options = [Option(no, False, words=_("no")), Option(yes, True, words=_("yes"))]
        return bool((await self.interject(intro, options)).value)

    async def interject(self, intro: list[str], options: list[Option]) -> Option:
        """Ask this, in place of whatever is open."""
        question = NumberedQuestion(object(), intro, options)
        self.withdraw()
        return await self.ask(lambda: question)

    def pose(self, question: NumberedQuestion | None) -> None:
        old, self.question = self.question, question
        if (old and [old.topic]) != (question and [question.topic]):
            if old and not self._is_answered:
                self._missed = old
            if question and self._missed and self._missed.topic == question.topic:
                self._missed = None  # It is asked again, as after a pause.
            self.console.stamp += 1
            self._is_answered = False
            self.repeat()
        elif old and question and old.listed() != question.listed():
            self.console.say(*question.listed())

    def withdraw(self) -> None:
        """Close the question at the player's own wish."""
        self._is_answered = True
        self.pose(None)

    def repeat(self) -> None:
        if self.question:
            self.console.say(*self.question.intro, *self.question.listed(), self.question.outro)

    async def _take(self, line: TypedLine) -> Option | None:
        question, missed, self._missed = self.question, self._missed, None
        meant = question.meant_by(line.text) if question else []
        command, rest = command_in(line.text)
        meant_before = missed.meant_by(line.text) if missed else []
        is_late = line.stamp != self.console.stamp
        if command and not (meant and command in _GIVE_WAY):
            await self._run(command, rest)
        elif not meant and (name := extra_in(line.text)):
            await self._run_extra(name)
        elif missed and len(meant_before) == 1 and missed.on_late(meant_before[0]):
            self.repeat()
        elif question is None:
            hint = _("Nothing is asked of you just now. Type help to see what you can do.")
            self._hint(hint + self._chat_hint(line.text))
        elif meant and (is_late or meant_before):
            if self._hint(_("That may have been for an earlier question, so it does not count.")):
                self.repeat()
                self._last_hint = self._last_hint[0], self.console.lines_written
        elif len(meant) > 1:
            self._hint(_("That fits more than one choice: type its number."))
        elif not meant:
            hint = _("Type a number from 1 to {count}, a word from the list, or help.")
            self._hint(hint.format(count=len(question.options)) + self._chat_hint(line.text))
        elif meant[0].is_barred:
            why = meant[0].details.removesuffix(".")
            self._hint(_("You cannot choose that: {why}.").format(why=why))
        else:
            self._is_answered = True
            if not question.stays_open:
                self.pose(None)
            return meant[0]
        return None

    async def _run(self, command: str, rest: str) -> None:
        if command == "help":
            self.console.say(*help_lines(self.commands), summary(self.extras()))
        elif command == "again" and self.question:
            self.repeat()
        elif command not in self.commands:
            await self._run_extra(command)  # One that is off may say why.
        elif iscoroutine(outcome := self.commands[command](rest)):
            await outcome

    async def _run_extra(self, name: str) -> None:
        extra = next((each for each in self.extras() if each.name == name), None)
        if name == "more":
            self.console.say(*explained(self.extras()))
        elif extra is None:
            self._hint(_("That does nothing here. Type help to see what you can do."))
        elif extra.run is None:
            self._hint(sentence(extra.does))
        elif iscoroutine(outcome := extra.run()):
            await outcome

    def _chat_hint(self, slip: str) -> str:
        """Several words that mean nothing here were probably for the other players."""
        hint = " " + _("To chat, begin with the word {word}.").format(word=word_for("say"))
        return hint if len(words_of(slip)) > 1 and self.has_chat else ""

    def _hint(self, hint: str) -> bool:
        """A flood of slips gets one hint. Returns whether this one was given."""
        is_repeat = self._last_hint == (hint, self.console.lines_written)
        if is_repeat and self.console.is_flooded:
            return False
        self.console.say(hint)
        self._last_hint = hint, self.console.lines_written
        return True

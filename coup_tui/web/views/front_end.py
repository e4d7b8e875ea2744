"""A front end as a page has it: one view, at most one dialog over it, and passing notices."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from itertools import count
from typing import Any

import msgspec

from coup_protocol import Problem, Reason
from coup_protocol.core.link.links import Bucket
from coup_tui.client.front_end import Answer, FrontEnd, Outcome, TextQuestion, Work
from coup_tui.client.rows import Row, on_and_off, setting_rows
from coup_tui.config.settings_file import SettingsFile
from coup_tui.text import Line, _, say, text_of
from coup_tui.text.i18n import set_language, viewer
from coup_tui.web import limits
from coup_tui.web.backend import BrowserBackend
from coup_tui.web.views.base import Buttons, Json, Result, View
from coup_tui.web.views.dialogs import Dialog, TextDialog
from coup_tui.web.views.words import fixed_parts

_NOTICE_SECONDS = 6.0
_MOST_NOTICES = 2
_ABOUT_THE_MACHINE = (Reason.GOING_ONLINE, Reason.CANNOT_SAVE)  # Its own player is told of these.


class _Choices(msgspec.Struct):
    hides_cards: bool = False
    bell: bool = True
    language: str = "auto"
    card_names: str = "duke"


class PageFrontEnd(FrontEnd):
    can_copy = False
    backend: BrowserBackend

    def __init__(self, backend: BrowserBackend, is_screen: bool) -> None:
        self.is_screen, self.browser_language = is_screen, "en"
        self.knows_password = not backend.tables.password
        self.last_table = b""  # A screen does not go back to it by itself.
        self._view: View[Any] | None = None
        self._dialog: Dialog | None = None
        self._notices: list[tuple[float, Json]] = []
        self._numbers = count()
        self._setting_changes = Bucket(limits.SETTING_RATE)
        self._choices_file, saved = backend.folder.path / "choices.json", _Choices()
        with suppress(OSError, msgspec.DecodeError):
            saved = msgspec.json.decode(self._choices_file.read_bytes(), type=_Choices)
        settings = msgspec.structs.asdict(saved)
        self.hides_cards = settings.pop("hides_cards")
        unused = SettingsFile(backend.folder.path / "settings.toml")
        super().__init__(backend, unused, name="", **settings)
        self._context = copy_context()

    def as_viewer(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call it with this viewer's language, whoever is the caller."""
        return self._context.copy().run(function, *arguments)

    def changed(self) -> None:
        """Whatever is shown may be out of date."""
        raise NotImplementedError

    def draw(self, buttons: Buttons) -> Json:
        return {
            **fixed_parts(),
            **(self._view.draw(buttons) if self._view else {}),
            "dialog": self._dialog and self._dialog.draw(buttons),
            "notices": [notice for end, notice in self._notices if end > time.monotonic()],
            "hasSound": self.settings.bell,
        }

    async def show(self, view: View[Result]) -> Result:
        """It stays on the page until the next one, so that nothing flashes between them."""
        self._view = view
        self.changed()
        try:
            return await view.result
        finally:
            view.close()
            self.close_dialog()

    def leave_on_page(self, view: View[Any]) -> None:
        """For good: it follows nothing, and nobody waits for its result."""
        view.close()
        self._view = view
        self.changed()

    async def ask(self, dialog: Dialog) -> str | None:
        self.close_dialog()
        self._dialog = dialog
        self.changed()
        try:
            return await dialog.result
        finally:
            if self._dialog is dialog:
                self._dialog = None
                self.changed()

    def close_dialog(self) -> None:
        if self._dialog:
            self._dialog.finish(None)

    def setting_rows(self) -> list[Row]:
        def hide(hides: bool) -> None:
            self.hides_cards = hides
            self.save_choices()

        rows = {row.id: row for row in setting_rows(self)}
        sound = rows["bell"]._replace(label=say(_("Sound")), help="")
        text = _("They show only while you press them.")
        hiding = Row(say(_("Hide cards")), help=text, id="hide")
        own = [hiding.offering(on_and_off(), self.hides_cards, hide)] * (not self.is_screen)
        return [*own, sound, rows["language"]._replace(help=""), rows["card_names"]]

    def change_setting(self, key: str, value: Any) -> None:
        if key == "name" or self._setting_changes.take(time.monotonic()):
            self.settings = replace(self.settings, **{key: value})
            self.apply_settings()
            self.save_choices()

    def save_choices(self) -> None:
        """Only beside a seat: after a crash, hidden cards must not come back showing."""
        own = self.settings
        choices = _Choices(self.hides_cards, own.bell, own.language, own.card_names)
        with suppress(OSError):
            self._choices_file.write_bytes(msgspec.json.encode(choices))

    def apply_settings(self) -> None:
        before = replace(viewer())
        super().apply_settings()
        if self.settings.language == "auto":
            set_language(self.browser_language)
        if viewer() != before and self._view and not self._view.result.done():
            self._view.reword()
        self.changed()

    def tell(self, problem: Problem) -> None:
        if problem.reason not in _ABOUT_THE_MACHINE:
            self.as_viewer(super().tell, problem)

    def warn(self, sentence: str, seconds: float = _NOTICE_SECONDS) -> None:
        notice = time.monotonic() + seconds, {"key": next(self._numbers), "text": sentence}
        self._notices = [*self._notices, notice][-_MOST_NOTICES:]
        self.changed()

    def fairness_hint(self) -> str:
        return _("“Fairness”, in the menu, says which.")

    async def inform(self, title: str, *paragraphs: Line, close: str = "") -> None:
        if self.is_screen:  # Nobody is there to close a dialog.
            self.warn(" ".join(map(text_of, paragraphs)))
        else:
            await self.ask(Dialog(title, lambda buttons: {"paragraphs": paragraphs}, close=close))

    async def confirm(self, title: str, text: str, yes: str, no: str) -> bool:
        dialog = Dialog(title, lambda buttons: {"paragraphs": [say(text)]}, {"yes": yes}, no)
        return bool(await self.ask(dialog))

    async def choose(self, title: str, text: str, yes: str, other: str, no: str) -> Answer:
        body = {"paragraphs": [say(paragraph) for paragraph in text.split("\n\n")]}
        answers = {Answer.YES.name: yes, Answer.OTHER.name: other}
        picked = await self.ask(Dialog(title, lambda buttons: body, answers, no))
        return Answer[picked] if picked else Answer.NO

    async def ask_text(self, question: TextQuestion) -> str | None:
        return await self.ask(TextDialog(question))

    async def wait_for(self, title: str, work: Work[Outcome]) -> Outcome | None:
        body: Json = {"isBusy": True}

        def tell(progress: str) -> None:
            body["paragraphs"] = [say(progress)]
            self.changed()

        dialog = Dialog(title, lambda buttons: body, close=_("Cancel"))
        task = asyncio.create_task(work(tell))
        task.add_done_callback(lambda done: dialog.finish(None))
        try:
            await self.ask(dialog)
        finally:
            task.cancel()
            await asyncio.wait([task])
        return None if task.cancelled() else task.result()

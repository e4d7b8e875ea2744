"""What is shown over a view: a message, a question, or a page to read."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count

from coup_protocol import clean
from coup_tui.client.front_end import TextQuestion
from coup_tui.text import _, say
from coup_tui.web.views.base import Buttons, Json, View

Body = Callable[[Buttons], Json]

_numbers = count()


class Dialog(View[str | None]):
    """Its result is the key of one of its `answers`, or None if it was closed."""

    def __init__(self, title: str, body: Body, answers: Mapping[str, str] = {}, close: str = ""):
        super().__init__()
        self._title, self._body, self._answers, self._close = title, body, answers, close
        self._id = f"dialog-{next(_numbers)}"

    def draw(self, buttons: Buttons) -> Json:
        answers = [
            buttons.add(f"{self._id}:{key}", label, partial(self.finish, key))
            for key, label in self._answers.items()
        ]
        close = buttons.add(self._id, self._close or _("Close"), partial(self.finish, None))
        title = self._title and _(self._title)
        frame = {"id": self._id, "title": title, "answers": answers, "close": close}
        return frame | self._body(buttons)


class TextDialog(Dialog):
    """Its result is the text."""

    def __init__(self, question: TextQuestion) -> None:
        super().__init__(question.title, self._field, close=_("Cancel"))
        self._question, self._fault = question, ""

    def _field(self, buttons: Buttons) -> Json:
        question = self._question

        def answer(text: str) -> None:
            text = clean(text, question.limit)
            self._fault = question.check(text) or ""
            if not self._fault:
                self.finish(text)

        field = field_part(question.title, question.limit, question.value)
        field |= {"isSecret": question.is_secret}
        send = buttons.with_text(f"{self._id}:text", _("OK"), answer)
        asked = {"paragraphs": [say(question.text)], "field": field, "fault": self._fault}
        return asked | {"answers": [send]}


def field_part(label: str, limit: int, value: str = "") -> Json:
    return {"label": label, "limit": limit, "value": value}

"""The client layer's rows, as questions."""

from collections.abc import Callable, Sequence
from inspect import iscoroutine

from coup_tui.client.rows import Row
from coup_tui.plain.dialogue import Dialogue
from coup_tui.plain.extras import Extra
from coup_tui.plain.questions import NumberedQuestion, Option, labelled, sentence
from coup_tui.text import _, text_of

Unlisted = Callable[[str], Row | None]
"""The row that a line stands for, though no menu lists it."""


def describe(row: Row) -> str:
    return labelled(text_of(row.label), text_of(row.value))


def menu(
    title: str, rows: Sequence[Row], *, stays_open: bool = False, unlisted: Unlisted | None = None
) -> NumberedQuestion:
    """It stays the same question for as long as each number means the same row.

    A row's `key` holds more words that pick it.
    """

    def unlisted_option(line: str) -> Option | None:
        row = unlisted(line) if unlisted else None
        return row and Option("", row)

    options = [_option(row) for row in rows]
    topic = title, *(row.label if row.id is None else row.id for row in rows)
    return NumberedQuestion(topic, [sentence(title)], options, stays_open, unlisted=unlisted_option)


def _option(row: Row) -> Option:
    details = row.help if row.is_off else text_of(row.value)
    return Option(text_of(row.label), row, details, row.key, row.is_off)


def as_extra(row: Row, name: str = "") -> Extra:
    """With no `name`, its id is its word."""
    label, value = text_of(row.label), text_of(row.value)
    does = sentence(f"{label} ({value})" if value else label)
    return Extra(name or str(row.id), f"{does} {row.help}", row.choose)


async def pick_from(
    dialogue: Dialogue,
    title: str,
    rows: Callable[[], Sequence[Row]],
    unlisted: Unlisted | None = None,
) -> Row | None:
    """None if the player goes back."""

    def question() -> NumberedQuestion:
        asked = menu(title, rows(), unlisted=unlisted)
        return asked._replace(options=[*asked.options, Option(_("Back"), None, words="back")])

    dialogue.withdraw()
    row: Row | None = (await dialogue.ask(question)).value
    return row


async def use(dialogue: Dialogue, row: Row | None) -> object:
    """Do what choosing the row does or, if it only has values, ask for one."""
    if row and row.values and not row.choose:
        values = row.values
        row = await pick_from(dialogue, f"{describe(row)} {row.help}", lambda: values)
    outcome = row and row.pick()
    return await outcome if iscoroutine(outcome) else outcome

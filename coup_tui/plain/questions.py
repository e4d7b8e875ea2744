"""A question with numbered options, and which of them a typed line means."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from coup_tui.text import _

_SHORTEST_WORD = 3  # Or a stray "a" or "it" would play a move.
_TOO_COMMON = ("the", "les", "une")


class Option(NamedTuple):
    label: str
    value: Any
    details: str = ""
    words: str = ""  # that pick it too, in any language
    is_barred: bool = False  # the details say why


class NumberedQuestion(NamedTuple):
    topic: Hashable  # An answer typed for one topic is never taken for another.
    intro: Sequence[str]
    options: Sequence[Option]
    stays_open: bool = False  # after it has been answered, as the lobby's menu does
    outro: str = ""
    unlisted: Callable[[str], Option | None] = lambda line: None  # reads a paste, for instance
    on_late: Callable[[Option], bool] = lambda option: False  # True if it has told the player

    def listed(self) -> list[str]:
        return [
            f"{number}. {labelled(option.label, option.details)}"
            for number, option in enumerate(self.options, 1)
        ]

    def meant_by(self, line: str) -> list[Option]:
        """By number, by label, by whole words or by their beginnings: the first that fits any."""
        if unlisted := self.unlisted(line):
            return [unlisted]
        typed = words_of(line)
        if len(typed) == 1 and typed[0].isdecimal():
            numbers = {str(number): option for number, option in enumerate(self.options, 1)}
            amounts = [option for option in self.options if words_of(option.label)[:1] == typed]
            return [] if "-" in line else [numbers[typed[0]]] if typed[0] in numbers else amounts
        if same := [option for option in self.options if typed and words_of(option.label) == typed]:
            return same
        typed = [word for word in typed if word not in _TOO_COMMON]
        if not any(len(word) >= _SHORTEST_WORD for word in typed):
            return [o for o in self.options if typed and set(typed) <= set(words_of(o.words))]
        known = [(option, words_of(f"{option.label} {option.words}")) for option in self.options]
        return [option for option, words in known if set(typed) <= set(words)] or [
            option
            for option, words in known
            if all(any(word.startswith(start) for word in words) for start in typed)
        ]


def words_of(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return re.findall(r"\w+", "".join(each for each in letters if not unicodedata.combining(each)))


def sentence(text: str) -> str:
    text = text.strip()
    return text if not text or text[-1] in ".!?…" else f"{text}."


def labelled(label: str, details: str) -> str:
    if label.endswith("?"):
        return sentence(f"{label} {details}")
    return sentence(
        _("{label}: {details}").format(label=label, details=details) if details else label
    )

"""What can be done only here and now, or is seldom wanted. A word does it, and no menu grows.

Unlike a command, such a word never takes the place of a choice, a name or a passphrase.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from coup_tui.client.reactions import REACTIONS, Reaction
from coup_tui.plain.questions import labelled, words_of
from coup_tui.text import _, pgettext


class Extra(NamedTuple):
    name: str  # its English word
    does: str
    run: Callable[[], object] | None  # None if it is off, and then `does` says why
    is_listed: bool = True


def _words() -> dict[str, str]:
    """The viewer's, by English word."""
    return {
        "more": pgettext("command", "more"),
        "why": pgettext("command", "why"),
        "coach": pgettext("command", "coach"),
        "autopass": pgettext("command", "autopass"),
        "extend": pgettext("command", "extend"),
        "pause": pgettext("command", "pause"),
        "resume": pgettext("command", "resume"),
        "true": pgettext("command", "true"),
        "bluff": pgettext("command", "bluff"),
        "skip": pgettext("command", "skip"),
        "restart": pgettext("command", "restart"),
        "rename": pgettext("command", "rename"),
        "shuffle": pgettext("command", "shuffle"),
        "ssh": "ssh",
        "results": pgettext("command", "results"),
        "score": pgettext("command", "score"),
        "react": pgettext("command", "react"),
        **{name_of(each): re.sub(r"\W", "", _(each.label)).lower() for each in REACTIONS},
    }


def name_of(reaction: Reaction) -> str:
    """Its label, as one word."""
    return "".join(words_of(reaction.label))


def word_of(name: str) -> str:
    return _words()[name]


def extra_in(line: str) -> str | None:
    """The name of the one that the whole line is, in English or in the viewer's language."""
    typed = "".join(words_of(line))
    return next((n for n, word in _words().items() if typed in (n, *words_of(word))), None)


def summary(extras: Sequence[Extra]) -> str:
    """One line for all that are on, or nothing."""
    words = ", ".join(word_of(extra.name) for extra in extras if extra.run and extra.is_listed)
    text = _("Also here: {words}. Type {word} to hear what they do.")
    return words and text.format(words=words, word=word_of("more"))


def explained(extras: Sequence[Extra]) -> list[str]:
    lines = [labelled(word_of(extra.name), extra.does) for extra in extras if extra.is_listed]
    return lines or [_("There is nothing more to do here.")]

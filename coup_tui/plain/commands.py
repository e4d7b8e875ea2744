"""The words that work at any time. English ones do in every language."""

from collections.abc import Callable, Collection

from coup_tui.plain.questions import labelled, words_of
from coup_tui.text import _, pgettext

Handler = Callable[[str], object]
"""Is given the rest of the line. It may return a coroutine."""

_SYNONYMS = {"quit": "leave", "exit": "leave", "repeat": "again"}


def _commands() -> dict[str, tuple[str, str]]:
    """By English word: the viewer's word, and what it does."""
    return {
        "hand": (pgettext("command", "hand"), _("your cards and your coins")),
        "table": (pgettext("command", "table"), _("every player, and what is known of them")),
        "last": (pgettext("command", "last"), _("the latest lines again; add a number for more")),
        "time": (pgettext("command", "time"), _("how long is left to answer")),
        "rules": (pgettext("command", "rules"), _("the actions, and the rules in force")),
        "say": (pgettext("command", "say"), _("tells everybody the rest of the line")),
        "again": (pgettext("command", "again"), _("the question again; so does an empty line")),
        "back": (pgettext("command", "back"), _("takes back an action that has no target yet")),
        "fair": (pgettext("command", "fair"), _("why this deal is fair")),
        "coach": (pgettext("command", "coach"), _("advice on your choice")),
        "away": (pgettext("command", "away"), _("a bot plays for you, until you type it again")),
        "leave": (pgettext("command", "leave"), _("leaves; so does the end of the input")),
        "help": (pgettext("command", "help"), _("this list")),
    }


def word_for(command: str) -> str:
    return _commands()[command][0]


def command_in(line: str) -> tuple[str | None, str]:
    """The command that the line is, if any, and the rest of the line."""
    first, *more = line.split(maxsplit=1) or ["again"]
    typed, rest = "".join(words_of(first)) or first.replace("?", "help"), "".join(more).strip()
    names = {"".join(words_of(word)): name for name, (word, _does) in _commands().items()}
    command = (names | {name: name for name in names.values()} | _SYNONYMS).get(typed)
    # Or "hand it back" could not be answered in words.
    takes_rest = command == "say" or (command == "last" and rest.isdecimal())
    return command if takes_rest or not rest else None, rest


def help_lines(working: Collection[str]) -> list[str]:
    lead = _("Type a choice's number or one of its words, and then Enter. These work too:")
    listed = (each for name, each in _commands().items() if name in (*working, "again", "help"))
    return [lead, *(labelled(word, does) for word, does in listed)]

"""Rows to read, choose or change: a game's options, and the player's settings."""

import dataclasses
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from coup_engine import Rules
from coup_engine.bots import LEVELS
from coup_engine.rules import MAX_SEATS
from coup_protocol import Timers
from coup_protocol.net import TableOptions
from coup_protocol.wire.limits import MAX_NAME
from coup_tui.client.front_end import FrontEnd, TextQuestion
from coup_tui.text import N_, Line, _, card, ngettext, say, text_of

Value = TypeVar("Value")
_SECONDS = (0, 5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 300)
_MATCHES = (2, 3, 4, 5, 7, 10)  # wins
_LEVELS = {
    "easy": (N_("easy"), N_("Seldom bluffs, and believes most of what you claim.")),
    "normal": (N_("normal"), N_("Bluffs and challenges as a regular player would.")),
    "hard": (N_("hard"), N_("Counts the cards, and remembers what you claimed.")),
}


class Row(NamedTuple):
    """A row with neither `choose` nor `step` is only to be read.

    `choose` may return a coroutine, if it has a question to ask. The front end runs that.
    """

    label: Line
    value: Line = ()
    key: str = ""  # what else picks it, which is for each front end to say
    choose: Callable[[], object] | None = None
    step: Callable[[int], object] | None = None  # To the next value (1) or the one before (-1).
    help: str = ""
    id: Hashable = None  # The cursor stays with it when rows come and go.
    values: Sequence["Row"] = ()  # All that `step` goes through, each to be chosen at once.
    is_off: bool = False  # It cannot work at this table, and `help` says why.

    def offering(
        self, values: Mapping[Value, Line], current: Value, change: Callable[[Value], object] | None
    ) -> "Row":
        """This row with one of several values, which can be changed if there is a `change`."""
        if change is None:
            return self._replace(value=values[current])
        return self._replace(
            value=values[current],
            step=lambda by: change(cycled(list(values), current, by)),
            values=[Row(name, choose=partial(change, value)) for value, name in values.items()],
        )

    def off(self, reason: str) -> "Row":
        """This row switched off, if there is a reason."""
        if not reason:
            return self
        label = say(text_of(self.label), "muted")
        return Row(label, self.value, self.key, help=reason, id=self.id, is_off=True)

    def pick(self) -> object:
        return self.choose() if self.choose else self.step and self.step(1)


def cycled(values: Sequence[Value], current: Value, step: int) -> Value:
    return values[(values.index(current) + step) % len(values)]


def on_and_off() -> dict[bool, Line]:
    return {True: say(_("on"), "bold good"), False: say(_("off"), "muted")}


def level_name(level: str) -> str:
    """A plug-in or a yardstick keeps its own name."""
    return _(_LEVELS[level][0]) if level in _LEVELS else level


def levels() -> dict[str, Line]:
    return {level: say(level_name(level), "bold") for level in LEVELS}


def rule_rows(rules: Rules, seats: int, change: Callable[[Rules], None] | None) -> list[Row]:
    def row(
        field: str, label: str, text: str, names: dict[bool, Line], applies: bool = True
    ) -> Row:
        row = Row(say(label, "" if applies else "muted"), help=text, id=field)
        return row.offering(names, getattr(rules, field), _setter(rules, field, change))

    fifths = {on: card(Rules(inquisitor=on).fifth) for on in (False, True)}
    fifth = _("The Ambassador swaps two cards with the Court. Best for first games.")
    if rules.inquisitor:
        fifth = _("The Inquisitor swaps one card, or looks at one of an opponent's.")
    sides = _("Two sides that spare their own. Pay to convert; embezzle the Reserve.")
    draft = _("With two players only: each is dealt one card, and picks the other.")
    short = _("With two players only: the first starts with one coin.")
    return [
        row("inquisitor", _("Fifth card"), fifth, fifths),
        row("reformation", _("Reformation"), sides, on_and_off()),
        row("draft", _("Draft (for two)"), draft, on_and_off(), applies=seats == 2),
        row("short_start", _("Short start (for two)"), short, on_and_off(), applies=seats == 2),
    ]


def timer_rows(timers: Timers, change: Callable[[Timers], None] | None) -> list[Row]:
    def row(field: str, label: str, text: str, zero: str = "") -> Row:
        seconds = getattr(timers, field)
        values = sorted({*(_SECONDS if zero else _SECONDS[1:]), seconds})
        names = {float(each): say(f"{each:g} s", "bold") for each in values}
        if zero:
            names[0] = say(zero, "muted")
        return Row(say(label), help=text, id=field).offering(
            names, seconds, _setter(timers, field, change)
        )

    turn = _("How long to choose an action. After that, a safe move is played.")
    answer = _("How long to challenge, block or pick a card.")
    grace = _("How long a seat is kept for a player whose connection is lost.")
    return [
        row("turn", _("Time for a turn"), turn, _("no limit")),
        row("answer", _("Time to answer"), answer, _("no limit")),
        row("grace", _("Time to come back"), grace),
    ]


def first_to(wins: int) -> str:
    return ngettext("first to {count} win", "first to {count} wins", wins).format(count=wins)


def match_row(wins: int, change: Callable[[int], None] | None) -> Row:
    names = {each: say(first_to(each), "bold") for each in sorted({0, *_MATCHES, wins})}
    names[0] = say(_("off"), "muted")
    text = _("Whoever first has so many wins takes the match, and a podium closes it.")
    return Row(say(_("Match")), help=text, id="first_to").offering(names, wins, change)


def solo_rows(table: TableOptions, change: Callable[[TableOptions], None]) -> list[Row]:
    """The bots and the rules of a game against bots."""
    count, level = len(table.bots), table.bots[0]

    def set_to(**changes: Any) -> None:
        change(dataclasses.replace(table, **changes))

    counts = {each: say(str(each), "bold") for each in range(1, MAX_SEATS)}
    skill = Row(say(_("Level")), help=_(_LEVELS[level][1]))
    return [
        Row(say(_("Bots"))).offering(counts, count, lambda new: set_to(bots=(level,) * new)),
        skill.offering(levels(), level, lambda new: set_to(bots=(new,) * count)),
        *rule_rows(table.rules, count + 1, lambda rules: set_to(rules=rules)),
        match_row(table.first_to, lambda wins: set_to(first_to=wins)),
    ]


def _setter(options: Any, field: str, change: Callable[[Any], None] | None) -> Any:
    return change and (lambda value: change(replace(options, **{field: value})))


def setting_rows(front: FrontEnd, on_change: Callable[[], object] = lambda: None) -> list[Row]:
    """Each row's id is its setting's key."""

    def change(key: str, value: str | bool) -> None:
        front.change_setting(key, value)
        on_change()

    def row(key: str, label: str, text: str, names: Mapping[str, str] | None = None) -> Row:
        values: Mapping[Any, Line] = on_and_off()
        if names:
            values = {value: say(name, "bold") for value, name in names.items()}
        current = getattr(front.settings, key)
        return Row(say(label), help=text, id=key).offering(values, current, partial(change, key))

    async def ask_name() -> None:
        if typed := await front.ask_text(TextQuestion(_("Name"), about_name, MAX_NAME, name)):
            change("name", typed)

    name = front.settings.name
    themes = {"dark": _("dark"), "light": _("light"), "terminal": _("the terminal's")}
    namings = {"duke": _("Duke and Contessa"), "duchess": _("Duchess and Countess")}
    languages = {"auto": _("as the system"), "en": "English", "fr": "Français"}
    about_name = _("What the others call you, in up to {limit} characters.").format(limit=MAX_NAME)
    about_lan = _("Never contacts the internet, not even for an invite.")
    return [
        Row(say(_("Name")), say(name, "bold"), choose=ask_name, help=about_name, id="name"),
        row("language", _("Language"), _("For you alone, at any table."), languages),
        row("theme", _("Theme"), _("The terminal's keeps its own colours."), themes),
        row("card_names", _("Card names"), _("The cards are the same."), namings),
        row("bell", _("Bell"), _("Rings when the game starts to wait for you.")),
        row("motion", _("Motion"), _("Brief animation of coins and turned cards.")),
        row("ascii", _("ASCII only"), _("For a font that lacks the symbols.")),
        row(
            "plain", _("Plain mode"), _("Lines of text, for a screen reader. From the next start.")
        ),
        *[row("lan_only", _("This network only"), about_lan)] * front.backend.allows_addresses,
    ]

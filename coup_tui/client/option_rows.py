"""The rules and timers as a menu's rows: to read, or to change if there is a `change`."""

from collections.abc import Callable

from msgspec.structs import replace

from coup_engine import Rules
from coup_protocol import Timers
from coup_tui.fullscreen.menus import Row, cycled, switch_text
from coup_tui.text.i18n import _
from coup_tui.text.narration import Line, card, say

_SECONDS = (0, 5, 10, 15, 20, 30, 45, 60, 90, 120, 180, 300)


def rule_rows(rules: Rules, seats: int, change: Callable[[Rules], None] | None) -> list[Row]:
    def row(field: str, label: str, text: str, value: Line = (), applies: bool = True) -> Row:
        on = getattr(rules, field)
        return Row(
            say(label, "" if applies else "muted"),
            value or switch_text(on),
            step=change and (lambda _by: change(replace(rules, **{field: not on}))),
            help=text,
            id=field,
        )

    fifth = _("The Ambassador swaps two cards with the Court. Best for first games.")
    if rules.inquisitor:
        fifth = _("The Inquisitor swaps one card, or looks at one of an opponent's.")
    sides = _("Two sides that spare their own. Pay to convert; embezzle the Reserve.")
    draft = _("With two players only: each is dealt one card, and picks the other.")
    short = _("With two players only: the first starts with one coin.")
    return [
        row("inquisitor", _("Fifth card"), fifth, card(rules.fifth)),
        row("reformation", _("Reformation"), sides),
        row("draft", _("Draft (for two)"), draft, applies=seats == 2),
        row("short_start", _("Short start (for two)"), short, applies=seats == 2),
    ]


def timer_rows(timers: Timers, change: Callable[[Timers], None] | None) -> list[Row]:
    def row(field: str, label: str, text: str, zero: str = "") -> Row:
        seconds = getattr(timers, field)
        values = sorted({*(_SECONDS if zero else _SECONDS[1:]), seconds})
        return Row(
            say(label),
            say(zero, "muted") if zero and not seconds else say(f"{seconds:g} s", "bold"),
            step=change
            and (lambda by: change(replace(timers, **{field: float(cycled(values, seconds, by))}))),
            help=text,
            id=field,
        )

    turn = _("How long to choose an action. After that, a safe move is played.")
    answer = _("How long to challenge, block or pick a card.")
    grace = _("How long a seat is kept for a player whose connection is lost.")
    return [
        row("turn", _("Time for a turn"), turn, _("no limit")),
        row("answer", _("Time to answer"), answer, _("no limit")),
        row("grace", _("Time to come back"), grace),
    ]

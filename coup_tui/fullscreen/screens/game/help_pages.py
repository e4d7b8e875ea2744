"""The rules, the fairness panel and the last turn explained, to read while the game goes on."""

from collections.abc import Callable, Sequence

from textual import events
from textual.app import ComposeResult

from coup_engine import Rules
from coup_engine.moves import Action, actions_for
from coup_protocol import GameScene, Timers
from coup_tui.client.explanation import Step
from coup_tui.client.game_facts import action_sentences
from coup_tui.client.help import fairness_paragraphs, rules_paragraphs
from coup_tui.client.prompts.turn import effect
from coup_tui.fullscreen.screens.base import CoupModal
from coup_tui.fullscreen.screens.game import keys
from coup_tui.fullscreen.screens.game.stray_typing import OpenedByKey
from coup_tui.fullscreen.widgets.canvas import TallCanvas, WheelScrolling
from coup_tui.text import (
    Line,
    _,
    action_name,
    card,
    fill,
    glyphs,
    joined,
    say,
    text_of,
    toned,
)
from coup_tui.text.cells import Block, fit, framed, gap, key_hint, side_by_side, width_of, wrap

Write = Callable[[int], Block]
"""Lays out a page for a width."""

_WIDTH = 88
_TABLE_WIDTH = 64
_BLOCKERS_WIDTH = 11  # where they must go one above the other


class _HelpPanel(TallCanvas[Line]):
    """Its model is the alert in its bottom edge."""

    def __init__(self, title: str, write: Write) -> None:
        super().__init__(())
        self._title, self.write = title, write

    def draw(self, width: int, height: int) -> Block:
        rows = self.scrolled(self.write(width - 4), height - 2)
        more = key_hint("↓", _("More")) if len(rows) > height - 2 else ()
        hints = joined([more, key_hint(_("Esc"), _("Close"))], say("   "))
        title = say(self._title, "bold gold")
        return framed(rows, (width, height), "gold", top=(title, ()), bottom=(self.model, hints))


class Overlay(CoupModal[None], OpenedByKey[None], WheelScrolling):
    """Closed by Esc, Enter, a click, or the key that opened it."""

    def __init__(self, title: str, write: Write, key: str) -> None:
        super().__init__()
        self._panel, self._key = _HelpPanel(title, write), key

    def compose(self) -> ComposeResult:
        yield self._panel

    def follow(self, waited_for: bool) -> None:
        alert = say(_("The game is waiting for you"), "bold reverse gold") if waited_for else ()
        self._panel.model = alert
        self._panel.redraw()  # Even with the same alert, since the page follows the game too.

    def scroll_rows(self, count: int) -> None:
        self._panel.scroll_rows(count)

    def on_resize(self, event: events.Resize) -> None:
        width = min(event.size.width, _WIDTH)
        self._panel.styles.width = width
        self._panel.styles.height = min(len(self._panel.write(width - 4)) + 2, event.size.height)

    def on_key(self, event: events.Key) -> None:
        page = self._panel.outer_size.height - 3
        steps = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, "space": page}
        if event.key in steps:
            self.scroll_rows(steps[event.key])
        elif event.key in ("escape", "enter", "q") or event.character == self._key:
            event.stop()
            self.dismiss()

    def on_click(self) -> None:
        self.dismiss()


def fairness_page(game: GameScene, width: int) -> Block:
    return [
        row
        for paragraph in fairness_paragraphs(game)
        for row in wrap(paragraph, width, indent=2 * text_of(paragraph).startswith(glyphs.DOT))
    ]


def rules_page(game: GameScene, width: int) -> Block:
    return rules_for(game.view.state.rules, len(game.players), game.timers, width)


def rules_for(rules: Rules, seats: int, timers: Timers, width: int) -> Block:
    page = list((_table_of_actions if width >= _TABLE_WIDTH else _actions)(rules, width))
    for title, text in (*rules_paragraphs(rules, seats, timers), _marks()):
        page += [(), *wrap((*say(f"{title} ", "bold gold"), *text), width)]
    return page


def why_page(steps: Sequence[Step], width: int) -> Block:
    page: list[Line] = []
    for step in steps:
        if step.is_heading:
            page += [*[()] * bool(page), toned(step.told, "bold gold")]
        else:
            page += wrap(step.told, width)
            rule = wrap(toned(step.rule, "good"), width - 2) if step.rule else []
            page += [gap(2) + row for row in rule]
    return page


def _actions(rules: Rules, width: int) -> Block:
    """In sentences, where there is no room for columns."""
    page: list[Line] = []
    for verb, (name, text) in zip(actions_for(rules), action_sentences(rules), strict=True):
        heading = (f"{keys.VERBS[verb]} ", "bold gold"), (f"{name}. ", "bold")
        page += wrap(heading + text, width, indent=2)
    return page


def _table_of_actions(rules: Rules, width: int) -> Block:
    head = [say(text, "muted") for text in (_("Action"), _("Claims"), _("Does"), _("Blocked by"))]
    rows = [head, *map(_action, actions_for(rules).values())]
    widths = [max(width_of(row[column]) for row in rows) for column in range(4)]
    if sum(widths) + 3 > width:
        widths[3] = _BLOCKERS_WIDTH
    widths[2] = max(width - 3 - widths[0] - widths[1] - widths[3], 12)
    return [line for row in rows for line in _in_columns(row, widths)]


def _action(action: Action) -> list[Line]:
    claim = card(action.claim) if action.claim else ()
    return [
        ((f"{keys.VERBS[action.verb]} ", "bold gold"), (action_name(action.verb), "bold")),
        fill(_("no {card}"), card=claim) if action.denies else claim,
        say(effect(action.verb).rstrip(".")),
        joined([card(c) for c in action.blockers], say(", ")),
    ]


def _in_columns(cells: list[Line], widths: list[int]) -> Block:
    columns = [wrap(cell, width) for cell, width in zip(cells, widths, strict=True)]
    height = max(map(len, columns))
    padded = [
        [fit(line, width) for line in [*column, *[()] * height][:height]]
        for column, width in zip(columns, widths, strict=True)
    ]
    return side_by_side(padded, 1)


def _marks() -> tuple[str, Line]:
    marks = _(
        "{gold} is 5 coins and {silver} is 1. {cross} marks a lost card. “Said” lists what a "
        "player has claimed with their present hand. “Unseen” counts the copies that may be in the "
        "Court or in other hands. “Auto” means that a bot stands in for a player."
    )
    gold, silver = say(glyphs.GOLD, "gold"), say(glyphs.SILVER, "silver")
    return _("On the table."), fill(marks, gold=gold, silver=silver, cross=glyphs.CROSS)

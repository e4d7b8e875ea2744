"""The pages that open over any view: the menu, the rules and the ways in."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from coup_engine import Rules
from coup_protocol import Timers
from coup_tui.art.qr_code import qr_dots
from coup_tui.client.game_facts import action_sentences
from coup_tui.client.help import rules_paragraphs
from coup_tui.client.rows import Row
from coup_tui.client.ways_in import WaysIn
from coup_tui.text import N_, _, say
from coup_tui.web.files import svg_path
from coup_tui.web.views.base import Buttons, Json
from coup_tui.web.views.dialogs import Dialog
from coup_tui.web.views.front_end import PageFrontEnd


def menu_button(
    front: PageFrontEnd, buttons: Buttons, commands: Callable[[], Sequence[Row]] = tuple
) -> Json:
    """The menu has these commands, and the settings."""

    def body(buttons: Buttons) -> Json:
        return sheet_of(front, buttons, "menu", [*commands(), *front.setting_rows()])

    return tool(buttons, "menu", _("Menu"), lambda: front.ask(Dialog(N_("Menu"), body)))


def sheet_of(front: PageFrontEnd, buttons: Buttons, scope: str, rows: Sequence[Row]) -> Json:
    """A command closes the sheet, and picking one of a row's values does not."""

    def press(row: Row) -> object:
        front.close_dialog()
        return row.pick()

    commands = [
        buttons.command(row._replace(choose=row.choose and partial(press, row)), scope)
        for row in rows
        if not row.values
    ]
    pickers = [buttons.row(f"{scope}:{row.id}", row) for row in rows if row.values]
    return {"commands": commands, "rows": pickers}


def tool(buttons: Buttons, icon: str, label: str, press: Callable[[], object]) -> Json:
    return buttons.add(icon, label, press) | {"icon": icon}


def rules_dialog(rules: Rules, seats: int, timers: Timers) -> Dialog:
    titled = rules_paragraphs(rules, seats, timers)
    aim, *others = (say(f"{title} ", "bold gold") + text for title, text in titled)
    actions = [{"name": name, "text": text} for name, text in action_sentences(rules)]
    body = {"paragraphs": [aim], "cards": rules.characters, "actions": actions, "more": others}
    return Dialog(_("How to play"), lambda buttons: body)


def ways_part(ways: WaysIn, remarks: Sequence[str] = ()) -> Json:
    return {"code": _code(ways.phones[0].url), "best": ways.best, "remarks": remarks}


@lru_cache(maxsize=4)
def _code(url: str) -> Json:
    rows = ["".join(" #"[dot] for dot in row) for row in qr_dots(url)]
    return {"size": len(rows), "path": svg_path(rows, "#")}

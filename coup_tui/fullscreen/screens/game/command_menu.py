"""The commands of a game: the few of the bottom row, and a menu that has them all."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.rows import Row
from coup_tui.client.table_status import Command, has_stepped_away
from coup_tui.fullscreen.screens.dialogs import Dialog
from coup_tui.fullscreen.screens.game import keys
from coup_tui.fullscreen.screens.game.stray_typing import OpenedByKey
from coup_tui.fullscreen.screens.menus import Hint, Page
from coup_tui.text import _, pgettext, say, text_of, toned


def bottom_row(controller: PromptController, rows: Mapping[Command, Row]) -> list[tuple[str, str]]:
    """Keys with their labels: those most needed now, then the menu's, and the way out."""
    view = controller.game.view
    wanted = [
        *[Command.STEP_AWAY] * has_stepped_away(controller.scene),
        *[Command.HIDE] * controller.hidden,
        *(Command.SKIP, Command.RESTART, Command.RULES),
        *[Command.CHAT] * (not controller.session.is_solo),
        *(Command.COACH, Command.WHY, Command.HIDE, Command.CHAT),
    ]
    usable = [each for each in dict.fromkeys(wanted) if each in rows and rows[each].choose]
    shown = usable[: 2 if view.seat is None else 4 if view.seat in view.state.playing else 3]
    labels = {each: text_of(row.label) for each, row in rows.items()} | {Command.WHY: _("Why?")}
    pairs = [(keys.COMMANDS[each], labels[each]) for each in rows if each in shown]
    more = [(keys.MORE, pgettext("menu", "More"))] * (len(rows) > len(shown) + 1)
    return [*pairs, *more, (keys.COMMANDS[Command.LEAVE], labels[Command.LEAVE])]


class CommandMenu(Dialog[str], OpenedByKey[str]):
    """Ends with the key of the row that is chosen. One that is off says why instead."""

    DEFAULT_CSS = "CommandMenu > Vertical { padding: 0; width: 56; }"
    FOOT = 2

    def __init__(
        self, rows: Callable[[], Sequence[Row]], is_waited_for: Callable[[], bool]
    ) -> None:
        super().__init__(Page())
        self._rows, self._is_waited_for = rows, is_waited_for

    def hints(self) -> Sequence[Hint]:
        return [Hint(keys.MORE, "", self.escape)]

    def fill(self) -> None:
        corner = say(f"{_('Esc')} {_('Close')}", "muted")
        if self._is_waited_for():
            corner = say(_("The game is waiting for you"), "bold reverse gold")
        rows = [self._shown(place, row) for place, row in enumerate(self._rows())]
        self.page = Page(pgettext("menu", "More"), rows, corner=corner)
        super().fill()

    def _shown(self, place: int, row: Row) -> Row:
        if row.choose:
            return row._replace(choose=partial(self.dismiss, row.key))
        explain = partial(self.menu("dialog").point_at, place)
        off = say(pgettext("command", "off"), "muted")
        return row._replace(label=toned(row.label, "muted"), value=off, choose=explain)

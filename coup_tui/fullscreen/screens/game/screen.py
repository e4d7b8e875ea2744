"""The game screen: the table, and what the player's keys and mouse do."""

from collections.abc import Callable
from functools import partial

from coup_protocol.wire.limits import MORE_TIME
from coup_tui.client.coach import ask_coach
from coup_tui.client.commands import command_rows
from coup_tui.client.explanation import explain
from coup_tui.client.invitations import offers_phones
from coup_tui.client.leaving import ask_to_leave
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit
from coup_tui.client.table_status import Command
from coup_tui.fullscreen.screens.game import keys
from coup_tui.fullscreen.screens.game.command_menu import CommandMenu, bottom_row
from coup_tui.fullscreen.screens.game.help_pages import (
    Overlay,
    Write,
    fairness_page,
    rules_page,
    why_page,
)
from coup_tui.fullscreen.screens.game.input import GameInput
from coup_tui.fullscreen.screens.phones import PHONES_KEY, show_phones
from coup_tui.text import Line, _, say


class GameScreen(GameInput):
    """Shows one game, until it ends or the player leaves."""

    async def wants_to_leave(self) -> bool:
        return await ask_to_leave(self.app, self.session, keys.away_hint())

    def commands(self) -> dict[Command, Row]:
        """Only these work."""
        handlers: dict[Command, Callable[[], object]] = {
            Command.RULES: self._show_rules,
            Command.WHY: self._show_why,
            Command.FAIRNESS: self._show_fairness,
            Command.CHAT: self.open_chat,
            Command.HIDE: self._toggle_hidden,
            Command.COACH: lambda: self.run_worker(self._advise(), group="coach", exclusive=True),
            Command.RESTART: partial(self.dismiss, Exit.RESTART),
            Command.LEAVE: lambda: self.run_worker(self._leave()),
        }
        return command_rows(self.controller, handlers)

    def key_labels(self) -> list[tuple[str, str]]:
        labels, watched = bottom_row(self.controller, self.commands()), self.watched_session
        if watched and offers_phones(watched, self.app.backend):
            labels.insert(-2, (PHONES_KEY, _("Phones")))
        return labels

    def time_offer(self) -> Line:
        if not self.game.may_ask_more_time:
            return ()
        offer = f" {MORE_TIME:g} s (×{self.game.more_times_left}) "
        return say(f"[{keys.COMMANDS[Command.MORE_TIME]}]", "bold gold") + say(offer, "muted")

    def follow(self) -> None:
        super().follow()
        if isinstance(self.app.screen, CommandMenu) and self.app.screen.is_mounted:
            self.app.screen.show_all()

    def _command(self, key: str) -> Callable[[], object] | None:
        if key == "escape":
            return partial(self._then_follow, self.controller.back)
        if key == "enter":
            return self.finish if self.controller.is_over else None
        if key == keys.MORE:
            return self._open_menu
        if key == PHONES_KEY and (watched := self.watched_session):
            return lambda: self.run_worker(show_phones(self, watched))
        row = next((row for row in self._menu_rows() if row.key == key), None)
        if row is None:
            return None
        if row.choose is None:
            return partial(self.show_notice, say(row.help, "gold"))
        return partial(self._then_follow, row.choose)

    def _menu_rows(self) -> list[Row]:
        rows = [row._replace(key=keys.COMMANDS[each]) for each, row in self.commands().items()]
        tell = _("A reaction, for the whole table to see.")
        reactions = [
            Row(say(_(r.label), "chat"), (), key, partial(self._react, r.text), help=tell, id=r.id)
            for key, r in keys.REACTIONS.items()
        ]
        return [*rows[:-1], *reactions, rows[-1]]

    def _then_follow(self, action: Callable[[], object]) -> None:
        action()
        if not self.is_gone:
            self.follow()

    def _open_menu(self) -> None:
        def run(key: str | None) -> None:
            if key and (command := self._command(key)):
                command()

        menu = CommandMenu(self._menu_rows, lambda: self.controller.prompt.urgent)
        menu.takes_typing = self.takes_typing
        self.app.push_screen(menu, run)

    def _show_rules(self) -> None:
        self._open(_("How to play"), partial(rules_page, self.game), Command.RULES)

    def _show_why(self) -> None:
        """The page stays as it is, however far the game goes on."""
        steps = explain(self.game, self.controller.narrator)
        self._open(_("Why did that happen?"), partial(why_page, steps), Command.WHY)

    def _show_fairness(self) -> None:
        title = _("Why this deal is fair")
        self._open(title, lambda width: fairness_page(self.game, width), Command.FAIRNESS)

    def _open(self, title: str, write: Write, command: Command) -> None:
        page = Overlay(title, write, keys.COMMANDS[command])
        page.takes_typing = self.takes_typing
        page.follow(self.controller.prompt.urgent)
        self.app.clear_notifications()  # One may have pointed to this page, and would cover it.
        self.app.push_screen(page)

    def _toggle_hidden(self) -> None:
        self.controller.hidden = not self.controller.hidden

    def _react(self, text: str) -> None:
        self.session.say(text)
        self.story.show_end()

    async def _leave(self) -> None:
        if await self.wants_to_leave():
            self.dismiss(Exit.LEAVE)

    async def _advise(self) -> None:
        if advice := await ask_coach(self.controller):
            self.story.add(advice[0], secret=True)
            self.story.show_end()
            self.point_at(advice[1])
        elif not isinstance(self.controller.topic, int) or self.controller.hidden:
            hint = _("Ask the coach when you have a choice to make, and your cards are showing.")
            self.show_notice(say(hint, "good"))

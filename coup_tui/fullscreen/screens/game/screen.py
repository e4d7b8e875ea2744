"""The game screen: the table, and the player's keys and mouse."""

import time
from collections.abc import Callable

from textual import events
from textual.app import ComposeResult
from textual.widgets import Input

from coup_protocol import GameScene
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client.coach import ask_coach
from coup_tui.client.invitations import offers_phones
from coup_tui.client.table_flow import Exit, leave_game_question
from coup_tui.client.table_status import Command, has_stepped_away
from coup_tui.fullscreen.screens.dialogs import TextField
from coup_tui.fullscreen.screens.game import keys
from coup_tui.fullscreen.screens.game.display import GameDisplay
from coup_tui.fullscreen.screens.game.help_pages import Overlay, fairness_page, rules_page
from coup_tui.fullscreen.screens.phones import PHONES_KEY, show_phones
from coup_tui.fullscreen.widgets.bars import KeyBar
from coup_tui.fullscreen.widgets.board import Board
from coup_tui.fullscreen.widgets.prompt import PromptBox
from coup_tui.text import _, say
from coup_tui.text.cells import Block


class GameScreen(GameDisplay):
    """Shows one game, until it ends or the player leaves."""

    DEFAULT_CSS = "GameScreen > TextField { dock: bottom; display: none; }"

    def compose(self) -> ComposeResult:
        yield from super().compose()
        hint = _("Say something: Enter sends it, Esc goes back to the game")
        self._chat = TextField(MAX_CHAT, placeholder=hint)
        yield self._chat

    def leave_question(self) -> tuple[str, str]:
        phones = self.app.backend.phones.names
        return leave_game_question(self.scene, self.session.is_solo, keys.away_hint(), phones)

    def key_labels(self) -> list[tuple[str, str]]:
        labels, watched = super().key_labels(), self.watched_session
        if watched and offers_phones(watched, self.app.backend):
            labels.insert(-1, (PHONES_KEY, _("Phones")))
        return labels

    def on_key(self, event: events.Key) -> None:
        key = event.character.lower() if event.character and event.is_printable else event.key
        if key in ("pageup", "pagedown"):
            self.story.page(-1 if key == "pageup" else 1)
        elif not self._chat.display:
            self._press(key, event.time)
        elif key == "escape":
            self._close_chat()

    def _press(self, key: str, when: float) -> None:
        controller = self.controller
        column = self.box.column_height
        steps = {"up": -1, "down": 1, "left": -column, "right": column, "tab": 1, "shift+tab": -1}
        picks_pointed = key == "enter" and controller.prompt.choices
        index = controller.cursor if picks_pointed else controller.index_of(key)
        command = self._command(key)
        known = key in steps or command is not None
        if not controller.guard.admits(key, when, answers=index is not None, known=known):
            if key not in steps:
                return
        elif index is not None:
            self._choose(index)
        elif command:
            command()
        if key in steps:
            controller.move_cursor(steps[key])
            self.draw_prompt()

    def _command(self, key: str) -> Callable[[], object] | None:
        if key == "escape":
            return self._back
        if key == "enter":
            return self.finish if self.controller.is_over else None
        if key == PHONES_KEY and (watched := self.watched_session):
            return lambda: self.run_worker(show_phones(self, watched))
        commands: dict[Command, Callable[[], object]] = {
            Command.RULES: lambda: self._open(_("How to play"), rules_page, key),
            Command.FAIRNESS: lambda: self._open(_("Why this deal is fair"), fairness_page, key),
            Command.CHAT: self._open_chat,
            Command.HIDE: self._toggle_hidden,
            Command.COACH: lambda: self.run_worker(self._advise(), group="coach", exclusive=True),
            Command.STEP_AWAY: self._toggle_away,
            Command.LEAVE: lambda: self.run_worker(self._ask_to_leave()),
        }
        return next((commands[c] for c in self.commands() if keys.COMMANDS[c] == key), None)

    def _choose(self, index: int) -> None:
        controller = self.controller
        controller.cursor = index
        controller.choose(controller.topic, controller.prompt.choices[index].answer)
        self.follow()

    def _click(self, index: int | None, mouse: events.MouseEvent) -> None:
        if index is None or index >= len(self.controller.prompt.choices):
            return
        if self.controller.guard.admits(f"click {mouse.screen_offset}", mouse.time, answers=True):
            self._choose(index)

    def on_prompt_box_pointed(self, event: PromptBox.Pointed) -> None:
        if isinstance(event.mouse, events.Click):
            self._click(event.index, event.mouse)
        else:
            self.controller.move_cursor(event.index - self.controller.cursor)
            self.draw_prompt()

    def on_board_seat_clicked(self, event: Board.SeatClicked) -> None:
        key = self.controller.target_keys.get(event.seat, "")
        self._click(self.controller.index_of(key), event.mouse)

    def on_key_bar_clicked(self, event: KeyBar.Clicked) -> None:
        if command := self._command(event.key):
            command()

    def _back(self) -> None:
        self.controller.back()
        self.follow()

    def _toggle_hidden(self) -> None:
        self.controller.hidden = not self.controller.hidden
        self.follow()

    def _toggle_away(self) -> None:
        self.session.step_away(not has_stepped_away(self.scene))

    def _open(self, title: str, write: Callable[[GameScene, int], Block], key: str) -> None:
        page = Overlay(title, lambda width: write(self.game, width), key)
        page.follow(self.controller.prompt.urgent)
        self.app.clear_notifications()  # One may have pointed to this page, and would cover it.
        self.app.push_screen(page)

    async def _ask_to_leave(self) -> None:
        if await self.app.confirm(*self.leave_question(), _("Leave"), _("Stay")):
            self.dismiss(Exit.LEAVE)

    def _open_chat(self) -> None:
        self._chat.display, self._chat.value = True, ""
        self.set_focus(self._chat, scroll_visible=False)

    def _close_chat(self) -> None:
        self._chat.display = False
        self.set_focus(None)
        now = time.monotonic()
        self.controller.guard.admits("enter", now, answers=False, known=False)
        self.controller.guard.new_prompt(now)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value.strip():
            self.session.say(event.value)
            self.story.show_end()
        self._close_chat()

    async def _advise(self) -> None:
        if advice := await ask_coach(self.controller):
            self.story.add(advice[0], secret=True)
            self.story.show_end()
            self.point_at(advice[1])
        elif not isinstance(self.controller.topic, int) or self.controller.hidden:
            hint = _("Ask the coach when you have a choice to make, and your cards are showing.")
            self.show_notice(say(hint, "good"))

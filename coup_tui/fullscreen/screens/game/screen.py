"""The game screen: the table, and the player's keys and mouse."""

import asyncio
import time
from collections.abc import Callable
from random import Random

from textual import events
from textual.app import ComposeResult
from textual.widgets import Input

from coup_protocol import GameScene
from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client.coach import coach_line
from coup_tui.client.fairness_help import fairness_page
from coup_tui.client.leaving import leave_question
from coup_tui.client.rules_help import game_aid
from coup_tui.fullscreen.screens.dialogs import Confirm, TextField
from coup_tui.fullscreen.screens.game import keys
from coup_tui.fullscreen.screens.game.overlay import Overlay
from coup_tui.fullscreen.screens.game.table import TableScreen
from coup_tui.fullscreen.widgets.bars import KeyBar
from coup_tui.fullscreen.widgets.board import Board
from coup_tui.fullscreen.widgets.prompt import PromptBox
from coup_tui.text.cells import Block
from coup_tui.text.i18n import _
from coup_tui.text.narration import say


class GameScreen(TableScreen):
    """Shows one game. It ends with True when the game does, or with False if the player leaves."""

    DEFAULT_CSS = "GameScreen > TextField { dock: bottom; display: none; }"

    def compose(self) -> ComposeResult:
        yield from super().compose()
        hint = _("Say something: Enter sends it, Esc goes back to the game")
        self._chat = TextField(limit=MAX_CHAT, placeholder=hint)
        yield self._chat

    def leave_question(self) -> tuple[str, str]:
        return leave_question(self.scene, self.session.is_solo)

    def on_key(self, event: events.Key) -> None:
        key = event.character.lower() if event.character and event.is_printable else event.key
        if key in ("pageup", "pagedown"):
            self.story.page(-1 if key == "pageup" else 1)
        elif self._chat.display:
            self._type(event)
        else:
            self._press(key, event.time)

    def _type(self, event: events.Key) -> None:
        """The keys that the chat line left, and those that were read before it had the focus."""
        if event.key == "escape":
            self._close_chat()
        elif event.character and event.is_printable:
            self._chat.insert_text_at_cursor(event.character)

    def _press(self, key: str, when: float) -> None:
        controller = self.controller
        column = self.box.column_height
        steps = {"up": -1, "down": 1, "left": -column, "right": column, "tab": 1, "shift+tab": -1}
        index = (
            controller.cursor
            if key == "enter" and controller.prompt.choices
            else controller.index_of(key)
        )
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
            return self.finish if self.is_over else None
        offered = dict(self.key_hints())
        commands: dict[str, Callable[[], object]] = {
            keys.RULES: lambda: self._open(_("How to play"), game_aid, key),
            keys.FAIRNESS: lambda: self._open(_("Why this deal is fair"), fairness_page, key),
            keys.CHAT: self._open_chat,
            keys.HIDE: self._toggle_hidden,
            keys.COACH: lambda: self.run_worker(self._advise(), "coach", "coach", exclusive=True),
            keys.STEP_AWAY: self._toggle_away,
            keys.LEAVE: self._ask_to_leave,
        }
        return commands[key] if key in offered else None

    def _choose(self, index: int) -> None:
        if self.session.scene is not self.scene:
            topic = self.controller.topic
            self.follow()
            if self.controller.topic != topic or index >= len(self.controller.prompt.choices):
                return  # The key was for a prompt that has just been overtaken.
        self.controller.choose(index, self.scene, self.game)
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

    def on_board_picked(self, event: Board.Picked) -> None:
        self._click(
            self.controller.index_of(self.controller.target_keys.get(event.seat, "")), event.mouse
        )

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
        self.session.step_away(not (self.scene.me and self.scene.me.autopilot))

    def _open(self, title: str, write: Callable[[GameScene, int], Block], key: str) -> None:
        sheet = Overlay(title, lambda width: write(self.game, width), key)
        sheet.follow(self.controller.prompt.urgent)
        self.app.clear_notifications()  # One may have pointed to this sheet, and would cover it.
        self.app.push_screen(sheet)

    def _ask_to_leave(self) -> None:
        def answered(leave: bool | None) -> None:
            if leave:
                self.dismiss(False)

        self.app.push_screen(Confirm(*self.leave_question(), _("Leave"), _("Stay")), answered)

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
        from coup_engine.bots.coach import advise

        topic, game = self.controller.topic, self.game
        if not isinstance(topic, int) or self.controller.hidden:
            hint = _("Ask the coach when you have a choice to make, and your cards are showing.")
            return self.show_notice(say(hint, "good"))
        advice = await asyncio.to_thread(advise, game.view, list(game.events), Random(topic))
        if self.controller.topic == topic and not self.controller.hidden:
            self.story.add(coach_line(advice, self.narrator), secret=True)
            self.story.show_end()
            self.point_at(advice.move)
        return None

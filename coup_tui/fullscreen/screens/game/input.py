"""The game's keys, mouse and chat line. Nothing is played on a slip, or on a word typed astray."""

import time
from collections.abc import Callable
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.widgets import Input

from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client.prompt_controller import TableSession, Topic
from coup_tui.client.prompts.base import Answer
from coup_tui.client.table_status import Command
from coup_tui.fullscreen.screens.dialogs import TextField
from coup_tui.fullscreen.screens.game import keys
from coup_tui.fullscreen.screens.game.display import GameDisplay
from coup_tui.fullscreen.screens.game.stray_typing import OpenedByKey, StrayTyping, Stroke
from coup_tui.fullscreen.widgets.bars import KeyBar
from coup_tui.fullscreen.widgets.board import Board
from coup_tui.fullscreen.widgets.prompt import PromptBox
from coup_tui.fullscreen.widgets.timer import OneShotTimer
from coup_tui.text import _, say, toned

_ONLY_SHOWING = (
    Command.CHAT,
    Command.RULES,
    Command.WHY,
    Command.FAIRNESS,
    Command.COACH,
    Command.HIDE,
)
_HARMLESS_KEYS = (keys.MORE, *(keys.COMMANDS[each] for each in _ONLY_SHOWING))
_LAST_MOMENT = 0.3  # An answer waits no longer than until this many seconds are left.


class GameInput(GameDisplay):
    """A letter that could cost something waits a moment. A word goes to the chat line instead."""

    DEFAULT_CSS = "GameInput > TextField { dock: bottom; display: none; }"

    def __init__(self, session: TableSession) -> None:
        super().__init__(session)
        self._typing, self._character = StrayTyping(), ""
        self._waiting: Callable[[], object] | None = None
        self._wait = OneShotTimer(self, self._act)
        self._was_hidden = False  # before the first letter
        self._remarked = 0

    def _command(self, key: str) -> Callable[[], object] | None:
        """What a key does that is no answer."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from super().compose()
        hint = _("Say something: Enter sends it, Esc goes back to the game")
        self._chat = TextField(MAX_CHAT, placeholder=hint)
        self._chat.select_on_focus = False
        yield self._chat

    def follow(self) -> None:
        super().follow()
        if len(remarks := self.controller.remarks) > self._remarked:
            self._remarked = len(remarks)
            self.show_notice(remarks[-1])

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self._character = event.character or ""  # as typed, and not the key at its place
        await super().on_event(event)

    def on_key(self, event: events.Key) -> None:
        if event.key in ("pageup", "pagedown"):
            self.story.page(-1 if event.key == "pageup" else 1)
        elif self._chat.display:
            if event.key == "escape":
                self._close_chat()
        elif event.character and event.is_printable:
            self._type(event.character.lower(), event.time)
        else:
            self._press_special(event.key, event.time)
            if self._chat.display:  # The Enter that has opened the chat line must not send it.
                event.stop()

    def takes_typing(self, event: events.Key) -> bool:
        """Takes a key from the screen that the letter before it has opened, if they are a word."""
        self._character = event.character or ""
        is_text = event.is_printable and self._typing.goes_on_with(self._character, event.time)
        if is_text:
            self._type(self._character.lower(), event.time)
        return is_text

    def _type(self, key: str, when: float) -> None:
        controller, is_second = self.controller, len(self._typing.text) == 1
        if is_second and not self._waiting and key in controller.target_keys.values():
            self._typing.end()
        stroke = self._typing.add(self._character or key, when)
        if stroke is Stroke.PAIR:  # The chat line stays shut, or it would swallow the next key.
            controller.guard.admits(key, when, answers=False, known=False)
            self._undo_first_letter()
            hint = _("One key at a time. To chat, press {key} first.")
            self.show_notice(say(hint.format(key=keys.COMMANDS[Command.CHAT]), "bold good"))
        elif stroke in (Stroke.TYPING, Stroke.PASTE):
            controller.guard.admits(key, when, answers=False, known=False)
            self._defer(self._move_to_chat, keys.TYPING * (stroke is Stroke.PASTE))
        elif self._waiting and stroke is Stroke.REPEAT:
            controller.guard.admits(key, when, answers=False, known=False)
            if is_second:  # as in "aah"
                self._defer(self._waiting, self._patience())
        else:
            self._act()  # Its time is up, though its timer may be late.
            self._was_hidden = controller.hidden
            if begins_no_word := key.isdecimal() or key in keys.REACTIONS:
                self._typing.end()
            self._press(key, when, 0 if begins_no_word else self._patience())

    def _press_special(self, key: str, when: float) -> None:
        """Enter ends the wait at once, and any other key drops what was waiting."""
        if key == "enter" and not self._waiting and self._typing.was_text_at(when):
            self._move_to_chat()
        elif not (self._waiting and key == "enter"):
            self._defer(None)
            self._typing.end()
            self._press(key, when)
        elif self.controller.guard.admits(key, when, answers=False):  # and so not part of a paste
            self._act()
            self._typing.end()

    def _press(self, key: str, when: float, patience: float = 0) -> None:
        controller = self.controller
        column = self.box.column_height
        steps = {"up": -1, "down": 1, "left": -column, "right": column, "tab": 1, "shift+tab": -1}
        picks_pointed = key == "enter" and controller.prompt.choices
        index = controller.cursor if picks_pointed else controller.index_of(key)
        command, late = self._command(key), controller.late_answer(key, when)
        known = key in steps or command is not None
        admitted = controller.guard.admits(key, when, answers=index is not None, known=known)
        if key in steps:
            controller.move_cursor(steps[key])
            self.draw_prompt()
        elif admitted and index is not None and not controller.prompt.choices[index].is_barred:
            self._choose(index, patience)
        elif late:
            self._defer(partial(self._answer, *late), patience)
        elif admitted and index is not None:
            controller.cursor = index
            self.draw_prompt()
        elif admitted and command:
            self._defer(command, 0 if key in _HARMLESS_KEYS else patience)

    def _patience(self) -> float:
        timer = self.game.countdown if self.game.asked else None
        left = timer.ends - time.monotonic() - _LAST_MOMENT if timer else keys.TYPING
        return max(min(left, keys.TYPING), 0)

    def _defer(self, action: Callable[[], object] | None, seconds: float = 0) -> None:
        """Do this after so long, in place of whatever was waiting."""
        if self._waiting:
            if action is not self._waiting:  # Or a later Enter would play what has been dropped.
                self.controller.cursor = self.controller.prompt.start
            self.clear_notice()
        self._waiting = action if seconds else None
        self._wait.set(seconds or None)
        if action and not seconds:
            action()

    def _act(self) -> None:
        self._defer(self._waiting)

    def _choose(self, index: int, patience: float = 0) -> None:
        controller, choice = self.controller, self.controller.prompt.choices[index]
        self._defer(None)
        controller.cursor = index
        patience *= not controller.is_harmless(choice.answer)
        self._defer(partial(self._answer, controller.topic, choice.answer), patience)
        if self._waiting:
            self.show_notice(toned(choice.label + say("…"), "bold gold"))

    def _answer(self, topic: Topic | None, answer: Answer) -> None:
        self.controller.choose(topic, answer)
        if self.controller.has_sent_answer:  # It goes out first, and soon comes back as news.
            self.follow_soon()
        else:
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

    def open_chat(self, text: str = "") -> None:
        self._typing.end()
        self._chat.display, self._chat.value = True, text
        self._chat.cursor_position = len(text)
        self.set_focus(self._chat, scroll_visible=False)

    def _undo_first_letter(self) -> None:
        """Whatever it has opened or shown is put back."""
        self._defer(None)
        self.controller.aiming, self.controller.hidden = None, self._was_hidden
        self.controller.cursor = self.controller.prompt.start
        if isinstance(self.app.screen, OpenedByKey):
            self.app.screen.dismiss()
        self.follow()

    def _move_to_chat(self) -> None:
        self._undo_first_letter()
        self.open_chat(self._typing.end()[:MAX_CHAT])
        hint = _("To chat, press {key} first. Enter sends this, and Esc drops it.")
        self.show_notice(say(hint.format(key=keys.COMMANDS[Command.CHAT]), "bold good"))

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

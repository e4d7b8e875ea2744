"""A prompt as a keyboard meets it: a key for each choice, a cursor, and a guard."""

import time
from collections.abc import Callable

from coup_engine import Move
from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.session import TableSession
from coup_tui.fullscreen.screens.game.key_guard import KeyGuard
from coup_tui.fullscreen.screens.game.keys import key_for, prompt_hints


class KeyedPrompt(PromptController):
    def __init__(self, session: TableSession, permits: Callable[[Move], bool]) -> None:
        super().__init__(session, prompt_hints(), permits)
        self.keys: list[str] = []
        self.cursor = 0
        self.guard = KeyGuard()

    def follow(self) -> None:
        topic, before = self.topic, [choice.answer for choice in self.prompt.choices]
        super().follow()
        answers = [choice.answer for choice in self.prompt.choices]
        self.keys = [key_for(answer, self.game.view) for answer in answers]
        if topic != self.topic:
            self.guard.new_prompt(time.monotonic())
        if (topic, before) != (self.topic, answers):
            self.cursor = self.prompt.start

    def index_of(self, key: str) -> int | None:
        return self.keys.index(key) if key in self.keys else None

    def move_cursor(self, steps: int) -> None:
        if self.keys:
            self.cursor = (self.cursor + steps) % len(self.keys)

    def point_at(self, move: Move) -> None:
        for index, choice in enumerate(self.prompt.choices):
            if choice.answer == move or choice.answer is move.verb:
                self.cursor = index

    @property
    def target_keys(self) -> dict[int, str]:
        """By seat, while a target is being picked."""
        answers = zip((choice.answer for choice in self.prompt.choices), self.keys, strict=True)
        return {a.target: key for a, key in answers if isinstance(a, Move) and a.target is not None}

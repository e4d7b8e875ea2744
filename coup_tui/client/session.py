"""What the game screen needs of a session. The tutorial and tests have their own."""

from collections.abc import Callable
from typing import Protocol

from coup_engine import Move
from coup_protocol import Problem, Scene


class TableSession(Protocol):
    @property
    def scene(self) -> Scene:
        """The latest. Its times are on `time.monotonic()`."""

    @property
    def is_solo(self) -> bool: ...

    def subscribe(
        self, on_change: Callable[[], None], on_notice: Callable[[Problem], None] | None = None
    ) -> Callable[[], None]:
        """Returns what ends the subscription."""

    def play(self, question_number: int, move: Move) -> None: ...

    def open_seed(self, consent: bool) -> None: ...

    def say(self, text: str) -> None: ...

    def step_away(self, away: bool) -> None: ...

    def go_on(self) -> None: ...

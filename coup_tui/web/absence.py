"""A phone that is asleep or gone. Its session plays its part in the deal, and its timers run.

Where no timer ends the wait, or each prompt costs a whole one, the table soon plays on around it.
"""

from coup_protocol import Kind, Scene
from coup_protocol.net import Session
from coup_tui.web import limits


class Absence:
    def __init__(self) -> None:
        self._seconds = self._awaited = 0.0
        self._has_stepped_away = self.has_stood_up = False

    def count(self, seconds: float, session: Session | None) -> None:
        self._seconds += seconds
        if session and _is_awaited(session.scene):
            self._awaited += seconds
        if session and self._awaited >= limits.WAIT_FOR_ABSENT:
            self._awaited = 0.0
            if _holds_cards(session.scene):
                session.step_away(True)
                self._has_stepped_away = True
            else:
                session.sit(False)
                self.has_stood_up = True

    def is_too_long(self, session: Session | None) -> bool:
        if session is None:
            return self._seconds > limits.KEEP_OTHERS
        return self._seconds > limits.KEEP_SEAT and not _holds_cards(session.scene)

    def end(self, session: Session | None) -> None:
        """Undo what was done for the player."""
        if session and self._has_stepped_away:
            session.step_away(False)
        if session and self.has_stood_up:
            session.sit(True)
        self._seconds = self._awaited = 0.0
        self._has_stepped_away = self.has_stood_up = False


def _holds_cards(scene: Scene) -> bool:
    game = scene.game
    return bool(game and not game.report and game.view.seat in game.view.state.playing)


def _is_awaited(scene: Scene) -> bool:
    if (me := scene.me) is None:
        return False
    if scene.game and not scene.game.report:
        return scene.game.asked and not me.autopilot
    wants_to_start = any(m.ready and m.kind is not Kind.BOT for m in scene.lobby.seated)
    return me.seated and not me.ready and wants_to_start

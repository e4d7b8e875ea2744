"""One seat's eyes on a game: its cards, and the events that it may see."""

from coup_engine.events import Event
from coup_engine.view import Sight, secret_events
from coup_protocol.core.judge.play import Beat
from coup_protocol.dealer import Secrets


class Eyes:
    """With no secrets, a spectator's."""

    def __init__(self, secrets: Secrets | None = None) -> None:
        self.secrets = secrets
        self.sight = Sight()
        self.events: list[Event] = []

    def watch(self, beat: Beat) -> list[Event]:
        """Take in a beat. Returns what this seat alone learned from it."""
        learned: list[Event] = []
        if self.secrets:
            before, self.sight = self.sight, self.secrets.sight(beat.dealer)
            if beat.operation:
                learned = secret_events(beat.operation, self.secrets.seat, before, self.sight)
        self.events += learned + beat.events
        return learned

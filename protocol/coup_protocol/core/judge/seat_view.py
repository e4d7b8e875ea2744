"""What one seat sees of a game."""

from coup_engine.events import Event
from coup_engine.view import Sight, secret_events
from coup_protocol.core.judge.play import Change
from coup_protocol.dealer import Secrets


class SeatView:
    """The seat's cards, and the events that it may see. With no secrets, a spectator's."""

    def __init__(self, secrets: Secrets | None = None) -> None:
        self.secrets = secrets
        self.sight = Sight()
        self.events: list[Event] = []

    def take_in(self, change: Change) -> list[Event]:
        """Take in a change. Returns what this seat alone learned from it."""
        learned: list[Event] = []
        if self.secrets:
            before, self.sight = self.sight, self.secrets.sight(change.dealer)
            if change.operation:
                learned = secret_events(change.operation, self.secrets.seat, before, self.sight)
        self.events += learned + change.events
        return learned

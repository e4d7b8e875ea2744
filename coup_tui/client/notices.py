"""What happens around a game: getting in, notices from the session, lost contact, and chat."""

from collections.abc import Sequence
from typing import NamedTuple

from coup_protocol import ChatLine, Contact, Reason, Scene
from coup_protocol.net import Stage
from coup_tui.text import N_, _

LOST_RACES = (Reason.CHALLENGED_FIRST, Reason.BLOCKED_FIRST, Reason.TOO_LATE)
"""Another player was quicker. That is part of the game, and no cause for a warning."""

KEPT_IN_THE_STORY = (Reason.ANSWER_HELD_BACK, Reason.CARD_MAY_BE_SEEN)

STAGES = {
    Stage.RELAY: N_("Reaching the relay…"),
    Stage.HOST: N_("Knocking at the table…"),
    Stage.SEAT: N_("Asking to be let in…"),
}

NO_RELAY = N_("No relay answers: it is down, or this machine is offline. Still trying…")


class ContactWords(NamedTuple):
    warning: str  # wherever the player is
    title: str  # and `advice`, in place of a prompt
    advice: str
    log_line: str  # from a host or a bot with no screen


LOST_CONTACT = {
    Contact.SEARCHING: ContactWords(
        N_("Lost the host: searching for the table…"),
        N_("The host is out of reach"),
        N_("Trying it again, and calling the other players. A short break costs no seat."),
        "looking for the host",
    ),
    Contact.OUTNUMBERED: ContactWords(
        N_("Half the table or more is out of reach: waiting for them…"),
        N_("The game is on hold"),
        N_("The others may be playing on without you, so only a player can drop them."),
        "waiting for most of the table",
    ),
}


def game_warning(scene: Scene) -> str:
    """Why the game stands still, or nothing. A dead relay is named, as the likelier cause."""
    if (words := LOST_CONTACT.get(scene.contact)) is None:
        return ""
    if scene.lacks_relay:
        return _(NO_RELAY)
    if scene.contact is Contact.OUTNUMBERED and scene.game and len(scene.game.players) == 2:
        return _("A player is out of reach: waiting…")
    return _(words.warning)


class ChatCursor:
    """How far a viewer has read the chat."""

    def __init__(self, read: int = 0) -> None:
        self._read = read

    def take(self, scene: Scene) -> Sequence[ChatLine]:
        """The lines that have come since the last call."""
        fresh, self._read = scene.chat_count - self._read, scene.chat_count
        return scene.chat[-fresh:] if fresh > 0 else ()

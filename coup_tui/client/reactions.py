"""One-key reactions. Each travels as a fixed line of chat, which 0.1.0 shows as it is."""

from typing import NamedTuple

from coup_protocol import ChatLine, Scene
from coup_tui.client.notices import ChatCursor
from coup_tui.text import N_, Line, _, fill, say, toned

SECONDS_AT_SEAT = 4.0


class Reaction(NamedTuple):
    """`label` and `sentence` are translated where they are shown."""

    id: str
    text: str  # on the wire, so it never changes
    label: str  # on its button, and at the seat
    sentence: str


REACTIONS = (
    Reaction("applause", "*applauds*", N_("Bravo!"), N_("{name} applauds.")),
    Reaction("laugh", "*laughs*", N_("Ha ha!"), N_("{name} laughs.")),
    Reaction("gasp", "*gasps*", N_("Oh!"), N_("{name} gasps.")),
    Reaction("doubt", "*raises an eyebrow*", N_("Hmm…"), N_("{name} raises an eyebrow.")),
    Reaction("groan", "*groans*", N_("Ouch!"), N_("{name} groans.")),
)
_BY_TEXT = {reaction.text: reaction for reaction in REACTIONS}


def reaction_in(chat: ChatLine) -> Reaction | None:
    return _BY_TEXT.get(chat.text)


def chat_line(chat: ChatLine) -> Line:
    """What is shown for a line of chat, be it a message or a reaction."""
    if reaction := reaction_in(chat):
        return toned(fill(_(reaction.sentence), name=say(chat.name, "bold")), "italic chat")
    return (f"{chat.name} › ", "bold chat"), (chat.text, "chat")


class RecentReactions:
    """Each person's latest, for as long as it stays at their seat."""

    def __init__(self, scene: Scene) -> None:
        self._chat = ChatCursor(scene.chat_count)
        self._latest: dict[str, tuple[Reaction, float]] = {}

    def follow(self, scene: Scene, now: float) -> None:
        for chat in self._chat.take(scene):
            if reaction := reaction_in(chat):
                self._latest[chat.name] = reaction, now + SECONDS_AT_SEAT

    def showing(self, now: float) -> dict[str, Reaction]:
        """By name. Spectators are there too."""
        return {name: reaction for name, (reaction, ends) in self._latest.items() if now < ends}

    def next_change(self, now: float) -> float | None:
        """In how many seconds one of them goes."""
        return min((ends - now for _r, ends in self._latest.values() if now < ends), default=None)

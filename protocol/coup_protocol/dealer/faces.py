"""The points that stand for cards. All copies of a character share one, so none can be tracked."""

from collections.abc import Iterable

from coup_engine.cards import Character
from coup_protocol.crypto.elgamal import Ciphertext, Pile, encode_pile
from coup_protocol.crypto.group import named_point
from coup_protocol.crypto.primitives import digest

FACES = {character: named_point(f"card {character.value}") for character in Character}
CHARACTERS = {face: character for character, face in FACES.items()}
BLANK = named_point("blank")


def face_up(cards: Iterable[Character]) -> Pile:
    """The cards as a pile that anybody can read."""
    return tuple(Ciphertext.plain(FACES[card]) for card in cards)


def fingerprint(court: Pile) -> bytes:
    """A hash that fixes the order of a shuffled Court and tells nothing of it."""
    return digest("fingerprint", encode_pile(court))

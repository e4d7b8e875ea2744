"""What the engine asks of players."""

from enum import StrEnum

from msgspec import Struct

from coup_engine.cards import Cards, Character


class Claim(Struct, frozen=True):
    """A seat's word that it holds a character or, if it `denies`, that it holds none."""

    seat: int
    character: Character
    blocks: bool = False
    denies: bool = False

    def is_true(self, hand: Cards) -> bool:
        return (self.character in hand) != self.denies


class Cause(StrEnum):
    """Why a card is lost."""

    COUP = "coup"
    ASSASSINATION = "assassination"
    WRONG_CHALLENGE = "wrong challenge"
    FAILED_CLAIM = "failed claim"


class Question(Struct, frozen=True):
    """`seats` have yet to answer. `number` stays the same while they do, and is never reused."""

    number: int
    seats: tuple[int, ...]


class ChooseAction(Question, frozen=True):
    pass


class ChallengeWindow(Question, frozen=True):
    claim: Claim


class BlockWindow(Question, frozen=True):
    characters: Cards


class AnswerChallenge(Question, frozen=True):
    claim: Claim
    challenger: int


class LoseCard(Question, frozen=True):
    cause: Cause


class ChooseKeep(Question, frozen=True):
    """After an exchange's draw: which cards to keep."""

    count: int


class DraftPick(Question, frozen=True):
    pass


class ChooseShow(Question, frozen=True):
    """Which card to show to the Inquisitor at seat `to`."""

    to: int


class Judge(Question, frozen=True):
    """Whether the examined card is returned or discarded."""

    holder: int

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
        """Whether a seat with these hidden cards is telling the truth."""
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
    """Which action to take: the question that opens a turn."""


class ChallengeWindow(Question, frozen=True):
    """Whether to challenge `claim` or pass. The first challenge closes it for everybody."""

    claim: Claim


class BlockWindow(Question, frozen=True):
    """Whether to block as one of `characters` or pass. The first block closes it for everybody."""

    characters: Cards


class AnswerChallenge(Question, frozen=True):
    """Whether to prove `claim`, or to concede by revealing a card and losing it."""

    claim: Claim
    challenger: int


class LoseCard(Question, frozen=True):
    """Which card to turn face up for good."""

    cause: Cause


class ChooseKeep(Question, frozen=True):
    """After an exchange's draw: which cards to keep."""

    count: int


class DraftPick(Question, frozen=True):
    """Which character to take as the second card, in a two-player draft."""


class ChooseShow(Question, frozen=True):
    """Which card to show to the Inquisitor at seat `to`."""

    to: int


class Judge(Question, frozen=True):
    """Whether the examined card is returned or discarded."""

    holder: int

"""What one seat knows: the public state and its own cards."""

from collections.abc import Sequence

from msgspec import Struct

from coup_engine import events as e
from coup_engine import operations as ops
from coup_engine import questions as q
from coup_engine.cards import Cards, Character, without
from coup_engine.legality import legal_moves
from coup_engine.moves import Move, Verb, actions_for
from coup_engine.state import State

_ONE_CARD = frozenset({q.AnswerChallenge, q.LoseCard, q.ChooseShow, q.DraftPick})


class Sight(Struct, frozen=True):
    """What a dealer lets one seat see."""

    hand: Cards = ()  # sorted; during an exchange it includes the drawn cards
    shown: Character | None = None  # the card last shown by or to this seat in an examination
    picked: Character | None = None  # its pick in the draft
    drawn: Cards = ()  # its latest draw, sorted: in an exchange, the new cards of the hand


class View(Struct, frozen=True):
    """The game as one seat sees it. A spectator's `seat` is None."""

    state: State
    seat: int | None = None
    sight: Sight = Sight()
    secret_number: int = 0  # known to this seat alone; it picks the card of a default move

    @property
    def hand(self) -> Cards:
        """This seat's hidden cards, sorted. A spectator has none."""
        return self.sight.hand

    @property
    def question(self) -> q.Question | None:
        """What this seat is being asked, if anything."""
        question = self.state.question
        return question if question and self.seat in question.seats else None

    @property
    def moves(self) -> Sequence[Move]:
        """This seat's legal moves."""
        return () if self.seat is None else legal_moves(self.state, self.seat, self.sight.hand)

    def unseen(self, character: Character) -> int:
        """How many copies, at most, lie in the Court or in other players' hands."""
        rules, size = self.state.rules, len(self.state.seats)
        copies = rules.copies(size)
        if self.sight.picked not in (None, character):
            copies -= 1  # this seat left its own copy in its draft pile
        return copies - self.state.dead.count(character) - self.sight.hand.count(character)

    def claim_of(self, move: Move) -> q.Claim | None:
        """The claim that this seat would make with the move."""
        if self.seat is None:
            return None
        if move.verb is Verb.BLOCK:
            return q.Claim(self.seat, move.cards[0], blocks=True)
        action = actions_for(self.state.rules).get(move.verb)
        if action is None or action.claim is None:
            return None
        return q.Claim(self.seat, action.claim, denies=action.denies)

    def is_bluff(self, move: Move) -> bool:
        """Whether the move makes a claim that this seat's hand does not bear out."""
        claim = self.claim_of(move)
        return claim is not None and not claim.is_true(self.sight.hand)

    def default_move(self) -> Move:
        """The move that is made when time runs out. It blocks only with a card of the hand."""
        question = self.question
        if type(question) is q.ChooseKeep:
            return Move(Verb.KEEP, cards=without(self.hand, self.sight.drawn))
        if type(question) is q.AnswerChallenge and question.claim.is_true(self.hand):
            if question.claim.denies:
                return Move(Verb.PROVE, cards=self.hand)
            return Move(Verb.REVEAL, cards=(question.claim.character,))
        moves = self.moves
        if type(question) not in _ONE_CARD:
            blocks = [move for move in moves if move.verb is Verb.BLOCK and not self.is_bluff(move)]
            # Pass, income, a legal coup and returning an examined card each head their list.
            moves = blocks or moves[:1]
        # Any fixed order of the cards would tell the table about the one that stays hidden.
        return moves[self.secret_number % len(moves)]


def secret_events(
    operation: ops.Operation, seat: int, before: Sight, after: Sight
) -> list[e.Event]:
    """What a seat learned from a finished operation, for a dealer that gives only sights."""
    if isinstance(operation, ops.Show) and operation.to == seat and after.shown:
        return [e.Saw(seat, operation.seat, after.shown)]
    if isinstance(operation, ops.Draw | ops.Pick) and len(after.hand) > len(before.hand):
        return [e.Drew(seat, without(after.hand, before.hand))]
    if isinstance(operation, ops.Return) and operation.seat == seat:
        return [e.Returned(seat, without(before.hand, after.hand))]
    return []

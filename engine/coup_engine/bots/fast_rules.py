"""The rules once more, small and mutable, because play-outs need speed that the engine lacks.

There are no events, checks or leavers here. A test holds it to the engine move for move.
"""

from abc import ABC, abstractmethod

from coup_engine import questions as q
from coup_engine.cards import Cards, Character, Side
from coup_engine.moves import Action, Move, Verb, actions_for
from coup_engine.state import AutoStep, State

# Looking a member up on an enum is slow.
_CONVERT, _EMBEZZLE, _EXAMINE = Verb.CONVERT, Verb.EMBEZZLE, Verb.EXAMINE


class FastSeat:
    __slots__ = ("claims", "coins", "hand", "seat", "side")

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.hand: Cards = ()
        self.coins = 0
        self.side: Side | None = None
        self.claims: Cards = ()  # the characters that it has claimed


class FastRules(ABC):
    """Plays on from one position as often as it is asked to. A subclass makes the choices."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.actions = actions_for(state.rules)
        self.players = [FastSeat(seat) for seat in range(len(state.seats))]
        self._dead_at_first = {card: state.dead.count(card) for card in state.rules.characters}
        self._playing = [self.players[seat] for seat in state.playing]

    def reset(self, hands: list[Cards], court: list[Character]) -> None:
        """Go back to the position, with these hidden cards."""
        state, turn = self.state, self.state.turn
        for player in self._playing:
            seat = state.seats[player.seat]
            player.hand, player.coins = hands[player.seat], seat.coins
            player.side, player.claims = seat.side, seat.claims
        self.alive = self._playing.copy()
        self.court = court.copy()
        self.dead = self._dead_at_first.copy()
        self.reserve = state.reserve
        self.actor = self.players[turn.actor]
        self.action = turn.action or self.actions[Verb.INCOME]
        self.target = None if turn.target is None else self.players[turn.target]
        if self.target is not None and self.target not in self.alive:
            self.target.coins = state.seats[self.target.seat].coins  # out, but may yet be robbed

    def answer(self, seat: int, move: Move) -> None:
        """Answer the position's question with the move, and play on to the end of the turn."""
        player, question = self.players[seat], self.state.question
        assert question
        if isinstance(question, q.ChooseAction):
            target = None if move.target is None else self.players[move.target]
            self.act(self.actions[move.verb], target)
        elif isinstance(question, q.ChallengeWindow | q.BlockWindow):
            rest = [self.players[other] for other in question.seats if other != seat]
            self._answer_window(question, player, move, rest)
        elif isinstance(question, q.AnswerChallenge):
            claim = question.claim
            true = move.verb is Verb.PROVE if claim.denies else move.cards[0] is claim.character
            if true:
                self._prove(player, move.cards, self.players[question.challenger])
            else:
                self._concede(player, claim.character, move.cards[0])
            self._go_on(claim, true)
        elif isinstance(question, q.LoseCard):
            self._lose(player, move.cards[0])
            if AutoStep.OPEN_BLOCKS in self.state.steps:
                self._open_blocks()
            elif AutoStep.EFFECT in self.state.steps:
                self._take_effect()
        elif isinstance(question, q.ChooseKeep):
            self._keep(player, move.cards)
        elif isinstance(question, q.DraftPick):
            player.hand += move.cards
            self.actor = self.players[self.actor.seat - 1]  # so that the first player is next
        else:
            assert self.target
            if move.verb is Verb.SHOW:
                self._judge(player, move.cards[0])
            elif move.verb is Verb.DISCARD:
                self._replace(self.target, (self.choose_shown(self.target),))

    def next_turn(self) -> None:
        players, seat = self.players, self.actor.seat + 1
        while not players[seat % len(players)].hand:
            seat += 1
        self.actor = players[seat % len(players)]

    def rivals(self, player: FastSeat) -> list[FastSeat]:
        """Whom the player may attack."""
        if player.side is not None:
            foes = [other for other in self.alive if other.side is not player.side]
            if foes:
                return foes
        others = self.alive.copy()
        others.remove(player)
        return others

    def act(self, action: Action, target: FastSeat | None) -> None:
        """Play a whole turn."""
        self.action, self.target = action, target
        if action.cost:
            assert target
            self.actor.coins -= action.price(self.actor.seat, target.seat)
        if action.claim is not None and not self._claim(self.actor, action.claim, action.denies):
            self.actor.coins += action.cost
        elif action.blockers:
            self._open_blocks()
        else:
            self._take_effect()

    def _answer_window(
        self, question: q.Question, player: FastSeat, move: Move, rest: list[FastSeat]
    ) -> None:
        if isinstance(question, q.ChallengeWindow):
            claim = question.claim
            claimant, card = self.players[claim.seat], claim.character
            by = self.choose_challenger(claimant, card, rest) if move.verb is Verb.PASS else player
            self._go_on(claim, by is None or self._contest(claimant, card, claim.denies, by))
        elif move.verb is Verb.PASS:
            self._offer_block(rest)
        elif not self._claim(player, move.cards[0], False):
            self._take_effect()

    def _go_on(self, claim: q.Claim, stood: bool) -> None:
        if claim.blocks:
            if not stood:
                self._take_effect()
        elif stood:
            self._open_blocks()
        else:
            self.actor.coins += self.action.cost

    def _claim(self, player: FastSeat, card: Character, denies: bool) -> bool:
        """Make a claim, and say whether it stands."""
        if not denies and card not in player.claims:
            player.claims += (card,)
        challenger = self.choose_challenger(player, card, self.alive)
        return challenger is None or self._contest(player, card, denies, challenger)

    def _contest(
        self, player: FastSeat, card: Character, denies: bool, challenger: FastSeat
    ) -> bool:
        if (card in player.hand) != denies and self.will_prove(player):
            self._prove(player, player.hand if denies else (card,), challenger)
            return True
        self._concede(player, card, self.choose_loss(player))
        return False

    def _prove(self, player: FastSeat, cards: Cards, challenger: FastSeat) -> None:
        for card in cards:
            player.claims = _less(player.claims, card)
        self._replace(player, cards)
        self._lose(challenger, self.choose_loss(challenger))

    def _concede(self, player: FastSeat, claimed: Character, card: Character) -> None:
        player.claims = _less(player.claims, claimed)
        self._lose(player, card)

    def _open_blocks(self) -> None:
        if not self.action.blockers or len(self.alive) == 1:
            self._take_effect()
        elif self.target is None:
            self._offer_block(self.rivals(self.actor))
        else:
            self._offer_block([self.target] if self.target.hand else [])

    def _offer_block(self, players: list[FastSeat]) -> None:
        for player in players:
            card = self.choose_block(player)
            if card is not None:
                if self._claim(player, card, False):
                    return
                break
        self._take_effect()

    def _take_effect(self) -> None:
        actor, action, target = self.actor, self.action, self.target
        if len(self.alive) == 1:
            return
        if target is None:
            actor.coins += action.takes
            if action.draws:
                count = len(actor.hand)
                for _ in range(action.draws):
                    actor.hand += (self.draw(),)
                self._keep(actor, self.choose_keep(actor, count))
            elif action.verb is _EMBEZZLE:
                actor.coins += self.reserve
                self.reserve = 0
        elif action.takes:
            coins = min(action.takes, target.coins)
            target.coins -= coins
            actor.coins += coins
        elif action.verb is _CONVERT:
            assert target.side
            self.reserve += action.price(actor.seat, target.seat)
            target.side = target.side.other
        elif not target.hand:
            return
        elif action.verb is _EXAMINE:
            self._judge(target, self.choose_shown(target))
        else:
            self._lose(target, self.choose_loss(target))

    def _judge(self, holder: FastSeat, card: Character) -> None:
        if self.will_discard(card):
            self._replace(holder, (card,))

    def _keep(self, player: FastSeat, cards: Cards) -> None:
        self.court += player.hand
        for card in cards:
            self.court.remove(card)
        player.hand, player.claims = cards, ()

    def _replace(self, player: FastSeat, cards: Cards) -> None:
        self.court += cards
        for card in cards:
            player.hand = (*_less(player.hand, card), self.draw())

    def _lose(self, player: FastSeat, card: Character) -> None:
        self.dead[card] += 1
        player.hand, player.claims = _less(player.hand, card), _less(player.claims, card)
        if not player.hand:
            self.alive.remove(player)

    @abstractmethod
    def draw(self) -> Character:
        """Take a card out of the Court."""

    @abstractmethod
    def choose_challenger(
        self, claimant: FastSeat, card: Character, among: list[FastSeat]
    ) -> FastSeat | None:
        """Who challenges first, if anybody. `among` may include the claimant, who cannot."""

    @abstractmethod
    def choose_block(self, player: FastSeat) -> Character | None: ...

    @abstractmethod
    def will_prove(self, player: FastSeat) -> bool: ...

    @abstractmethod
    def choose_loss(self, player: FastSeat) -> Character: ...

    @abstractmethod
    def choose_keep(self, player: FastSeat, count: int) -> Cards: ...

    @abstractmethod
    def choose_shown(self, player: FastSeat) -> Character: ...

    @abstractmethod
    def will_discard(self, card: Character) -> bool: ...


def _less(cards: Cards, card: Character) -> Cards:
    if card not in cards:
        return cards
    place = cards.index(card)
    return cards[:place] + cards[place + 1 :]

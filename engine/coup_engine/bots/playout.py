"""A quick policy for every seat, to play a sample out and see who comes off best."""

from random import Random

from coup_engine.bots.beliefs import Beliefs
from coup_engine.bots.fast_rules import FastRules, FastSeat
from coup_engine.bots.sampling import Habits, Sample
from coup_engine.bots.styles import RANK, eagerness
from coup_engine.cards import Cards, Character
from coup_engine.moves import Move, Verb
from coup_engine.questions import Judge

DUKE, ASSASSIN = Character.DUKE, Character.ASSASSIN
CAPTAIN, CONTESSA = Character.CAPTAIN, Character.CONTESSA

DICE = 512  # how many different runs of luck a play-out can start on
_ROLLS_A_TURN = 8
_ROUNDS = 2  # after these the position is judged by cards and coins, unless it is a duel
_DUEL_TURNS = 18
_DISCOUNT = 0.995  # a win is worth a little more for each turn sooner
_DOUBT_IN_A_DUEL = 0.68
_DOUBT = 0.6
_COIN = 0.12  # of a card


class Playout(FastRules):
    """Nobody looks at another's cards. Our seat challenges what it now believes to be a bluff."""

    def __init__(self, beliefs: Beliefs, random: Random) -> None:
        state = beliefs.state
        super().__init__(state)
        self.turns = 0
        self._horizon = _ROUNDS * len(state.playing)
        self._me = self.players[beliefs.me]
        self._shown = beliefs.view.sight.shown if isinstance(state.question, Judge) else None
        self._copies = state.rules.copies(len(state.seats))
        self._fifth = state.rules.fifth
        self._income, self._aid = self.actions[Verb.INCOME], self.actions[Verb.AID]
        self._coup, self._tax = self.actions[Verb.COUP], self.actions[Verb.TAX]
        self._assassinate = self.actions[Verb.ASSASSINATE]
        self._steal, self._exchange = self.actions[Verb.STEAL], self.actions[Verb.EXCHANGE]
        self._suspicions: list[dict[Character, float]] = [{} for _ in state.seats]
        for seat in beliefs.others:
            self._suspicions[seat] = {
                card: beliefs.suspicion(seat, card) for card in beliefs.unseen
            }
        # Each turn has its own rolls, so that two moves played from one sample meet the same luck.
        longest = max(self._horizon, _DUEL_TURNS)
        self._dice = [random.random() for _ in range(DICE + (longest + 4) * _ROLLS_A_TURN)]
        self._next_roll = 0
        self._habits: list[Habits] = []
        self._wariness = [1.0] * len(state.seats)

    def value(self, sample: Sample, move: Move, luck: int) -> float:
        """Our share of the win after the move, from 0 to 1."""
        me = self._me
        self.reset(sample.hands, sample.court)
        self._habits = sample.habits
        self._wariness = [1.0] * len(self.players)
        self._next_roll = luck
        self.answer(me.seat, move)
        turn = 0
        while me.hand and len(self.alive) > 1:
            if turn >= (_DUEL_TURNS if len(self.alive) == 2 else self._horizon):
                break
            turn += 1
            self._next_roll = luck + turn * _ROLLS_A_TURN
            self.next_turn()
            self._take_turn(self.actor)
        self.turns += turn + 2  # setting up costs about as much as a turn
        if not me.hand:
            return 0.0
        return _strength(me) / sum([_strength(player) for player in self.alive]) * _DISCOUNT**turn

    def _roll(self) -> float:
        self._next_roll += 1
        return self._dice[self._next_roll]

    def _take_turn(self, actor: FastSeat) -> None:
        habits, hand, rivals = self._habits[actor.seat], actor.hand, self.rivals(actor)
        roll = self._roll()
        if roll < habits.randomness and actor.coins < 10:
            return self._act_at_random(actor, rivals, roll / habits.randomness)
        if actor.coins >= 7:
            return self.act(self._coup, _leader(rivals, None, roll))
        if actor.coins >= 3 and (ASSASSIN in hand or self._bluffs(habits.plays_as, ASSASSIN)):
            target = _leader(rivals, CONTESSA, roll)
            if target is not None:
                return self.act(self._assassinate, target)
        taxes = DUKE in hand or self._bluffs(habits.plays_as, DUKE)
        if (not taxes or len(self.alive) == 2) and (
            CAPTAIN in hand or self._bluffs(habits.plays_as, CAPTAIN)
        ):
            for target in rivals:
                claims = target.claims
                if target.coins >= 2 and CAPTAIN not in claims and self._fifth not in claims:
                    return self.act(self._steal, target)
        if self.reserve > 2 and DUKE not in hand:
            return self.act(self.actions[Verb.EMBEZZLE], None)
        if taxes:
            return self.act(self._tax, None)
        if self._fifth in hand and (ASSASSIN not in hand or actor is not self._me):
            return self.act(self._exchange, None)
        for target in rivals:
            if DUKE in target.claims:
                return self.act(self._income, None)
        return self.act(self._aid if actor is self._me or roll > 0.6 else self._income, None)

    def _act_at_random(self, actor: FastSeat, rivals: list[FastSeat], roll: float) -> None:
        actions = [self._income, self._aid, self._tax, self._exchange, self._steal]
        if actor.coins >= 3:
            actions.append(self._assassinate)
        if actor.coins >= 7:
            actions.append(self._coup)
        choice = int(roll * len(actions))
        target = rivals[int(self._roll() * len(rivals))] if choice > 3 else None
        self.act(actions[choice], target)

    def _bluffs(self, bluffs: Cards, card: Character) -> bool:
        return card in bluffs and self.dead[card] < self._copies - 1

    def draw(self) -> Character:
        return self.court.pop(int(self._roll() * len(self.court)))

    def choose_challenger(
        self, claimant: FastSeat, card: Character, among: list[FastSeat]
    ) -> FastSeat | None:
        acting = claimant is self.actor
        party = self.target if acting else self.actor
        duel = len(self.alive) == 2
        denies = acting and self.action.denies
        dead = 0 if denies else self.dead[card]
        keen = eagerness(dead, len(claimant.claims) > len(claimant.hand))
        roll = self._roll()
        for player in among:
            if player is claimant:
                continue
            if dead and dead + player.hand.count(card) == self._copies:
                return player
            if player is self._me:
                if not denies and self._doubts(claimant, card, duel, player is party):
                    # The challenge will show whether we were right to be wary.
                    self._wariness[claimant.seat] *= 0.7 if card in claimant.hand else 1.5
                    return player
                continue
            habits = self._habits[player.seat]
            rate = (habits.rate if duel or player is party else habits.onlooker_rate) * keen
            if duel and self._faces_last_coup(player, claimant):
                rate *= 4
            if roll < rate:
                return player
            roll = (roll - rate) / (1 - rate)
        return None

    def _doubts(self, claimant: FastSeat, card: Character, duel: bool, involved: bool) -> bool:
        me = self._me
        if duel and self._faces_last_coup(me, claimant):
            return True
        suspicion = self._suspicions[claimant.seat][card] * self._wariness[claimant.seat]
        if involved and card is ASSASSIN:
            return (
                CONTESSA not in me.hand and not self._habits[me.seat].blocks_as and suspicion > 0.4
            )
        if duel:
            return suspicion > _DOUBT_IN_A_DUEL - 0.1 * (card is CONTESSA)
        return involved and suspicion > _DOUBT

    def _faces_last_coup(self, player: FastSeat, claimant: FastSeat) -> bool:
        """Whether, in a duel, the player loses to a coup if this claim stands."""
        if len(player.hand) > 1:
            return False
        if claimant is not self.actor:
            return claimant.coins >= 7
        strikes_first = player.coins >= 7 and len(claimant.hand) == 1
        return claimant.coins + self.action.takes >= 7 and not strikes_first

    def choose_block(self, player: FastSeat) -> Character | None:
        habits, blockers = self._habits[player.seat], self.action.blockers
        roll = self._roll()
        if roll < habits.randomness:
            return blockers[0] if roll < habits.randomness * 0.55 else None
        for card in blockers:
            if card in player.hand:
                return card
        if self.action is self._assassinate and len(player.hand) == 1 and habits.last_card_bluffs:
            return CONTESSA
        for card in blockers:
            if self._bluffs(habits.blocks_as, card):
                return card
        return None

    def will_prove(self, player: FastSeat) -> bool:
        return len(player.hand) == 1 or self._roll() >= self._habits[player.seat].randomness / 2

    def choose_loss(self, player: FastSeat) -> Character:
        first, last = player.hand[0], player.hand[-1]
        if self.action is self._assassinate and player is self.target and CONTESSA in player.hand:
            return last if first is CONTESSA else first
        return first if RANK[first] > RANK[last] else last

    def choose_keep(self, player: FastSeat, count: int) -> Cards:
        distinct = [card for card in RANK if card in player.hand]
        return tuple((distinct * count)[:count])

    def choose_shown(self, player: FastSeat) -> Character:
        if self._shown is not None and self._shown in player.hand:
            return self._shown
        return self.choose_loss(player)

    def will_discard(self, card: Character) -> bool:
        return RANK[card] < RANK[CONTESSA]


def _leader(rivals: list[FastSeat], blocker: Character | None, roll: float) -> FastSeat | None:
    """The rival with most cards, then most coins, of those who have not claimed the `blocker`."""
    leader, most = None, -1
    for rival in rivals:
        lead = 20 * len(rival.hand) + rival.coins
        if (lead > most or (lead == most and roll > 0.5)) and blocker not in rival.claims:
            leader, most = rival, lead
    return leader


def _strength(player: FastSeat) -> float:
    power = len(player.hand) + _COIN * player.coins
    return power * power

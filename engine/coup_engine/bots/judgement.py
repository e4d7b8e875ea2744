"""What the trained network makes of a position: how often to play each move, and the odds."""

from collections.abc import Mapping
from math import exp, tanh
from random import Random

from coup_engine.bots.beliefs import Beliefs
from coup_engine.bots.features import HOLDS, WINS, features_of, output_of, slots_of
from coup_engine.bots.network import evaluate
from coup_engine.bots.reputation import Reputation
from coup_engine.moves import Move
from coup_engine.questions import Claim

# Training keeps every move alive, to go on trying it. Below this share of the best, it is a slip.
_RARE = 0.04


class Judgement:
    def __init__(
        self, beliefs: Beliefs, moves: list[Move], reputations: Mapping[int, Reputation]
    ) -> None:
        slots = slots_of(beliefs)
        self._characters = beliefs.state.rules.characters
        self._outputs = evaluate(features_of(beliefs, slots, reputations))
        self.win_chance = _chance(self._outputs[WINS])
        self.mix = {moves[0]: 1.0}
        if len(moves) > 1:
            places = {move: output_of(beliefs.view, slots, move) for move in moves}
            logits = {move: self._outputs[at] for move, at in places.items() if at is not None}
            self.mix = _mix(logits) or self.mix

    def pick(self, random: Random) -> Move:
        return random.choices(list(self.mix), list(self.mix.values()))[0]

    def bluff_chance(self, claim: Claim) -> float:
        """Of the claim that we are asked about."""
        held = _chance(self._outputs[HOLDS + self._characters.index(claim.character)])
        return held if claim.denies else 1 - held


def _mix(logits: dict[Move, float]) -> dict[Move, float]:
    best = max(logits.values(), default=0.0)
    weights = {move: exp(logit - best) for move, logit in logits.items()}
    total = sum([weight for weight in weights.values() if weight >= _RARE])
    return {move: weight / total for move, weight in weights.items() if weight >= _RARE}


def _chance(logit: float) -> float:
    return (1 + tanh(logit / 2)) / 2

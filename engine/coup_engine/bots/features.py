"""A position as the numbers that the network reads, and each move's place among its outputs.

`tests/training/features.h` makes the same numbers. A change to either needs a new training.
"""

from collections.abc import Iterable, Mapping

from coup_engine import questions as q
from coup_engine.bots import reputation
from coup_engine.bots.beliefs import Beliefs
from coup_engine.bots.reputation import Reputation
from coup_engine.cards import Character
from coup_engine.moves import Move, Verb
from coup_engine.view import View

ON = 16  # a feature runs from 0, or from -ON, to this
FEATURES = 379
# The outputs: the moves, the chance of winning, and that of each card in the first slot's hand.
CHOICES = WINS = 65
HOLDS = 66
OUTPUTS = 71

QUESTIONS = (
    q.ChooseAction,
    q.ChallengeWindow,
    q.BlockWindow,
    q.AnswerChallenge,
    q.LoseCard,
    q.ChooseKeep,
    q.DraftPick,
    q.ChooseShow,
    q.Judge,
)
_SLOTS = 3
_ACTIONS = tuple(Verb)[:10]
_AIMED = (Verb.COUP, Verb.ASSASSINATE, Verb.STEAL, Verb.EXAMINE, Verb.CONVERT)
_TO_BELIEVE, _TO_PICK, _TO_KEEP_TWO = 26, 50, 55
_FIRST_OUTPUT = {
    Verb.CHALLENGE: 25,
    Verb.PASS: 27,
    Verb.BLOCK: 28,
    Verb.REVEAL: 33,
    Verb.SHOW: 38,
    Verb.RETURN: 43,
    Verb.DISCARD: 44,
    Verb.KEEP: 45,
}
# No action claims the Contessa, and no block the Assassin.
_NO_SUCH_TRAITS = (reputation.LIES_TO_ACT + 3, reputation.LIES_TO_BLOCK + 1)
_STRANGER = Reputation()


def slots_of(beliefs: Beliefs) -> list[int]:
    """The other seats that the network sees: whom the question is about, then the strongest."""
    state, me, question = beliefs.state, beliefs.me, beliefs.view.question
    focus = state.turn.target if state.turn.actor == me else state.turn.actor
    if isinstance(question, q.ChallengeWindow):
        focus = question.claim.seat
    foes = state.opponents(me)

    def rank(seat: int) -> tuple[bool, bool, int]:
        player = state.seats[seat]
        return seat == focus, seat in foes, 6 * player.influence + player.coins

    return sorted(_in_turn(beliefs), key=rank, reverse=True)[:_SLOTS]


def output_of(view: View, slots: list[int], move: Move) -> int | None:
    """None for a move at a seat that is in no slot."""
    if move.target in slots:
        return len(_ACTIONS) + len(_AIMED) * slots.index(move.target) + _AIMED.index(move.verb)
    if move.verb in _ACTIONS:
        return _ACTIONS.index(move.verb) if move.target in (None, view.seat) else None
    places = sorted({view.state.rules.characters.index(card) for card in move.cards})
    if len(places) == 2:
        return _TO_KEEP_TWO + places[1] * (places[1] - 1) // 2 + places[0]
    if isinstance(view.question, q.DraftPick):
        return _TO_PICK + places[0]
    if isinstance(view.question, q.ChallengeWindow) and move.verb is Verb.PASS:
        return _TO_BELIEVE
    return _FIRST_OUTPUT[move.verb] + sum(places)


def features_of(
    beliefs: Beliefs, slots: list[int], reputations: Mapping[int, Reputation]
) -> list[int]:
    me, tallies = beliefs.me, beliefs.tallies
    foes, in_turn = beliefs.state.opponents(me), _in_turn(beliefs)
    features = _question(beliefs.view) + _table(beliefs) + _cards(beliefs)
    features += _player(beliefs, me, beliefs.view.sight.shown if tallies[me].examined else None)
    for seat in slots:
        features += _player(beliefs, seat, tallies[seat].seen)
        features += [ON * (seat not in foes), _count(in_turn.index(seat))]
        features += _reputation(reputations.get(seat, _STRANGER))
    return features + [0] * (FEATURES - len(features))


def _question(view: View) -> list[int]:
    question, action = view.question, view.state.turn.action
    assert question
    claim = question.claim if isinstance(question, q.ChallengeWindow | q.AnswerChallenge) else None
    return [
        *_one_of(type(question), QUESTIONS),
        *_one_of(action and action.verb, _ACTIONS),
        *_one_of(claim and claim.character, view.state.rules.characters),
        ON * bool(claim and claim.blocks),
        ON * bool(claim and claim.character in view.hand),
        *_one_of(claim and view.unseen(claim.character), (1, 2)),
        _count(len(question.seats) - 1),
    ]


def _table(beliefs: Beliefs) -> list[int]:
    state, rules, size = beliefs.state, beliefs.state.rules, len(beliefs.state.seats)
    return [
        ON * rules.inquisitor,
        ON * rules.reformation,
        ON * rules.drafts(size),
        ON * (not state.turn.number and state.turn.actor == beliefs.me),
        _count(size - 2),
        min(state.turn.number, ON),
        *_steps(len(beliefs.others) - 1, 4),
        min(2 * state.reserve, ON),
        _count(len(state.opponents(beliefs.me)) - 1),
    ]


def _cards(beliefs: Beliefs) -> list[int]:
    view, rules, dead = beliefs.view, beliefs.state.rules, beliefs.state.dead
    copies = rules.copies(len(beliefs.state.seats))
    claims = [beliefs.tallies[s].claimed + beliefs.tallies[s].blocked for s in beliefs.others]
    features = _one_of(beliefs.dealt, rules.characters)
    features += _one_of(view.sight.picked, rules.characters)
    for card in rules.characters:
        features += _steps(view.hand.count(card), 2) + _steps(3 - copies + dead.count(card), 3)
        features += [_count(beliefs.returned.count(card)), _count(sum([card in c for c in claims]))]
    return features


def _player(beliefs: Beliefs, seat: int, shown: Character | None) -> list[int]:
    turn, characters = beliefs.state.turn, beliefs.state.rules.characters
    player, tally = beliefs.state.seats[seat], beliefs.tallies[seat]
    signs = (tally.claimed, tally.blocked, tally.shunned)
    overclaims = len({*tally.claimed, *tally.blocked}) > player.influence
    return [
        *_one_of(player.influence, (1, 2)),
        *[ON // 2 * (player.coins > step) for step in range(10)],
        *_one_of(player.dead[0] if player.dead else None, characters),
        *_one_of(shown, characters),
        *[_count(cards.count(card)) for cards in signs for card in characters],
        *_one_of(tally.last, _ACTIONS[:7]),
        *map(_count, (tally.turns, tally.lies, tally.truths, tally.challenges)),
        min(2 * tally.passes, ON),
        ON * tally.challenges // (tally.challenges + tally.passes + 1),
        *[ON * flag for flag in (tally.exchanged, tally.redrew, tally.examined, overclaims)],
        ON * (turn.number > 0 and seat == turn.actor),
        ON * (seat == turn.target),
    ]


def _reputation(known: Reputation) -> list[int]:
    """Each trait leans from 0, for a stranger, towards -ON for never and ON for always."""
    leanings = [
        2 * ON * (known.yes[trait] + 1) // (known.cases[trait] + 2) - ON
        for trait in range(reputation.TRAITS)
        if trait not in _NO_SUCH_TRAITS
    ]
    return [min(2 * known.games, ON), *leanings]


def _in_turn(beliefs: Beliefs) -> list[int]:
    return sorted(beliefs.others, key=lambda seat: seat < beliefs.me)


def _one_of(value: object, among: Iterable[object]) -> list[int]:
    return [ON if value == each else 0 for each in among]


def _steps(value: int, count: int) -> list[int]:
    return [ON if value > step else 0 for step in range(count)]


def _count(times: int) -> int:
    """Each further time adds half as much."""
    return ON - (ON >> times)

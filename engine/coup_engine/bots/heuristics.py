"""Rules of thumb: which moves are plainly foolish, and what the others seem worth, in coins."""

from coup_engine import questions as q
from coup_engine.bots.beliefs import Beliefs
from coup_engine.cards import Cards, Character, without
from coup_engine.moves import CHALLENGE, PASS, Action, Move, Verb, actions_for
from coup_engine.state import Seat
from coup_engine.view import View

# How often to try an action while no card is lost. Waiting can pay, but a game must end.
_MOST_TRIES = {
    Verb.EXCHANGE: 2,
    Verb.EXAMINE: 2,
    Verb.CONVERT: 2,
    Verb.ASSASSINATE: 4,
    Verb.AID: 8,
    Verb.STEAL: 8,
}

_CARD = 8.0
_LAST_CARD = 13.0
_OVERCLAIM = 1.5  # the price of claiming more characters than one has cards
_WORTH = {
    Character.DUKE: 3.0,
    Character.ASSASSIN: 2.6,
    Character.CAPTAIN: 2.5,
    Character.CONTESSA: 2.0,
    Character.INQUISITOR: 1.9,
    Character.AMBASSADOR: 1.6,
}


def faces_assassin(view: View) -> bool:
    turn = view.state.turn
    assassination = turn.action is not None and turn.action.verb is Verb.ASSASSINATE
    return assassination and turn.target == view.seat and turn.block is None


def is_last_chance(view: View) -> bool:
    """Whether an assassin is about to take the seat's last card, and it has no Contessa."""
    return faces_assassin(view) and view.hand[1:] == () and Character.CONTESSA not in view.hand


def is_certain_bluff(beliefs: Beliefs, claim: q.Claim) -> bool:
    return not any(map(claim.is_true, beliefs.possible_hands(claim.seat)))


def is_certain_truth(beliefs: Beliefs, claim: q.Claim) -> bool:
    return all(map(claim.is_true, beliefs.possible_hands(claim.seat)))


def sensible_moves(beliefs: Beliefs, *, bold: bool = False) -> list[Move]:
    """At least one, for every level. A `bold` bot tries a block twice, and bluffs any claim."""
    view = beliefs.view
    moves = list(view.moves)
    match question := view.question:
        case q.AnswerChallenge() if question.claim.is_true(view.hand):
            return [view.default_move()]
        case q.ChallengeWindow():
            contessa = q.Claim(beliefs.me, Character.CONTESSA, blocks=True)
            no_way_out = is_last_chance(view) and beliefs.is_exposed(contessa)
            if no_way_out or is_certain_bluff(beliefs, question.claim):
                return [CHALLENGE]
            return [PASS] if is_certain_truth(beliefs, question.claim) else moves
        case q.BlockWindow():
            if true_blocks := [move for move in moves[1:] if not view.is_bluff(move)]:
                return true_blocks
            if is_last_chance(view):
                return moves[1:]
    return [move for move in moves if not _is_pointless(beliefs, move, bold)] or moves


def _is_pointless(beliefs: Beliefs, move: Move, bold: bool) -> bool:
    state = beliefs.state
    claim = beliefs.view.claim_of(move)
    if claim and beliefs.is_exposed(claim):
        return True
    if move.verb in _MOST_TRIES and beliefs.tries[move.verb] >= _MOST_TRIES[move.verb]:
        return True
    if move.verb in (Verb.INCOME, Verb.AID) and Character.DUKE in beliefs.view.hand:
        return True
    if move.verb is Verb.INCOME:
        aid = Move(Verb.AID)
        return not _blockers(beliefs, aid) and not _is_pointless(beliefs, aid, bold)
    if move.verb is Verb.EXAMINE:
        return not bold and beliefs.view.is_bluff(move)  # a glimpse is seldom worth a card
    if move.verb is Verb.KEEP:
        hand = move.cards if len(beliefs.view.hand) > 1 else move.cards + beliefs.view.hand
        return len(set(hand)) < len(hand) or any(_is_idle(beliefs, card) for card in hand)
    if move.verb is Verb.REVEAL:
        return any(_is_idle(beliefs, card) for card in without(beliefs.view.hand, move.cards))
    if move.verb is Verb.EMBEZZLE:
        return state.reserve < 2
    if move.verb is Verb.CONVERT:
        return len(beliefs.others) == 1
    if move.verb is Verb.BLOCK:
        return state.turn.target is not None and not (
            state.seats[beliefs.me].coins or faces_assassin(beliefs.view)
        )
    if move.verb is Verb.STEAL and move.target is not None and not state.seats[move.target].coins:
        return True
    return any(beliefs.blocked[seat, move.verb] > bold for seat in _blockers(beliefs, move))


def _blockers(beliefs: Beliefs, move: Move) -> list[int]:
    """Who could block this move of ours without being found out."""
    action = actions_for(beliefs.state.rules).get(move.verb)
    seats = beliefs.state.opponents(beliefs.me) if move.target is None else (move.target,)
    return [seat for seat in seats if action and beliefs.could_claim(seat, action.blockers)]


def _is_idle(beliefs: Beliefs, card: Character) -> bool:
    """Whether it is a Contessa with no Assassin left to guard against."""
    return card is Character.CONTESSA and not beliefs.unseen[Character.ASSASSIN]


def estimate(beliefs: Beliefs, move: Move) -> float:
    view = beliefs.view
    match question := view.question:
        case q.ChooseAction():
            action = actions_for(beliefs.state.rules)[move.verb]
            return _if_believed(beliefs, move, _gain(beliefs, action, move.target))
        case q.ChallengeWindow() | q.BlockWindow() if move == PASS:
            return 0.0
        case q.ChallengeWindow():
            return _challenge(beliefs, question.claim)
        case q.BlockWindow() if _faces_last_coup(beliefs):
            return _LAST_CARD
        case q.BlockWindow():
            return _if_believed(beliefs, move, _at_stake(beliefs))
        case q.ChooseKeep():
            return _hand_worth(beliefs, move.cards)
        case q.DraftPick():
            return _hand_worth(beliefs, view.hand + move.cards)
        case q.Judge():
            return _discard(beliefs, question.holder) if move.verb is Verb.DISCARD else 0.0
    return _hand_worth(beliefs, without(view.hand, move.cards))


def threat(seat: Seat) -> float:
    return seat.influence + seat.coins / 6


def party_to(beliefs: Beliefs, move: Move) -> int | None:
    """Whom a move of ours hurts most."""
    return beliefs.state.turn.actor if move.verb is Verb.BLOCK else move.target


def _if_believed(beliefs: Beliefs, move: Move, gain: float) -> float:
    claim = beliefs.view.claim_of(move)
    if claim is None:
        return gain
    risk = beliefs.challenge_chance(claim, party_to(beliefs, move))
    if claim.is_true(beliefs.view.hand):
        return gain + risk * _CARD / (1 + len(beliefs.others))
    mine = beliefs.state.seats[beliefs.me]
    overclaims = claim.character not in mine.claims and len(mine.claims) >= mine.influence
    loss = _LAST_CARD if faces_assassin(beliefs.view) else _own_card(beliefs)
    return (1 - risk) * gain - risk * loss - _OVERCLAIM * overclaims


def _gain(beliefs: Beliefs, action: Action, target: int | None) -> float:
    state, verb = beliefs.state, action.verb
    through = 1 - beliefs.block_chance(action, target)
    if verb is Verb.EXCHANGE:
        best = 3.0 if len(beliefs.view.hand) == 1 else 5.9
        return 0.2 + best - _hand_worth(beliefs, beliefs.view.hand)
    if target is None:
        return state.reserve if verb is Verb.EMBEZZLE else action.takes * through
    if verb is Verb.CONVERT:
        return _conversion(beliefs, target) - action.price(beliefs.me, target)
    victim = state.seats[target]
    if verb is Verb.STEAL:
        return min(action.takes, victim.coins) * through * (1 + _share(beliefs, target))
    if verb is Verb.EXAMINE:
        return 0.5 + 0.3 * threat(victim) + 0.3 * len(victim.claims)
    wins = len(beliefs.others) == 1 and victim.influence == 1
    kill = 30 if wins else _CARD + threat(victim) + (victim.influence == 1 and victim.coins >= 6)
    return through * kill - action.cost * (0.8 if verb is Verb.COUP else 1)


def _conversion(beliefs: Beliefs, target: int) -> float:
    """What it is worth to change who may attack us."""
    seats, me = beliefs.state.seats, beliefs.me

    def danger(turned: int | None) -> float:
        foes = [
            seat
            for seat in beliefs.others
            if (seats[seat].side is seats[me].side) == (turned in (seat, me))
        ]
        targets = 1 + len(beliefs.others) - len(foes) if foes else len(beliefs.others)
        armed = [max(0, seats[seat].coins - 2) for seat in foes or beliefs.others]
        return sum(armed) / targets

    return 0.9 * (danger(None) - danger(target))


def _challenge(beliefs: Beliefs, claim: q.Claim) -> float:
    view, bluff = beliefs.view, beliefs.bluff_chance(claim)
    if is_last_chance(view):
        contessa = q.Claim(beliefs.me, Character.CONTESSA, blocks=True)
        return _LAST_CARD * (bluff - 1 + beliefs.challenge_chance(contessa, claim.seat))
    if _faces_last_coup(beliefs):
        return 1 + bluff * _LAST_CARD
    gain = _CARD * _share(beliefs, claim.seat)
    loss = _own_card(beliefs)
    action = beliefs.state.turn.action
    assert action
    if claim.blocks or not any(card in view.hand for card in action.blockers):
        gain += _at_stake(beliefs)
        loss = _LAST_CARD if faces_assassin(view) else loss
    return bluff * gain - (1 - bluff) * loss


def _at_stake(beliefs: Beliefs) -> float:
    """What it means to us whether this turn's action takes effect."""
    state, me = beliefs.state, beliefs.me
    turn = state.turn
    assert turn.action
    if turn.action.verb is Verb.ASSASSINATE:
        return _own_card(beliefs) if turn.target == me else _CARD * (turn.actor == me)
    if turn.target == me:
        return min(turn.action.takes, state.seats[me].coins) * (1 + _share(beliefs, turn.actor))
    if turn.actor == me:
        return turn.action.takes
    return turn.action.takes * _share(beliefs, turn.actor)


def _faces_last_coup(beliefs: Beliefs) -> bool:
    """Whether our last opponent will coup our last card, unless we stop what they are doing."""
    state, hand = beliefs.state, beliefs.view.hand
    if len(beliefs.others) > 1 or len(hand) > 1:
        return False
    mine, theirs = state.seats[beliefs.me], state.seats[beliefs.others[0]]
    action = state.turn.action
    assert action
    if state.turn.actor == beliefs.me:
        return theirs.coins >= 7
    strikes_first = theirs.influence == 1 and mine.coins >= (3 if Character.ASSASSIN in hand else 7)
    return theirs.coins + action.takes >= 7 and not strikes_first and hand[0] not in action.blockers


def _discard(beliefs: Beliefs, holder: int) -> float:
    """Take a good card away, but leave a poor one where we know it to be."""
    card = beliefs.view.sight.shown
    assert card
    if card is Character.CONTESSA and Character.ASSASSIN in beliefs.view.hand:
        return 1.0
    return _WORTH[card] - 2.7 + 0.5 * (card in beliefs.state.seats[holder].claims)


def _hand_worth(beliefs: Beliefs, hand: Cards) -> float:
    claims = beliefs.state.seats[beliefs.me].claims
    worth = 0.0
    for card in dict.fromkeys(hand):
        worth += _WORTH[card] + 0.3 * (card in claims)
        if card is Character.CONTESSA:
            worth += max([beliefs.holds(seat, Character.ASSASSIN) for seat in beliefs.others]) - 0.3
        elif card is Character.CAPTAIN and len(beliefs.others) == 1:
            worth += 0.5
    return worth


def _own_card(beliefs: Beliefs) -> float:
    return _CARD if len(beliefs.view.hand) > 1 else _LAST_CARD


def _share(beliefs: Beliefs, seat: int) -> float:
    """How much of the opposition this seat is: its loss is that much our gain."""
    seats = beliefs.state.seats
    return threat(seats[seat]) / sum([threat(seats[other]) for other in beliefs.others])

"""A family of simple strategies, such as a person might write down after watching a bot."""

from coup_engine import Character, Move, Verb, events
from coup_engine import questions as q
from coup_engine.moves import CHALLENGE, PASS, actions_for

RATES = (0, 0.15, 0.4, 1)
SWITCH = (False, True)
CARDS = ("duke", "assassin", "captain", "contessa", "fifth")
CLAIMS = ("tax", "assassinate", "steal", "exchange", "embezzle")
BLOCKS = ("block aid", "block assassinate", "block steal")

# A strategy has one of the values of each. The first is the plainest.
OPTIONS = {
    **{f"bluff {claim}": RATES for claim in CLAIMS + BLOCKS},
    "bluff to save the last card": (True, False),
    "bluff again once begun": SWITCH,
    "bluff with one card": (True, False),
    "bluff only with this many unseen": (1, 2, 3),
    **{f"challenge {claim}": RATES for claim in CLAIMS + BLOCKS},
    "challenge with one copy unseen": (0, 0.4, 1),
    "challenge with two copies unseen": (0, 0.4, 1),
    "challenge too many characters": (0, 0.4, 1),
    "challenge a card once passed up": (0, 0.4, 1),
    "challenge when about to lose": SWITCH,
    "challenge with one card": (True, False),
    "challenge as an onlooker": SWITCH,
    "challenge what it could block": SWITCH,
    "challenge only": ("any claim", "new claims", "repeated claims"),
    "order": (
        "assassinate tax steal",
        "assassinate steal tax",
        "tax assassinate steal",
        "steal assassinate tax",
        "tax steal assassinate",
        "steal tax assassinate",
    ),
    "coup at": (7, 10),
    "steal at": (2, 1, 4),
    "exchange": ("last", "never", "first, with no duke"),
    "aid": ("unless a duke is claimed", "never", "always"),
    "avoid claimed blockers": (True, False),
    "target": ("leader", "richest", "weakest", "anybody"),
    "examine": SWITCH,
    "convert from danger": SWITCH,
    "embezzle at": (3, 2, 5),
    "draft": (*CARDS, "any"),
    "draft otherwise": ("any", *CARDS),
    **{f"worth of {card}": (2, 0, 1, 3, 4) for card in CARDS},
}
_MOST_EXCHANGES = 4  # in a game: or a table of exchangers would never finish


class Strategy:
    def __init__(self, options):
        self.options = options

    def choose(self, view, seen, random):
        self.view, self.state, self.seen, self.random = view, view.state, seen, random
        self.me = view.state.seats[view.seat]
        match question := view.question:
            case q.ChooseAction():
                return self.act()
            case q.ChallengeWindow():
                return CHALLENGE if self.challenges(question.claim) else PASS
            case q.BlockWindow():
                return self.block()
            case q.AnswerChallenge() if question.claim.is_true(view.hand):
                return view.default_move()
            case q.DraftPick():
                return self.draft()
            case q.ChooseKeep():
                return max(view.moves, key=lambda m: (len(set(m.cards)), self.worth(m.cards)))
            case q.Judge():
                return view.moves[self.worth([view.sight.shown]) >= 2]
        return min(view.moves, key=lambda move: self.worth(move.cards))

    def does(self, option):
        return self.random.random() < self.options[option]

    def name(self, card):
        return CARDS[self.state.rules.characters.index(card)]

    def worth(self, cards):
        return sum(self.options[f"worth of {self.name(card)}"] for card in cards)

    def draft(self):
        new = [move for move in self.view.moves if move.cards != self.view.hand]
        for wanted in (self.options["draft"], self.options["draft otherwise"]):
            for move in new:
                if self.name(move.cards[0]) == wanted:
                    return move
            if wanted == "any":
                break
        return self.random.choice(new)

    def dares(self, move, claim_name):
        if not self.view.is_bluff(move):
            return True
        claim, options = self.view.claim_of(move), self.options
        unseen = self.view.unseen(claim.character)
        if not claim.denies and unseen < options["bluff only with this many unseen"]:
            return False
        if self.me.influence == 1 and not options["bluff with one card"]:
            return False
        again = claim.character in self.me.claims and options["bluff again once begun"]
        return again or self.does(f"bluff {claim_name}")

    def act(self):
        options, moves = self.options, self.view.moves
        coup = self.aimed(Verb.COUP)
        if coup and (self.me.coins >= options["coup at"] or self.cards_against() == 1):
            return coup
        verbs = [Verb(verb) for verb in options["order"].split()]
        exchanges = sum(type(e) is events.Exchanged and e.seat == self.view.seat for e in self.seen)
        if options["exchange"] != "never" and exchanges < _MOST_EXCHANGES:
            early = options["exchange"] != "last" and Character.DUKE not in self.view.hand
            verbs.insert(0 if early else len(verbs), Verb.EXCHANGE)
        if self.state.reserve >= options["embezzle at"]:
            verbs.insert(0, Verb.EMBEZZLE)
        convert = Move(Verb.CONVERT, self.view.seat)
        if options["convert from danger"] and convert in moves and self.is_safer_converted():
            return convert
        for verb in verbs:
            if (move := self.aimed(verb)) and self.dares(move, verb):
                return move
        examine = options["examine"] and self.random.random() < 0.5 and self.aimed(Verb.EXAMINE)
        if examine and not self.view.is_bluff(examine):
            return examine
        dukes = [s for s in self.state.opponents(self.view.seat) if self.blocks(s, Verb.AID)]
        takes_aid = options["aid"] == "always" or (options["aid"] != "never" and not dukes)
        return Move(Verb.AID if takes_aid else Verb.INCOME)

    def aimed(self, verb):
        """The action at its best target, if it is legal and has one."""
        moves, seats = [move for move in self.view.moves if move.verb is verb], self.state.seats
        if not moves or moves[0].target is None:
            return next(iter(moves), None)
        if self.options["avoid claimed blockers"]:
            moves = [move for move in moves if not self.blocks(move.target, verb)]
        if verb is Verb.STEAL:
            moves = [move for move in moves if seats[move.target].coins >= self.options["steal at"]]
        cards, coins = {"leader": (20, 1), "richest": (0, 1), "weakest": (-20, 1)}.get(
            self.options["target"], (0, 0)
        )

        def rank(move):
            seat = seats[move.target]
            return cards * seat.influence + coins * seat.coins + self.random.random()

        return max(moves, key=rank, default=None)

    def blocks(self, seat, verb):
        blockers = actions_for(self.state.rules)[verb].blockers
        return any(card in blockers for card in self.state.seats[seat].claims)

    def cards_against(self):
        return sum(seat.influence for seat in self.state.seats) - self.me.influence

    def is_safer_converted(self):
        others = [s for s in self.state.seats if s.influence and s is not self.me]
        armed = [seat.side is self.me.side for seat in others if seat.coins >= 7]
        has_foes_then = any(seat.side is self.me.side for seat in others)
        return bool(armed) and not any(armed) and has_foes_then

    def is_shot(self):
        turn = self.state.turn
        return turn.action.verb is Verb.ASSASSINATE and turn.target == self.view.seat

    def block(self):
        blocks = sorted(
            self.view.moves[1:],
            key=lambda move: (self.view.is_bluff(move), move.cards[0] not in self.me.claims),
        )
        is_last = self.is_shot() and self.me.influence == 1
        if is_last and self.options["bluff to save the last card"]:
            return blocks[0]
        return blocks[0] if self.dares(blocks[0], f"block {self.state.turn.action.verb}") else PASS

    def challenges(self, claim):
        options, turn, theirs = self.options, self.state.turn, self.state.seats[claim.seat]
        verb, unseen = turn.action.verb, self.view.unseen(claim.character)
        if claim.denies:
            return unseen > 0 and self.does("challenge embezzle")
        if unseen <= 0:
            return True
        duel = len(self.state.playing) == 2
        involved = duel or self.view.seat in (turn.actor, turn.target)
        if not involved and not options["challenge as an onlooker"]:
            return False
        could_block = not claim.blocks and set(turn.action.blockers) & set(self.view.hand)
        if involved and could_block and not options["challenge what it could block"]:
            return False
        if self.me.influence == 1:
            outrun = duel and theirs.coins + (0 if claim.blocks else turn.action.takes) >= 7
            strikes_first = not claim.blocks and self.me.coins >= 7 and theirs.influence == 1
            doomed = self.is_shot() or (outrun and not strikes_first)
            if doomed and options["challenge when about to lose"]:
                return True
            if not options["challenge with one card"]:
                return False
        times, passed_up = self.history_of(claim)
        fits = options["challenge only"] != ("new claims" if times > 1 else "repeated claims")
        name = f"block {verb}" if claim.blocks else "exchange" if verb is Verb.EXAMINE else verb
        return (
            (fits and self.does(f"challenge {name}"))
            or (unseen == 1 and self.does("challenge with one copy unseen"))
            or (unseen == 2 and self.does("challenge with two copies unseen"))
            or (
                len(theirs.claims) > theirs.influence and self.does("challenge too many characters")
            )
            or (passed_up and self.does("challenge a card once passed up"))
        )

    def history_of(self, claim):
        """Since the claimant last drew: how often it was made, and whether it was passed up."""
        times, passed_up, blockers = 0, False, ()
        for event in self.seen:
            if type(event) is events.Acted:
                blockers = actions_for(self.state.rules)[event.verb].blockers
            if event.seat == claim.seat:
                match event:
                    case events.Exchanged() | events.Proved():
                        times, passed_up = 0, False
                    case events.Acted(verb=Verb.INCOME | Verb.AID):
                        passed_up |= claim.character is Character.DUKE
                    case events.Acted() | events.Blocked() if event.claim:
                        times += event.claim.character is claim.character
                    case events.Passed(claim=None):
                        passed_up |= claim.character in blockers
        return times, passed_up

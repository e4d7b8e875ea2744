"""What must hold whatever happens. They judge from the wire, the disks and the final logs."""

from collections import Counter, defaultdict
from functools import lru_cache
from itertools import combinations

from coup_protocol import ProtocolError, Reason, Verdict
from coup_protocol.core.records import verify
from coup_protocol.dealer.faces import CHARACTERS
from coup_protocol.log.signed import Signed, message_of
from coup_protocol.wire import extensions, frames, limits, messages
from coup_protocol.wire.codec import BANNER, Framer, decode

HARMLESS_ENDINGS = (
    None,
    Reason.TABLE_CLOSED,
    Reason.TABLE_LOST,
    Reason.OUTNUMBERED,
    Reason.REWOUND,
)


class Violation(AssertionError):
    def __init__(self, rule, details):
        super().__init__(f"{rule}: {details}")
        self.rule = rule


def require(holds, rule, details=""):
    if not holds:
        raise Violation(rule, details)


class Wiretap:
    """Hears all that honest machines send of their own signing."""

    def __init__(self):
        self.secrets = defaultdict(dict)  # of every seat of every game
        self._answers = {}
        self._votes = {}
        self._relied_on = defaultdict(set)

    def hear(self, process, data):
        if game := process.node_state.game:
            self.secrets[game.id].update(game.seats.secrets)
        for signed in signed_in(data) if process.is_honest else ():
            if signed.author == process.node_state.key.public:
                if isinstance(signed.message, messages.Answer):
                    self._answer(process, signed)
                elif isinstance(signed.message, messages.Vote):
                    vote = signed.message
                    first = self._votes.setdefault(
                        (signed.author, vote.position.game, vote.term), vote.candidate
                    )
                    require(first == vote.candidate, "one vote a term", process)

    def _answer(self, process, signed):
        answer, game = signed.message, process.node_state.game
        step = answer.game, answer.seat, answer.after
        if step in self._answers:
            require(
                self._answers[step] == signed.raw, "one answer to a step", (process, answer.step)
            )
            return
        self._answers[step] = signed.raw
        log = [_read(message_of(entry)) for entry in game.referee.chain.entries]
        is_old = not process.node.is_hosting and any(each.raw == signed.raw for each in log)
        if is_old or game.id != answer.game:
            return  # It passes on an entry that it did not get to send when that was new.
        others = {
            each.raw
            for each in log
            if each.author != signed.author and isinstance(each.message, messages.Answer)
        }
        relied_on = self._relied_on[signed.author, answer.game]
        require(relied_on <= others, "nobody is rewound", (process, answer.step))
        relied_on |= {raw for raw in others if _read(raw).message.step < answer.step}


def check_agreement(world):
    """Two machines that finished a game together agree, and none goes on against a majority."""
    split_by_choice = any(process.went_on for process in world.processes)
    for (one, game), (other, copy) in combinations(_closed_games(world), 2):
        if game.id != copy.id or Reason.REWOUND in (one.ending, other.ending):
            continue
        if one.node_state.key.public in copy.referee.roster.machines and (
            other.node_state.key.public in game.referee.roster.machines
        ):
            if one.node and other.node:
                require(game.report == copy.report, "agreement", (one, other))
                require(
                    game.referee.play.trail == copy.referee.play.trail, "agreement", (one, other)
                )
        elif one.name in copy.report.dropped and other.name in game.report.dropped:
            same = game.referee.play.trail == copy.referee.play.trail
            require(same or split_by_choice, "agreement", f"{one} and {other} dropped each other")


def check_cards(world):
    """With every seat's secret: after each operation the hands, Court and dead are the deck."""
    games = {game.referee.play.trail: game for _, game in _closed_games(world)}
    for game in games.values():
        start, secrets = game.referee.start, world.wiretap.secrets[game.id] | game.seats.secrets
        for beat in game.referee.changes:
            table = beat.dealer.state
            if not beat.operation or not secrets.keys() >= set(table.keyholders):
                continue
            key = sum(table.hashes(s).card_secret(secrets[s].seed) for s in table.keyholders)
            cards = Counter(CHARACTERS.get(card.decrypt(key)) for card in table.court)
            cards.update(beat.state.dead)
            deck = Counter(start.rules.deck(len(start.players)))
            for seat in table.keyholders:
                sight = secrets[seat].sight(beat.dealer)
                cards.update(sight.hand)
                deck.update(filter(None, [sight.picked]))
            require(cards == deck, "cards are conserved", (beat.operation, cards))


def check_blame(world):
    honest = [process for process in world.processes if process.is_honest]
    if len(honest) == len(world.processes):
        for process in honest:
            require(process.ending in HARMLESS_ENDINGS, "blame", (process, process.ending))
    cheats = {
        player.name
        for process in world.processes
        for game in _games(process)
        for player in game.referee.start.players
        if not process.is_honest and player.machine == process.node_state.key.public
    }
    for process in honest:
        for game in _games(process):
            blamed = {offence.problem.name for offence in game.referee.offences}
            if game.report and game.report.verdict is Verdict.FOUL:
                blamed.add(game.report.culprit)
            require(blamed <= cheats, "blame", (process, blamed))


def check_records(world):
    """A record proves what its keeper saw, and no secret outlives its game."""
    closed = [(process, game) for process, game in _closed_games(world) if process.node]
    for process, game in closed:
        require(not (process.saved and process.saved.tag == game.tag), "secrets are deleted")
    for process, game in world.random.sample(closed, min(1, len(closed))):
        require(verify(bytes(process.records[game.tag])) == game.report, "records", process)


def check_all(world):
    for check in (check_agreement, check_cards, check_blame, check_records):
        check(world)


def _games(process):
    return [game for game in (process.node_state.previous, process.node_state.game) if game]


def _closed_games(world):
    honest = (process for process in world.processes if process.is_honest)
    return [(p, game) for p in honest for game in _games(p) if game.referee.is_closed]


@lru_cache(maxsize=64)
def signed_in(data):
    """The messages and votes in what a machine has sent."""
    found = []
    for raw in Framer(limits.MAX_FRAME).feed(data):
        if raw in (b"", BANNER):
            continue
        match decode(raw, extensions.AnyFrame | extensions.Offer):
            case frames.Submit(message):
                found.append(_read(message))
            case frames.Entry(entry=entry):
                found.append(_read(message_of(entry)))
            case frames.Ballot(vote=vote) if vote:
                found.append(_read(vote))
    return [signed for signed in found if signed]


@lru_cache(maxsize=1024)
def _read(raw):
    try:
        return Signed.read(raw, messages.AnyMessage | messages.Vote)
    except ProtocolError:
        return None  # the evidence of a foul

"""The fairness promise, judged from what honest machines send, show and keep."""

from collections import Counter, defaultdict

from coup_protocol import ProtocolError, Reason, Verdict
from coup_protocol.core.judge.referee import read_entry
from coup_protocol.core.records import verify
from coup_protocol.dealer import unseal
from coup_protocol.log.record import parse
from coup_protocol.wire.messages import Answer
from tests.simulation.checkers import require, signed_in
from tests.simulation.stories import key_of

_NO_ACCUSATION = (Reason.CHALLENGED_FIRST, Reason.BLOCKED_FIRST, Reason.PLAYERS_WORD)
_SHOWS = ("reveal", "prove")


class Leaks:
    """Hears all that honest machines sign, and takes it that the adversary does too."""

    def __init__(self, coalition):
        self.lots = defaultdict(set)  # the games whose lots each machine has helped to draw
        self._coalition = coalition
        self._heard = set()
        self._seeds = defaultdict(dict)  # that the adversary can read, by game and seat
        self._leaked = {}  # an honest seat whose seed is among those, by game
        self._shown = defaultdict(dict)  # by game and seat: the cards given for each question

    def hear(self, process, data):
        game = process.node_state.game
        for signed in signed_in(data) if process.is_honest and game else ():
            is_new = signed.author == key_of(process) and signed.raw not in self._heard
            if is_new and getattr(signed.message, "game", None) == game.id:
                self._heard.add(signed.raw)
                if isinstance(signed.message, Answer):
                    self._hear_answer(process, signed.message)
                self._try_the_seals(game, signed)

    def _hear_answer(self, process, answer):
        referee = process.game.referee
        play, seat = referee.play, (answer.game, answer.seat)
        if answer.cards == process.game.seats.secrets[answer.seat].lot:
            self.lots[process].add(answer.game)
        if answer.cards == process.game.seats.secrets[answer.seat].seed:
            self._seeds[answer.game][answer.seat] = answer.cards
        if not answer.move:
            return
        # The seed of any seat can tell a card of any other, which it may have examined.
        leaked = self._leaked.get(answer.game)
        require(leaked is None, "no card leaks", f"{process} plays on; seed {leaked} is known")
        is_open = answer.after == play.after  # A host's own answer is chained before it is sent.
        if answer.move.verb in _SHOWS:
            question = play.state.question.number if is_open else answer.after
            first = self._shown[seat].setdefault(question, answer.move)
            require(first == answer.move, "no card leaks", f"{process} shows a second card")
        elif Reason.CARD_MAY_BE_SEEN not in _reasons(process) or referee.start.is_witnessed:
            chained = (read_entry(entry).message for entry in referee.chain.entries)
            played = Counter(a.move for a in chained if type(a) is Answer and a.seat == answer.seat)
            kept = Counter(self._shown[seat].values()) - played
            require(not kept, "no card leaks", f"{process} plays on with {list(kept)} seen")

    def _try_the_seals(self, game, signed):
        try:
            dealer = game.referee.check(signed).play.dealer
        except (ProtocolError, AttributeError):  # It is chained already, or no message of a log.
            dealer = game.referee.play.dealer
        seeds, own = self._seeds[game.id], set()
        for member in self._coalition.members:
            own.update(game.referee.start.seats_of(key_of(member)))
            if member.game and member.game.id == game.id:
                seeds |= {seat: each.seed for seat, each in member.game.seats.secrets.items()}
        if any(seeds.keys() >= set(seal.readers) for seal in dealer.state.seals.values()):
            seeds |= unseal(dealer, seeds)
        if honest := seeds.keys() - own:
            self._leaked[game.id] = min(honest)


def _reasons(process):
    return [problem.reason for problem in process.notices]


def _honest(world):
    return [process for process in world.processes if process.is_honest]


def has_signed_the_ending(process):
    play, seats = process.game.referee.play, process.game.seats
    return play.state.winner is not None and (seats.own_seat, play.after) in seats.sent


def check_nobody_honest_is_blamed(world):
    """By the names that they chose, in any notice, ending or verdict of an honest machine."""
    names = {process.name for process in _honest(world)}
    for process in _honest(world):
        game, ending = process.game, process.node and process.node.ending
        told = [*process.notices, ending and ending.problem]
        told += [offence.problem for offence in game.referee.offences] if game else []
        told += [game.report.problem, game.report.claim] if game and game.report else []
        for problem in filter(None, told):
            is_accused = problem.name in names and problem.reason not in _NO_ACCUSATION
            is_slandered = any(f"{name} cheats" in problem.detail for name in names)
            require(not (is_accused or is_slandered), "blame", (process, problem))


def check_nobody_honest_is_put_out(world, absent):
    """Unless the whole game stops with proof against a cheat, all who stay play it to the end."""
    players = [p for p in _honest(world) if p not in absent and p.game and p.game.seats.sent]
    for process in players:
        referee, report = process.game.referee, process.game.report
        for other in players:
            is_in = key_of(other) in referee.roster.machines or has_signed_the_ending(other)
            is_playing = other.game.id != process.game.id or is_in
            require(is_playing, "no honest player is put out", (other, "in the log of", process))
        is_proven = report and report.verdict is Verdict.FOUL
        is_done = referee.is_closed or is_proven or has_signed_the_ending(process)
        require(
            is_done or process.is_up,
            "no honest player is put out",
            (process, process.ending, report),
        )


def check_one_winner(world, forged):
    kept = {
        p.game.referee.chain.head: p.record for p in world.processes if p.game and p.game.report
    }
    winners = defaultdict(set)
    for data in (*kept.values(), *forged):
        if (report := verify(data)).is_fair:
            winners[parse(data).label.game].add(report.winner)
    require(all(len(names) == 1 for names in winners.values()), "one winner", dict(winners))


def check_lots_choose_the_first_player(world, leaks):
    for process, games in leaks.lots.items():
        require(len(games) == 1, "lots choose the first player", (process, "drew them again"))
    for process in _honest(world):
        if process.game and process.game.seats.sent:
            is_drawn = process.game.referee.start.first is None
            require(is_drawn, "lots choose the first player", (process, "signed for another"))


def check_nobody_takes_the_hosts_role(world, absent):
    """From an honest first host, it passes no further than the first honest machine that stays."""
    last = next(i for i, p in enumerate(world.processes) if p.is_honest and p not in absent)
    in_line = set(map(key_of, world.processes[: last + 1]))
    for process in _honest(world):
        if process.game:
            require(process.game.referee.roster.host in in_line, "the host stays", process)

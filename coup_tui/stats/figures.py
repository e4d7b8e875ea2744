"""A player's figures over all their saved games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, groupby

from msgspec import Struct

from coup_engine import Character
from coup_protocol import Verdict
from coup_tui.stats.summary import Digest
from coup_tui.stats.tally import Tally, total


class Score(Struct):
    games: int = 0
    wins: int = 0


class Rivalry(Struct):
    """The games with one other player."""

    name: str = ""
    games: int = 0
    my_wins: int = 0
    their_wins: int = 0
    claims: int = 0  # theirs
    bluffs: int = 0


class Figures(Struct, frozen=True):
    names: tuple[str, ...]  # whose games are counted
    results: tuple[bool, ...]  # whether each game was won, oldest first
    by_size: dict[int, Score]
    tally: Tally
    got_away: Counter[Character]
    caught: Counter[Character]
    rivals: tuple[Rivalry, ...]  # the most often met first
    quickest_win: int | None  # in turns
    honest_wins: int  # without a single bluff
    watched: int
    unfinished: int  # games with a foul or with no majority too
    damaged: int

    @property
    def games(self) -> int:
        return len(self.results)

    @property
    def wins(self) -> int:
        return sum(self.results)

    @property
    def fair_share(self) -> float:
        """The wins that luck alone would have brought, at tables of these sizes."""
        return sum(score.games / size for size, score in self.by_size.items())

    @property
    def best_streak(self) -> int:
        return max((len(list(run)) for won, run in groupby(self.results) if won), default=0)

    @property
    def streak(self) -> int:
        return (*self.results[::-1], False).index(False)


def names_in(digests: Iterable[Digest]) -> list[str]:
    """Who has finished a game here, in the order of the digests."""
    return list(dict.fromkeys(d.name for d in digests if d.name and d.is_finished))


def figures_of(digests: Sequence[Digest], name: str | None = None) -> Figures:
    """From digests, newest first. With no name: all the people who have played from here."""
    seated = _whose(name, [digest for digest in digests if digest.seat is not None])
    games = list({(d.game, d.seat): d for d in reversed(seated) if d.is_finished}.values())
    wins = [game for game in games if game.won]
    unfinished = {(d.game, d.seat) for d in seated if not d.is_finished}
    watched = {d.game for d in digests if d.seat is None and d.verdict is not Verdict.DAMAGED}
    return Figures(
        names=tuple(names_in(seated)),
        results=tuple(game.won for game in games),
        by_size=_by_size(games),
        tally=total(game.tally for game in games if game.tally),
        got_away=Counter(chain.from_iterable(game.got_away for game in games)),
        caught=Counter(chain.from_iterable(game.caught for game in games)),
        rivals=_rivals(games),
        quickest_win=min((game.turns for game in wins), default=None),
        honest_wins=sum(not (g.tally.bluffs or g.tally.unknown) for g in wins if g.tally),
        watched=len(watched.difference(game.game for game in games)),
        unfinished=len(unfinished.difference((game.game, game.seat) for game in games)),
        damaged=sum(digest.verdict is Verdict.DAMAGED for digest in digests),
    )


def _whose(name: str | None, seated: list[Digest]) -> list[Digest]:
    if name is not None:
        wanted = name.casefold()
        return [digest for digest in seated if (digest.name or "").casefold() == wanted]
    # `coup bot` keeps its records in the same folder: they count only where nobody else plays.
    return [digest for digest in seated if not digest.by_bot] or seated


def _by_size(games: Iterable[Digest]) -> dict[int, Score]:
    scores: defaultdict[int, Score] = defaultdict(Score)
    for game in games:
        score = scores[len(game.players)]
        score.games += 1
        score.wins += game.won
    return dict(sorted(scores.items()))


def _rivals(games: Iterable[Digest]) -> tuple[Rivalry, ...]:
    rivalries: defaultdict[str, Rivalry] = defaultdict(Rivalry)
    for game in games:
        won = game.won
        for seat, rival in enumerate(game.players):
            if seat != game.seat:
                rivalry = rivalries[rival.name]
                rivalry.name = rival.name
                rivalry.games += 1
                rivalry.my_wins += won
                rivalry.their_wins += seat == game.winner
                rivalry.claims += rival.claims
                rivalry.bluffs += rival.bluffs
    return tuple(sorted(rivalries.values(), key=lambda rivalry: (-rivalry.games, rivalry.name)))

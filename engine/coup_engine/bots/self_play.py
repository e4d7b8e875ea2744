"""Whole games between bots, with the open dealer."""

from collections.abc import Callable, Sequence
from math import floor
from random import Random

from msgspec import Struct

from coup_engine.bots.policy import BotError, Policy, ask, describe, illegal_choice, name_of
from coup_engine.events import Event, Secret
from coup_engine.moves import IllegalMove
from coup_engine.open_game import OpenGame
from coup_engine.rules import Rules

MAX_TURNS = 1000
"""Stubborn bots can block each other for ever, so a game is abandoned after this many turns."""

_PUBLIC = frozenset(Event.__subclasses__()) - {Secret}  # isinstance is slow on a Struct


class Result(Struct, frozen=True):
    winner: int | None  # a place in the list of bots; None if the game was abandoned
    decisions: int


def play_game(rules: Rules, bots: Sequence[Callable[[], Policy]], seed: int, number: int) -> Result:
    """One game of a series, which depends on no other. Seats rotate from each game to the next."""
    size, random = len(bots), Random(f"{seed}/{number}")
    game = OpenGame.deal(rules, size, random, first=0)
    policies = [_seat(bots[(seat + number) % size]) for seat in range(size)]
    decisions = play_out(game, policies, random)
    winner = game.state.winner
    return Result(None if winner is None else (winner + number) % size, decisions)


def play_out(game: OpenGame, policies: Sequence[Policy], random: Random) -> int:
    """Play to the end or to MAX_TURNS, answering windows in random order. Counts the decisions."""
    # The bots get a source of their own, so that none can read or steer the dealer's.
    theirs = Random(random.getrandbits(64))
    seen: list[list[Event]] = [[] for _ in policies]
    events, decisions = list(game.events), 0
    while (question := game.state.question) and game.state.turn.number <= MAX_TURNS:
        for event in events:
            if type(event) in _PUBLIC:
                for history in seen:
                    history.append(event)
            else:
                seen[event.seat].append(event)
        seat = question.seats[floor(random.random() * len(question.seats))]
        move = ask(policies[seat], game.view(seat), seen[seat], theirs)
        try:
            events = game.play(seat, move)
        except IllegalMove:  # the engine checks every move, so `decide` would do it twice
            raise illegal_choice(policies[seat], move) from None
        decisions += 1
    return decisions


def _seat(make: Callable[[], Policy]) -> Policy:
    try:
        return make()
    except Exception as error:
        raise BotError(f"The bot {name_of(make)} raised {describe(error)}") from error

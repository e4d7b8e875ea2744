"""The lines of a script that describe the table before the first move."""

import re
from collections.abc import Sequence

from msgspec import Struct

from coup_engine import inputs
from coup_engine.cards import Cards, Side, without
from coup_engine.open_game import NextCard, OpenDealer, OpenGame
from coup_engine.rules import HAND_SIZE, MAX_SEATS, MIN_SEATS, Rules
from coup_engine.script.notation import (
    IllegalScript,
    UnreadableScript,
    fold,
    quoted,
    read_card,
    read_coins,
)
from coup_engine.state import Seat

SETUP_WORDS = ("with", "seat", "reserve")
_RESERVED = (*SETUP_WORDS, "draws", "all")
_OPTIONS = ("ambassador", "inquisitor", "draft", "reformation")
_MAX_NAME = 40
_DEAD_MARK = re.compile(r"[-\u2010-\u2014\u2212] ?")  # word processors turn a hyphen into a dash


class _SeatLine(Struct, frozen=True):
    line: int
    name: str
    coins: int
    hand: Cards
    dead: Cards
    side: Side | None


class Setup:
    """Collects the lines in any order. How they fit together is checked when play starts."""

    def __init__(self) -> None:
        self._options: dict[str, int] = {}  # each with the line that chose it
        self._seats: list[_SeatLine] = []
        self._reserve = 0
        self._reserve_line: int | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(seat.name for seat in self._seats)

    def read(self, line: int, keyword: str, words: Sequence[str]) -> None:
        if keyword == "with":
            self._read_options(line, words)
        elif keyword == "seat":
            self._read_seat(line, words)
        elif len(words) != 1 or self._reserve_line:
            raise UnreadableScript("write 'reserve' once, with a number of coins")
        else:
            self._reserve, self._reserve_line = read_coins(words[0]), line

    def start(self, next_card: NextCard) -> OpenGame:
        """The game at this position, with the first seat to play."""
        ruleset = self._rules()
        court = ruleset.deck(len(self._seats))
        seats = []
        for place, seat in enumerate(self._seats):
            court = self._deal(ruleset, court, seat)
            if seat.side and not ruleset.reformation:
                raise IllegalScript("a side needs the line 'with reformation'", seat.line)
            side = (seat.side or tuple(Side)[place % 2]) if ruleset.reformation else None
            influence = HAND_SIZE - len(seat.dead)
            seats.append(Seat(seat.coins, influence, len(seat.hand), seat.dead, side=side))
        if not any(seat.influence for seat in seats):
            raise IllegalScript("at least one seat must have a hidden card", self._seats[-1].line)
        start = inputs.game_in_progress(ruleset, tuple(seats), len(court), self._reserve)
        return OpenGame(start, OpenDealer(court, [seat.hand for seat in self._seats], next_card))

    def _read_options(self, line: int, words: Sequence[str]) -> None:
        options = " ".join(words).replace(",", " ").split()
        if not options:
            raise UnreadableScript(f"after 'with', write any of {', '.join(_OPTIONS)}")
        for word in options:
            if fold(word) not in _OPTIONS:
                raise UnreadableScript(
                    f"{quoted(word)} is not an option; the options are {', '.join(_OPTIONS)}"
                )
            self._options[fold(word)] = line
        if "ambassador" in self._options and "inquisitor" in self._options:
            raise IllegalScript("a game has the Ambassador or the Inquisitor; choose one")

    def _read_seat(self, line: int, words: Sequence[str]) -> None:
        if len(words) < 3:
            raise UnreadableScript("write a seat as name, coins and cards: seat Ana 2 duke captain")
        name, coins, *rest = words
        self._check_name(name)
        side = Side(fold(rest.pop())) if fold(rest[-1]) in tuple(Side) else None
        if any(fold(word) in tuple(Side) for word in rest):
            raise UnreadableScript("write the side once, as the last word of the line")
        cards = _DEAD_MARK.sub("-", " ".join(rest)).split()
        count = read_coins(coins)
        hand = tuple(read_card(word) for word in cards if word[0] != "-")
        dead = tuple(read_card(word[1:]) for word in cards if word[0] == "-")
        self._seats.append(_SeatLine(line, name, count, hand, dead, side))

    def _check_name(self, name: str) -> None:
        if len(name) > _MAX_NAME:
            raise UnreadableScript(f"a name may have {_MAX_NAME} characters at most")
        if fold(name) in _RESERVED:
            raise UnreadableScript(f"{quoted(name)} is a word of the notation; pick another name")
        if fold(name) in map(fold, self.names):
            raise IllegalScript(f"{quoted(name)} has a seat already; pick another name")
        if len(self._seats) == MAX_SEATS:
            raise IllegalScript(f"a table has {MAX_SEATS} seats at most")

    def _rules(self) -> Rules:
        if len(self._seats) < MIN_SEATS:
            raise IllegalScript(
                f"a game needs {MIN_SEATS} seats or more; write a line for each, "
                "such as: seat Ana 2 duke captain"
            )
        options = self._options
        if "draft" in options and len(self._seats) != 2:
            raise IllegalScript("the draft is for two players only", options["draft"])
        if self._reserve and "reformation" not in options:
            raise IllegalScript("a Reserve needs the line 'with reformation'", self._reserve_line)
        return Rules("inquisitor" in options, "reformation" in options, "draft" in options)

    def _deal(self, ruleset: Rules, court: Cards, seat: _SeatLine) -> Cards:
        """The Court less this seat's cards."""
        cards = seat.hand + seat.dead
        if ruleset.draft and (len(seat.hand) != 1 or seat.dead):
            raise IllegalScript("in a draft, write only the card that was dealt", seat.line)
        if not ruleset.draft and len(cards) != HAND_SIZE:
            raise IllegalScript(
                f"a seat has {HAND_SIZE} cards; write a dead one with a minus, as in -duke",
                seat.line,
            )
        for card in cards:
            if card not in ruleset.characters:
                raise IllegalScript(
                    f"this game has the {ruleset.fifth.title()} and no {card.title()}; "
                    f"change the card, or write 'with {card}'",
                    seat.line,
                )
            if card not in court:
                copies = ruleset.deck(len(self._seats)).count(card)
                raise IllegalScript(
                    f"that is one {card.title()} too many: the deck has {copies}", seat.line
                )
            court = without(court, (card,))
        return court

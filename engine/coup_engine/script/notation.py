"""Reading a game script: its lines, cards, numbers and moves, and the table that it sets up."""

import codecs
import re
import unicodedata
from collections.abc import Iterator, Sequence

from msgspec import Struct

from coup_engine import inputs
from coup_engine.cards import Cards, Character, Side, without
from coup_engine.moves import Move, Verb
from coup_engine.open_game import NextCard, OpenDealer, OpenGame
from coup_engine.rules import HAND_SIZE, MAX_SEATS, MIN_SEATS, Rules
from coup_engine.state import Seat

MAX_SCRIPT_BYTES = 1_000_000
"""`run_script` refuses a longer script unread."""
_MAX_DIGITS = 6
_MAX_QUOTED = 40

_CARDS = {card.value: card for card in Character} | {
    "duchess": Character.DUKE,
    "countess": Character.CONTESSA,
}
_VERBS = {verb.value: verb for verb in Verb}
_AIMED = frozenset({Verb.COUP, Verb.ASSASSINATE, Verb.STEAL, Verb.EXAMINE, Verb.CONVERT})
_WITH_ONE_CARD = frozenset({Verb.BLOCK, Verb.REVEAL, Verb.SHOW})

# What editors leave behind unseen: byte-order marks, zero-width spaces, DOS's end-of-file mark.
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a"))

SETUP_WORDS = ("with", "seat", "reserve")
_RESERVED = (*SETUP_WORDS, "draws", "all")
_OPTIONS = ("ambassador", "inquisitor", "draft", "reformation")
_MAX_NAME = 40
_DEAD_MARK = re.compile(r"[-\u2010-\u2014\u2212] ?")  # word processors turn a hyphen into a dash


class ScriptError(Exception):
    """A script cannot be played. The message says why; `line` counts from 1, if one is at fault."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


class UnreadableScript(ScriptError):
    """The text is not in the notation."""


class IllegalScript(ScriptError):
    """The text is understood, but the rules or the cards do not allow it."""


def lines_of(source: str | bytes) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line that says something."""
    if len(source) > MAX_SCRIPT_BYTES:
        raise UnreadableScript(
            f"a script may have {MAX_SCRIPT_BYTES:,} bytes at most; give each game its own file"
        )
    text = source if isinstance(source, str) else decode(source)
    if "\0" in text:
        raise UnreadableScript("this is not a text file; save the script as plain text")
    for number, line in enumerate(re.split(r"\r*\n|\r", text.translate(_INVISIBLE)), start=1):
        if words := line.partition("#")[0].split():
            yield number, words


def decode(data: bytes) -> str:
    """The text of a file, however an editor saved it. Raises UnreadableScript if it has none."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif data.count(0) > len(data) // 8:  # UTF-16 with no mark: each Latin letter has a zero
        encoding = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
    else:
        try:
            return data.decode()
        except UnicodeDecodeError:
            return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        raise UnreadableScript("this is not a text file; save the script as plain text") from None


def fold(word: str) -> str:
    """The form in which words are compared: whatever their case, however accents were typed."""
    return unicodedata.normalize("NFKD", word[: 4 * _MAX_QUOTED]).casefold()


def quoted(word: str) -> str:
    """Somebody's word, short enough for a message."""
    return f"'{word}'" if len(word) <= _MAX_QUOTED else f"'{word[:_MAX_QUOTED]}...'"


def read_card(word: str) -> Character:
    if card := _CARDS.get(fold(word)):
        return card
    raise UnreadableScript(f"{quoted(word)} is not a card; the cards are {', '.join(Character)}")


def read_coins(word: str) -> int:
    if not (word.isdecimal() and len(word) <= _MAX_DIGITS):
        raise UnreadableScript(
            f"{quoted(word)} is not a number of coins; write 0 to {'9' * _MAX_DIGITS}"
        )
    return int(word)


def read_seat(word: str, names: Sequence[str]) -> int:
    try:
        return [fold(name) for name in names].index(fold(word))
    except ValueError:
        raise UnreadableScript(
            f"{quoted(word)} has no seat; the players are {', '.join(names)}"
        ) from None


def read_move(words: Sequence[str], names: Sequence[str]) -> Move:
    """The move that the words after a player's name stand for."""
    verb = _VERBS.get(fold(words[0])) if words else None
    if verb is None:
        fault = f"{quoted(words[0])} is not a move" if words else "the move is missing"
        raise UnreadableScript(f"{fault}; the moves are {', '.join(Verb)}, leave")
    details = words[1:]
    if verb in _AIMED:
        if len(details) != 1:
            raise UnreadableScript(f"write one player's name after '{verb}'")
        return Move(verb, read_seat(details[0], names))
    if verb in _WITH_ONE_CARD and len(details) != 1:
        raise UnreadableScript(f"write one card after '{verb}'")
    if verb is Verb.KEEP and not 1 <= len(details) <= 4:
        raise UnreadableScript("write the one or two cards that are kept after 'keep'")
    if details and verb not in _WITH_ONE_CARD and verb is not Verb.KEEP:
        raise UnreadableScript(f"write nothing after '{verb}'")
    return Move(verb, cards=tuple(sorted(map(read_card, details))))


def write_move(move: Move, names: Sequence[str]) -> str:
    """The move as a script has it after the player's name."""
    if move.target is not None:
        return f"{move.verb} {names[move.target]}"
    return " ".join((move.verb,) if move.verb is Verb.PROVE else (move.verb, *move.cards))


class _SeatLine(Struct, frozen=True):
    line: int
    name: str
    coins: int
    hand: Cards
    dead: Cards
    side: Side | None


class Setup:
    """The lines before the first move, in any order. How they fit is checked when play starts."""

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

"""The words of a game script: from a file's bytes to lines, cards, numbers and moves, and back."""

import codecs
import re
import unicodedata
from collections.abc import Iterator, Sequence

from coup_engine.cards import Character
from coup_engine.moves import Move, Verb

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

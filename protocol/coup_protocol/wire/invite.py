"""An invite: one word that says how to reach a table, and lets its holder in.

It is `coup`, a version, a length, a body and a checksum, all in base 36. The body is one number
with digits of many sizes, which wastes no bit: a relay's name or an IPv6 address has to fit.
"""

import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address
from typing import NamedTuple
from unicodedata import normalize

from coup_protocol.wire import limits
from coup_protocol.wire.places import NUMBERED_RELAYS, Place, is_public, relay_url
from coup_protocol.wire.problems import ProtocolError, Reason

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_PREFIX = "coup1"
_HEAD, _SHORTEST_BODY, _CHECKSUM = len(_PREFIX) + 1, 75, 4
_LONGEST_BODY = limits.MAX_INVITE - _HEAD - _CHECKSUM
_LONGEST_PASTE = 2000

_KINDS = ("end", "numbered", "https", "http", "")  # of place. The last three are schemes.
_USUAL_PORTS = {"https": 443, "http": 3340, "": limits.DEFAULT_PORT}
_HOST_FORMS = (IPv4Address, IPv6Address, str)
_NAME_LETTERS = f" .-{_DIGITS}"  # A space ends the name.
_RELAY_NUMBERS = 16

# What is meant as an invite, though it is not a good one. No machine has a name like these.
_BEGINNING = re.compile(r"coup\d(?:[a-z0-9]{59}|[a-z0-9]{12,}+(?![.-][a-z0-9]))")
_PIECE = re.compile(r"(?<![.-])\b(?=[a-z]*\d)(?:[a-z0-9]{64,}|[a-z0-9]{40,}+(?![.-][a-z0-9]))")


class Invite(NamedTuple):
    """`str` gives the word, which names as many of the relays or addresses as fit."""

    key: bytes  # of the host's endpoint
    secret: bytes
    relays: tuple[str, ...]
    addresses: tuple[str, ...] = ()  # only where there is no relay

    def __str__(self) -> str:
        places = self.relays or self.addresses
        bodies = (_body(self, places[:count]) for count in range(len(places), -1, -1))
        body = next(each for each in bodies if len(each) <= _LONGEST_BODY)
        word = _PREFIX + _DIGITS[len(body) - _SHORTEST_BODY] + body
        return word + _checksum(word)


def find_invite(text: str) -> Invite | None:
    """The invite in whatever was pasted, or None if none was meant. Raises ProtocolError."""
    pasted = normalize("NFKC", text[:_LONGEST_PASTE]).casefold()
    letters, fault = re.sub(r"[^a-z0-9]", "", pasted), Reason.INVITE_CUT
    for head in re.finditer(r"(?=coup\d([a-z0-9]))", letters):
        length = _HEAD + _SHORTEST_BODY + int(head[1], 36) + _CHECKSUM
        word = letters[head.start() :][:length]
        if len(word) == length and word.endswith(_checksum(word[:-_CHECKSUM])):
            return _read(word)
        if len(word) == length or _is_whole_but_for_its_head(word):
            fault = Reason.INVITE_MISTYPED
    if _BEGINNING.search("".join(pasted.split())):
        raise ProtocolError(fault)
    if piece := _PIECE.search(pasted):
        is_whole = _is_whole_but_for_its_head(piece[0])
        raise ProtocolError(Reason.INVITE_MISTYPED if is_whole else fault)
    return None


@lru_cache(maxsize=16)
def parse_relay(text: str) -> str:
    """A relay's URL in its clean form, if an invite can name it. Raises ProtocolError."""
    url = relay_url(text)
    if len(_body(Invite(b"\xff" * 32, b"\xff" * 16, ()), (url,))) > _LONGEST_BODY:
        raise ProtocolError(Reason.RELAY_TOO_LONG, detail=url)
    return url


def _is_whole_but_for_its_head(word: str) -> bool:
    body = word[_HEAD:-_CHECKSUM]
    if not _SHORTEST_BODY <= len(body) <= _LONGEST_BODY:
        return False
    return word.endswith(_checksum(_PREFIX + _DIGITS[len(body) - _SHORTEST_BODY] + body))


def _checksum(text: str) -> str:
    return _in_base_36(zlib.crc32(text.encode()) % 36**_CHECKSUM, _CHECKSUM)


def _in_base_36(number: int, least_length: int) -> str:
    digits = ""
    while number or len(digits) < least_length:
        number, digit = divmod(number, 36)
        digits = _DIGITS[digit] + digits
    return digits


def _body(invite: Invite, places: tuple[str, ...]) -> str:
    # The secret comes before the key, so that a replaced invite differs from near its start.
    number, weight = int.from_bytes(invite.secret + invite.key), 256**48
    for place in places:
        for digit, size in _digits_of(place):
            number, weight = number + digit * weight, weight * size
    return _in_base_36(number, _SHORTEST_BODY)


def _digits_of(text: str) -> Iterator[tuple[int, int]]:
    """Each with its size, the least significant first."""
    if text in NUMBERED_RELAYS:
        yield _KINDS.index("numbered"), len(_KINDS)
        yield NUMBERED_RELAYS.index(text), _RELAY_NUMBERS
        return
    scheme, host, port = Place.parse(text)
    yield _KINDS.index(scheme), len(_KINDS)
    yield from [(0, 2)] if port == _USUAL_PORTS[scheme] else [(1, 2), (port, 2**16)]
    yield _HOST_FORMS.index(type(host)), len(_HOST_FORMS)
    if isinstance(host, str):
        yield from ((_NAME_LETTERS.index(letter), len(_NAME_LETTERS)) for letter in f"{host} ")
    else:
        yield int(host), 2**host.max_prefixlen


def _read(word: str) -> Invite:
    """The checksum holds, so what cannot be read is of a later version."""
    number = int(word[_HEAD:-_CHECKSUM], 36)

    def take(size: int) -> int:
        nonlocal number
        number, digit = divmod(number, size)
        return digit

    def take_place() -> str:
        kind = _KINDS[take(len(_KINDS))]
        if kind == "numbered":
            return NUMBERED_RELAYS[take(_RELAY_NUMBERS)]
        port = take(2**16) if take(2) else _USUAL_PORTS[kind]
        form = _HOST_FORMS[take(len(_HOST_FORMS))]
        if form is str:
            name = "".join(iter(lambda: _NAME_LETTERS[take(len(_NAME_LETTERS))], " "))
            return str(Place(kind, name, port))
        return str(Place(kind, form(take(2**32 if form is IPv4Address else 2**128)), port))

    keys, places = take(256**48).to_bytes(48), []
    with suppress(LookupError, ProtocolError):
        while number:
            places.append(take_place())
        if word.startswith(_PREFIX) and 0 < len(places) <= limits.MAX_RELAYS:
            if all(map(is_public, places)):
                return Invite(keys[16:], keys[:16], (), tuple(places))
            return Invite(keys[16:], keys[:16], tuple(map(relay_url, places)))
    raise ProtocolError(Reason.INVITE_TOO_NEW)

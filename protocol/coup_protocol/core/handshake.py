"""How a connection opens: versions, then each side proves its key against the other's nonce.

Each side is a generator that is sent the other's frames, and returns when the link is good.
"""

from collections.abc import Generator
from typing import TypeVar

from coup_protocol.core.link import reported_problems
from coup_protocol.core.link.links import Link
from coup_protocol.core.link.passphrase import PassphraseExchange
from coup_protocol.core.state.node_state import Machine
from coup_protocol.crypto.hashing import digest
from coup_protocol.crypto.signing import is_signed
from coup_protocol.wire.codec import decode
from coup_protocol.wire.extensions import NONCE_MARK, Offer
from coup_protocol.wire.frames import Farewell, Greeting, Hello, Join, Knock
from coup_protocol.wire.framing import BANNER, check_banner, framed
from coup_protocol.wire.problems import ProtocolError, Reason

Handshake = Generator[None, bytes, None]
_Frame = TypeVar("_Frame", Hello, Greeting, Knock, Join, Offer)


def call(machine: Machine, link: Link, certificate: bytes) -> Handshake:
    links, hello = machine.links, Hello(machine.key.public, _nonce(machine))
    links.send_bytes(link, framed(BANNER))
    links.send(link, hello)
    check_banner((yield), link.address)
    greeting = expect(Greeting, (yield))
    transcript = _transcript(certificate, hello, greeting.key, greeting.nonce, greeting.table)
    proven = is_signed(greeting.key, "listener", transcript, greeting.proof)
    if not proven or link.key not in (b"", greeting.key):
        raise ProtocolError(Reason.NOT_PROVEN)
    link.key, confirmation = greeting.key, b""
    if greeting.locked:
        if not machine.passphrase:
            raise ProtocolError(Reason.PASSPHRASE_NEEDED)
        # An exchange lets the listener test a guess too, and a lost table is called many times.
        machine.guesses.count(link.address, machine.now)
        exchange = PassphraseExchange(machine.passphrase, transcript, machine.entropy, caller=True)
        links.send(link, Knock(exchange.share))
        knock = expect(Knock, (yield))
        confirmation = exchange.finish(knock.share)
        exchange.check(knock.confirmation)
        machine.guesses.was_right(link.address)
    elif machine.passphrase and not (machine.tethered or machine.knows(link.key)):
        raise ProtocolError(Reason.PASSPHRASE_UNKNOWN)  # or an impostor need only not ask for it
    offers = _both_are_marked(hello.nonce, greeting.nonce)
    proof = machine.key.sign("caller", transcript)
    position = machine.position if offers else machine.position_for(link)
    links.send(
        link, Join(proof, machine.wish, machine.port, position, machine.promised, confirmation)
    )
    if offers:
        links.send(link, _offer(machine))
        link.lift_limits()  # The listener's offer comes with its welcome, and perhaps a whole log.
        link.extensions = machine.extensions.intersection(expect(Offer, (yield)).extensions)


def answer(machine: Machine, link: Link, certificate: bytes) -> Handshake:
    links = machine.links
    banner = yield
    links.send_bytes(link, framed(BANNER))
    check_banner(banner, link.address)
    hello = expect(Hello, (yield))
    if machine.lobby is None or hello.key == machine.key.public:
        raise ProtocolError(Reason.NOT_HOSTING)
    key, nonce, table = machine.key.public, _nonce(machine), machine.lobby.table
    transcript = _transcript(certificate, hello, key, nonce, table)
    asked = machine.hosting and not machine.knows(hello.key)
    passphrase = machine.door_passphrase(local=link.local) if asked else ""
    proof, card = (
        machine.key.sign("listener", transcript),
        machine.card if machine.hosting else None,
    )
    links.send(link, Greeting(key, nonce, table, proof, card, locked=bool(passphrase)))
    exchange = None
    if passphrase:
        knock = expect(Knock, (yield))
        machine.guesses.count(link.address, machine.now)
        exchange = PassphraseExchange(passphrase, transcript, machine.entropy, caller=False)
        links.send(link, Knock(exchange.share, exchange.finish(knock.share)))
    join = expect(Join, (yield))
    if not is_signed(hello.key, "caller", transcript, join.proof):
        raise ProtocolError(Reason.NOT_PROVEN)
    if exchange:
        exchange.check(join.confirmation)
        machine.guesses.was_right(link.address)
    if _both_are_marked(hello.nonce, nonce):
        link.extensions = machine.extensions.intersection(expect(Offer, (yield)).extensions)
        links.send(link, _offer(machine))
    # The table may have changed since the greeting, so a stranger's way in is looked at again.
    if not machine.knows(hello.key):
        if not machine.hosting:
            raise ProtocolError(Reason.NOT_HOSTING)
        if machine.door_passphrase(local=link.local) not in ("", passphrase):
            raise ProtocolError(Reason.PASSPHRASE_NEEDED)
    link.key, link.join = hello.key, join


def expect(kind: type[_Frame], raw: bytes) -> _Frame:
    frame: _Frame | Farewell = decode(raw, kind | Farewell)
    if isinstance(frame, Farewell):
        raise ProtocolError(reported_problems.in_handshake(frame.problem))
    return frame


def _nonce(machine: Machine) -> bytes:
    mark = NONCE_MARK if machine.extensions else b""
    return machine.entropy(32 - len(mark)) + mark


def _both_are_marked(*nonces: bytes) -> bool:
    return all(nonce.endswith(NONCE_MARK) for nonce in nonces)


def _offer(machine: Machine) -> Offer:
    return Offer(tuple(sorted(machine.extensions)))


def _transcript(certificate: bytes, hello: Hello, key: bytes, nonce: bytes, table: bytes) -> bytes:
    """A machine in the middle has another certificate, so proofs that it passes on are void."""
    return digest("handshake", certificate, hello.key, hello.nonce, key, nonce, table)

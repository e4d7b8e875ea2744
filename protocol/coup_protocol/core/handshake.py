"""How a connection opens: versions, then each side proves its key against the other's nonce.

Each side is a generator that is sent the other's frames, and returns when the link is good.
"""

from collections.abc import Callable, Generator
from typing import TypeVar

from coup_protocol.core.link import reported_problems
from coup_protocol.core.link.links import Link
from coup_protocol.core.link.passphrase import PassphraseExchange
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.crypto.primitives import digest, is_signed
from coup_protocol.wire.codec import BANNER, check_banner, decode, framed
from coup_protocol.wire.extensions import NONCE_MARK, Offer
from coup_protocol.wire.frames import Farewell, Greeting, Hello, Join, Knock
from coup_protocol.wire.problems import ProtocolError, Reason

Handshake = Generator[None, bytes, None]
_Frame = TypeVar("_Frame", Hello, Greeting, Knock, Join, Offer)


def call(node_state: NodeState, link: Link, certificate: bytes) -> Handshake:
    links, config = node_state.links, node_state.config
    hello = Hello(node_state.me, _nonce(node_state))
    links.send_bytes(link, framed(BANNER))
    links.send(link, hello)
    check_banner((yield), link.address)
    greeting = expect(Greeting, (yield))
    transcript = _transcript(certificate, hello, greeting.key, greeting.nonce, greeting.table)
    proven = is_signed(greeting.key, "listener", transcript, greeting.proof)
    if not proven or link.key not in (b"", greeting.key):
        raise ProtocolError(Reason.NOT_PROVEN)
    link.is_proven = True
    if link.is_probe:
        return
    link.key, confirmation, lobby = greeting.key, b"", node_state.lobby
    passphrase = (lobby.passphrase if lobby else "") or config.given_passphrase
    if greeting.locked:
        if not passphrase:
            raise ProtocolError(Reason.PASSPHRASE_NEEDED)
        # Each exchange lets the listener test one guess, and a lost table is called many times.
        node_state.guesses.count(link.address, node_state.now)
        exchange = PassphraseExchange(passphrase, transcript, config.entropy, caller=True)
        links.send(link, Knock(exchange.share))
        knock = expect(Knock, (yield))
        confirmation = exchange.finish(knock.share)
        exchange.check(knock.confirmation)
        node_state.guesses.was_right(link.address)
    elif passphrase and not (config.calls_first_host_only or node_state.knows(link.key)):
        # An impostor who lacks the passphrase could otherwise pass by simply not asking for it.
        raise ProtocolError(Reason.PASSPHRASE_UNKNOWN)
    offers = _both_are_marked(hello.nonce, greeting.nonce)
    proof = node_state.key.sign("caller", transcript)
    position = node_state.position if offers else node_state.position_for(link)
    promised = node_state.election.promised
    links.send(link, Join(proof, config.wish, node_state.port, position, promised, confirmation))
    if offers:
        links.send(link, _offer(node_state))
        link.lift_limits()  # The listener's offer comes with its welcome, and perhaps a whole log.
        link.extensions = config.extensions.intersection(expect(Offer, (yield)).extensions)


def answer(
    node_state: NodeState, link: Link, certificate: bytes, is_hosting: Callable[[], bool]
) -> Handshake:
    links, config = node_state.links, node_state.config
    banner = yield
    links.send_bytes(link, framed(BANNER))
    check_banner(banner, link.address)
    hello = expect(Hello, (yield))
    if node_state.lobby is None or hello.key == node_state.me:
        raise ProtocolError(Reason.NOT_HOSTING)
    key, nonce, table = node_state.me, _nonce(node_state), node_state.lobby.table
    transcript = _transcript(certificate, hello, key, nonce, table)
    asked = is_hosting() and not node_state.knows(hello.key)
    passphrase = node_state.passphrase_to_ask(local=link.local) if asked else ""
    proof = node_state.key.sign("listener", transcript)
    card = node_state.card if is_hosting() else None
    links.send(link, Greeting(key, nonce, table, proof, card, locked=bool(passphrase)))
    exchange = None
    if passphrase:
        knock = expect(Knock, (yield))
        node_state.guesses.count(link.address, node_state.now)
        exchange = PassphraseExchange(passphrase, transcript, config.entropy, caller=False)
        links.send(link, Knock(exchange.share, exchange.finish(knock.share)))
    join = expect(Join, (yield))
    if not is_signed(hello.key, "caller", transcript, join.proof):
        raise ProtocolError(Reason.NOT_PROVEN)
    if exchange:
        exchange.check(join.confirmation)
        node_state.guesses.was_right(link.address)
    if _both_are_marked(hello.nonce, nonce):
        link.extensions = config.extensions.intersection(expect(Offer, (yield)).extensions)
        links.send(link, _offer(node_state))
    # Checked again, or a stranger could wait in mid-handshake and slip past a new passphrase.
    if not node_state.knows(hello.key):
        if not is_hosting():
            raise ProtocolError(Reason.NOT_HOSTING)
        if node_state.passphrase_to_ask(local=link.local) not in ("", passphrase):
            raise ProtocolError(Reason.PASSPHRASE_NEEDED)
    link.key, link.join = hello.key, join


def expect(kind: type[_Frame], raw: bytes) -> _Frame:
    frame: _Frame | Farewell = decode(raw, kind | Farewell)
    if isinstance(frame, Farewell):
        raise ProtocolError(reported_problems.in_handshake(frame.problem))
    return frame


def _nonce(node_state: NodeState) -> bytes:
    mark = NONCE_MARK if node_state.config.extensions else b""
    return node_state.config.entropy(32 - len(mark)) + mark


def _both_are_marked(*nonces: bytes) -> bool:
    return all(nonce.endswith(NONCE_MARK) for nonce in nonces)


def _offer(node_state: NodeState) -> Offer:
    return Offer(tuple(sorted(node_state.config.extensions)))


def _transcript(certificate: bytes, hello: Hello, key: bytes, nonce: bytes, table: bytes) -> bytes:
    """A machine in the middle has another certificate, so proofs that it passes on are void."""
    return digest("handshake", certificate, hello.key, hello.nonce, key, nonce, table)

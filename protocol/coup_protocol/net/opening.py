"""The ways to a table: alone, as its host, as a guest, or back to a saved seat."""

import os
import time
from contextlib import suppress

from msgspec.structs import replace

from coup_engine.rules import MAX_SEATS
from coup_protocol.core.node import Node
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.crypto.entropy import Entropy
from coup_protocol.net.address import Address
from coup_protocol.net.driver import Connect
from coup_protocol.net.options import Profile, TableOptions
from coup_protocol.net.rejoin import find_seat
from coup_protocol.net.session import Session
from coup_protocol.net.storage.folder import SavedSeat
from coup_protocol.net.storage.store import Store
from coup_protocol.net.transport import tls
from coup_protocol.net.transport.listener import Listener
from coup_protocol.wire import limits
from coup_protocol.wire.lobby import Kind, Lobby, Standby, Wish
from coup_protocol.wire.problems import ProtocolError, Reason
from coup_protocol.wire.text import clean

_PRIVATE_LINE = Address("local", 1)


async def solo(profile: Profile, options: TableOptions, entropy: Entropy = os.urandom) -> Session:
    """A game against bots, which starts at once. It opens no socket."""
    machine = _machine(profile, entropy)
    machine.solo = True
    lobby = replace(_lobby(machine, options), start_at=1 + len(options.bots))
    return Session(Node.host(machine, lobby, options.bots), Store(profile.folder), profile.think)


async def host(
    profile: Profile,
    options: TableOptions,
    bind: str = "",
    port: int = limits.DEFAULT_PORT,
    discovery: bool = True,
    entropy: Entropy = os.urandom,
) -> Session:
    """Open a table. An empty `bind` means every interface. Raises ProtocolError."""
    if len(options.bots) + options.seated > MAX_SEATS:
        raise ProtocolError(Reason.NO_ROOM)
    machine = _machine(profile, entropy)
    if not options.seated:
        machine.wish = None
    listener = _listen(machine, bind.strip().strip("[]"), port)
    node = Node.host(machine, _lobby(machine, options), options.bots)
    store = Store(profile.folder)
    return Session(node, store, profile.think, listener=listener, discovery=discovery)


async def join(
    profile: Profile,
    address: Address,
    watch: bool = False,
    passphrase: str = "",
    discovery: bool = True,
    entropy: Entropy = os.urandom,
) -> Session:
    """Take a seat, or take back the one saved under this name. Raises ProtocolError."""
    if not watch and (way_back := await find_seat(profile, address)):
        seat, lead = way_back
        with suppress(ProtocolError):  # Another copy of the app was quicker.
            return _resume(profile, seat, discovery, None, entropy, lead)
    machine = _machine(profile, entropy, watch, passphrase)
    node = Node.join(machine, *address)
    session = Session(node, Store(profile.folder), profile.think, discovery=discovery)
    await session.let_in(address)
    return session


async def join_through(
    profile: Profile,
    connect: Connect,
    watch: bool = False,
    passphrase: str = "",
    entropy: Entropy = os.urandom,
) -> Session:
    """Join a table of this very server. The session never listens, and calls nothing else."""
    machine = _machine(profile, entropy, watch, passphrase)
    machine.tethered = True
    node = Node.join(machine, *_PRIVATE_LINE)
    session = Session(node, Store(profile.folder), profile.think, connect=connect)
    await session.let_in(_PRIVATE_LINE)
    return session


async def resume(
    profile: Profile,
    saved: SavedSeat,
    discovery: bool = True,
    connect: Connect | None = None,
    entropy: Entropy = os.urandom,
) -> Session:
    """Go back to a saved seat. It returns at once, still looking for the host."""
    return _resume(profile, saved, discovery, connect, entropy)


def _resume(
    profile: Profile,
    saved: SavedSeat,
    discovery: bool,
    connect: Connect | None,
    entropy: Entropy,
    lead: Standby | None = None,
) -> Session:
    machine, store = _machine(profile, entropy), Store(profile.folder)
    place, sent, log, age = store.reopen(saved.path)
    try:
        machine.restore(place, sent, log, age)
    except ProtocolError:
        store.close()
        raise ProtocolError(Reason.SEAT_UNREADABLE) from None
    if lead:
        machine.book.note(lead.machine, lead.address, lead.port)
    listener = None
    for port in (place.port, 0) if place.port else ():
        with suppress(ProtocolError):
            listener = listener or _listen(machine, place.address, port)
    node = Node.resume(machine)
    return Session(
        node, store, profile.think, listener=listener, connect=connect, discovery=discovery
    )


def _machine(
    profile: Profile, entropy: Entropy, watch: bool = False, passphrase: str = ""
) -> NodeState:
    level = profile.level if profile.kind is Kind.BOT else ""
    wish, now = Wish(profile.name, profile.kind, level, seated=not watch), time.monotonic()
    machine = NodeState(wish.name, wish, entropy, now, epoch=time.time() - now)
    machine.own_level = level
    machine.given_passphrase = clean(passphrase, limits.MAX_PASSPHRASE)
    if profile.house:
        machine.house = clean(profile.house.passphrase, limits.MAX_PASSPHRASE)
    return machine


def _lobby(machine: NodeState, options: TableOptions) -> Lobby:
    return Lobby(
        table=machine.entropy(16),
        title=options.title or machine.name,
        host=machine.key.public,
        rules=options.rules,
        timers=options.timers,
        passphrase=options.passphrase,
        start_at=options.start_at,
        closes_after=options.closes_after,
    )


def _listen(machine: NodeState, address: str, port: int) -> Listener:
    try:
        tls.listener_identity()
    except OSError as error:
        raise ProtocolError(Reason.CANNOT_LISTEN, detail=str(error)) from None
    listener = Listener(address, port)
    machine.address, machine.port = listener.address
    return listener

"""The ways to a table: alone, as its host, as a guest, or back to a saved seat."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from dataclasses import replace

from msgspec import structs

from coup_engine.rules import MAX_SEATS
from coup_protocol.core.config import NodeConfig
from coup_protocol.core.node import Node
from coup_protocol.crypto.primitives import Entropy, SigningKey
from coup_protocol.net import ports
from coup_protocol.net.address import Address, bare_host
from coup_protocol.net.clock import clock
from coup_protocol.net.greeting import greet
from coup_protocol.net.options import Profile, Stage, TableOptions
from coup_protocol.net.session import Session
from coup_protocol.net.storage.folder import SavedSeat
from coup_protocol.net.storage.store import Store
from coup_protocol.net.transport import Transports, internet, tls
from coup_protocol.net.transport.base import Transport
from coup_protocol.net.transport.local import LOCAL, Connect
from coup_protocol.wire import limits
from coup_protocol.wire.evening import Evening
from coup_protocol.wire.frames import Greeting
from coup_protocol.wire.invite import Invite, find_invite
from coup_protocol.wire.lobby import PHONE, Kind, Lobby, Standby, Wish
from coup_protocol.wire.problems import ProtocolError, Reason
from coup_protocol.wire.text import clean

_RECENT = 2 * limits.MAX_TIMER  # seconds; an older seat is for its own host to vouch for
_SAME_INVITE = 2
_Wake = Callable[[Session], Awaitable[None]]


async def solo(profile: Profile, options: TableOptions, entropy: Entropy = os.urandom) -> Session:
    """A game against bots, which starts at once. It opens no socket."""
    config = replace(_config(profile, entropy), is_solo=True)
    lobby = structs.replace(_lobby(config, options), start_at=1 + len(options.bots))
    node = Node.host(config, clock.now(), lobby, options.bots, evening=_evening(options))
    return Session(node, Store(profile.folder), Transports(), profile.think)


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
    config, transports = _config(profile, entropy), Transports()
    if not options.seated:
        config = replace(config, wish=None)
    evening = _evening(options)
    listens_at = await _listen(transports.tcp, Address(bare_host(bind), port))
    lobby = _lobby(config, options)
    node = Node.host(config, clock.now(), lobby, options.bots, listens_at, evening)
    return Session(node, Store(profile.folder), transports, profile.think, discovery)


async def join(
    profile: Profile,
    address: Address,
    watch: bool = False,
    passphrase: str = "",
    discovery: bool = True,
    entropy: Entropy = os.urandom,
    *,
    on_progress: Callable[[Stage], None] | None = None,
    bind: str | None = None,
) -> Session:
    """Take a seat, or take back the one saved under this name. Raises ProtocolError.

    `bind` says where to listen, in case it has to host. By default that follows from `address`.
    """
    config = replace(_config(profile, entropy, watch, passphrase), is_invited=address.is_invite)
    if address.is_invite and config.lan_only:
        raise ProtocolError(internet.obstacle() or Reason.INTERNET_OFF)
    if on_progress and not address.is_invite:
        on_progress(Stage.HOST)
    if not watch and (saved := await _find_seat(profile, address)):
        seat, answering = saved
        with suppress(ProtocolError):  # Another copy of the app was quicker.
            return _resume(profile, seat, discovery, None, entropy, answering, _invite_in(address))
    node, transports = Node.join(config, clock.now(), *address), Transports()
    if bind is not None and (listens_at := ports.listen_on_usual(transports.tcp, bind)):
        node.listening(*listens_at)
    session = Session(node, Store(profile.folder), transports, profile.think, discovery)
    await session.let_in(address, on_progress)
    return session


async def join_through(
    profile: Profile,
    connect: Connect,
    watch: bool = False,
    passphrase: str = "",
    entropy: Entropy = os.urandom,
) -> Session:
    """Join a table of this very server, with no TLS. Raises ProtocolError.

    `connect` gives a socket whose other end goes to `Session.admit`. Nothing else is ever called.
    """
    config = _config(replace(profile, lan_only=True), entropy, watch, passphrase)
    config = replace(config, calls_first_host_only=True)
    node = Node.join(config, clock.now(), *LOCAL)
    session = Session(node, Store(profile.folder), Transports(connect), profile.think)
    await session.let_in(LOCAL)
    return session


async def resume(
    profile: Profile,
    saved: SavedSeat,
    discovery: bool = True,
    connect: Connect | None = None,
    entropy: Entropy = os.urandom,
) -> Session:
    """Go back to a saved seat. It returns before the host is found. Raises ProtocolError."""
    return _resume(profile, saved, discovery, connect, entropy)


async def resume_headless(
    profile: Profile,
    options: TableOptions,
    port: int,
    discovery: bool,
    wake_guests: _Wake | None = None,
) -> Session | None:
    """The table that a headless host of this title and port has left, if anybody is still at it.

    `wake_guests` may first resume the seats that were in the same process.
    """
    title = clean(options.title or Wish(profile.name).name, limits.MAX_TITLE)
    for seat in profile.folder.saved_seats():
        with suppress(ProtocolError):  # Another copy was quicker, or the file is damaged.
            if (seat.name, seat.title) == ("", title) and port in _ports_of(profile, seat):
                return await _resume_if_awaited(profile, seat, discovery, wake_guests)
    return None


def _ports_of(profile: Profile, seat: SavedSeat) -> tuple[int, ...]:
    """Those that a command can have asked for, to listen where the seat's machine did."""
    with closing(Store(profile.folder)) as store:
        port = store.reopen(seat.path).place.port
    usual = (limits.DEFAULT_PORT,) if port in limits.USUAL_PORTS else ()
    return (port, 0, *usual) if port else ()


async def _resume_if_awaited(
    profile: Profile, seat: SavedSeat, discovery: bool, wake_guests: _Wake | None
) -> Session | None:
    session, is_awaited = _resume(profile, seat, discovery, None, os.urandom), False
    try:
        if wake_guests:
            await wake_guests(session)
        is_awaited = await session.wait_for_contact(2 * limits.SILENCE)
    finally:
        if not is_awaited:
            await session.suspend()
    if not (is_awaited or (session.scene.game and _is_recent(seat))):
        profile.folder.forget(seat)
    return session if is_awaited else None


def _resume(
    profile: Profile,
    saved: SavedSeat,
    discovery: bool,
    connect: Connect | None,
    entropy: Entropy,
    answering: Standby | None = None,
    invite: Invite | None = None,
) -> Session:
    config, store = _config(profile, entropy), Store(profile.folder)
    game, transports = store.reopen(saved.path), Transports(connect)
    if game.place.port:
        ports.listen_on_usual(transports.tcp, game.place.address, game.place.port)
    listens_at = transports.tcp.address or ("", 0)
    try:
        node = Node.resume(config, clock.now(), game, listens_at, answering, invite)
    except ProtocolError:
        store.close()
        transports.tcp.stop_listening()
        raise ProtocolError(Reason.SEAT_UNREADABLE) from None
    return Session(node, store, transports, profile.think, discovery)


def _config(
    profile: Profile, entropy: Entropy, watch: bool = False, passphrase: str = ""
) -> NodeConfig:
    level, house = profile.level if profile.kind is Kind.BOT else "", profile.house
    wish = Wish(profile.name, profile.kind, PHONE if profile.on_phone else level, not watch)
    return NodeConfig(
        name=wish.name,
        wish=wish,
        key=SigningKey(entropy(32)),
        entropy=entropy,
        epoch=time.time() - clock.now(),
        own_level=level,
        given_passphrase=clean(passphrase, limits.MAX_PASSPHRASE),
        server_passphrase=clean(house.passphrase, limits.MAX_PASSPHRASE) if house else None,
        lan_only=bool(profile.lan_only or house or internet.obstacle()),
    )


def _lobby(config: NodeConfig, options: TableOptions) -> Lobby:
    return Lobby(
        table=config.entropy(16),
        title=options.title or config.name,
        host=config.key.public,
        rules=options.rules,
        timers=options.timers,
        passphrase=options.passphrase,
        start_at=options.start_at,
        closes_after=options.closes_after,
    )


def _evening(options: TableOptions) -> Evening:
    if not 0 <= options.first_to <= limits.MAX_FIRST_TO:
        raise ValueError(f"first_to must be from 0 to {limits.MAX_FIRST_TO}")
    return Evening(options.first_to, options.hints)


async def _listen(transport: Transport, address: Address) -> Address:
    """A copy on this machine that is only a guest may have the usual port. Then take the next."""
    try:
        return tls.listen(transport, address)
    except ProtocolError as error:
        if (address.port, error.problem.reason) == (limits.DEFAULT_PORT, Reason.PORT_IN_USE):
            with suppress(ProtocolError):
                greeting = await greet(Address(address.host or "127.0.0.1"), limits.HEARTBEAT)
                if not greeting.card and (other := ports.listen_on_usual(transport, address.host)):
                    return other
        raise


async def _find_seat(profile: Profile, address: Address) -> tuple[SavedSeat, Standby | None] | None:
    """The seat saved under this name for that table, and the machine that answers there."""
    name = Wish(profile.name).name.casefold()
    seats = [s for s in profile.folder.saved_seats() if s.name.casefold() == name and not s.solo]
    if not seats:
        return None
    invite = _invite_in(address)
    likeness = {
        seat: _likeness(invite, profile, seat) for seat in seats if invite and _is_recent(seat)
    }
    likeliest = max(likeness, key=likeness.__getitem__, default=None)
    if likeliest and likeness[likeliest] == _SAME_INVITE:  # Its host need not be there.
        return likeliest, None
    try:
        greeting = await greet(address, limits.SILENCE)
    except ProtocolError as error:
        if likeliest and likeness[likeliest]:
            return likeliest, None
        if invite:
            raise  # A second call would take as long to fail.
        if error.problem.reason is not Reason.UNREACHABLE:
            return None
        # That host may have gone, and the table on without it.
        seat = seats[0]
        if _is_recent(seat) and (address in seat.addresses or await _is_still_played(seat)):
            return seat, None
        return None
    answering = Standby(greeting.key, *address)
    return next(((seat, answering) for seat in seats if seat.table == greeting.table), None)


def _is_recent(seat: SavedSeat) -> bool:
    return time.time() - seat.saved_at < _RECENT


def _invite_in(address: Address) -> Invite | None:
    return find_invite(address.host) if address.is_invite else None


def _likeness(invite: Invite, profile: Profile, seat: SavedSeat) -> int:
    """Of its secret and its host, how many the seat knows. Either can change without the other."""
    with suppress(ProtocolError), closing(Store(profile.folder)) as store:
        if known := store.reopen(seat.path).place.internet:
            return (invite.secret == known.secret) + any(
                invite.key == e.key for e in known.endpoints
            )
    return 0


async def _is_still_played(seat: SavedSeat) -> bool:
    calls = (greet(address, limits.SILENCE) for address in seat.addresses)
    answers = await asyncio.gather(*calls, return_exceptions=True)
    return any(isinstance(each, Greeting) and each.table == seat.table for each in answers)

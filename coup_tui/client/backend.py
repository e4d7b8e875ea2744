"""All that a front end may do outside itself: open, find and join tables, and see saved seats."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING

from coup_protocol import Kind, ProtocolError, Reason, net
from coup_protocol.core.link.addresses import is_loopback
from coup_protocol.net import Address, Folder, Profile, SavedSeat, TableOptions
from coup_protocol.wire.limits import USUAL_PORTS
from coup_tui.client.phones import Phones
from coup_tui.client.ssh_guests import SshGuests
from coup_tui.client.ways_in import ALL_INTERFACES, join_command
from coup_tui.config.paths import data_folder

if TYPE_CHECKING:
    from coup_protocol.net import Session
    from coup_protocol.net.discovery.tables import FoundTable

OnProgress = Callable[[net.Stage], None]


@dataclass
class Backend:
    """A player's own machine. The SSH server gives its guests a narrower one."""

    allows_hosting = True  # The player may open a table.
    allows_addresses = True  # The player may say where to connect.
    allows_files = True  # The player may name files, and see their paths.

    folder: Folder = field(default_factory=data_folder)
    kind: Kind = Kind.HUMAN
    think: float | None = None
    bind: str = ""
    port: int | None = None  # None is the first of the usual ports that is free, or any.
    discovery: bool = True
    entropy: Callable[[int], bytes] = os.urandom
    lan_only: bool = False  # follows the player's setting
    phones: Phones = field(default_factory=Phones)
    ssh: SshGuests = field(default_factory=SshGuests)

    @property
    def allows_internet(self) -> bool:
        """Whether the player may open a table to the internet."""
        return self.allows_addresses and not self.lan_only

    def profile(self, name: str) -> Profile:
        return Profile(name, self.folder, kind=self.kind, think=self.think, lan_only=self.lan_only)

    async def solo(self, name: str, options: TableOptions) -> Session:
        return await net.solo(self.profile(name), options, entropy=self.entropy)

    async def host(self, name: str, options: TableOptions) -> Session:
        async def listen(port: int) -> Session:
            return await net.host(
                self.profile(name), options, self.bind, port, self.discovery, entropy=self.entropy
            )

        for port in USUAL_PORTS if self.port is None else ():
            try:
                return await listen(port)
            except ProtocolError as error:
                if error.problem.reason is not Reason.PORT_IN_USE:
                    raise
        return await listen(self.port or 0)

    async def try_listening(self) -> None:
        """Raises what `host` would, without announcing or seating anybody."""
        session = await replace(self, discovery=False).host("?", TableOptions(seated=False))
        await session.leave()

    async def join(
        self, name: str, address: Address, watch: bool, passphrase: str, on_progress: OnProgress
    ) -> Session:
        """The address is a listed table's or, if `allows_addresses`, one that was typed."""
        how = watch, passphrase, self.discovery, self.entropy
        return await net.join(self.profile(name), address, *how, on_progress=on_progress)

    def saved_seats(self) -> list[SavedSeat]:
        """Not those of a headless host, which have no name."""
        return [saved for saved in self.folder.saved_seats() if saved.name]

    async def resume(self, saved: SavedSeat) -> Session:
        profile = self.profile(saved.name)
        return await net.resume(profile, saved, self.discovery, entropy=self.entropy)

    async def browse(self, on_change: Callable[[list[FoundTable]], None]) -> None:
        """Report the tables that can be joined whenever they change, until cancelled."""
        if not self.discovery:
            return
        # On a thread, because importing TLS takes long enough to delay a key.
        await asyncio.to_thread(import_module, "coup_protocol.net.discovery.tables")
        from coup_protocol.net.discovery.tables import Browser

        browser = Browser(on_change)
        try:
            await browser.start()
            await asyncio.Event().wait()
        finally:
            await browser.close()

    def invitations(self, session: Session) -> list[str]:
        """The commands that this machine knows for coming to this table, the best first."""
        if session.address is None:
            return []
        from coup_protocol.net.interfaces import own_addresses
        from coup_protocol.net.ports import is_taken

        host, port = session.address.host, session.address.port
        hosts = [host]
        if host in ALL_INTERFACES:
            hosts = own_addresses()
        elif is_loopback(host) and not session.scene.hosting:
            hosts = [each for each in own_addresses() if is_taken(each, port)] or hosts
        return [join_command(Address(each, port)) for each in hosts]

    def own_ways_in(self) -> list[str]:
        """The URLs of this machine's servers, for the table to be told."""
        return [url for url in (self.ssh.url, self.phones.url) if url]

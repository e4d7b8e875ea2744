"""A guest's way to the tables, through a socket to the server, and their first steps on it."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from coup_protocol import Kind, ProtocolError, Reason, net
from coup_protocol.net import Address, SavedSeat, Session, TableOptions
from coup_protocol.net.discovery.tables import FoundTable
from coup_tui.client import joining
from coup_tui.client.backend import Backend, OnProgress
from coup_tui.client.front_end import FrontEnd
from coup_tui.client.ways_in import join_command, ssh_command
from coup_tui.ssh import ipc
from coup_tui.ssh.descriptors import DescriptorSender
from coup_tui.text import _, say


class GuestBackend(Backend):
    """Opens and joins the server's tables by calls to it. Solo games run in this process."""

    allows_addresses = False
    allows_files = False

    def __init__(self, to_server: DescriptorSender, config: ipc.GuestConfig) -> None:
        super().__init__(net.Folder(Path(config.folder)), Kind.SSH, config.think, discovery=False)
        self.allows_hosting = not config.one_table
        self.tables: list[FoundTable] = []
        self._to_server = to_server
        self._config = config
        self._changed = asyncio.Event()
        self.update(config.tables)

    def update(self, tables: ipc.TableList) -> None:
        found = (FoundTable(t.card, Address(self._config.host, t.port)) for t in tables.listings)
        self.tables = sorted(found, key=lambda table: table.card.title.casefold())
        self._changed.set()
        self._changed = asyncio.Event()

    async def browse(self, on_change: Callable[[list[FoundTable]], None]) -> None:
        while True:
            changed = self._changed
            on_change(self.tables)
            await changed.wait()

    async def host(self, name: str, options: TableOptions) -> Session:
        try:
            reply, sock = await ipc.call(self._to_server, ipc.OpenTable(options))
        except OSError:
            raise ProtocolError(Reason.TABLE_LOST) from None
        sock.close()
        if reply.problem:
            raise ProtocolError(reply.problem.reason, reply.problem.name, reply.problem.detail)
        return await self._join(name, reply.table, False, options.passphrase)

    async def join(
        self, name: str, address: Address, watch: bool, passphrase: str, on_progress: OnProgress
    ) -> Session:
        """The address only picks one of the listed tables. Nothing ever connects to it."""
        for table in self.tables:
            if table.address == address:
                on_progress(net.Stage.SEAT)
                return await self._join(name, table.card.table, watch, passphrase)
        raise ProtocolError(Reason.TABLE_CLOSED)

    def saved_seats(self) -> list[SavedSeat]:
        still_open = {table.card.table for table in self.tables}
        return [seat for seat in super().saved_seats() if seat.solo or seat.table in still_open]

    async def resume(self, saved: SavedSeat) -> Session:
        if saved.solo:
            return await super().resume(saved)
        profile = self.profile(saved.name)
        return await net.resume(profile, saved, connect=lambda: self._connect(saved.table))

    def invitations(self, session: Session) -> list[str]:
        if session.is_solo:
            return []
        here = [table for table in self.tables if table.card.table == session.scene.lobby.table]
        over_ssh = ssh_command(self._config.host, self._config.port)
        return [over_ssh, *(join_command(table.address) for table in here)]

    async def _join(self, name: str, table: bytes, watch: bool, passphrase: str) -> Session:
        profile = self.profile(name)
        return await net.join_through(profile, lambda: self._connect(table), watch, passphrase)

    async def _connect(self, table: bytes) -> socket.socket:
        reply, sock = await ipc.call(self._to_server, ipc.JoinTable(table))
        if reply.problem:
            sock.close()
            raise ConnectionRefusedError("the table has closed")
        return sock


async def serve_guest(backend: GuestBackend, config: ipc.GuestConfig, front: FrontEnd) -> None:
    await front.show_home(partial(_arrive, backend, config))


async def _arrive(backend: GuestBackend, config: ipc.GuestConfig, front: FrontEnd) -> object:
    if not (welcomed := backend.folder.path / ipc.WELCOMED).exists():
        front.change_setting("name", front.settings.name)
        await _welcome(front, config.return_command)
        with suppress(OSError):
            welcomed.touch()
    if not config.has_room:
        front.warn(
            _("This server is short of room: what it saves for you from now on may be lost.")
        )
    if seats := [seat for seat in backend.saved_seats() if not seat.solo]:
        return await joining.resume(front, seats[0])
    if config.one_table and backend.tables:
        return await joining.join(front, backend.tables[0].address)
    return None


async def _welcome(front: FrontEnd, return_command: str) -> None:
    trust = _(
        "Over SSH, this machine holds your cards: whoever runs it could look at them. "
        "To keep them to yourself, install Coup and use `coup join`."
    )
    back = [say(_("Your SSH key brings back your name, your games and your seat."))]
    if return_command:
        code = _("You have no SSH key, so here is a private code. It brings back your seat:")
        back = [say(code), (), say(return_command, "bold gold")]
    await front.inform(_("Before you play"), say(trust), (), *back, close=_("Got it"))

"""`coup host --ssh`: a player's own table, open to guests who have only `ssh`."""

import logging
from contextlib import suppress

from coup_protocol import Problem
from coup_protocol.net import Session, TableOptions
from coup_protocol.net.table_pool import OpenTables
from coup_tui.client import joining
from coup_tui.client.backend import Backend
from coup_tui.client.front_end import FrontEnd
from coup_tui.ssh import listener
from coup_tui.ssh.access import Access
from coup_tui.ssh.folders import ServerFolders
from coup_tui.ssh.limits import Limits
from coup_tui.ssh.server import Server
from coup_tui.ssh.wording import reachable_at, ssh_command
from coup_tui.text import N_, _

HOST_LEFT = N_("The host has left, and the table cannot be reached over SSH without them.")


class SharedBackend(Backend):
    """The table's own passphrase is what keeps strangers out, as it does for native players."""

    def __init__(self, own: Backend, ssh_port: int) -> None:
        """Raises ServerError."""
        super().__init__(**vars(own))
        self._listener = listener.listen(self.bind, ssh_port, "--ssh-port")
        self._folders = ServerFolders(self.folder.path / "ssh")
        self._tables = OpenTables(logging.getLogger(__name__))

    async def share(self, app: FrontEnd, options: TableOptions) -> Problem | None:
        """Host the table, and serve guests for as long as that lasts."""
        _log_to_file(self._folders)
        server = Server(self._listener, self._folders, self._tables, Access(), Limits())
        server.open()
        sentence = _("Guests' ssh will show this host key: {fingerprint}")
        fingerprint = self._folders.host_key.get_fingerprint()
        app.announce(sentence.format(fingerprint=fingerprint))
        try:
            return await joining.host(app, options)
        finally:
            await server.stop(HOST_LEFT)

    async def host(self, name: str, options: TableOptions) -> Session:
        session = await super().host(name, options)
        self._tables.add(session)
        return session

    def invitations(self, session: Session) -> list[str]:
        native = super().invitations(session)
        over_ssh = ssh_command(reachable_at(self.bind), self._listener.getsockname()[1])
        return [*native[:1], over_ssh, *native[1:]]


def _log_to_file(folders: ServerFolders) -> None:
    """The terminal is the player's. The file holds the latest run only."""
    log = logging.getLogger("coup_tui.ssh")
    log.setLevel(logging.INFO)
    log.propagate = False
    log.addHandler(logging.NullHandler())
    with suppress(OSError):
        file = logging.FileHandler(folders.root / "host.log", "w", encoding="utf-8")
        file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(file)

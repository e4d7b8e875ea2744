"""One guest's SSH session, from the request for a terminal to the last line on it."""

import asyncio
import logging
import sys
import time
from typing import TYPE_CHECKING

from asyncssh import SSHKey, SSHServerChannel, SSHServerSession

assert sys.platform != "win32"

from coup_tui.ssh import folders, hooks, ipc, terminal
from coup_tui.ssh.ipc_server import IpcServer
from coup_tui.ssh.output import GuestOutput
from coup_tui.ssh.process import GuestProcess
from coup_tui.ssh.wording import say, ssh_command
from coup_tui.text.i18n import N_

if TYPE_CHECKING:
    from coup_tui.ssh.server import Server

log = logging.getLogger(__name__)

ONLY_COUP = N_("This server only plays Coup: it runs no commands and transfers no files.")
NO_TERMINAL = N_("Coup needs a terminal: add -t to your ssh command.")
NO_AGENT = N_("Your agent was not forwarded: this server has no use for it.")
NO_VARIABLES = N_("Variables other than the terminal's and the locale's were ignored.")
CRASHED = N_("Coup has stopped by mistake. Connect again: your seat is kept for a while.")
HOW_TO_RETURN = N_("To come back as the same player: {command}")

_PARTING_TIME = 3.0  # for a client to read its last line and hang up by itself


class GuestRefused(Exception):
    """The guest is not let in. The message is the English sentence that says why."""


class GuestChannel(SSHServerSession[bytes]):
    def __init__(self, server: "Server", address: str, key: SSHKey | None) -> None:
        self.address = address
        self.key = key
        self.identity: folders.GuestId | None = None
        self.over = asyncio.Event()  # The guest's process is gone.
        self._server = server
        self._variables: dict[str, str] = {}
        self._told_how_to_return = False
        self._notes: dict[str, None] = {}  # what was refused on the way in
        self._keyboard = terminal.Keyboard()
        self._active_at = time.monotonic()
        self._task: asyncio.Task[None] | None = None
        self._desk = IpcServer(server.hall)

    def connection_made(self, chan: SSHServerChannel[bytes]) -> None:
        self._channel = chan
        self._connection = chan.get_extra_info("connection")
        self._output = GuestOutput(chan, self._desk.repaint)
        self._process = GuestProcess(self._output.write, self._desk.answer)
        self.name, self.code = folders.split_user_name(chan.get_extra_info("username"))
        self._host = self._server.name_for(chan.get_extra_info("sockname"))
        hooks.hear_requests(chan, self._set_variable, lambda: self._notes.setdefault(NO_AGENT))
        self._unstarted = asyncio.get_running_loop().call_later(30, self._connection.abort)

    def shell_requested(self) -> bool:
        return True

    # Both are accepted so that the refusal can be a sentence, where the protocol has only a "no".
    def exec_requested(self, command: str) -> bool:
        return True

    def subsystem_requested(self, subsystem: str) -> bool:
        return True

    def session_started(self) -> None:
        self._unstarted.cancel()
        channel = self._channel
        try:
            if channel.get_command() is not None or channel.get_subsystem() is not None:
                raise GuestRefused(ONLY_COUP)
            if channel.get_terminal_type() is None:
                raise GuestRefused(NO_TERMINAL)
            self.identity, earlier = self._server.admit(self)
        except GuestRefused as refusal:
            log.info("%s was refused. %s", self.address, refusal)
            self.dismiss(str(refusal))
        else:
            self._task = asyncio.create_task(self._live(self.identity, earlier))

    def data_received(self, data: bytes, datatype: int | None) -> None:
        self._active_at = time.monotonic()
        if keys := self._keyboard.filter(data):
            self._process.type(keys)

    def eof_received(self) -> bool:
        return True  # With no more keys to come, a guest can still watch.

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self._process.resize((width, height))

    def pause_writing(self) -> None:
        self._output.paused = True

    def resume_writing(self) -> None:
        self._output.paused = False

    def connection_lost(self, exc: Exception | None) -> None:
        self._part()

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._active_at

    def dismiss(self, sentence: str = "", status: int = 1) -> None:
        """End the stay now, with the guest's terminal as it was, and this as its last word."""
        self._output.restore()
        self._tell(sentence)
        self._channel.exit(status)
        self._part()

    def _part(self) -> None:
        self._process.hang_up()
        asyncio.get_running_loop().call_later(_PARTING_TIME, self._connection.abort)

    def _tell(self, *sentences: str) -> None:
        if self._channel.is_closing():
            return
        folder = self.identity.folder if self.identity else None
        if (
            self._return_command and not self._told_how_to_return
        ):  # It stays on the screen under the app.
            sentences, self._told_how_to_return = (*sentences, HOW_TO_RETURN), True
        for sentence in filter(None, sentences):
            text = say(sentence, self._variables, folder).format(command=self._return_command)
            if self._channel.get_terminal_type() is None:
                self._channel.write_stderr(f"{text}\n".encode())
            else:
                self._channel.write(f"{text}\r\n".encode())

    @property
    def _return_command(self) -> str:
        if not self.identity or not self.identity.code:
            return ""
        return ssh_command(self._host, self._server.port, self.name, self.identity.code)

    def _set_variable(self, name: str, value: str) -> bool:
        if allowed := terminal.is_allowed(name, value):
            self._variables[name] = value
        elif value and not name.startswith("LC_"):  # Many clients send every LC_ unasked.
            self._notes.setdefault(NO_VARIABLES)
        return allowed

    def _config(self, identity: folders.GuestId) -> ipc.GuestConfig:
        server, term = self._server, self._channel.get_terminal_type() or ""
        return ipc.GuestConfig(
            name=self.name,
            environment=terminal.environment(term, self._variables),
            folder=str(identity.folder),
            private=str(server.homes.root),
            disk_bytes=server.limits.disk_bytes,
            host=self._host,
            port=server.port,
            return_command=self._return_command,
            think=server.hall.think,
            one_table=not server.hall.guests_open_tables,
            tables=ipc.TableList(server.hall.listings),
        )

    async def _live(self, identity: folders.GuestId, earlier: "GuestChannel | None") -> None:
        log.info("%r has come from %s, with %s.", self.name, self.address, identity.label)
        process = self._process
        try:
            if earlier:
                await earlier.over.wait()
            folders.open_folder(identity.folder)
            # A terminal keeps these lines under the app, so they outlast a lost connection.
            self._tell(*self._notes)
            await process.start(self._server.fork_server, self._channel.get_terminal_size()[:2])
            await self._desk.attend(process, self._config(identity))
        except OSError as error:
            log.error("A guest's app could not start: %s.", error)
        finally:
            if self._desk.ended_well:
                self.dismiss(status=0)
            else:
                self.dismiss(CRASHED)
            await process.close()
            self.over.set()
            self._server.remove(self, identity)
            log.info("%r, from %s, has gone.", self.name, self.address)

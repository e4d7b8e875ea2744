"""One guest's SSH session, from the request for a terminal to the last line on it."""

import asyncio
import logging
import time
from collections.abc import Callable

from asyncssh import SSHKey, SSHServerChannel, SSHServerSession

from coup_protocol.net.table_pool import OpenTables
from coup_protocol.net.transport.tcp import ip_of
from coup_tui.client.ways_in import ssh_command
from coup_tui.plain.console import END_OF_INPUT
from coup_tui.ssh import folders, hooks, limits, terminal
from coup_tui.ssh.process import GuestProcess
from coup_tui.ssh.wording import say
from coup_tui.text import N_

log = logging.getLogger(__name__)

ONLY_COUP = N_("This server only plays Coup: it runs no commands and transfers no files.")
NO_AGENT = N_("Your agent was not forwarded: this server has no use for it.")
NO_VARIABLES = N_("Variables other than the terminal's and the locale's were ignored.")
HOW_TO_RETURN = N_("To come back as the same player: {command}")

_CLOSING_TIME = 3.0  # for a client to read its last line and hang up by itself


class GuestChannel(SSHServerSession[bytes]):
    """Connects a guest's terminal to their process, and writes the server's own lines on it.

    `admit` starts the guest's app, or returns the sentence that says why it does not.
    """

    def __init__(
        self,
        address: str,
        key: SSHKey | None,
        public_name: str,
        tables: OpenTables,
        admit: Callable[["GuestChannel"], str | None],
    ) -> None:
        self.address = address
        self.key = key
        self.guest: folders.GuestId | None = None  # once admitted
        self.process = GuestProcess(tables, lambda output: self._output.write(output))
        self.farewell = ""  # the last line, once there is to be no coming back
        self._public_name = public_name
        self._admit = admit
        self._how_to_return = ""  # as it was told
        self._widest = 0  # of the window, in columns
        self._notes: dict[str, None] = {}  # what was refused on the way in
        self._keyboard = terminal.Keyboard()
        self._active_at = time.monotonic()

    def connection_made(self, chan: SSHServerChannel[bytes]) -> None:
        self._channel = chan
        self._connection = chan.get_extra_info("connection")
        self._output = terminal.GuestOutput(chan, self.process.repaint)
        self.name, self.code = folders.split_user_name(chan.get_extra_info("username"))
        reached_at = chan.get_extra_info("sockname")
        self.host, self._port = self._public_name or ip_of(reached_at), reached_at[1]
        hooks.watch_requests(chan, self._note_variable, lambda: self._notes.setdefault(NO_AGENT))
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
        self._widest = self.size[0] or limits.MAX_COLUMNS
        refusal: str | None
        if self._channel.get_command() is not None or self._channel.get_subsystem() is not None:
            refusal = ONLY_COUP
        else:
            refusal = self._admit(self)
        if refusal:
            log.info("%s was refused. %s", self.address, refusal)
            self.disconnect(refusal)

    def data_received(self, data: bytes, datatype: int | None) -> None:
        self._active_at = time.monotonic()
        if keys := self._keyboard.filter(data):
            self.process.type(keys, may_wait=not self.has_terminal)

    def eof_received(self) -> bool:
        if not self.has_terminal:
            self.process.type(END_OF_INPUT.encode(), may_wait=True)
        return True  # With no more keys to come, a guest with a terminal can still watch.

    def terminal_size_changed(self, width: int, height: int, pixwidth: int, pixheight: int) -> None:
        self._widest = max(self._widest, width)
        self.process.resize((width, height))

    def pause_writing(self) -> None:
        self._output.paused = True

    def resume_writing(self) -> None:
        self._output.paused = False

    def connection_lost(self, exc: Exception | None) -> None:
        self._hang_up()

    @property
    def has_terminal(self) -> bool:
        return self._channel.get_terminal_type() is not None

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._active_at

    @property
    def size(self) -> tuple[int, int]:
        return self._channel.get_terminal_size()[:2]

    @property
    def environment(self) -> dict[str, str]:
        term = self._channel.get_terminal_type()
        return terminal.environment("dumb" if term is None else term, self._variables)

    @property
    def return_command(self) -> str:
        if not self.guest or not self.guest.code:
            return ""
        return ssh_command(self.host, self._port, self.name, self.guest.code)

    def tell_notes(self) -> None:
        """A terminal keeps these lines under the app, so they outlast a lost connection."""
        self._tell(*self._notes)

    def disconnect(self, sentence: str = "", status: int = 1) -> None:
        """End the session now, with the guest's terminal as it was, and this as its last line."""
        self._output.restore()
        if self.farewell and self._how_to_return:
            self._output.erase_line(self._how_to_return, self._widest)
        self._tell(self.farewell or sentence)
        self._channel.exit(0 if self.farewell else status)
        self._hang_up()

    def _hang_up(self) -> None:
        self.process.hang_up()
        asyncio.get_running_loop().call_later(_CLOSING_TIME, self._connection.abort)

    def _tell(self, *sentences: str) -> None:
        if self._channel.is_closing():
            return
        folder = self.guest.folder if self.guest else None
        # Once is enough: it stays on the screen under the app.
        if self.return_command and not (self._how_to_return or self.farewell):
            sentences = (*sentences, HOW_TO_RETURN)
        for sentence in filter(None, sentences):
            text = say(sentence, self._variables, folder).format(command=self.return_command)
            if sentence == HOW_TO_RETURN:
                self._how_to_return = text
            if not self.has_terminal:
                self._channel.write_stderr(f"{text}\n".encode())
            else:
                self._channel.write(f"{text}\r\n".encode())

    @property
    def _variables(self) -> dict[str, str]:
        sent = self._channel.get_environment()
        return {name: value for name, value in sent.items() if terminal.is_allowed(name, value)}

    def _note_variable(self, name: str, value: str) -> None:
        # Many clients send every LC_ unasked.
        if value and not name.startswith("LC_") and not terminal.is_allowed(name, value):
            self._notes.setdefault(NO_VARIABLES)

"""One SSH connection: who it is, and the one thing that it may ask for."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import NoReturn

import asyncssh
from asyncssh import SSHKey, SSHServerChannel, SSHServerConnection, SSHServerSession

from coup_tui.ssh import hooks, limits
from coup_tui.ssh.access import Access

log = logging.getLogger(__name__)

NO_FORWARDING = "This server only plays Coup: it forwards nothing."
TOO_MANY_GUESSES = "Too many wrong guesses were made: wait a minute."

_MAX_REQUESTS = 64  # an agent may hold many keys, but not this many
_WINDOW = 64 * 1024  # how much a client may send ahead

MakeSession = Callable[[SSHKey | None], SSHServerSession[bytes]]
_Challenge = bool | tuple[str, str, str, list[tuple[str, bool]]]


class Login(asyncssh.SSHServer):
    """A client tries its keys first. One with none gets in by a question that asks nothing."""

    def __init__(self, access: Access, address: str, make_session: MakeSession) -> None:
        self._access = access
        self._address = address
        self._make_session = make_session
        self._offered: SSHKey | None = None  # by the request that is being answered, unproven
        self._key: SSHKey | None = None  # proven
        self._is_in = False
        self._has_session = False
        self._was_refused = False
        self._requests = 0

    def connection_made(self, conn: SSHServerConnection) -> None:
        self._connection = conn
        hooks.check_each_success(conn, self._is_enough)

    def public_key_auth_supported(self) -> bool:
        return self._key is None

    def validate_public_key(self, username: str, key: SSHKey) -> bool:
        self._begin_request(key)
        access = self._access
        if access.is_open or access.lists(key, self._address):
            return True
        if not access.password and not self._was_refused:
            self._was_refused = True
            log.info("%s offered %s, which is not listed.", self._address, key.get_fingerprint())
        return bool(access.password)

    def kbdint_auth_supported(self) -> bool:
        return self._access.is_open or bool(self._access.password)

    def get_kbdint_challenge(self, username: str, lang: str, submethods: str) -> _Challenge:
        self._begin_request(None)
        return self._access.is_open or ("", "", "", [("Password: ", False)])

    def validate_kbdint_response(self, username: str, responses: Sequence[str]) -> bool:
        return len(responses) == 1 and self.validate_password(username, responses[0])

    def password_auth_supported(self) -> bool:
        return self.kbdint_auth_supported()

    def validate_password(self, username: str, password: str) -> bool:
        self._begin_request(None)
        access = self._access
        if access.is_open:
            return True
        if not access.may_guess(self._address):
            self._disconnect(TOO_MANY_GUESSES)
            return False
        if is_right := access.is_password(password):
            access.guessed_right(self._address)
        else:
            log.warning("A wrong password came from %s.", self._address)
        return is_right

    def auth_completed(self) -> None:
        if not self._is_in:
            self._connection.abort()
        asyncio.get_running_loop().call_later(limits.LOGIN_TIME, self._close_if_unused)

    def session_requested(self) -> tuple[SSHServerChannel[bytes], SSHServerSession[bytes]]:
        if self._has_session or not self._is_in:
            _prohibit("This server has one session for each connection: connect again.")
        self._has_session = True
        channel = self._connection.create_server_channel(encoding=None, window=_WINDOW)
        return channel, self._make_session(self._key)

    def connection_requested(
        self, dest_host: str, dest_port: int, orig_host: str, orig_port: int
    ) -> NoReturn:
        _prohibit(NO_FORWARDING)

    def unix_connection_requested(self, dest_path: str) -> NoReturn:
        _prohibit(NO_FORWARDING)

    def _begin_request(self, key: SSHKey | None) -> None:
        """Anybody can offer anybody's key: it counts only if this very request succeeds."""
        self._offered = key
        self._requests += 1
        if self._requests > _MAX_REQUESTS:
            self._disconnect("Too many keys were tried: name one with -i and IdentitiesOnly=yes.")

    def _is_enough(self) -> bool:
        """A request has succeeded. With a password, an unlisted key only says who the guest is."""
        key, access = self._offered, self._access
        self._key = key or self._key
        self._is_in = key is None or access.is_open or access.lists(key, self._address)
        return self._is_in

    def _close_if_unused(self) -> None:
        if not self._has_session:
            self._disconnect(NO_FORWARDING)

    def _disconnect(self, sentence: str) -> None:
        self._connection.disconnect(asyncssh.DISC_BY_APPLICATION, sentence)


def _prohibit(sentence: str) -> NoReturn:
    raise asyncssh.ChannelOpenError(asyncssh.OPEN_ADMINISTRATIVELY_PROHIBITED, sentence)

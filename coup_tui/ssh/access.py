"""Who may come in: anybody, those who know the password, or those whose key is listed."""

import hmac
import logging
import secrets
import time
import unicodedata
from pathlib import Path

import asyncssh

from coup_engine.script.notation import ScriptError, decode
from coup_protocol import ProtocolError, clean
from coup_protocol.core.link.links import Bucket
from coup_protocol.core.link.passphrase import Guesses
from coup_protocol.net.origins import networks_of, origin_of
from coup_protocol.wire.limits import MAX_PASSPHRASE, TABLE_GUESS_RATE
from coup_tui.ssh import ServerError

log = logging.getLogger(__name__)

_MAX_FILE = 1024 * 1024
_FIRST_TRIES = 3
_MAX_NETWORKS = 1024  # that are remembered, so that many cannot fill the memory


class Access:
    """With both a password and a list of keys, either one lets a guest in."""

    def __init__(self, password: str = "", keys_file: Path | None = None) -> None:
        self.password = password
        self.keys_file = keys_file
        self._guesses = Guesses()
        # Five addresses can use up everybody's guesses, so a network's first tries have a reserve.
        self._reserve = Bucket(TABLE_GUESS_RATE)
        self._wrong: dict[str, int] = {}  # by widest network
        self._keys_text = ""
        self._keys = asyncssh.SSHAuthorizedKeys()
        self._read_keys()
        if keys_file and not self._keys_text.strip():
            raise ServerError(f"{keys_file} is empty: put each guest's public key on a line of it.")

    @property
    def is_open(self) -> bool:
        return not self.password and self.keys_file is None

    def describe(self) -> str:
        if self.is_open:
            return "open to anybody who can reach this port (see --password, --authorized-keys)"
        if self.keys_file is None:
            return "by password, for `coup join` too"
        if self.password:
            return f"by password, for `coup join` too, or with a key listed in {self.keys_file}"
        return f"keys listed in {self.keys_file}; `coup join` only where a table has a passphrase"

    def native_passphrase(self) -> str:
        """`coup join` has no SSH key to show, so a list of keys alone shuts it out."""
        return self.password or ("" if self.is_open else secrets.token_urlsafe(32))

    def may_guess(self, address: str) -> bool:
        """At a password or a code. It counts as a wrong guess until `guessed_right`."""
        network, now = networks_of(address)[0], time.monotonic()
        wrong = self._wrong.get(network, 0)
        try:
            self._guesses.count(origin_of(address), now)
        except ProtocolError:
            if wrong >= _FIRST_TRIES or not self._reserve.take(now):
                return False
        self._wrong[network] = wrong + 1
        if len(self._wrong) > _MAX_NETWORKS:
            del self._wrong[next(iter(self._wrong))]
        return True

    def guessed_right(self, address: str) -> None:
        self._guesses.was_right(origin_of(address))
        self._wrong[networks_of(address)[0]] -= 1

    def is_password(self, guess: str) -> bool:
        return bool(self.password) and hmac.compare_digest(_plain(guess), _plain(self.password))

    def lists(self, key: asyncssh.SSHKey, address: str) -> bool:
        """The file is read each time, so that striking a key out needs no restart."""
        try:
            self._read_keys()
        except ServerError as error:
            log.warning("%s", error)
            return False
        return self._keys.validate(key, address, address) is not None

    def _read_keys(self) -> None:
        if self.keys_file is None or (text := read_text(self.keys_file)) == self._keys_text:
            return
        keys = asyncssh.SSHAuthorizedKeys()
        plain = text.encode("ascii", "replace").decode()  # asyncssh takes no accent in a comment.
        lines = [(n, line) for n, line in enumerate(plain.splitlines(), 1) if line.strip()]
        entries = [(n, line) for n, line in lines if not line.lstrip().startswith("#")]
        bad = [number for number, line in entries if not _is_key(line)]
        if entries and len(bad) == len(entries):
            advice = "put one on each line, as it is in a .pub file"
            raise ServerError(f"{self.keys_file} holds no public key: {advice}.")
        for number, line in entries:
            if number in bad:
                log.warning("Line %d of %s is not a public key: skipped.", number, self.keys_file)
            else:
                keys.load(line)
        self._keys, self._keys_text = keys, text


def read_text(path: Path) -> str:
    """A small file, however an editor saved it."""
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_FILE + 1)
        if len(data) <= _MAX_FILE:
            return decode(data).removeprefix("\ufeff")
        cause = "it is over 1 MB"
    except OSError as error:
        cause = (error.strerror or "no reason given").lower()
    except ScriptError:
        cause = "it is not text"
    raise ServerError(f"{path} cannot be read ({cause}): check its name.")


def checked_password(text: str) -> str:
    """In the form that `coup join` gives a passphrase, so that one password serves both."""
    password = clean(text, MAX_PASSPHRASE + 2)
    if not 0 < len(password) <= MAX_PASSPHRASE:
        raise ServerError(f"The password must have from 1 to {MAX_PASSPHRASE} visible characters.")
    return password


def _plain(password: str) -> bytes:
    # SSH has already put what a client sends by the "password" method into this normal form.
    return unicodedata.normalize("NFKC", clean(password, MAX_PASSPHRASE + 2)).encode()


def _is_key(line: str) -> bool:
    try:
        asyncssh.import_authorized_keys(line)
    except ValueError:
        return False
    return True

"""What the server keeps: its host key, and a folder for each guest.

A guest is their public key or, with no key, a private code. The user name is only a first choice
of name: nothing is ever found by it.
"""

import hashlib
import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import asyncssh

from coup_protocol import clean
from coup_protocol.net.storage.atomic import replacing
from coup_protocol.wire.limits import MAX_NAME
from coup_tui.ssh import ServerError
from coup_tui.ssh.ipc import WELCOMED
from coup_tui.ssh.limits import CODE_LIFETIME

_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # none that can be taken for another
# A mistyped code must count as a code too, or most of it would be shown as a name.
_WITH_CODE = re.compile(r"(?:(.*)\+(?=.{6})|(?=(?:\w{4}-){2}\w{4}$))(.*)", re.DOTALL)
LOAN = "loan.json"  # see `storage`
_NEVER_TRIMMED = ("settings.toml", WELCOMED, LOAN)


@dataclass(frozen=True)
class GuestId:
    """Who a guest is, by their key or their code."""

    folder: Path
    label: str  # for the log
    code: str = ""


def split_user_name(user: str) -> tuple[str, str]:
    """`ana+k3m9-x2p7-qr4t` is a name and a code."""
    found = _WITH_CODE.fullmatch(user)
    name, code = (found[1] or "", found[2]) if found else (user, "")
    return clean(name, MAX_NAME), code


class ServerFolders:
    """The server's files under `root`. Raises ServerError if they cannot be used."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.tables = root / "tables"
        self.guests = root / "guests"
        try:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.guests.mkdir(exist_ok=True)
            self.host_key = _host_key(root / "host_key")
        except OSError as error:
            advice = "set COUP_HOME to a folder that you can write in"
            raise ServerError(f"{root} cannot be used ({error.strerror}): {advice}.") from None

    def of_key(self, key: asyncssh.SSHKey) -> GuestId:
        return GuestId(self._folder("key", key.public_data), f"key {key.get_fingerprint()}")

    def of_code(self, typed: str) -> GuestId | None:
        guest = self._of_letters(re.sub(r"[\s-]", "", typed.lower()))
        return guest if os.path.isdir(guest.folder) else None

    def with_new_code(self) -> GuestId:
        return self._of_letters("".join(secrets.choice(_LETTERS) for _ in range(12)))

    def of_guests(self) -> list[Path]:
        return list(self.guests.glob("*-*"))

    def forget_old_codes(self) -> None:
        for folder in self.guests.glob("code-*"):
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > CODE_LIFETIME:
                    shutil.rmtree(folder)

    def _of_letters(self, letters: str) -> GuestId:
        code = f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"
        return GuestId(self._folder("code", letters.encode()), "no key", code)

    def _folder(self, kind: str, proof: bytes) -> Path:
        return self.guests / f"{kind}-{hashlib.sha256(proof).hexdigest()[:32]}"


def open_folder(folder: Path) -> None:
    """On a full disk the guest still plays, and the app says that nothing is saved."""
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
        folder.touch()


def trim(folder: Path, limit: int) -> None:
    """Delete the oldest files until the rest fit. Those of a game in play are the newest."""
    files = []
    for path in folder.rglob("*"):
        with suppress(OSError):
            if path.is_file() and path.name not in _NEVER_TRIMMED:
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
    kept = 0
    for _, size, path in sorted(files, reverse=True):
        kept += size
        if kept > limit:
            with suppress(OSError):
                path.unlink()


def _host_key(path: Path) -> asyncssh.SSHKey:
    if not path.exists():
        # Written whole or not at all: guests' programs will hold the server to this key.
        with replacing(path) as draft:
            draft.touch(mode=0o600)
            draft.write_bytes(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
    try:
        return asyncssh.read_private_key(path)
    except ValueError:
        advice = "restore it, or delete it to get a new one, which guests' ssh will warn about"
        raise ServerError(f"The host key in {path} is damaged: {advice}.") from None

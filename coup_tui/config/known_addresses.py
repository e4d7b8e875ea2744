"""The addresses at which this player has found a table, kept as lines of text."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from coup_engine.script.notation import ScriptError, decode
from coup_protocol import ProtocolError, clean
from coup_protocol.net import Address
from coup_protocol.net.storage.atomic import replacing
from coup_protocol.wire.limits import MAX_TITLE

MOST_KEPT = 5

_MAX_BYTES = 16 * 1024
_HEADER = "# Tables that Coup has joined, the latest first: an address, and then a title.\n"


class KnownAddress(NamedTuple):
    address: Address
    title: str


class KnownAddresses:
    """Only a convenience, so a line or a file that cannot be read or written is passed over."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "addresses.txt"

    def load(self) -> list[KnownAddress]:
        """The latest first."""
        titles: dict[Address, str] = {}
        for line in self._read().splitlines():
            typed, _space, title = clean(line, _MAX_BYTES).partition(" ")
            with suppress(ProtocolError):
                if not (address := Address.parse(typed)).is_invite:
                    titles.setdefault(address, clean(title, MAX_TITLE))
        return [KnownAddress(*known) for known in titles.items()][:MOST_KEPT]

    def remember(self, address: Address, title: str) -> None:
        """Never an invite, which is a secret."""
        if address.is_invite:
            return
        others = (known for known in self.load() if known.address != address)
        kept = [KnownAddress(address, title), *others][:MOST_KEPT]
        lines = "".join(f"{known.address} {known.title}\n" for known in kept)
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as draft:
                draft.write_text(_HEADER + lines, encoding="utf-8")

    def _read(self) -> str:
        try:
            with self._path.open("rb") as file:
                return decode(file.read(_MAX_BYTES))
        except (OSError, ScriptError):
            return ""

"""A stream of bytes as frames, each after its length. Connections and files both use it."""

from collections.abc import Iterator

from coup_protocol.wire import limits
from coup_protocol.wire.problems import ProtocolError, Reason

HEADER = 4
_MAGIC = b"coup"
BANNER = _MAGIC + limits.PROTOCOL_VERSION.to_bytes(2, "big")
"""Each side's first frame. Its form will never change, so any two versions can tell each other."""


def framed(body: bytes) -> bytes:
    return len(body).to_bytes(HEADER, "big") + body


def check_banner(banner: bytes, where: str) -> None:
    """Raise ProtocolError unless the other side speaks this version of the protocol."""
    if len(banner) != len(BANNER) or not banner.startswith(_MAGIC):
        raise ProtocolError(Reason.NOT_A_TABLE, detail=where)
    if banner != BANNER:
        raise ProtocolError(Reason.UPGRADE_YOURS if banner > BANNER else Reason.UPGRADE_THEIRS)


class Framer:
    """Cuts frames out of bytes as they come. One that is too long is refused by its header."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._buffer = bytearray()

    @property
    def unread(self) -> int:
        return len(self._buffer)

    def feed(self, data: bytes) -> Iterator[bytes]:
        self._buffer += data
        while len(self._buffer) >= HEADER:
            size = int.from_bytes(self._buffer[:HEADER], "big")
            if size > self.limit:
                raise ProtocolError(Reason.MALFORMED, detail=f"over {self.limit} bytes")
            if len(self._buffer) < HEADER + size:
                return
            body = bytes(self._buffer[HEADER : HEADER + size])
            del self._buffer[: HEADER + size]
            yield body

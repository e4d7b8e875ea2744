"""Shapes to msgpack, and a stream of bytes to frames, each after its length.

Connections and files both use it. Decoding is strict, and its cost is bounded by the input's size.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NoReturn

import msgpack
import msgspec

from coup_protocol.wire import limits
from coup_protocol.wire.problems import ProtocolError, Reason

HEADER = 4
_MAGIC = b"coup"
BANNER = _MAGIC + limits.PROTOCOL_VERSION.to_bytes(2, "big")
"""Each side's first frame. Its form will never change, so any two versions can tell each other."""


def encode(shape: msgspec.Struct) -> bytes:
    return msgspec.msgpack.encode(shape)


def decode(data: bytes, kind: Any) -> Any:
    """Read one value of a shape, or of a union of shapes. Raises ProtocolError."""
    try:
        plain = msgpack.unpackb(
            data,
            use_list=False,
            max_array_len=limits.MAX_ITEMS,
            max_map_len=limits.MAX_FIELDS,
            max_ext_len=0,
            ext_hook=_refuse_extension,
            object_pairs_hook=_fields,
        )
        return msgspec.convert((plain,), _holder(kind), builtin_types=(bytes,)).value
    except (ValueError, OverflowError, msgpack.UnpackException, msgspec.MsgspecError) as error:
        detail = str(error).replace(" - at `$[0]`", "").replace("$[0].", "") or "not msgpack"
        raise ProtocolError(Reason.MALFORMED, detail=detail) from None


@cache
def _holder(kind: Any) -> Any:
    """msgspec remembers what it has worked out about a struct's field, but not about a union."""
    return msgspec.defstruct("Holder", [("value", kind)], array_like=True)


def _fields(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Two readers must never take one signed message in two ways."""
    pairs = list(pairs)
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a field is given twice")
    return fields


def _refuse_extension(code: int, data: bytes) -> NoReturn:
    raise ValueError("an extension type")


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

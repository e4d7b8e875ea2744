"""Shapes to msgpack and back. Decoding is strict, and its cost is bounded by the input's size."""

from collections.abc import Iterable
from functools import cache
from typing import Any, NoReturn

import msgpack
import msgspec

from coup_protocol.wire import limits
from coup_protocol.wire.problems import ProtocolError, Reason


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

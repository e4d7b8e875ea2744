"""The base of everything on the wire, and the kinds of field that recur."""

from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from coup_engine.rules import MAX_SEATS
from coup_protocol.wire.text import clean

Key = Annotated[bytes, Meta(min_length=32, max_length=32)]
Hash = Annotated[bytes, Meta(min_length=32, max_length=32)]
Id = Annotated[bytes, Meta(min_length=16, max_length=16)]
Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
SeatNumber = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]
Port = Annotated[int, Meta(ge=0, lt=2**16)]


class Shape(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Travels as a msgpack map. A field that has its default is left out."""


class Tagged(Shape, frozen=True, tag_field="is"):
    """One of several shapes. Its `is` field holds its `tag`, which must never change."""


def clean_field(shape: Shape, field: str, limit: int, fallback: str = "") -> None:
    """Clean a text field as its shape is made, so that no unclean one ever exists."""
    force_setattr(shape, field, clean(getattr(shape, field), limit) or fallback)

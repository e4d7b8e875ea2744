"""The core on asyncio: sockets, TLS, clocks, files, discovery and bot seats.

What needs the cryptography is loaded when it is first used, so that an app starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from coup_protocol.net.address import Address
from coup_protocol.net.options import DEFAULT_RELAYS, House, Profile, Stage, TableOptions
from coup_protocol.net.storage.folder import Folder, SavedSeat, read_record
from coup_protocol.wire.invite import parse_relay

if TYPE_CHECKING:
    from coup_protocol.net.greeting import ask_table
    from coup_protocol.net.new_session import host, join, join_through, resume, solo
    from coup_protocol.net.session import Session
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(name)
        module = {"ask_table": "greeting", "Session": "session"}.get(name, "new_session")
        return getattr(import_module(f"{__name__}.{module}"), name)


__all__ = [
    "DEFAULT_RELAYS",
    "Address",
    "Folder",
    "House",
    "Profile",
    "SavedSeat",
    "Session",
    "Stage",
    "TableOptions",
    "ask_table",
    "host",
    "join",
    "join_through",
    "parse_relay",
    "read_record",
    "resume",
    "solo",
]

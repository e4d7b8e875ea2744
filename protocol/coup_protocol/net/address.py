"""Addresses, as people type them."""

import re
from contextlib import suppress
from ipaddress import IPv6Address, ip_address
from typing import NamedTuple

from coup_protocol.wire.limits import DEFAULT_PORT
from coup_protocol.wire.problems import ProtocolError, Reason

_FORM = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<host>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?")
_LONGEST = 300


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Read `host`, `host:port`, `::1` or `[::1]:port`. Raises ProtocolError."""
        bare = re.sub(r"\s*([:\[\]])\s*", r"\1", text[:_LONGEST].strip())
        with suppress(ValueError):
            return cls(str(IPv6Address(bare)))
        with suppress(ValueError):
            if len(text) < _LONGEST and (parts := _FORM.fullmatch(bare)):
                host = parts["host"] or str(IPv6Address(parts["v6"]))
                if re.fullmatch(r"[0-9.]+", host):
                    ip_address(host)  # "192.168.1" is a slip, though a resolver would take it.
                host.encode("idna")
                if 0 < (port := int(parts["port"] or DEFAULT_PORT)) < 2**16:
                    return cls(host, port)
        raise ProtocolError(Reason.BAD_ADDRESS, detail=text[:60])

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

"""Relays, public UDP addresses and endpoints, each in the one form in which it is passed on."""

import re
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import urlsplit

from coup_protocol.wire.problems import ProtocolError, Reason
from coup_protocol.wire.text import clean

NUMBERED_RELAYS = (
    "https://use1-1.relay.n0.iroh.link./",
    "https://euc1-1.relay.n0.iroh.link./",
    "https://usw1-1.relay.n0.iroh.link./",
    "https://aps1-1.relay.n0.iroh.link./",
)
"""The public relays of iroh's makers. An invite names one by its place here, so none may move."""

_IMPLIED_PORTS = {"https": 443, "http": 80}
_NAME = re.compile(r"(?:[a-z0-9-]+\.)*[a-z][a-z0-9-]*\.?")
_LONGEST = 300
_NOT_PUBLIC = [
    ip_network(each)
    for each in (
        *("0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16"),
        *("172.16.0.0/12", "192.0.0.0/24", "192.168.0.0/16", "198.18.0.0/15", "224.0.0.0/3"),
        *("::/3", "4000::/2", "8000::/1"),
    )
]


class Place(NamedTuple):
    """A relay, or a UDP address if `scheme` is empty. `str` writes it as iroh reads it."""

    scheme: str
    host: str | IPv4Address | IPv6Address
    port: int

    @classmethod
    def parse(cls, text: str) -> "Place":
        """Raises ValueError."""
        parts = urlsplit(text if "//" in text else f"//{text}")
        name = (parts.hostname or "").encode("idna").decode()
        port = _IMPLIED_PORTS.get(parts.scheme) if parts.port is None else parts.port
        has_more = "@" in parts.netloc or parts.path.strip("/") or parts.query or parts.fragment
        if has_more or not port or "%" in name or parts.scheme not in ("", *_IMPLIED_PORTS):
            raise ValueError(text)
        is_name = parts.scheme and _NAME.fullmatch(name)
        return cls(parts.scheme, name if is_name else ip_address(name), port)

    def __str__(self) -> str:
        host = f"[{self.host}]" if isinstance(self.host, IPv6Address) else self.host
        port = "" if self.port == _IMPLIED_PORTS.get(self.scheme) else f":{self.port}"
        return f"{self.scheme}://{host}{port}/" if self.scheme else f"{host}{port}"


def relay_url(text: str) -> str:
    """Read a URL as people type it. A bare name means HTTPS. Raises ProtocolError."""
    typed = clean(normalize("NFKC", text[:_LONGEST]), _LONGEST).strip("\"'<>")
    with suppress(ValueError):
        place = Place.parse(typed if ":" in typed else f"https://{typed}")
        if place.scheme and len(text) < _LONGEST:
            with_root = str(place._replace(host=f"{place.host}."))
            return with_root if with_root in NUMBERED_RELAYS else str(place)
    raise ProtocolError(Reason.BAD_RELAY, detail=text[:60])


@lru_cache(maxsize=256)  # A host lists its players' addresses several times a second.
def is_public(address: str) -> bool:
    """Whether this is a UDP address that can mean something outside one home or office."""
    try:
        place = Place.parse(address)
    except ValueError:
        return False
    if place.scheme or isinstance(place.host, str) or str(place) != address:
        return False
    return not any(place.host in network for network in _NOT_PUBLIC)


def endpoint_address(key: bytes) -> str:
    """An endpoint's key, in the place of an IP address. No name of a machine begins like it."""
    return f"@{key.hex()}"


def is_endpoint(address: str) -> bool:
    return address.startswith("@")

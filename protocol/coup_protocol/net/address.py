"""Addresses and invites, as people type and paste them."""

import re
from contextlib import suppress
from ipaddress import IPv6Address, ip_address
from typing import NamedTuple
from unicodedata import normalize

from coup_protocol.wire.invite import find_invite
from coup_protocol.wire.limits import DEFAULT_PORT
from coup_protocol.wire.problems import ProtocolError, Reason
from coup_protocol.wire.text import clean

_V6 = r"[0-9A-Fa-f:.]+(?:%[\w.-]+)?"
_FORM = re.compile(rf"(?:\[(?P<v6>{_V6})\]|(?P<host>[\w.-]+))(?::(?P<port>[0-9]{{1,5}}))?")
_COMMAND = re.compile(r"^coup (?:join|watch|bot) ")  # People paste the lobby's whole line.
_INVITE = re.compile(r"coup1[a-z0-9]{80,}")
_LONGEST = 300


class Address(NamedTuple):
    """Where a table listens, or an invite to it. `str` writes it in the form that `parse` reads."""

    host: str
    port: int = DEFAULT_PORT

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Read `host`, `host:port`, `::1`, `[::1]:port` or an invite. Raises ProtocolError."""
        if invite := find_invite(text):
            return cls(str(invite), 0)
        typed = _COMMAND.sub("", clean(normalize("NFKC", text[:_LONGEST]), _LONGEST))
        bare = re.sub(r" ?([:\[\]]) ?", r"\1", typed.strip("\"'"))
        if bare.count(":") > 1 and "[" not in bare:
            bare = f"[{bare}]"
        with suppress(ValueError):
            if len(text) < _LONGEST and (parts := _FORM.fullmatch(bare)):
                host = parts["host"] or str(IPv6Address(parts["v6"]))
                if re.fullmatch(r"[0-9.]+", host):
                    ip_address(host)  # "192.168.1" is a slip, though a resolver would take it.
                host.encode("idna")
                if 0 < (port := int(parts["port"] or DEFAULT_PORT)) < 2**16:
                    return cls(host, port)
        raise ProtocolError(Reason.BAD_ADDRESS, detail=text[:60])

    @property
    def is_invite(self) -> bool:
        """Then `host` is the whole invite, which is a secret."""
        return not self.port and _INVITE.fullmatch(self.host) is not None

    def error(self, reason: Reason, name: str = "") -> ProtocolError:
        """For a call to this address that has found no table. It never repeats an invite."""
        if self.is_invite:
            return ProtocolError(reason if reason is Reason.CROWDED else Reason.INVITE_OUTDATED)
        return ProtocolError(reason, name, str(self))

    def __str__(self) -> str:
        if self.is_invite:
            return self.host
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def bare_host(typed: str) -> str:
    """A host to listen on, without spaces or the brackets of an IPv6 address."""
    return typed.strip().strip("[]")

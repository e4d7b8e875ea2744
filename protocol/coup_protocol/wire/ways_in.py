"""Where the machines of a table let in those who have no copy of Coup: by SSH, or a browser."""

import re
from typing import Annotated

from msgspec import Meta

from coup_protocol.wire import limits
from coup_protocol.wire.shapes import Key, Shape, Tagged

_HOST = r"[a-z0-9][a-z0-9._-]{0,252}|\[[0-9a-f:.]{2,45}\]"
_PORT = r"[1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]"
# Nothing but a host and a port, as players will scan it, or paste it into a shell.
_URL = rf"\A(ssh|https?)://({_HOST})(?::({_PORT}))?/\Z"


class WayIn(Shape, frozen=True):
    """A server on a table's machine. That machine knows the cards of all who play through it."""

    machine: Key
    url: Annotated[str, Meta(pattern=_URL)]

    @property
    def parts(self) -> tuple[str, str, int | None]:
        """The scheme, the host as the URL writes it, and the port if it has one."""
        found = re.search(_URL, self.url)
        assert found
        return found[1], found[2], int(found[3]) if found[3] else None


class WaysIn(Tagged, frozen=True, tag="waysin"):
    """To the host, the sender's own. From the host, everybody's."""

    ways: Annotated[tuple[WayIn, ...], Meta(max_length=limits.MAX_WAYS_IN)] = ()


def is_way_in(url: str) -> bool:
    return re.search(_URL, url) is not None

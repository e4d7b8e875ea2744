"""What a terminal may ask of this machine's server for phones, which is in `web/`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coup_protocol.net import Session


class Phones:
    """This one serves none, as an SSH guest's app must not."""

    can_serve = False

    @property
    def url(self) -> str:
        """Empty until it serves."""
        return ""

    @property
    def has_other_addresses(self) -> bool:
        return False

    @property
    def names(self) -> Sequence[str]:
        """Of those who are at the table through this machine."""
        return ()

    async def open(self) -> None:
        """Serve from now until `close`. Raises ProtocolError."""

    def next_address(self) -> None:
        """Put another of this machine's addresses in the `url`."""

    async def follow(self, session: "Session | None") -> None:
        """Seat phones at this session's table. Those at the one before leave it."""

    async def close(self) -> None:
        """The seats of phones that are still at a table are kept, to be resumed."""

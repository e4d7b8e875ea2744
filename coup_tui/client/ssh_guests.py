"""What a terminal may ask of this machine's SSH server, which is in `ssh/`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coup_protocol.net import Session


class CannotServe(Exception):
    """The message is a sentence for the player."""


class SshGuests:
    """This one serves none, as on Windows, or in the app of a guest or of a phone."""

    can_serve = False

    @property
    def url(self) -> str:
        """Empty until it serves."""
        return ""

    @property
    def host_key(self) -> str:
        """The fingerprint that guests' programs will show. Empty until it serves."""
        return ""

    async def open(self) -> None:
        """Serve for as long as the player stays at this table. Raises CannotServe."""

    async def follow(self, session: "Session | None") -> None:
        """The player is now at this table. Guests of the one before leave it for good."""

    async def close(self) -> None:
        """The seats of guests who are still at the table are kept, to be resumed."""

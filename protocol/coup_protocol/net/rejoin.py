"""Finding the saved seat that somebody means when they join a table again."""

import asyncio
import time

from coup_protocol.net.address import Address
from coup_protocol.net.greeting import greet
from coup_protocol.net.options import Profile
from coup_protocol.net.storage.folder import SavedSeat
from coup_protocol.wire import limits
from coup_protocol.wire.frames import Greeting
from coup_protocol.wire.lobby import Standby, Wish
from coup_protocol.wire.problems import ProtocolError, Reason

_RECENT = 2 * limits.MAX_TIMER  # seconds; an older seat is for its own host to vouch for


async def find_seat(profile: Profile, address: Address) -> tuple[SavedSeat, Standby | None] | None:
    """The seat saved under this name for that table, and the machine that answers there."""
    name = Wish(profile.name).name.casefold()
    seats = [s for s in profile.folder.saved_seats() if s.name.casefold() == name and not s.solo]
    if not seats:
        return None
    try:
        greeting = await greet(address, limits.SILENCE)
    except ProtocolError as error:
        if error.problem.reason is not Reason.UNREACHABLE:
            return None
        # That host may have gone, and the table on without it.
        seat = seats[0]
        is_recent = time.time() - seat.saved_at < _RECENT
        if is_recent and (address in seat.addresses or await _is_still_played(seat)):
            return seat, None
        return None
    answering = Standby(greeting.key, *address)
    return next(((seat, answering) for seat in seats if seat.table == greeting.table), None)


async def _is_still_played(seat: SavedSeat) -> bool:
    calls = (greet(address, limits.SILENCE) for address in seat.addresses)
    answers = await asyncio.gather(*calls, return_exceptions=True)
    return any(isinstance(each, Greeting) and each.table == seat.table for each in answers)

"""Which of the ways in that another machine tells of are of any use on this one."""

from coup_protocol.core.link.addresses import is_loopback
from coup_protocol.core.link.links import Link
from coup_protocol.wire.places import is_endpoint
from coup_protocol.wire.ways_in import WayIn, WaysIn


def usable_ways_in(frame: WaysIn, link: Link, *, is_local: bool) -> list[WayIn]:
    """None from the internet. An address on loopback means something only on its own computer."""
    if is_endpoint(link.address):
        return []
    is_here = is_local or is_loopback(link.address)
    ways = dict.fromkeys(frame.ways)
    return [way for way in ways if is_here or not is_loopback(way.parts[1].strip("[]"))]

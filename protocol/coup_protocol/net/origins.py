"""Which callers count as one. An IPv6 machine has a /64 to call from, and often a /48."""

from ipaddress import ip_address, ip_network


def networks_of(address: str) -> tuple[str, str, str]:
    """Those that the address is in, widest first. An IPv4 address is all three by itself."""
    ip = ip_address(address.partition("%")[0])
    if ip.version == 4:
        return address, address, address
    site, link = (str(ip_network((ip, bits), strict=False)) for bits in (48, 64))
    return site, link, address


def origin_of(address: str) -> str:
    """What the limits for one address go by. A public /64 is one home, as an IPv4 address is.

    Every machine on a LAN or a VPN is in the same private /64, so there each counts for itself.
    """
    return networks_of(address)[1] if ip_address(address.partition("%")[0]).is_global else address

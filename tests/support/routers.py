"""The kinds of home in an `Internet`, as their routers' settings.

cone       ports are kept, and what nobody asked for is dropped
symmetric  the same, with a random port for each destination
leaky      a cone whose router answers what nobody asked for, and so loses that port for a while
noudp      a cone that lets out TCP only, as an office does
upnp       a cone whose router maps ports on request: miniupnpd, with UPnP-IGD, NAT-PMP and PCP
refusing   a cone whose miniupnpd answers, and grants nothing
"""

HOMES = ("cone", "symmetric", "leaky", "noudp", "upnp", "refusing")
WITH_MINIUPNPD = ("upnp", "refusing")
MINIUPNPD_PORT = 5000

# Before all other rules, so it sees what is dropped, and what is meant for the router itself.
WATCH = """
table inet watch {
    set four { type ipv4_addr . inet_proto . inet_service; flags dynamic; }
    set six { type ipv6_addr . inet_proto . inet_service; flags dynamic; }
    chain all_packets {
        type filter hook prerouting priority raw
        iifname lan add @four { ip daddr . meta l4proto . th dport }
        iifname lan add @six { ip6 daddr . meta l4proto . th dport }
    }
}"""


def firewall(kind):
    """For nft. The three empty chains are miniupnpd's to fill."""
    unasked = "accept" if kind == "leaky" else "drop"
    udp = "drop" if kind == "noudp" else "accept"
    ports = "fully-random" if kind == "symmetric" else ""
    return f"""
    table inet filter {{
        chain miniupnpd {{ }}
        chain prerouting_miniupnpd {{ }}
        chain postrouting_miniupnpd {{ }}
        chain to_the_router {{
            type filter hook input priority filter
            iifname wan meta l4proto {{ tcp, udp }} {unasked}
        }}
        chain through_the_router {{
            type filter hook forward priority filter; policy drop
            iifname lan meta l4proto udp {udp}
            iifname lan accept
            ct state established, related accept
            jump miniupnpd
        }}
        chain inwards {{
            type nat hook prerouting priority dstnat
            jump prerouting_miniupnpd
        }}
        chain outwards {{
            type nat hook postrouting priority srcnat
            jump postrouting_miniupnpd
            meta nfproto ipv4 oifname wan masquerade {ports}
        }}
    }}"""


def miniupnpd_settings(kind):
    rule = "allow" if kind == "upnp" else "deny"
    return (
        f"ext_ifname=wan\nlistening_ip=lan\nhttp_port={MINIUPNPD_PORT}\nipv6_disable=yes\n"
        "enable_upnp=yes\nenable_natpmp=yes\nuuid=00000000-0000-0000-0000-000000000001\n"
        f"{rule} 0-65535 0.0.0.0/0 0-65535\n"
    )

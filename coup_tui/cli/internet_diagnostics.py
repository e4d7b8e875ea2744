"""What works across the internet from here. It calls the relays, and asks the router for a port."""

from collections.abc import Iterator, Sequence

from coup_protocol import Problem, ProtocolError, Reason
from coup_protocol.net import Address
from coup_protocol.net.internet_check import InternetReport, RelayReport, check_internet
from coup_tui.cli.diagnostics import Finding


async def examine_internet(relays: Sequence[str], lan_only: bool) -> list[Finding]:
    if lan_only:
        return [Finding("internet", "problem", str(Problem(Reason.INTERNET_OFF)))]
    try:
        return list(explain(await check_internet(relays)))
    except ProtocolError as error:
        return [Finding("internet", "problem", str(error))]


def explain(report: InternetReport) -> Iterator[Finding]:
    """Only the last can be a problem: one relay that works is enough."""
    yield from map(_relay, report.relays)
    yield _direct(report)
    yield _verdict(report)


def _relay(relay: RelayReport) -> Finding:
    if relay.round_trip is not None:
        time = f"{max(relay.round_trip * 1000, 1):.0f} ms"
        return Finding("relay", "ok", f"{relay.url} answers, and a call through it took {time}.")
    if relay.answers:
        advice = "It may be overloaded, or of another version of iroh: try again, or use another."
        return Finding("relay", "note", f"{relay.url} answers, but carried no call. {advice}")
    advice = "It may be down or mistyped, or a firewall here may block it."
    return Finding("relay", "note", f"{relay.url} does not answer. {advice}")


def _direct(report: InternetReport) -> Finding:
    hosts = dict.fromkeys(Address.parse(address).host for address in report.addresses)
    if hosts:  # Their ports were this check's own, and a table would have others.
        text = f"This machine has a public address ({', '.join(hosts)})"
        if all(":" in host for host in hosts):
            proviso = "and only if the router lets their UDP in, which most do not"
            return Finding("direct", "note", f"{text}, for friends who have IPv6, {proviso}.")
        proviso = "if no firewall drops the UDP that comes in, which cannot be tried from here"
        return Finding("direct", "ok", f"{text}. Friends need no relay, {proviso}.")
    text = "This machine has no public address, and its router maps no port."
    if report.relays:
        text += " That is usual at home: a relay can often still arrange a direct route."
        text += " UPnP or IPv6 makes one more likely."
    return Finding("direct", "note", text)


def _verdict(report: InternetReport) -> Finding:
    if any(relay.round_trip is not None for relay in report.relays):
        text = "You can host with these relays, and join a table whose invite names one that works."
        return Finding("internet", "ok", text)
    if report.relays:
        advice = "check that a browser can reach the internet, or choose another with --relay"
        other_way = " You may still be able to host with --no-relay." * bool(report.addresses)
        return Finding("internet", "problem", f"No relay works from here: {advice}.{other_way}")
    if report.addresses:
        text = "You can host with --no-relay, for the friends who can reach that address."
        return Finding("internet", "ok", text)
    return Finding("internet", "problem", str(Problem(Reason.NOT_REACHABLE)))

"""`--web` and the options that imply it, for each command that can serve phones."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from coup_protocol import ProtocolError, Reason
from coup_protocol.wire.ways_in import is_way_in
from coup_tui.cli.options import failure, port_option, stacked
from coup_tui.web.limits import USUAL_PORTS

if TYPE_CHECKING:
    from ssl import SSLContext

    from coup_tui.client.backend import Backend
    from coup_tui.web.backend import ServedTables
    from coup_tui.web.service import WebOptions

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def web_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes them on as `web`, which is None unless phones are asked for."""

    @wraps(command)
    def with_web(
        *args: Any,
        web: bool,
        web_port: int | None,
        web_bind: str | None,
        web_url: str | None,
        web_cert: Path | None,
        web_key: Path | None,
        **others: Any,
    ) -> None:
        options = None
        if web or {web_port, web_bind, web_url, web_cert, web_key} != {None}:
            from coup_protocol.net.address import bare_host
            from coup_tui.web.service import WebOptions

            bind, tls = web_bind and bare_host(web_bind), _tls(web_cert, web_key)
            options = WebOptions(bind, web_port, _url(web_url, tls is not None), tls=tls)
        command(*args, web=options, **others)

    port = f"The port for them. Each --web-… option implies --web.  [default: {USUAL_PORTS[0]}]"
    url = "What phones open, if not this machine's address: a name, or a proxy's."
    return stacked(
        click.option("--web", is_flag=True, help="Let in friends who have only a phone, too."),
        port_option("--web-port", None, port),
        click.option("--web-bind", metavar="ADDR", help="The address to listen on for them."),
        click.option("--web-url", metavar="URL", help=url),
        click.option("--web-cert", type=_FILE, help="A certificate in PEM, to serve HTTPS."),
        click.option("--web-key", type=_FILE, help="Its private key, unless that file holds it."),
    )(with_web)


def add_phones(
    backend: "Backend", web: "WebOptions | None", tables: "ServedTables | None" = None
) -> None:
    """With no `web`, nothing listens until the player asks for phones in a lobby."""
    from coup_tui.web.service import PhoneService

    backend.phones = service = PhoneService(backend, web, tables)
    try:
        if web:
            service.listen()
    except ProtocolError as error:
        if error.problem.reason is Reason.PORT_IN_USE:
            problem = f"Port {error.problem.detail} is in use: choose another with --web-port."
            raise click.ClickException(problem) from None
        raise failure(error.problem) from None


def url_lines(url: str) -> list[str]:
    """For a command with no screen. Scripts read them."""
    from coup_tui.client.ways_in import PhoneServer

    return [f"phones: {url}", f"screen: {PhoneServer(url, '').screen_url}"]


def _url(typed: str | None, uses_tls: bool) -> str:
    if typed is None:
        return ""
    url = typed.strip().lower().removesuffix("/") + "/"
    if not (is_way_in(url) and url.startswith("https:" if uses_tls else "http")):
        example = "https://coup.example.org" if uses_tls else "http://192.168.1.20:7780"
        problem = f"Write it as {example} is, with no path."
        raise click.BadParameter(problem, param_hint="'--web-url'")
    return url


def _tls(certificate: Path | None, key: Path | None) -> "SSLContext | None":
    if certificate is None:
        if key:
            raise click.UsageError("--web-key needs --web-cert.")
        return None
    import ssl

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, password="")  # or OpenSSL would ask for one
    except OSError as error:
        need = "a certificate and its own private key, in PEM and with no password"
        cause = getattr(error, "reason", None) or error.strerror
        raise click.ClickException(f"--web-cert and --web-key need {need} ({cause}).") from None
    return context

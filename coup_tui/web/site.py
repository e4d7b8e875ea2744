"""What each path gives, and to whom. Another site's page gets nothing."""

import hashlib
import re
import secrets
import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web

from coup_tui.text.i18n import locale_language
from coup_tui.web import limits
from coup_tui.web.backend import Rates
from coup_tui.web.files import files
from coup_tui.web.guests import Guests, NoRoom
from coup_tui.web.page_link import PageLink
from coup_tui.web.views.words import NEEDS_COOKIES, NO_ROOM, refusal_parts

_TOKEN = re.compile(r"[\w-]{43}", re.ASCII)
_HOST = re.compile(r"([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?", re.ASCII)
_COOKIE_SECONDS = 30 * 24 * 3600
_HEADERS = {
    "Server": "Coup",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; "
    # Before version 15.4, Safari does not count a WebSocket as 'self'.
    "form-action 'none'; frame-ancestors 'none'; connect-src 'self' ws://{host} wss://{host}"
)


class Site:
    def __init__(self, guests: Guests, port: int, names: Sequence[str], uses_tls: bool) -> None:
        """`names` are URLs or hosts by which the server is known, besides its addresses."""
        self._guests, self._uses_tls = guests, uses_tls
        self._cookie = f"coup-{port}"  # Browsers give a cookie to every port of a host.
        own = socket.gethostname().lower()
        self._names = {"localhost", own, f"{own.partition('.')[0]}.local"}
        self._names |= {urlsplit(name).hostname or name for name in names if name}
        self._behind_tls = {urlsplit(name).netloc for name in names if name.startswith("https:")}
        self._pages = Rates(limits.PAGE_RATE)

    def refusal(self, request: web.BaseRequest) -> web.Response | None:
        host, origin = request.headers.get("Host", "").lower(), request.headers.get("Origin")
        if request.method not in ("GET", "HEAD"):
            return _error(405, "This server takes GET only.")
        if not self._is_own(host):
            return _error(403, "Use the address that the table shows, or give this with --web-url.")
        is_foreign = (origin or "").lower() not in (f"http://{host}", f"https://{host}")
        if is_foreign and (origin or request.path == "/socket"):
            return _error(403, "Only this server's own page may call it.")
        return None

    def file(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.path == "/record":
            return self._record(request)
        is_page = request.path.rstrip("/").lower() in ("", "/screen")
        if (file := files().get("/index.html" if is_page else request.path)) is None:
            return _error(404, "There is no such page.")
        is_packed = "gzip" in request.headers.get("Accept-Encoding", "")
        response = web.Response(body=file.packed if is_packed else file.data, headers=_HEADERS)
        response.headers.update({"Content-Type": file.kind, "Vary": "Accept-Encoding"})
        response.headers["Content-Security-Policy"] = _POLICY.format(host=request.host)
        if is_packed:
            response.headers["Content-Encoding"] = "gzip"
        if file.kind.startswith("image/"):
            response.headers["Cache-Control"] = "max-age=86400"
        if is_page:
            token = self._token(request) or secrets.token_urlsafe(32)
            # Not `Strict`: a link from a chat would come without it, and be given another seat.
            response.set_cookie(
                self._cookie,
                token,
                max_age=_COOKIE_SECONDS,
                samesite="Lax",
                httponly=True,
                secure=self._uses_tls or request.host.lower() in self._behind_tls,
            )
        return response

    async def socket(self, request: web.BaseRequest, origin: str) -> web.StreamResponse:
        link = PageLink()
        if not link.socket.can_prepare(request):
            return _error(400, "This is for the page's WebSocket.")
        if not self._pages.allow(origin):
            return _error(429, "Too many calls: wait a moment.")
        await link.socket.prepare(request)
        language, token = _language(request), self._token(request)
        try:
            if token:
                key = _key(token, is_screen="screen" in request.query)
                await link.serve(self._guests.arrive(key, origin, language))
            else:
                await link.refuse(refusal_parts(NEEDS_COOKIES, language))
        except NoRoom:
            await link.refuse(refusal_parts(NO_ROOM, language))
        return link.socket

    def _record(self, request: web.BaseRequest) -> web.StreamResponse:
        if path := self._guests.record_of(_key(self._token(request), is_screen=False)):
            name = {"Content-Disposition": f'attachment; filename="{path.name}"'}
            return web.FileResponse(path, headers=_HEADERS | name)
        return _error(404, "There is no record of a finished game for this browser.")

    def _token(self, request: web.BaseRequest) -> str:
        token = request.cookies.get(self._cookie, "")
        return token if _TOKEN.fullmatch(token) else ""

    def _is_own(self, host: str) -> bool:
        """Another site could point its own name at this machine, and so pass for its page."""
        if not (found := _HOST.fullmatch(host)):
            return False
        with suppress(ValueError):
            return ip_address(found[1].strip("[]")) is not None
        return found[1].rstrip(".") in self._names


def _key(token: str, is_screen: bool) -> str:
    """It names a folder, which must not give the token away."""
    kind = "screen" if is_screen else "phone"
    return f"{kind}-{hashlib.sha256(token.encode()).hexdigest()[:32]}"


def _language(request: web.BaseRequest) -> str:
    """Browsers list their languages in the order in which they are wanted."""
    wanted = request.headers.get("Accept-Language", "").replace(" ", "").replace(",", ":")
    return locale_language({"LANGUAGE": wanted or "en"})


def _error(status: int, text: str) -> web.Response:
    response = web.Response(status=status, text=f"{text}\n", headers=_HEADERS)
    response.force_close()
    return response

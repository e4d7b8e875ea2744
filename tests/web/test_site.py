"""What the server gives over HTTP, and to whom."""

import re
import socket
import ssl
from datetime import UTC, datetime
from urllib.parse import urlsplit

import aiohttp
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from coup_tui.web import limits
from coup_tui.web.files import files
from tests.compat.release import run
from tests.support.bare_page import Served
from tests.support.evening import ROOT, Evening, coup, refusal

HOST = ("host", "--headless", "--bind", "127.0.0.1", "--port", 0)


@pytest.fixture
async def served(friends):
    async with Served(await friends.host()) as served:
        yield served


async def test_the_page_comes_with_a_private_cookie_and_a_strict_policy(served):
    http = served.new_page().http
    first, again = await http.get(served.url), await http.get(served.url + "screen")
    (cookie,) = first.cookies.values()
    assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax")
    assert [each.value for each in again.cookies.values()] == [cookie.value]
    policy = first.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'")
    assert not re.search(r"unsafe|\*|data:", policy)


def test_the_whole_page_is_small_and_names_nothing_elsewhere():
    assert sum(len(file.data) for file in files().values()) < 150_000
    for path, file in files().items():
        assert set(re.findall(rb"\w+://[^\"]*", file.data)) <= {b"http://www.w3.org/2000/svg"}, path
        assert not re.search(rb"innerHTML|outerHTML|insertAdjacentHTML|eval\(", file.data), path


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "", {"Host": "localhost:1"}, 200),
        ("GET", "", {"Host": "[fd00::1]:7780"}, 200),
        ("GET", "", {"Host": socket.gethostname().upper()}, 200),
        ("GET", "Screen/", {}, 200),
        ("GET", "", {"Host": "rebound.example.org"}, 403),
        ("GET", "", {"Host": "127.0.0.1.example.org"}, 403),
        ("GET", "", {"Host": "127.0.0.1; script-src *"}, 403),
        ("GET", "record", {"Origin": "http://example.org"}, 403),
        ("GET", "socket", {}, 403),
        ("POST", "", {}, 405),
        ("GET", "record", {}, 404),
        ("GET", "shapes.d.ts", {}, 404),
        ("GET", "%2e%2e/site.py", {}, 404),
    ],
)
async def test_only_its_own_paths_and_names_are_served(served, method, path, headers, status):
    response = await served.new_page().http.request(method, served.url + path, headers=headers)
    assert response.status == status


@pytest.mark.parametrize("origin", ["http://example.org", "null", "http://127.0.0.1:1"])
async def test_another_sites_page_cannot_use_a_guests_cookie(served, origin):
    ana = await served.seat("Ana")
    with pytest.raises(aiohttp.WSServerHandshakeError) as error:
        await ana.http.ws_connect(served.url + "socket", origin=origin)
    assert error.value.status == 403


async def test_a_browser_with_no_cookies_is_told_in_its_language(served):
    page = served.new_page(language="de-DE,fr;q=0.8,en;q=0.5")
    assert "Autorise les cookies" in await (await page.new_socket()).receive_str()


def certificate(folder):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "club.example.org")])
    years = datetime(2020, 1, 1, tzinfo=UTC), datetime(2120, 1, 1, tzinfo=UTC)
    signed = x509.CertificateBuilder(name, name, key.public_key(), 1, *years)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "cert").write_bytes(signed.sign(key, hashes.SHA256()).public_bytes(pem))
    (folder / "key").write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain))
    return folder / "cert", folder / "key"


async def test_a_club_serves_https_under_its_own_name(tmp_path):
    cert, key = certificate(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Evening(tmp_path) as evening:
        name = ("--web-url", "HTTPS://Club.Example.org", "--web-port", port)
        host = evening.host("--web-cert", cert, "--web-key", key, *name)
        host.wait_for("phones: https://club.example.org/\nscreen: https://club.example.org/screen")
        trusting = ssl.create_default_context(cafile=cert)
        how = {"ssl": trusting, "server_hostname": "club.example.org"}
        async with aiohttp.ClientSession(headers={"Host": "club.example.org"}) as http:
            response = await http.get(f"https://127.0.0.1:{port}/", **how)
        assert [cookie["secure"] for cookie in response.cookies.values()] == [True]


async def test_behind_a_proxy_with_https_the_cookie_is_secure(friends):
    async with Served(await friends.host(), url="https://club.example.org/") as served:
        local = f"http://{served.service._tcp.address}/"
        response = await served.new_page().http.get(local, headers={"Host": "club.example.org"})
        assert [cookie["secure"] for cookie in response.cookies.values()] == [True]


def test_a_bad_option_is_named_before_a_table_opens(tmp_path):
    cert, _key = certificate(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--web-port" in refusal(coup(*HOST, "--web-port", taken.getsockname()[1]))
    assert "its own private key" in refusal(coup(*HOST, "--web-cert", cert))
    assert "needs --web-cert" in refusal(coup(*HOST, "--web-key", cert), 2)
    assert "no path" in refusal(coup(*HOST, "--web-url", "http://example.org/coup"), 2)


async def test_a_second_copy_takes_the_next_port(friends, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(limits, "USUAL_PORTS", (taken.getsockname()[1],))
        async with Served(await friends.host(), port=None) as served:
            assert urlsplit(served.url).port not in limits.USUAL_PORTS
            await served.seat("Ana")


def test_nothing_of_the_server_is_loaded_until_phones_are_asked_for():
    script = (
        "import sys; from coup_tui.cli import host, join, web_options;"
        "from coup_tui.client.backend import Backend; web_options.add_phones(Backend(), None);"
        "import coup_tui.fullscreen.screens.lobby;"
        "print(sorted({'aiohttp', 'segno', 'coup_tui.web.guests'} & {*sys.modules}))"
    )
    assert run("python", "-c", script).stdout == "[]\n"


def test_the_docs_give_each_limit():
    docs = (ROOT / "docs/phones.md").read_text(encoding="utf-8")
    for name in filter(str.isupper, dir(limits)):
        value = getattr(limits, name)
        (row,) = re.findall(rf"^\| `{name}` \| ([^|]+)", docs, re.MULTILINE)
        told = [float(each) for each in re.findall(r"[\d.]+", re.sub(r",(?=\d)", "", row))]
        assert told == list(value if isinstance(value, tuple) else [value]), name

"""Clients that send a first packet before they know the server's algorithms (RFC 4253, 7)."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from asyncssh.packet import NameList, SSHPacket, String
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey

from tests.support.ssh_server import HOME_SCREEN, WELCOME
from tests.support.terminal import ENTER, PATIENCE, Terminal

KEXINIT, NEWKEYS, KEX_REQUEST, KEX_REPLY = 20, 21, 30, 31
CURVE, MLKEM, SNTRUP = b"curve25519-sha256", b"mlkem768x25519-sha256", b"sntrup761x25519-sha512"
CURVE_SHARE = (9).to_bytes(32, "little")

needs_dropbear = pytest.mark.skipif(
    not (shutil.which("dbclient") and shutil.which("dropbearkey")),
    reason="this test needs Dropbear's dbclient and dropbearkey",
)


def dbclient(server, home, user, *options):
    command = ["dbclient", "-y", "-y", "-p", server.port, *options, f"{user}@127.0.0.1"]
    return Terminal(command, env={"HOME": str(home), "SSH_AUTH_SOCK": ""})


@needs_dropbear
def test_dropbear_with_no_key_gets_a_code(server, tmp_path):
    with dbclient(server, tmp_path, "ana") as ana:
        ana.wait_for(WELCOME, "You have no SSH key")


@needs_dropbear
def test_dropbear_comes_back_with_its_key(server, tmp_path):
    key = tmp_path / "key"
    subprocess.run(["dropbearkey", "-t", "ed25519", "-f", key], check=True, capture_output=True)
    with dbclient(server, tmp_path, "zoe", "-i", key) as first:
        first.wait_for(WELCOME, "Your SSH key")
        first.send(ENTER)
        first.wait_until(lambda text: HOME_SCREEN in text and WELCOME not in text)
        first.send("q")
        assert first.wait_for_exit() == 0
    with dbclient(server, tmp_path, "anything", "-i", key) as again:
        again.wait_for(HOME_SCREEN, "Zoe")


class Guesser:
    """As much of a client as comes before the keys are in use."""

    def __init__(self, wire):
        self._wire = wire
        wire.write(b"SSH-2.0-guesser\r\n")
        wire.flush()
        wire.readline()
        offer = self.receive()
        offer.get_bytes(17)
        self.offered = offer.get_namelist()

    def guess(self, exchanges, host_keys, share):
        cipher, mac = [b"aes128-ctr"], [b"hmac-sha2-256"]
        lists = (exchanges, host_keys, cipher, cipher, mac, mac, [b"none"], [b"none"], [], [])
        self.send(KEXINIT, bytes(16) + b"".join(map(NameList, lists)) + b"\1" + bytes(4))
        self.send(KEX_REQUEST, String(share))

    def send(self, kind, body):
        padding = 4 + -(len(body) + 10) % 8
        self._wire.write(String(bytes([padding, kind]) + body + bytes(padding)))
        self._wire.flush()

    def receive(self):
        return SSHPacket(self._wire.read(int.from_bytes(self._wire.read(4)))[1:])

    def answers(self):
        return [self.receive().get_byte() for _ in range(2)]


@contextmanager
def guesser(server):
    sock = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
    with sock, sock.makefile("rwb") as wire:
        yield Guesser(wire)


@pytest.mark.parametrize("exchanges", [[CURVE], [SNTRUP, CURVE]], ids=["known", "unknown"])
def test_a_guess_that_is_not_the_servers_first_choice_is_ignored(server, exchanges):
    with guesser(server) as client:
        if client.offered[0] in exchanges or SNTRUP in client.offered:
            pytest.skip("this build of asyncssh offers other exchanges than the usual ones")
        client.guess(exchanges, [b"ssh-ed25519"], b"of no use")
        client.send(KEX_REQUEST, String(CURVE_SHARE))
        assert client.answers() == [KEX_REPLY, NEWKEYS]


@pytest.mark.parametrize("host_key_is_right", [True, False])
def test_the_post_quantum_exchange_comes_first_and_may_be_guessed(server, host_key_is_right):
    try:
        share = MLKEM768PrivateKey.generate().public_key().public_bytes_raw() + CURVE_SHARE
    except UnsupportedAlgorithm:
        pytest.skip("this build of cryptography has no ML-KEM")
    with guesser(server) as client:
        assert client.offered[0] == MLKEM
        if host_key_is_right:
            client.guess([MLKEM, CURVE], [b"ssh-ed25519"], share)
        else:
            client.guess([MLKEM, CURVE], [b"rsa-sha2-256", b"ssh-ed25519"], b"of no use")
            client.send(KEX_REQUEST, String(share))
        assert client.answers() == [KEX_REPLY, NEWKEYS]

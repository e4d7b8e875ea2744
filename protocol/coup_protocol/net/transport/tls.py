"""TLS 1.3 with a throwaway certificate. The handshake ties it to the machine's signing key."""

import asyncio
import hashlib
import os
import secrets
import socket
import ssl
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from traceback import clear_frames
from typing import NamedTuple

from coup_protocol.net.address import Address
from coup_protocol.net.transport.base import Stream, Transport
from coup_protocol.wire import limits
from coup_protocol.wire.problems import ProtocolError, Reason

BUSY = bytes([21, 3, 3, 0, 2, 2, 49])
"""The alert "access denied", with which a crowded table turns a caller away at no cost."""


class Certificate(NamedTuple):
    context: ssl.SSLContext
    fingerprint: bytes


async def dial(
    transport: Transport, address: Address, protocol_for: Callable[[Stream], asyncio.Protocol]
) -> asyncio.Transport:
    """Run a protocol on a new stream, under TLS if the transport uses it."""
    stream = await transport.dial(address)
    wire, _ = await asyncio.get_running_loop().create_connection(
        lambda: protocol_for(stream),
        sock=_quiet(stream.socket),
        ssl=caller_context() if transport.uses_tls else None,
        server_hostname=stream.server_name if transport.uses_tls else None,
    )
    return wire


def listen(transport: Transport, address: Address) -> Address:
    """Listen, unless there is no certificate to answer with. Raises ProtocolError."""
    own_certificate()
    return transport.listen(address)


async def answer(transport: Transport, stream: Stream, protocol: asyncio.Protocol) -> bool:
    """Under this machine's own certificate, if the transport uses TLS."""
    context = own_certificate().context if transport.uses_tls else None
    return await run_accepted(stream, protocol, context)


async def run_accepted(
    stream: Stream, protocol: asyncio.Protocol, context: ssl.SSLContext | None
) -> bool:
    """Run a protocol on an accepted stream. If TLS fails, it closes it and returns False."""
    try:
        await asyncio.get_running_loop().connect_accepted_socket(
            lambda: protocol,
            _quiet(stream.socket),
            ssl=context,
            ssl_handshake_timeout=limits.HANDSHAKE_TIME if context else None,
        )
    except OSError as error:
        # Its frames hold the TLS buffers in a cycle, which junk could pile up between sweeps.
        clear_frames(error.__traceback__)
        error.__traceback__ = None
        stream.socket.close()
        return False
    return True


class _QuietSocket(socket.socket):
    """Windows' loop shuts a socket down before closing it, which fails after a reset.

    It would then log a traceback (WinError 10054), and leave the socket open.
    """

    __slots__ = ()

    def shutdown(self, how: int, /) -> None:
        with suppress(OSError):
            super().shutdown(how)


def _quiet(sock: socket.socket) -> socket.socket:
    # In place: that loop knows sockets by their object, and cannot register one twice.
    if type(sock) is socket.socket:
        sock.__class__ = _QuietSocket
    return sock


def listener_fingerprint(wire: asyncio.BaseTransport) -> bytes:
    """Of the listener's certificate, at either end of a connection. Empty without TLS."""
    secured = wire.get_extra_info("ssl_object")
    if secured and secured.server_side:
        return own_certificate().fingerprint
    return _fingerprint(secured.getpeercert(binary_form=True) or b"") if secured else b""


def _fingerprint(certificate: bytes) -> bytes:
    return hashlib.sha256(certificate).digest()


@cache
def caller_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    # No authority vouches for a table. Its certificate is signed for, and pinned, one layer up.
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


@cache
def own_certificate() -> Certificate:
    """One for the whole process. Raises ProtocolError."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "coup")])
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime(2020, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(2120, 1, 1, tzinfo=UTC),
    ).sign(key, hashes.SHA256())
    password, pem = secrets.token_hex().encode(), serialization.Encoding.PEM
    locked = serialization.BestAvailableEncryption(password)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, locked)
    try:
        with _scratch_file() as path:  # `ssl` reads keys from a path only.
            path.write_bytes(private + certificate.public_bytes(pem))
            context.load_cert_chain(path, password=password)
    except OSError as error:
        raise ProtocolError(Reason.CANNOT_LISTEN, detail=str(error)) from None
    return Certificate(context, _fingerprint(certificate.public_bytes(serialization.Encoding.DER)))


@contextmanager
def _scratch_file() -> Iterator[Path]:
    """In memory where the system allows it, so that a full disk does not stop a table."""
    if sys.platform == "linux" and hasattr(os, "memfd_create") and os.path.isdir("/proc/self/fd"):
        with open(os.memfd_create("certificate")) as file:
            yield Path("/proc/self/fd", str(file.fileno()))
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "certificate.pem")

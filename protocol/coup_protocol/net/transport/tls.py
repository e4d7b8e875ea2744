"""TLS 1.3 with a throwaway certificate. The handshake ties it to the machine's signing key."""

import hashlib
import os
import secrets
import ssl
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

BUSY = bytes([21, 3, 3, 0, 2, 2, 49])
"""The alert "access denied", with which a crowded table turns a caller away at no cost."""


class Certificate(NamedTuple):
    context: ssl.SSLContext
    fingerprint: bytes


def fingerprint(certificate: bytes) -> bytes:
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
    with _scratch_file() as path:  # `ssl` reads keys from a path only.
        private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, locked)
        path.write_bytes(private + certificate.public_bytes(pem))
        context.load_cert_chain(path, password=password)
    return Certificate(context, fingerprint(certificate.public_bytes(serialization.Encoding.DER)))


@contextmanager
def _scratch_file() -> Iterator[Path]:
    """In memory where the system allows it, so that a full disk does not stop a table."""
    if sys.platform == "linux" and hasattr(os, "memfd_create") and os.path.isdir("/proc/self/fd"):
        with open(os.memfd_create("certificate")) as file:
            yield Path("/proc/self/fd", str(file.fileno()))
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "certificate.pem")

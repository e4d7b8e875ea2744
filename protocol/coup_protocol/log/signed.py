"""Signed messages, and the log that chains them."""

from typing import Any, NamedTuple

from coup_protocol.crypto.primitives import SigningKey, digest, is_signed
from coup_protocol.wire import limits
from coup_protocol.wire.codec import decode, encode
from coup_protocol.wire.problems import ProtocolError, Reason
from coup_protocol.wire.shapes import Tagged

KEY_SIZE = 32
SIGNATURE_SIZE = 64
_MESSAGE_LABEL = "message"
_ENTRY_LABEL = "entry"


def sign(key: SigningKey, message: Tagged) -> bytes:
    """The signer's key, the signature, then the very bytes that were signed."""
    body = encode(message)
    return key.public + key.sign(_MESSAGE_LABEL, body) + body


class Signed(NamedTuple):
    """A message that has been read. Whether its signature holds is a separate question."""

    author: bytes
    message: Any
    raw: bytes

    @classmethod
    def read(cls, raw: bytes, kind: Any) -> "Signed":
        if len(raw) > limits.MAX_MESSAGE:
            raise ProtocolError(Reason.MALFORMED, detail=f"over {limits.MAX_MESSAGE} bytes")
        return cls(raw[:KEY_SIZE], decode(raw[KEY_SIZE + SIGNATURE_SIZE :], kind), raw)

    @property
    def is_genuine(self) -> bool:
        body = KEY_SIZE + SIGNATURE_SIZE
        return is_signed(self.author, _MESSAGE_LABEL, self.raw[body:], self.raw[KEY_SIZE:body])


def message_of(entry: bytes) -> bytes:
    """An entry is a message, after the host's signature of the hash of all so far."""
    return entry[SIGNATURE_SIZE:]


class Chain:
    """The entries and their hashes. What the messages say is for the referee to check."""

    def __init__(self) -> None:
        self.entries: list[bytes] = []
        self._hashes: list[bytes] = [b""]

    def __len__(self) -> int:
        return len(self.entries)

    @property
    def head(self) -> bytes:
        return self._hashes[-1]

    def head_at(self, length: int) -> bytes:
        return self._hashes[length]

    def starts_with(self, length: int, head: bytes) -> bool:
        """Whether this log begins with the log of that length and last hash."""
        return length <= len(self) and self._hashes[length] == head

    def sign_entry(self, host: SigningKey, message: bytes) -> bytes:
        """The entry that would put the message next."""
        return host.sign(_ENTRY_LABEL, digest(_ENTRY_LABEL, self.head, message)) + message

    def is_signed_by(self, host: bytes, entry: bytes, index: int) -> bool:
        """Whether this host signed the entry for that place in this log."""
        link = digest(_ENTRY_LABEL, self._hashes[index], message_of(entry))
        return is_signed(host, _ENTRY_LABEL, link, entry[:SIGNATURE_SIZE])

    def append(self, entry: bytes) -> None:
        self._hashes.append(digest(_ENTRY_LABEL, self.head, message_of(entry)))
        self.entries.append(entry)

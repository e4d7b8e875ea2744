"""A signed message: the signer's key, the signature, then the very bytes that were signed."""

from typing import Any, NamedTuple

from coup_protocol.crypto.signing import SigningKey, is_signed
from coup_protocol.wire import limits
from coup_protocol.wire.codec import decode, encode
from coup_protocol.wire.problems import ProtocolError, Reason
from coup_protocol.wire.shapes import Tagged

KEY_SIZE = 32
SIGNATURE_SIZE = 64
_LABEL = "message"


def sign(key: SigningKey, message: Tagged) -> bytes:
    body = encode(message)
    return key.public + key.sign(_LABEL, body) + body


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
        return is_signed(self.author, _LABEL, self.raw[body:], self.raw[KEY_SIZE:body])

"""The log: each entry is a message, after the host's signature of the hash of all so far."""

from coup_protocol.crypto.hashing import digest
from coup_protocol.crypto.signing import SigningKey, is_signed
from coup_protocol.log.signed import SIGNATURE_SIZE

_LABEL = "entry"


def message_of(entry: bytes) -> bytes:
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
        return host.sign(_LABEL, digest(_LABEL, self.head, message)) + message

    def is_signed_by(self, host: bytes, entry: bytes, index: int) -> bool:
        """Whether this host signed the entry for that place in this log."""
        link = digest(_LABEL, self._hashes[index], message_of(entry))
        return is_signed(host, _LABEL, link, entry[:SIGNATURE_SIZE])

    def append(self, entry: bytes) -> None:
        self._hashes.append(digest(_LABEL, self.head, message_of(entry)))
        self.entries.append(entry)

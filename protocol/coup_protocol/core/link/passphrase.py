"""The table's passphrase, by SPAKE2: each try tests one guess, and eavesdroppers get none."""

from hmac import compare_digest

from coup_protocol.core.link.links import Bucket
from coup_protocol.crypto.primitives import Entropy, digest
from coup_protocol.wire import limits
from coup_protocol.wire.problems import ProtocolError, Reason

_MAX_GUESSERS = 1024  # addresses that are remembered, so that many cannot fill the memory


class PassphraseExchange:
    """One side's part. `transcript` ties it to this connection, so that it cannot be relayed."""

    def __init__(self, passphrase: str, transcript: bytes, entropy: Entropy, *, caller: bool):
        from spake2 import SPAKE2_A, SPAKE2_B  # It is slow to load, and most tables are open.

        side = SPAKE2_A if caller else SPAKE2_B
        # Each side confirms under its own label, or one could send the other's confirmation back.
        self._names = ("caller", "listener") if caller else ("listener", "caller")
        self._spake = side(passphrase.encode(), idA=transcript, idB=b"coup", entropy_f=entropy)
        self._key = b""
        self.share: bytes = self._spake.start()

    def finish(self, share: bytes) -> bytes:
        """Take the other side's share. Returns the confirmation to send to it."""
        try:
            self._key = self._spake.finish(share)
        except Exception:  # The library has no error type for a share that is not a point.
            raise ProtocolError(Reason.PASSPHRASE_WRONG) from None
        return digest(f"passphrase {self._names[0]}", self._key)

    def check(self, confirmation: bytes) -> None:
        if not compare_digest(confirmation, digest(f"passphrase {self._names[1]}", self._key)):
            raise ProtocolError(Reason.PASSPHRASE_WRONG)


class Guesses:
    """Limits guessing. A try counts as wrong until it proves right: a guesser can just hang up."""

    def __init__(self) -> None:
        self._all = Bucket(limits.TABLE_GUESS_RATE)  # against a guesser with many addresses
        self._by_address: dict[str, Bucket] = {}

    def count(self, address: str, now: float) -> None:
        if len(self._by_address) >= _MAX_GUESSERS:
            del self._by_address[next(iter(self._by_address))]
        own = self._by_address.setdefault(address, Bucket(limits.GUESS_RATE))
        if not (own.take(now) and self._all.take(now)):
            raise ProtocolError(Reason.TOO_MANY_GUESSES)

    def was_right(self, address: str) -> None:
        self._all.give_back()
        if own := self._by_address.get(address):
            own.give_back()

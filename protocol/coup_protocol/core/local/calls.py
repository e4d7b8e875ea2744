"""Which claims those who do not play have called true, and which bluffs.

The host may be a player, so a call leaves its machine only when the game is over.
"""

from collections.abc import Mapping

from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.log.signed import Signed, sign
from coup_protocol.wire import limits
from coup_protocol.wire.evening import Calls
from coup_protocol.wire.lobby import Lobby

_TRUE, _BLUFF = 1, 2


class CallBook:
    """The calls of one game."""

    def __init__(self, game: bytes, key: SigningKey) -> None:
        self.own: Mapping[int, bool] = {}
        self.others: Mapping[str, Mapping[int, bool]] = {}  # by name
        self._game, self._key, self._is_sent = game, key, False

    def call(self, claim: int, is_true: bool) -> None:
        if 0 <= claim < limits.MAX_CALLS:
            self.own = {**self.own, claim: is_true}

    def sign_once(self) -> bytes | None:
        if self._is_sent or not self.own:
            return None
        self._is_sent, calls = True, bytearray(max(self.own) + 1)
        for claim, is_true in self.own.items():
            calls[claim] = _TRUE if is_true else _BLUFF
        return sign(self._key, Calls(self._game, bytes(calls)))

    def add(self, raw: bytes, lobby: Lobby) -> bool:
        """Whether they are a member's first calls of this game. Raises ProtocolError."""
        signed = Signed.read(raw, Calls)
        member = lobby.member_at(signed.author)
        if not (member and signed.message.game == self._game and signed.is_genuine):
            return False
        if member.name in self.others or len(self.others) >= limits.MAX_SCORES:
            return False
        made = enumerate(signed.message.calls)
        calls = {claim: call == _TRUE for claim, call in made if call in (_TRUE, _BLUFF)}
        if signed.author != self._key.public:
            self.others = {**self.others, member.name: calls}
        return True

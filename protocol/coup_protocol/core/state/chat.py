"""The table's chat."""

from coup_protocol.core.scene import ChatLine
from coup_protocol.log.signed import Signed
from coup_protocol.wire.lobby import Lobby
from coup_protocol.wire.messages import Chat
from coup_protocol.wire.problems import ProtocolError, Reason

_CHAT_LINES_KEPT = 200


class ChatHistory:
    def __init__(self, me: bytes) -> None:
        self.lines: tuple[ChatLine, ...] = ()
        self.count = 0  # with the lines that are no longer kept
        self._me = me

    def add(self, raw: bytes, lobby: Lobby, sender: bytes | None = None) -> None:
        """Raises ProtocolError unless a member signed it, so the host cannot speak for anybody."""
        signed = Signed.read(raw, Chat)
        member = lobby.member_at(signed.author) if sender in (None, signed.author) else None
        if not (member and signed.is_genuine and signed.message.table == lobby.table):
            raise ProtocolError(Reason.BAD_SIGNATURE, member.name if member else "?")
        if signed.message.text:
            line = ChatLine(member.name, signed.message.text, signed.author == self._me)
            self.lines, self.count = (*self.lines, line)[-_CHAT_LINES_KEPT:], self.count + 1

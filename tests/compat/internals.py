"""The only internal names that these tests need. When one moves, change its import here."""

from coup_protocol.wire.frames import Frame
from coup_protocol.wire.messages import Chat, Message, Vote

VERSION_1_SHAPES = {"frame": Frame, "message": Message, "vote": Vote, "chat": Chat}

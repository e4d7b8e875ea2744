"""The lines that a page shows in its story: what has happened, and the chat among it."""

from itertools import count

from coup_protocol import Scene
from coup_tui.client.notices import ChatCursor
from coup_tui.client.reactions import chat_line, reaction_in
from coup_tui.text import Line
from coup_tui.web.views.base import Json

_LONGEST = 2000  # lines


class Story:
    """A line of chat has its number at the table as its key, by which a page counts the unread."""

    def __init__(self, first_chat: int = 0) -> None:
        self._chat, self._other_keys = ChatCursor(first_chat), count(-1, -1)
        self._items: list[Json] = []

    def add(self, line: Line, kind: str = "") -> None:
        self._keep(next(self._other_keys), line, kind)

    def add_chat(self, scene: Scene) -> None:
        fresh = self._chat.take(scene)
        for key, chat in enumerate(fresh, scene.chat_count - len(fresh)):
            self._keep(key, chat_line(chat), "" if reaction_in(chat) else "chat")

    def clear(self) -> None:
        self._items.clear()

    def draw(self) -> list[Json]:
        return self._items.copy()

    def _keep(self, key: int, line: Line, kind: str) -> None:
        if len(self._items) > _LONGEST:
            del self._items[: _LONGEST // 2]
        self._items.append({"key": key, "line": line, "kind": kind})

"""What has happened and been said at one table, and the commands that need no more."""

from collections import deque

from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client.notices import ChatCursor
from coup_tui.client.prompt_controller import TableSession
from coup_tui.plain import sentences
from coup_tui.plain.commands import Handler, word_for
from coup_tui.plain.dialogue import Dialogue
from coup_tui.text import _

_LINES_KEPT = 500
_LINES_REPEATED = 6
_LONG_STRETCH = 30


class Transcript:
    def __init__(self, session: TableSession, dialogue: Dialogue) -> None:
        self._session, self._say = session, dialogue.console.say
        self._lines: deque[str] = deque(maxlen=_LINES_KEPT)
        self._chat = ChatCursor()

    def tell(self, *lines: str, unless_just_told: bool = False) -> None:
        """Of a long stretch, such as a game that is resumed, only the end is read out."""
        news = [line for line in lines if line and not (unless_just_told and self.just_told(line))]
        self._lines += news
        if len(news) > _LONG_STRETCH:
            hint = _("Much has happened. Type {word} and a number to hear more than these lines.")
            news = [hint.format(word=word_for("last")), *news[-_LINES_REPEATED:]]
        self._say(*news)

    def just_told(self, line: str) -> bool:
        return bool(self._lines) and self._lines[-1] == line

    def tell_chat(self) -> None:
        for line in self._chat.take(self._session.scene):
            text = _("You say: {text}") if line.mine else _("{name} says: {text}")
            self.tell(text.format(name=line.name, text=line.text))

    def commands(self) -> dict[str, Handler]:
        return {"last": self._repeat, "say": self._send, "rules": self._tell_rules}

    def _repeat(self, count: str) -> None:
        lines = list(self._lines)[-max(int(count[:9] or _LINES_REPEATED), 1) :]
        self._say(*lines or [_("Nothing has happened yet.")])

    def _send(self, text: str) -> None:
        if 0 < len(text) <= MAX_CHAT:
            self._session.say(text)
        else:
            hint = _("Type {word} and then your message, in up to {limit} characters.")
            self._say(hint.format(word=word_for("say"), limit=MAX_CHAT))

    def _tell_rules(self, _rest: str) -> None:
        lobby, game = self._session.scene.lobby, self._session.scene.game
        if game and not game.report:
            self._say(*sentences.rules(game.view.state.rules, len(game.players), game.timers))
        else:
            self._say(*sentences.rules(lobby.rules, len(lobby.seated), lobby.timers))

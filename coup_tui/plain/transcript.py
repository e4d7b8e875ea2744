"""What has happened and been said at one table, and the commands that need no more."""

from collections import deque
from functools import partial

from coup_protocol.wire.limits import MAX_CHAT
from coup_tui.client.notices import ChatCursor
from coup_tui.client.prompt_controller import TableSession
from coup_tui.client.reactions import REACTIONS, chat_line, reaction_in
from coup_tui.plain import sentences
from coup_tui.plain.commands import Handler, word_for
from coup_tui.plain.dialogue import Dialogue
from coup_tui.plain.extras import Extra, name_of, word_of
from coup_tui.text import _, text_of

_LINES_KEPT = 500
_LINES_REPEATED = 6
_LONG_STRETCH = 30


class Transcript:
    def __init__(self, session: TableSession, dialogue: Dialogue) -> None:
        self._session, self._say = session, dialogue.console.say
        self._lines: deque[str] = deque(maxlen=_LINES_KEPT)
        self._last_told = ""
        self._chat = ChatCursor()

    def tell(self, *lines: str, unless_just_told: bool = False) -> None:
        """Of a long stretch, such as a game that is resumed, only the end is read out."""
        news = [line for line in lines if line and not (unless_just_told and self.just_told(line))]
        self._lines += news
        self._last_told = news[-1] if news else self._last_told
        if len(news) > _LONG_STRETCH:
            hint = _("Much has happened. Type {word} and a number to hear more than these lines.")
            news = [hint.format(word=word_for("last")), *news[-_LINES_REPEATED:]]
        self._say(*news)

    def keep(self, *lines: str) -> None:
        """Unsaid, for whoever asks for the latest lines."""
        self._lines += filter(None, lines)

    def just_told(self, line: str) -> bool:
        return self._last_told == line

    def tell_chat(self) -> None:
        for line in self._chat.take(self._session.scene):
            text = _("You say: {text}") if line.mine else _("{name} says: {text}")
            said = text.format(name=line.name, text=line.text)
            self.tell(text_of(chat_line(line)) if reaction_in(line) else said)

    def commands(self) -> dict[str, Handler]:
        return {"last": self._repeat, "say": self._send, "rules": self._tell_rules}

    def reactions(self) -> list[Extra]:
        """Each has a word of its own, and one more word lists them."""
        if self._session.is_solo:
            return []
        send = self._session.say
        each = [Extra(name_of(r), "", partial(send, r.text), is_listed=False) for r in REACTIONS]
        words = ", ".join(word_of(extra.name) for extra in each)
        does = _("Type one of these for all to see: {words}.").format(words=words)
        return [Extra("react", does, partial(self._say, does)), *each]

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

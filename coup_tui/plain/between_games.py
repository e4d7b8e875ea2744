"""What the lobby and the results share: one open menu, and the news of who is here."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress

from coup_protocol import Member, Scene
from coup_tui.client.front_end import FrontEnd
from coup_tui.client.lobby_news import LobbyNews
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Phase, TableFlow
from coup_tui.plain import menus, sentences
from coup_tui.plain.dialogue import Dialogue, PhaseOver
from coup_tui.plain.extras import Extra
from coup_tui.plain.questions import NumberedQuestion, labelled
from coup_tui.plain.transcript import Transcript
from coup_tui.text import _, say, text_of

_HOSTS_DELAY = 1.0  # seconds


class BetweenGames:
    def __init__(
        self,
        flow: TableFlow,
        front: FrontEnd,
        dialogue: Dialogue,
        transcript: Transcript,
        leave: Callable[[], object],
    ) -> None:
        self.flow, self.front, self.dialogue, self.transcript = flow, front, dialogue, transcript
        self.session, self._leave = flow.session, leave
        self._news = LobbyNews(self.session.scene)
        self._members: dict[Member, str] = {}  # as last told

    @property
    def has_told_members(self) -> bool:
        return bool(self._members)

    async def ask(
        self, phase: Phase, rows: Callable[[], list[Row]], tell_changes: Callable[[], None]
    ) -> None:
        """Until the phase is over."""

        def tell_news() -> None:
            self.transcript.tell_chat()
            if self.flow.phase is not phase:
                raise PhaseOver
            tell_changes()

        def question() -> NumberedQuestion:
            leave = Row(say(_("Leave")), choose=self._leave)
            # The start without some comes and goes. After the rest, it takes no other's number.
            offered = sorted([*rows(), leave], key=lambda row: row.id == "start")
            return menus.menu(_("What next?"), offered, stays_open=True)

        self.dialogue.tell_news = tell_news
        while True:
            await menus.use(self.dialogue, (await self.dialogue.ask(question)).value)

    def extras(self) -> list[Extra]:
        lines, say_all = sentences.score(self.session.scene), self.dialogue.console.say
        extra = Extra("score", _("the wins of the evening"), lambda: say_all(*lines))
        has_score = self.flow.has_results or self.session.scene.evening.scores
        return [*([extra] if has_score else []), *self.transcript.reactions()]

    def member_news(self) -> list[str]:
        """Since the last call."""
        scene, before = self.session.scene, self._members
        self._members = {one: sentences.member(one, scene) for one in scene.lobby.members}
        news = [text_of(line) for line in self._news.take(scene)]
        news += _bots_removed(list(before), scene, news)
        news += [line for line in self._members.values() if line not in before.values()]
        seated = [member.name for member in scene.lobby.seated]
        stayed = [member.name for member in before if member.seated and member.name in seated]
        if stayed != [name for name in seated if name in stayed]:
            news.append(labelled(_("The seats, in order of play"), ", ".join(seated)))
        return news

    async def briefly_wait_for(self, condition: Callable[[Scene], object]) -> None:
        """For the host's next word, so that nothing is read out that is about to change."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.session.until(condition), _HOSTS_DELAY)


def _bots_removed(before: list[Member], scene: Scene, news: list[str]) -> Iterator[str]:
    """The lobby's news leaves out those that an eye would see go."""
    here = {member.name for member in scene.lobby.members}
    for bot in before:
        if bot.added and bot.name not in here and not any(bot.name in line for line in news):
            yield _("{name} has left the table.").format(name=bot.name)

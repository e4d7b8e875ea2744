"""A stay at a table: the lobby, each game and its results."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from coup_protocol import Problem, Scene
from coup_tui.client import internet
from coup_tui.client.front_end import FrontEnd
from coup_tui.client.invitations import loopback_warning, phone_actions
from coup_tui.client.lobby import LobbyModel, hand_over_warning, status
from coup_tui.client.notices import LOST_RACES
from coup_tui.client.results import Results, offers_rematch
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import (
    Exit,
    Phase,
    TableFlow,
    leave_game_question,
    leave_table_question,
)
from coup_tui.plain import menus, sentences
from coup_tui.plain.commands import word_for
from coup_tui.plain.console import EndOfInput
from coup_tui.plain.dialogue import Dialogue, PhaseOver
from coup_tui.plain.game import PlainGame
from coup_tui.plain.questions import NumberedQuestion, sentence
from coup_tui.plain.transcript import Transcript
from coup_tui.stats.open_story import only_bluffs, story_of
from coup_tui.text import _, fill, listed, problem_text, say, text_of

_HOSTS_DELAY = 1.0  # seconds


class PlainTable:
    def __init__(self, flow: TableFlow, front: FrontEnd, dialogue: Dialogue) -> None:
        self._flow, self._session, self._front, self._dialogue = flow, flow.session, front, dialogue
        self._say = dialogue.console.say
        self._transcript = Transcript(flow.session, dialogue)
        self._lobby = LobbyModel(flow.session, front, dialogue.console.wake)
        self._asked_for_rematch = False
        self._members: dict[str, str] = {}  # as last told, by name
        self._facts: list[str] = []  # the lobby's ways in, options and status, as last told

    async def show(self, phase: Phase) -> Exit:
        shows = {Phase.LOBBY: self._in_lobby, Phase.GAME: self._in_game}
        commands = {
            **self._transcript.commands(),
            "leave": self._leave,
            "table": self._tell_members,
        }
        unsubscribe = self._session.subscribe(self._dialogue.console.wake, self._tell_race)
        try:
            with self._dialogue.within(commands), suppress(EndOfInput):
                await shows.get(phase, self._after_game)()
        except PhaseOver as over:
            self._asked_for_rematch = over.way_out is Exit.REMATCH
            return over.way_out
        finally:
            unsubscribe()
        return Exit.LEAVE

    async def _in_game(self) -> None:
        session, dialogue = self._session, self._dialogue
        game = PlainGame(session, dialogue, self._transcript, self._front.settings.bell)
        shown, at_table = game.controller.game, dialogue.commands

        def tell_news() -> None:
            game.tell_news()
            self._transcript.tell_chat()
            dialogue.commands = at_table | game.commands()
            if game.controller.is_over:
                raise PhaseOver

        names = listed([say(player.name) for player in shown.players])
        self._transcript.tell(text_of(fill(_("A game of {names}."), names=names)))
        if shown.view.seat is None:
            is_latecomer = session.scene.me and session.scene.me.seated
            self._say(_("You play in the next game.") if is_latecomer else _("You are watching."))
        if session.is_solo:  # So that `hand`, typed ahead, finds one.
            await session.until(lambda scene: not (scene.game and scene.game.dealing))
        dialogue.tell_news = tell_news
        await game.play()

    async def _in_lobby(self) -> None:
        if self._asked_for_rematch:
            await self._briefly_wait_for(lambda s: s.lobby.playing or (s.me and s.me.ready))
        if not self._members:
            self._say(sentence(self._session.scene.lobby.title))
        self._facts = self._facts[:-1]  # The status is told anew.
        following = asyncio.create_task(self._lobby.follow_addresses())
        try:
            await self._between_games(Phase.LOBBY, self._lobby_rows)
        finally:
            following.cancel()

    async def _after_game(self) -> None:
        session, results = self._session, Results(self._session)
        await self._briefly_wait_for(lambda scene: not scene.lobby.playing)  # for the score
        for line in sentences.results(results, session.scene):
            self._transcript.tell(line, unless_just_told=True)
        await asyncio.to_thread(results.add_to_stats)
        self._members = self._described_members()
        await self._between_games(Phase.RESULTS, partial(self._result_rows, results))

    async def _between_games(self, phase: Phase, rows: Callable[[], list[Row]]) -> None:
        def tell_news() -> None:
            self._transcript.tell_chat()
            if self._flow.phase is not phase:
                raise PhaseOver
            self._tell_changes(with_options=phase is Phase.LOBBY)

        def question() -> NumberedQuestion:
            leave = Row(say(_("Leave")), choose=self._leave)
            return menus.menu(_("What next?"), [*rows(), leave], stays_open=True)

        self._dialogue.tell_news = tell_news
        while True:
            await menus.use(self._dialogue, (await self._dialogue.ask(question)).value)

    def _described_members(self) -> dict[str, str]:
        scene = self._session.scene
        return {one.name: sentences.member(one, scene) for one in scene.lobby.members}

    def _tell_changes(self, with_options: bool) -> None:
        before, self._members = self._members, self._described_members()
        gone = _("{name} has left the table.")
        news = [gone.format(name=name) for name in before if name not in self._members]
        for name, line in self._members.items():
            if before and name not in before:
                news.append(_("{name} joins the table.").format(name=name))
            news += [line] * (before.get(name) != line)
        if with_options:
            ways_in, options = self._ways_in(), map(menus.describe, self._lobby.options())
            facts = [*options, text_of(status(self._session.scene))]
            news[:0] = [line for line in ways_in if line not in self._facts]
            news += [fact for fact in facts if fact not in self._facts]
            self._facts = [*ways_in, *facts]
        for line in news:
            self._transcript.tell(line)

    def _lobby_rows(self) -> list[Row]:
        rows = list(map(self._in_own_words, self._lobby.actions()))
        if self._session.scene.owns_lobby:
            rows.append(Row(say(_("Set the rules")), choose=self._set_rules))
            rows.append(Row(say(_("Change a seat")), choose=self._change_seat))
        rows += internet.actions(self._session, self._front)
        return rows + phone_actions(self._session, self._front)

    def _in_own_words(self, action: Row) -> Row:
        """So that `ready` always means to be ready, whatever the row says."""
        if action.id != "ready":
            return action
        if (me := self._session.scene.me) and me.ready:
            return action._replace(label=say(_("Wait for me")))
        return action._replace(key=f"ready {_('ready')}")

    async def _set_rules(self) -> None:
        row = await menus.pick_from(self._dialogue, _("Rules in force"), self._lobby.options)
        await menus.use(self._dialogue, row)

    async def _change_seat(self) -> None:
        def others() -> list[Row]:
            return [row for _member, row in self._lobby.members() if row.choose]

        if row := await menus.pick_from(self._dialogue, _("Seats"), others):
            changes = [*row.values, Row(say(_("Remove")), choose=row.choose)]
            change = await menus.pick_from(self._dialogue, menus.describe(row), lambda: changes)
            await menus.use(self._dialogue, change)

    def _result_rows(self, results: Results) -> list[Row]:
        def end(way_out: Exit) -> None:
            raise PhaseOver(way_out)

        def tell_story(bluffs_only: bool) -> None:
            story = story_of(results.history)
            lines = only_bluffs(story) if bluffs_only else story
            self._say(*map(sentences.open_story_line, lines))

        scene = self._session.scene
        rows = (
            (_("Rematch"), partial(end, Exit.REMATCH), offers_rematch(scene)),
            (_("Only bluffs"), partial(tell_story, True), results.totals.bluffs),
            (_("Whole story"), partial(tell_story, False), True),
            (_("Lobby"), partial(end, Exit.CONTINUE), not scene.ended),
        )
        return [Row(say(label), choose=choose) for label, choose, is_offered in rows if is_offered]

    def _tell_members(self, _rest: str) -> None:
        """Round trips are told only here, as they change all the time."""
        scene = self._session.scene
        members = (sentences.member(m, scene, with_round_trip=True) for m in scene.lobby.members)
        self._say(*members, text_of(status(scene)), *self._ways_in())

    def _ways_in(self) -> list[str]:
        scene, invited = self._session.scene, self._lobby.invitations()
        way_in, online = _("A friend types: {command}"), []
        if scene.relays is not None:
            way_in = _("A friend nearby types: {command}")
            online = [
                _("The table is open to the internet."),
                *internet.privacy_facts(scene.relays),
            ]
            invite = _("A friend anywhere types: {command}")
            command = internet.invite_command(scene)
            online.append(internet.no_invite_warning(scene) or invite.format(command=command))
        lines = [*online, *(way_in.format(command=each) for each in invited.commands)]
        lines += invited.remarks
        for server in invited.ways.phones:
            lines += [_("For phones: {url}").format(url=server.url), loopback_warning(server)]
            lines += [_("For a shared screen: {url}").format(url=server.screen_url), server.trust]
        return [line for line in (*lines, hand_over_warning(scene)) if line]

    async def _briefly_wait_for(self, condition: Callable[[Scene], object]) -> None:
        """For the host's next word, so that nothing is read out that is about to change."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._session.until(condition), _HOSTS_DELAY)

    def _tell_race(self, problem: Problem) -> None:
        if problem.reason in LOST_RACES:
            self._say(problem_text(problem))

    async def _leave(self, _rest: str = "") -> None:
        session, phones = self._session, self._front.backend.phones.names
        question = leave_table_question(session.scene, phones)
        if self._flow.is_in_game:
            hint = _("For a short break, stay and type {word}: a bot then plays for you.")
            hint = hint.format(word=word_for("away"))
            question = leave_game_question(session.scene, session.is_solo, hint, phones)
        if question is None or await self._front.confirm(*question, _("Leave"), _("Stay")):
            raise PhaseOver(Exit.LEAVE)

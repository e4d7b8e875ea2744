"""The lobby: its facts as they change, and its menus."""

import asyncio
from functools import partial

from coup_protocol import Member
from coup_tui.client import evening, internet
from coup_tui.client.invitations import loopback_warning, phone_actions, ssh_actions
from coup_tui.client.leaving import keeping_note
from coup_tui.client.lobby import LobbyModel, hand_over_warning, status
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit, Phase
from coup_tui.plain import extras, menus, sentences
from coup_tui.plain.between_games import BetweenGames
from coup_tui.plain.dialogue import end_phase
from coup_tui.plain.extras import Extra
from coup_tui.plain.questions import sentence
from coup_tui.text import _, say, text_of


class PlainLobby:
    def __init__(self, between: BetweenGames) -> None:
        self._between, self._session, self._front = between, between.session, between.front
        self._dialogue, self._say = between.dialogue, between.dialogue.console.say
        self._lobby = LobbyModel(self._session, self._front, self._dialogue.console.wake)
        self._facts: list[str] = []  # the ways in, the options and the status, as last told
        self._evening: set[str] = set()  # its options that have been on, by id
        self._has_named_extras = False

    async def show(self) -> None:
        if not self._between.has_told_members:
            self._say(sentence(self._session.scene.lobby.title))
        self._facts = self._facts[:-1]  # The status is told anew.
        self._dialogue.extras = self._extras
        following = asyncio.create_task(self._lobby.follow_addresses())
        try:
            await self._between.ask(Phase.LOBBY, self._rows, self._tell_changes)
        finally:
            following.cancel()

    def tell_all(self, _rest: str) -> None:
        """Round trips are told only here, as they change all the time."""
        scene = self._session.scene
        members = (sentences.member(m, scene, with_round_trip=True) for m in scene.lobby.members)
        self._say(*members, self._status(), *self._ways_in())

    def _status(self) -> str:
        scene = self._session.scene
        return text_of(status(scene, keeping_note(scene, self._front.backend)))

    def _tell_changes(self) -> None:
        scene, ways_in = self._session.scene, self._ways_in()
        options = map(menus.describe, [*self._lobby.options(), *self._evening_options_in_use()])
        facts = [*options, text_of(evening.match_point(scene)), self._status()]
        news = [line for line in ways_in if line not in self._facts]
        news += self._between.member_news()
        news += [fact for fact in facts if fact not in self._facts]
        self._facts = [*ways_in, *facts]
        for line in news:
            self._between.transcript.tell(line)
        if not self._has_named_extras:
            self._has_named_extras = True
            self._say(extras.summary(self._extras()))

    def _evening_options_in_use(self) -> list[Row]:
        """One that has always been off is not worth a line."""
        rows, settings = self._lobby.evening_options(), self._session.scene.evening
        self._evening |= {str(row.id) for row in rows if getattr(settings, str(row.id))}
        return [row for row in rows if row.id in self._evening]

    def _rows(self) -> list[Row]:
        rows = list(map(self._in_own_words, self._lobby.actions()))
        if self._session.scene.owns_lobby:
            rows.append(Row(say(_("Set the rules")), choose=self._set_rules))
            rows.append(Row(say(_("Change a seat")), choose=self._change_seat))
        rows += internet.actions(self._session, self._front)
        return rows + phone_actions(self._session, self._front)

    def _extras(self) -> list[Extra]:
        rows = [*self._lobby.table_actions(), *ssh_actions(self._session, self._front)]
        rows = [self._told_aloud(row) if row.id == "shuffle" else row for row in rows]
        if self._between.flow.has_results:
            back = partial(end_phase, Exit.RESULTS)
            rows.append(Row(say(_("Last results")), choose=back, id="results"))
        return [*map(menus.as_extra, rows), *self._between.extras()]

    def _told_aloud(self, shuffle: Row) -> Row:
        """Or a draw that changes nothing would be met with silence."""

        def choose() -> None:
            self._say(_("The order of play is drawn at random."))
            shuffle.pick()

        return shuffle._replace(choose=shuffle.choose and choose)

    def _in_own_words(self, action: Row) -> Row:
        """So that `ready` always means to be ready, whatever the row says."""
        if action.id != "ready":
            return action
        if (me := self._session.scene.me) and me.ready:
            return action._replace(label=say(_("Wait for me")))
        return action._replace(key=f"ready {_('ready')}")

    async def _set_rules(self) -> None:
        def rows() -> list[Row]:
            return [*self._lobby.options(), *self._lobby.evening_options()]

        row = await menus.pick_from(self._dialogue, _("Rules in force"), rows)
        await menus.use(self._dialogue, row)

    async def _change_seat(self) -> None:
        def rows() -> list[Row]:
            """First those who can be removed: the owner and the host take nobody's number."""
            members = sorted(self._lobby.members(), key=lambda each: each[1].choose is None)
            return [
                row._replace(choose=partial(self._change_member, member, row))
                for member, row in members
                if self._lobby.member_actions(member)
            ]

        await menus.use(self._dialogue, await menus.pick_from(self._dialogue, _("Seats"), rows))

    async def _change_member(self, member: Member, row: Row) -> None:
        """A bot's levels are choices of their own."""
        actions = [each for each in self._lobby.member_actions(member) if each.id != "level"]
        changes = [*row.values, *sorted(actions, key=lambda each: each.id != "remove")]
        change = await menus.pick_from(self._dialogue, menus.describe(row), lambda: changes)
        await menus.use(self._dialogue, change)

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
        lines += [*invited.remarks, invited.host_key_remark]
        for server in invited.ways.phones:
            lines += [_("For phones: {url}").format(url=server.url), loopback_warning(server)]
            lines += [_("For a shared screen: {url}").format(url=server.screen_url), server.trust]
        return [line for line in (*lines, hand_over_warning(scene)) if line]

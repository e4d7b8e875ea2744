"""The lobby: who is here, the rules in force, and what this player can do about them."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from coup_engine.rules import MAX_SEATS, MIN_SEATS
from coup_protocol import Kind, Lobby, Member, Scene
from coup_protocol.core.state import lobby_rules
from coup_protocol.net import Session
from coup_protocol.wire.frames import Ready
from coup_protocol.wire.limits import MAX_PASSPHRASE
from coup_tui.client import seating
from coup_tui.client.evening import ordinal
from coup_tui.client.front_end import FrontEnd, TextQuestion
from coup_tui.client.invitations import Invitations, invitations
from coup_tui.client.notices import LOST_CONTACT
from coup_tui.client.rows import (
    Row,
    level_name,
    levels,
    match_row,
    on_and_off,
    rule_rows,
    timer_rows,
)
from coup_tui.client.seats import kind_tag
from coup_tui.client.ways_in import ADDRESS_CHECK
from coup_tui.text import Line, _, card, fill, glyphs, joined, listed, say

_NAMES_LISTED = 2


class LobbyModel:
    """A row has `choose` or `step` only if this player may use it."""

    def __init__(self, session: Session, front: FrontEnd, on_change: Callable[[], None]) -> None:
        """`on_change` is for changes that are no news from the table."""
        self._session, self._front, self._on_change = session, front, on_change
        self._level = "normal"  # of the next bot

    def invitations(self) -> Invitations:
        """What brings a friend here with no invite."""
        return invitations(self._session, self._front.backend)

    async def follow_addresses(self) -> None:
        """Until cancelled. The table sends no news when this machine moves to another network."""
        shown = self.invitations()
        while self._front.backend.allows_addresses and not self._session.is_solo:
            await asyncio.sleep(ADDRESS_CHECK)
            if shown != (shown := self.invitations()):
                self._on_change()

    def members(self) -> list[tuple[Member, Row]]:
        """The seated, then those in line. To choose one removes them; a step sets a bot's level."""
        scene, rows = self._session.scene, []

        def rank(member: Member) -> tuple[bool, bool, int]:
            place = seating.place_in_line(member, scene)
            return not member.seated, not place, place

        for member in sorted(scene.lobby.members, key=rank):
            tone = "bold gold" if member == scene.me else "bold" if member.seated else "muted"
            offered = {row.id: row for row in self.member_actions(member)}
            row = offered.get("level", Row(()))._replace(label=say(member.name, tone), id=member.id)
            if "remove" in offered:
                row = row._replace(choose=offered["remove"].choose)
            rows.append((member, row))
        return rows

    def member_actions(self, member: Member) -> list[Row]:
        """With the ids `rename`, `level`, `seat`, `bench` and `remove`."""
        return seating.member_rows(self._session, self._front, member)

    def options(self) -> list[Row]:
        scene = self._session.scene
        lobby, owns = scene.lobby, scene.owns_lobby
        rules = (lambda rules: self._configure(rules=rules)) if owns else None
        timers = (lambda timers: self._configure(timers=timers)) if owns else None
        rows = rule_rows(lobby.rules, len(lobby.seated), rules) + timer_rows(lobby.timers, timers)
        if not self._session.is_solo:
            # A spectator's screen may be the whole room's.
            phrase = lobby.passphrase[:20] if scene.me and scene.me.seated else "••••"
            value = say(phrase, "bold") if lobby.passphrase else say(_("none"), "muted")
            choose = self._ask_passphrase if owns else None
            text = _("Whoever joins or watches must know it.")
            rows.append(Row(say(_("Passphrase")), value, choose=choose, help=text))
        return rows

    def evening_options(self) -> list[Row]:
        """With the ids `first_to` and `hints`. Changing them leaves everybody ready."""
        scene = self._session.scene
        evening, owns = scene.evening, scene.owns_lobby
        set_match = (lambda wins: self._session.set_evening(wins, evening.hints)) if owns else None
        set_hints = partial(self._session.set_evening, evening.first_to) if owns else None
        text = _("Lets a first-timer ask what a good move would be.")
        hints = Row(say(_("Hints allowed")), help=text, id="hints")
        rows = [match_row(evening.first_to, set_match)]
        if not self._session.is_solo:
            rows.append(hints.offering(on_and_off(), evening.hints, set_hints))
        return [row.off(seating.old_host_reason(scene)) for row in rows]

    def table_actions(self) -> list[Row]:
        """The rarer ones, with the ids `rename` and `shuffle`."""
        scene, session = self._session.scene, self._session
        rows = [seating.rename_row(session, self._front)] if scene.me else []
        if scene.owns_lobby and len(scene.lobby.seated) > MIN_SEATS:
            rows.append(seating.shuffle_row(session))
        return rows

    def actions(self) -> list[Row]:
        """With the ids `ready`, `bot`, `start`, and `go on` or `sit`."""
        scene, session = self._session.scene, self._session
        me, lobby, rows = scene.me, scene.lobby, []
        if me and me.seated:
            if_ready = lobby_rules.grant(lobby, me, Ready(True, lobby.rules, lobby.timers))
            label = _("Start the game") if lobby_rules.may_start(if_ready) else _("I am ready")
            label = _("Wait, I am not ready") if me.ready else label
            toggle = partial(session.set_ready, not me.ready)
            rows.append(Row(say(label, "" if me.ready else "bold"), choose=toggle, id="ready"))
        if scene.owns_lobby and len(lobby.seated) + len(scene.evening.queue) < MAX_SEATS:
            row = Row(say(_("Add a bot")), choose=self._add_bot, id="bot")
            rows.append(row.offering(levels(), self._level, self._set_level))
        rows += seating.start_rows(session)
        if scene.may_go_on:
            rows.append(Row(say(_("Go on without them")), choose=session.go_on, id="go on"))
        elif me and not session.is_solo:
            rows.append(seating.sit_row(session))
        return rows

    def _add_bot(self) -> None:
        """An owner who was ready and alone would else start the game with the first bot."""
        if len(self._session.scene.lobby.seated) < MIN_SEATS:
            self._session.set_ready(False)
        self._session.add_bot(self._level)

    def _set_level(self, level: str) -> None:
        self._level = level
        self._on_change()

    def _configure(self, **changes: Any) -> None:
        lobby = replace(self._session.scene.lobby, **changes)
        self._session.configure(lobby.rules, lobby.timers, lobby.passphrase)

    async def _ask_passphrase(self) -> None:
        text = _("Whoever joins from now on must type it. Leave it empty for an open table.")
        value = self._session.scene.lobby.passphrase
        question = TextQuestion(_("Passphrase"), text, MAX_PASSPHRASE, value)
        if (passphrase := await self._front.ask_text(question)) is not None:
            self._configure(passphrase=passphrase)


def tags_of(member: Member, scene: Scene) -> list[Line]:
    """What there is to know of a member, in a word each, the most important first."""
    level = f"{_('bot')} {level_name(member.level)[:10]}".strip()
    place = seating.place_in_line(member, scene)
    tags = (
        (member.away, _("away"), "danger"),
        (place, _("{place} in line").format(place=ordinal(place)), "gold"),
        (not (member.seated or place), _("watching"), "muted"),
        (member.kind is Kind.BOT, level, "muted"),
        (member.kind is Kind.SSH and member.seated, kind_tag(member), "muted"),
        (member == scene.me, _("you"), "muted"),
        (member == scene.lobby.owner, _("owner"), "muted"),
    )
    return [say(word, tone) for applies, word, tone in tags if applies]


def status(scene: Scene, note: str = "") -> Line:
    """What the next game is waiting for, unless there is a `note` or graver news."""
    lobby = scene.lobby
    if words := LOST_CONTACT.get(scene.contact):
        return say(_(words.warning), "danger")
    if note := line_status(scene) or note:
        return say(note, "gold")
    if lobby_rules.starts_by_itself(lobby) and len(lobby.seated) < (lobby.start_at or 0):
        return fill(_("The game starts by itself with {count} players."), count=str(lobby.start_at))
    if len(lobby.seated) < MIN_SEATS:
        if scene.owns_lobby:
            return say(_("Wait for a friend, or add a bot."))
        return say(_("Waiting for players to sit down."))
    return _waiting_for(lobby, scene.me)


def line_status(scene: Scene) -> str:
    """Empty unless this player waits for a seat."""
    place = seating.place_in_line(scene.me, scene)
    text = _("The table is full. You watch, and are {place} in line for a seat.")
    return text.format(place=ordinal(place)) if place else ""


def rules_in_brief(lobby: Lobby) -> Line:
    """For where their rows have no room."""
    rules, timers = lobby.rules, lobby.timers
    limits = "/".join(f"{each:g}" if each else "–" for each in (timers.turn, timers.answer))
    facts = [
        card(rules.fifth),
        say(_("Reformation")) if rules.reformation else (),
        say(f"{limits} s", "muted") if timers.turn or timers.answer else (),
    ]
    return joined(facts, say(f" {glyphs.DOT} ", "muted"))


def hand_over_warning(scene: Scene) -> str:
    """Empty unless the table depends on its host, and somebody could do something about it."""
    guests = (m for m in scene.lobby.seated if m.machine != scene.lobby.host)
    if scene.can_hand_over or all(member.kind is Kind.SSH for member in guests):
        return ""
    if scene.relays is not None:
        return _("No guest can be reached to take over as host: try coup doctor --internet.")
    return _("No guest can be reached to take over as host: run coup doctor on one.")


def _waiting_for(lobby: Lobby, me: Member | None) -> Line:
    late = [member for member in lobby.seated if not member.ready]
    if not late:
        return say(_("Everybody is ready."), "good")
    if late == [me]:
        return say(_("The game starts when you do."), "good")
    if len(late) > _NAMES_LISTED:
        return fill(_("{count} players are not ready yet."), count=len(late))
    names = [say(_("you")) if member == me else say(member.name, "bold") for member in late]
    return fill(_("Waiting for {names}."), names=listed(names))

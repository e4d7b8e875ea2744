"""What the lobby says about the people at the table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from textual.geometry import Size

from coup_engine import Rules
from coup_engine.rules import MIN_SEATS
from coup_protocol import Contact, Kind, Lobby, Member, Scene
from coup_tui.client.backend import is_loopback
from coup_tui.fullscreen.look.portraits import court
from coup_tui.fullscreen.screens.wording import level_name
from coup_tui.fullscreen.widgets.bars import Heading
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import glyphs
from coup_tui.text.cells import Block, first_that_fits, gap, placed
from coup_tui.text.i18n import _, ngettext
from coup_tui.text.narration import Line, fill, joined, listed, say

_SEPARATOR = say(f" {glyphs.DOT} ", "muted")
_NAMES_LISTED = 2
_WORDS = re.compile(r"[\d.]{7,}|[\w.:]+")  # of a command, with an address apart from its port


class Door(NamedTuple):
    commands: Sequence[str] = ()
    locked: bool = False
    rules: Rules = Rules()


class Invitation(Canvas[Door]):
    """How a friend gets to this table and, if there is room, the cards that it plays with."""

    def draw(self, width: int, height: int) -> Block:
        rows = self._rows_for(width - 2)
        cards = court(self.model.rules, width, height - 3)
        return placed([*cards, (), *rows] if cards else rows, width, height)

    def _rows_for(self, width: int) -> list[Line]:
        commands = [say(command, "bold gold") for command in self.model.commands]
        if not commands:
            return [say(_("Just you and the bots."), "muted")]
        first = fill(_("Friends type  {command}"), command=commands[0])
        rows = [first_that_fits(width, first, commands[0])]
        if others := commands[1:]:
            counts = range(len(others), 0, -1)
            lists = (joined(others[:count], _SEPARATOR) for count in counts)
            ways = [fill(_("or  {command}"), command=some) for some in lists]
            rows.append(first_that_fits(width, *ways, others[0]))
        elif remarks := self._remarks():
            rows.append(say(" ".join(remarks), "muted"))
        return rows

    def _remarks(self) -> list[str]:
        remarks = []
        if any(map(is_loopback, _WORDS.findall(self.model.commands[0]))):
            remarks.append(_("That works on this machine only."))
        if self.model.locked:
            remarks.append(_("They will be asked for the passphrase."))
        return remarks


def heading(lobby: Lobby, window: Size) -> Heading:
    if window.width < 80 or window.height < 24:
        return Heading(say(lobby.title, "bold"), (say(_("Too small: needs 80×24"), "danger"),))
    games = ngettext("{count} game played", "{count} games played", lobby.games)
    played = say(games.format(count=lobby.games), "muted") if lobby.games else ()
    return Heading(say(lobby.title, "bold"), (played,))


def member_label(member: Member, scene: Scene) -> Line:
    if not member.seated:
        mark = gap(1)
    elif is_ready(member):
        mark = say(glyphs.CHECK, "bold good")
    else:
        mark = say(glyphs.RING, "muted")
    is_me = scene.me is not None and member.id == scene.me.id
    tone = "bold gold" if is_me else "bold" if member.seated else "muted"
    return (*mark, *gap(1), *say(member.name, tone))


def member_marks(member: Member, scene: Scene) -> Line:
    """At most two words, so that they never crowd out the name; then the evening's score."""
    level = f"{_('bot')} {level_name(member.level)[:10]}".strip()
    words = [
        say(_("away"), "danger") if member.away else (),
        say(_("watching"), "muted") if not member.seated else (),
        say(level, "muted") if member.kind is Kind.BOT else (),
        say("ssh", "muted") if member.kind is Kind.SSH else (),
        say(_("you"), "muted") if scene.me and member.id == scene.me.id else (),
        say(_("owner"), "muted") if member == scene.lobby.owner else (),
    ]
    shown = [word for word in words if word][: 1 if member.kind is Kind.BOT else 2]
    score = say(f" {glyphs.STAR}{member.wins}", "bold gold") if member.wins else gap(3)
    return joined(shown, _SEPARATOR) + (score if scene.lobby.games else ())


def is_ready(member: Member) -> bool:
    return member.ready or member.kind is Kind.BOT


def status(scene: Scene) -> Line:
    """What the next game is waiting for."""
    lobby = scene.lobby
    if scene.contact is Contact.SEARCHING:
        return say(_("Out of touch with the host. Looking for the table…"), "danger")
    if scene.contact is Contact.OUTNUMBERED:
        return say(_("Most of the table is out of reach. Waiting for them…"), "danger")
    if lobby.start_at and not lobby.games and len(lobby.seated) < lobby.start_at:
        return fill(_("The game starts by itself with {count} players."), count=lobby.start_at)
    if len(lobby.seated) < MIN_SEATS:
        if scene.owns_lobby:
            return say(_("Wait for a friend, or add a bot."))
        return say(_("Waiting for players to sit down."))
    return _waiting_for(lobby, scene.me)


def _waiting_for(lobby: Lobby, me: Member | None) -> Line:
    late = [member for member in lobby.seated if not is_ready(member)]
    if not late:
        return say(_("Everybody is ready."), "good")
    if late == [me]:
        return say(_("The game starts when you do."), "good")
    if len(late) > _NAMES_LISTED:
        return fill(_("{count} players are not ready yet."), count=len(late))
    names = [say(_("you")) if member == me else say(member.name, "bold") for member in late]
    return fill(_("Waiting for {names}."), names=listed(names))

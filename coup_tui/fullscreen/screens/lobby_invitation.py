"""The top of the lobby: how a friend gets to this table, under the code or the cards."""

from typing import NamedTuple

from coup_engine import Rules
from coup_tui.client.invitations import Invitations
from coup_tui.fullscreen.look.cards import portraits
from coup_tui.fullscreen.screens.ways_in import (
    code_beside_text,
    labelled_way,
    phone_sections,
    sheet,
)
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, _, fill, glyphs, joined, say
from coup_tui.text.cells import Block, first_that_fits, gap, packed, placed, wrap

_DOT = say(f" {glyphs.DOT} ", "muted")


class Welcome(NamedTuple):
    invited: Invitations = Invitations()
    warning: str = ""
    rules: Rules = Rules()
    internet: Line = ()  # how friends come from there, if the table is open to it
    is_solo: bool = False


class Invitation(Canvas[Welcome]):
    def draw(self, width: int, height: int) -> Block:
        rows = self.rows(width)
        if code := self.code(width, height):
            picture = sheet(code, phone_sections(self.model.invited), width, len(code))[: len(code)]
        else:
            picture = portraits(self.model.rules, width, height - 1 - max(len(rows), 2))
        between: Block = [()] * (bool(picture) and len(picture) + len(rows) < height)
        return placed([*picture, *between, *rows], width, height)

    def code(self, width: int, height: int) -> Block:
        """Empty unless phones are served, and it fits over the rows."""
        server, room = self.model.invited.phone_server, height - len(self.rows(width))
        return code_beside_text(server.url, width, room) if server else ()

    def rows(self, width: int) -> list[Line]:
        return [row for line in self._lines(width - 2) for row in wrap(line, width - 2)]

    def _lines(self, width: int) -> list[Line]:
        """A command is never cut, as it would be of no use."""
        invited, warning = self.model.invited, say(self.model.warning, "danger")
        commands = [say(command, "bold gold") for command in invited.commands]
        remarks = say(" ".join(invited.remarks), "muted") if invited.remarks else ()
        rows, others, lead = [], commands[1:], _("or  {command}")
        if self.model.internet:
            rows, others, lead = [self.model.internet], commands, _("Nearby  {command}")
        elif commands:
            first = fill(_("Friends type  {command}"), command=commands[0])
            rows = [first_that_fits(width, first, otherwise=commands[0])]
        elif not invited.phone_server:
            return [say(_("Just you and the bots."), "muted")] if self.model.is_solo else []
        if invited.phone_server or len(invited.ways.best) > 1:
            last = warning if self.model.warning else remarks
            rows += self._every_kind(others, lead, last, width)
        elif self.model.warning:
            rows.append(warning)
        elif others:
            lists = (joined(others[:count], _DOT) for count in range(len(others), 0, -1))
            ways = [fill(lead, command=some) for some in lists]
            if self.model.internet:  # Else the remarks are about the row above.
                ways.insert(0, joined([ways[0], remarks], gap(2)))
            rows.append(first_that_fits(width, *ways, otherwise=others[0]))
        elif remarks:
            rows.append(remarks)
        return rows

    def _every_kind(self, others: list[Line], lead: str, last: Line, width: int) -> list[Line]:
        """Each kind gets the room that it needs. More addresses come only if they cost no row."""
        invited, server = self.model.invited, self.model.invited.phone_server
        phone = labelled_way(_("Phone"), server.url) if server else ()

        def with_commands(count: int) -> list[Line]:
            leads = [lead, *[_("or  {command}")] * count]
            ways = [
                fill(each, command=way) for each, way in zip(leads, others[:count], strict=False)
            ]
            return packed([*ways, phone, last], gap(3), width)

        kinds = bool(invited.ways.app) + bool(invited.ways.ssh)
        needed = kinds - (len(invited.commands) - len(others))
        return min(map(with_commands, range(len(others), needed - 1, -1)), key=len)

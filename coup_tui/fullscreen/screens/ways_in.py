"""The ways to a table, drawn: in a row or two, and as a code with its explanation."""

import time
from collections.abc import Sequence

from coup_protocol.net import Session
from coup_tui.client.backend import Backend
from coup_tui.client.invitations import Invitations, invitations, loopback_warning
from coup_tui.client.ways_in import ADDRESS_CHECK, WaysIn
from coup_tui.fullscreen.look.qr_code import qr_code
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, _, say
from coup_tui.text.cells import (
    Block,
    centred,
    fit,
    gap,
    packed,
    placed,
    side_by_side,
    width_of,
    wrap,
)

Section = Sequence[Line]
"""Paragraphs that belong together."""

_BESIDE_THE_CODE = 3
_LEAST_TEXT, _WIDEST_TEXT = 34, 56


def labelled_way(kind: str, way: str) -> Line:
    return say(f"{kind}  ") + say(way, "bold gold")


def phone_sections(invited: Invitations) -> list[Section]:
    """What goes beside a code, the most important first."""
    if (server := invited.phone_server) is None:
        return []
    warning = loopback_warning(server)
    advice = (
        say(warning, "danger")
        if warning
        else say(_("On the same Wi-Fi. No app is needed."), "muted")
    )
    facts = filter(None, [server.trust, invited.passphrase_remark])
    return [
        [say(_("Scan to play on a phone"), "bold"), say(server.url, "bold gold"), advice],
        [say(_("On a TV or any shared screen"), "bold"), say(server.screen_url, "bold gold")],
        [say(fact, "muted") for fact in facts],
    ]


def code_beside_text(url: str, width: int, height: int) -> Block:
    """A code that leaves room for a column of text, or nothing."""
    return qr_code(url, width - _BESIDE_THE_CODE - _LEAST_TEXT, height)


def sheet(code: Block, sections: Sequence[Section], width: int, height: int) -> Block:
    """The code, if any, and the text beside it. Gaps give way, and then it outgrows `height`."""
    taken = width_of(code[0]) + _BESIDE_THE_CODE if code else 0
    room = min(width - taken - 2, _WIDEST_TEXT if code else width)
    blocks = [[row for line in section for row in wrap(line, room)] for section in sections]
    spare, text = height - sum(map(len, blocks)), list[Line]()
    for index, block in enumerate(blocks):
        text += [()] * (0 < index <= spare) + block
    room, height = max(map(width_of, text), default=0), max(height, len(text))
    columns = [placed([fit(row, room) for row in text], room, height)]
    if code:
        columns.insert(0, placed(code, width_of(code[0]), height))
    return [centred(row, width) for row in side_by_side(columns, _BESIDE_THE_CODE)]


class CodePanel(Canvas[Invitations]):
    """The code over a caption, for a lobby with no room for more."""

    def draw(self, width: int, height: int) -> Block:
        if (server := self.model.phone_server) is None:
            return []
        code, caption = qr_code(server.url, width, height), _("Scan to play on a phone")
        warning = loopback_warning(server)
        note = say(warning, "danger") if warning else say(server.trust, "muted")
        notes = wrap(note, width - 1)
        rows = [*code, say(caption, "bold")]
        return placed(rows + notes * (len(rows) + len(notes) <= height), width, height)


class WaysInStrip(Canvas[WaysIn]):
    """For latecomers, on a spectator's screen. With no session, it has no rows."""

    def __init__(self, session: Session | None, backend: Backend) -> None:
        super().__init__(WaysIn())
        self._session, self._backend = session, backend
        self._seen: object = None
        self._looked_at = 0.0

    def rows(self, width: int) -> Block:
        ways = [labelled_way(kind, way) for kind, way in self.model.best]
        return packed(ways, gap(3), width - 2)

    def draw(self, width: int, height: int) -> Block:
        return placed(self.rows(width), width, height)

    def follow(self) -> bool:
        """Whether the ways have changed. It spares each move a listing of the addresses."""
        if self._session is None:
            return False
        scene, now, before = self._session.scene, time.monotonic(), self.model
        seen = scene.ways_in, scene.lobby.host, scene.ended
        if seen != self._seen or now > self._looked_at + ADDRESS_CHECK:
            self._seen, self._looked_at = seen, now
            self.show(WaysIn() if scene.ended else invitations(self._session, self._backend).ways)
        return self.model != before

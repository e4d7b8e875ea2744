"""The invite as bare text, with the mouse left to the terminal, so that it can be selected."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.app import ComposeResult

from coup_protocol.net import Session
from coup_tui.client import internet
from coup_tui.fullscreen.driver import lend_mouse
from coup_tui.fullscreen.screens.between_games import LongText, ReadingScreen
from coup_tui.fullscreen.screens.menus import Hint
from coup_tui.fullscreen.widgets.bars import Heading, KeyBar, TopBar
from coup_tui.text import Line, _, say, text_of
from coup_tui.text.cells import Block, gap, wrap

_KEYS = {"copy": "c", "replace": "n"}
_WIDEST_TEXT = 100


class Sheet(NamedTuple):
    lead: Line = ()
    command: str = ""
    facts: Sequence[Line] = ()


class InviteText(LongText[Sheet]):
    def draw(self, width: int, height: int) -> Block:
        def paragraph(line: Line) -> list[Line]:
            return [(), *(gap(1) + row for row in wrap(line, min(width - 2, _WIDEST_TEXT)))]

        rows = [*paragraph(self.model.lead), (), *_command_rows(self.model.command, width)]
        rows += [row for fact in self.model.facts for row in paragraph(fact)]
        above: list[Line] = [()] * min(max(height - len(rows), 0) // 3, 4)
        return self.in_sight(above + rows, width, height)


def _command_rows(command: str, width: int) -> list[Line]:
    """From edge to edge. A selection breaks at each row, which quotes hide from a shell."""
    if len(command) < width:
        return [gap(1) + say(command, "bold gold")] if command else []
    start, _space, invite = command.rpartition(" ")
    quoted, step = f'{start} "{invite}"', max(width, 1)
    return [say(quoted[at : at + step], "bold gold") for at in range(0, len(quoted), step)]


class InviteScreen(ReadingScreen):
    DEFAULT_CSS = """
    InviteScreen TopBar { dock: top; }
    InviteScreen InviteText { height: 1fr; }
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield InviteText(Sheet())
        yield KeyBar()

    def on_screen_resume(self) -> None:
        lend_mouse(self.app, lent=True)

    def on_screen_suspend(self) -> None:
        lend_mouse(self.app, lent=False)

    def fill(self) -> None:
        scene = self.session.scene
        online = say(_("open to the internet"), "good")
        self.query_one(TopBar).show(Heading(say(scene.lobby.title, "bold"), (online,)))
        warning = internet.no_invite_warning(scene)
        send = _("Send this to your friends. They paste it into a terminal, or into Coup.")
        lead = say(send) if scene.invite and not warning else say(warning, "danger")
        facts = [say(fact, "muted") for fact in internet.privacy_facts(scene.relays or ())]
        if scene.invite:
            how = _("Select it with the mouse, or press c. Whoever has it can sit down.")
            if scene.lobby.passphrase:
                how += " " + _("They will be asked for the passphrase.")
            facts.insert(0, say(how))
        self.query_one(InviteText).show(Sheet(lead, internet.invite_command(scene), facts))

    def hints(self) -> Sequence[Hint]:
        rows = (row for row in internet.actions(self._session, self.app) if row.id in _KEYS)
        hints = [Hint(_KEYS[str(row.id)], text_of(row.label), row.choose) for row in rows]
        return [*hints, Hint("q", _("Back"), self.dismiss)]

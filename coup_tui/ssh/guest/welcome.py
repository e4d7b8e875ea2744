"""What a guest is told once: who holds their cards, and what brings them back."""

from coup_tui.fullscreen.menus import Page, Row
from coup_tui.fullscreen.screens.dialogs import Dialog
from coup_tui.text.i18n import _
from coup_tui.text.narration import say


class Welcome(Dialog[None]):
    def __init__(self, return_command: str) -> None:
        super().__init__()
        self._return_command = return_command

    def page(self) -> Page:
        trust = _(
            "Over SSH, this machine holds your cards: whoever runs it could look at them. "
            "To keep them to yourself, install Coup and use `coup join`."
        )
        if self._return_command:
            code = _("You have no SSH key, so here is a private code. It brings back your seat:")
            back = [say(code), (), say(self._return_command, "bold gold")]
        else:
            back = [say(_("Your SSH key brings back your name, your games and your seat."))]
        rows = [Row(say(_("Got it")), choose=self.dismiss)]
        return Page(_("Before you play"), rows, [say(trust), (), *back, ()])

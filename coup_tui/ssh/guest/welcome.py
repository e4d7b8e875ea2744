"""A guest's first steps: a welcome, once, and then back to their seat or on to the one table."""

from contextlib import suppress
from functools import partial

from coup_tui.client import joining
from coup_tui.client.front_end import FrontEnd
from coup_tui.ssh.guest.backend import GuestBackend
from coup_tui.ssh.ipc import WELCOMED, GuestConfig
from coup_tui.text import _, say


async def serve_guest(backend: GuestBackend, config: GuestConfig, front: FrontEnd) -> None:
    await front.show_home(partial(_arrive, backend, config))


async def _arrive(backend: GuestBackend, config: GuestConfig, front: FrontEnd) -> object:
    if not (welcomed := backend.folder.path / WELCOMED).exists():
        front.change_setting("name", front.settings.name)
        await _welcome(front, config.return_command)
        with suppress(OSError):
            welcomed.touch()
    if seats := [seat for seat in backend.saved_seats() if not seat.solo]:
        return await joining.resume(front, seats[0])
    if config.one_table and backend.tables:
        return await joining.join(front, backend.tables[0].address)
    return None


async def _welcome(front: FrontEnd, return_command: str) -> None:
    trust = _(
        "Over SSH, this machine holds your cards: whoever runs it could look at them. "
        "To keep them to yourself, install Coup and use `coup join`."
    )
    back = [say(_("Your SSH key brings back your name, your games and your seat."))]
    if return_command:
        code = _("You have no SSH key, so here is a private code. It brings back your seat:")
        back = [say(code), (), say(return_command, "bold gold")]
    await front.inform(_("Before you play"), say(trust), (), *back, close=_("Got it"))

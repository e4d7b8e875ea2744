"""The bound on what all guests' folders take together.

What the server has once kept, it never deletes to make room. New things are *on loan*: a newcomer's
folder until they have a game, and whatever is added while the server is short of room. Loans get
the last tenth of each limit, and past the limit the oldest are taken back.

A folder with a loan has a `LOAN` file, which lists what in it is not part of the loan.
"""

import asyncio
import json
import logging
import math
import os
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from coup_protocol.net import Folder
from coup_protocol.net.storage.atomic import replacing
from coup_tui.ssh.folders import LOAN, ServerFolders, open_folder, trim
from coup_tui.ssh.limits import Limits

log = logging.getLogger(__name__)

_KEPT_SHARE = 0.9
_BLOCK = 4096  # A small file takes this much, as does a folder.
_TABLES_DISK = 10  # The server's own records may take as much as this many guests.


class _Usage(NamedTuple):
    kept: int  # bytes; 0 if the whole folder is on loan
    lent: int
    used_at: float


class GuestStorage:
    """All the work is done in order on one thread, so a folder is never taken from an arrival."""

    def __init__(self, folders: ServerFolders, most: Limits) -> None:
        self._folders = folders
        self._most = most
        self._usage: dict[Path, _Usage] = {}
        self._connected: dict[Path, bool] = {}  # whether there was room when the guest came
        self._was_short = False
        self._thread = ThreadPoolExecutor(1)

    async def arrive(self, folder: Path) -> bool:
        """Open a guest's folder. False if what they add may not be kept."""
        await self._do(self._arrive, folder)
        return self._connected.get(folder, True)

    async def leave(self, folder: Path) -> None:
        await self._do(self._leave, folder)

    async def check(self) -> None:
        """Trim the folders in use, and notice those that were added or deleted by hand."""
        await self._do(self._check)

    async def take_back(self, games: Collection[bytes]) -> None:
        """As many loans as must go, but none with a seat in one of these games, given by id."""
        await self._do(self._take_back, games)

    async def _do(self, work: Callable[..., None], *arguments: object) -> None:
        with suppress(OSError):
            await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    def _arrive(self, folder: Path) -> None:
        if not self._usage:
            self._check()
        is_new = not folder.exists()
        has_room = self._connected[folder] = self._has_room(is_new or _kept_in(folder) == set())
        open_folder(folder)
        if (is_new or not has_room) and _kept_in(folder) is None:
            with replacing(folder / LOAN) as draft:
                draft.write_text(json.dumps([] if is_new else list(_sizes(folder))))
        self._usage[folder] = _measure(folder)

    def _leave(self, folder: Path) -> None:
        had_room = self._connected.pop(folder, False)
        trim(folder, self._most.disk_bytes)
        if had_room and (_kept_in(folder) or any(Folder(folder).records.glob("*.coup"))):
            (folder / LOAN).unlink(missing_ok=True)
        self._usage[folder] = _measure(folder)

    def _check(self) -> None:
        for folder in self._connected:
            trim(folder, self._most.disk_bytes)
        trim(self._folders.tables, _TABLES_DISK * self._most.disk_bytes)
        self._folders.forget_old_codes()
        known = {
            folder: use for folder, use in self._usage.items() if folder not in self._connected
        }
        self._usage = {
            each: known.get(each) or _measure(each) for each in self._folders.of_guests()
        }
        is_short = not self._has_room(for_a_folder=True)
        if is_short and not self._was_short:
            log.warning(
                "Guests' folders are near their limit, so what is new may not be kept: "
                "raise --total-disk or --max-folders, or delete some in %s.",
                self._folders.guests,
            )
        self._was_short = is_short

    def _has_room(self, for_a_folder: bool) -> bool:
        kept = [use.kept for use in self._usage.values() if use.kept]
        if for_a_folder and len(kept) >= _KEPT_SHARE * self._most.folders:
            return False
        return sum(kept) < _KEPT_SHARE * self._most.total_disk_bytes

    def _take_back(self, games: Collection[bytes]) -> None:
        size = sum(use.kept + use.lent for use in self._usage.values())
        if size <= self._most.total_disk_bytes and len(self._usage) <= self._most.folders:
            return
        loans = sorted((use.used_at, folder) for folder, use in self._usage.items() if use.lent)
        for _, folder in loans:
            use = self._usage[folder]
            is_too_many = len(self._usage) > self._most.folders
            is_needed = size > self._most.total_disk_bytes or (is_too_many and not use.kept)
            if is_needed and folder not in self._connected and not _has_seat(folder, games):
                _delete_loan(folder)
                size -= use.lent
                self._usage[folder] = use._replace(lent=0)
                if not use.kept:
                    del self._usage[folder]


def _kept_in(folder: Path) -> set[str] | None:
    """None if the folder has no loan. So a damaged list costs its guest nothing."""
    try:
        return set(json.loads((folder / LOAN).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def _sizes(folder: Path) -> dict[str, int]:
    """Of the folder itself and of all that is in it, by relative path."""
    sizes = {}
    for path in (folder, *folder.rglob("*")):
        with suppress(OSError):
            blocks = max(math.ceil(path.lstat().st_size / _BLOCK), 1)
            sizes[str(path.relative_to(folder))] = blocks * _BLOCK
    return sizes


def _measure(folder: Path) -> _Usage:
    sizes, kept, used_at = _sizes(folder), _kept_in(folder), 0.0
    lent = 0 if kept is None else sum(size for name, size in sizes.items() if name not in kept)
    with suppress(OSError):
        used_at = folder.stat().st_mtime
    return _Usage(sum(sizes.values()) - lent, lent, used_at)


def _has_seat(folder: Path, games: Collection[bytes]) -> bool:
    """A seat's file is named after the start of its game's id."""
    starts = tuple(game[:4].hex() for game in games)
    return any(seat.name.startswith(starts) for seat in Folder(folder).seats.glob("*.seat"))


def _delete_loan(folder: Path) -> None:
    if (kept := _kept_in(folder)) is None:
        return
    # The list goes after the files, or a crash would leave them kept. A folder goes once empty.
    for name in sorted(_sizes(folder).keys() - kept, key=lambda n: (n == ".", n == LOAN, -len(n))):
        with suppress(OSError):
            (os.rmdir if (folder / name).is_dir() else os.unlink)(folder / name)

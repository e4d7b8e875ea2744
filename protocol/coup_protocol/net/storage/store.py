"""Carries out the core's saving. If the disk fails, it says so once and the game goes on."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from math import inf
from pathlib import Path

from coup_protocol.core.effects import DeleteSeatFile, SaveSent, WriteRecord, WriteSeatFile
from coup_protocol.core.saved import SavedGame
from coup_protocol.log import record
from coup_protocol.net.storage.atomic import replacing
from coup_protocol.net.storage.folder import Folder, SeatFile, read_record
from coup_protocol.net.storage.held_files import patiently
from coup_protocol.wire.problems import Problem, ProtocolError, Reason


class Store:
    def __init__(self, folder: Folder) -> None:
        self.record_path: Path | None = None
        self._folder = folder
        self.warn: Callable[[Problem], None] | None = None
        self._seat: SeatFile | None = None

    def reopen(self, path: Path) -> SavedGame:
        """A saved seat, with what is left of its log. Raises ProtocolError."""
        try:
            self._seat = SeatFile(path)
            place, sent = self._seat.load()
        except (OSError, ProtocolError) as error:
            self.close()
            reason = Reason.SEAT_UNREADABLE if isinstance(error, OSError) else error.problem.reason
            raise ProtocolError(reason) from None
        with suppress(OSError, ProtocolError):
            self.record_path = next(self._folder.records.glob(f"*-{path.stem}.coup"), None)
            if self.record_path:
                kept = record.parse(read_record(self.record_path))
                age = time.time() - self.record_path.stat().st_mtime
                return SavedGame(place, sent, kept.entries, inf if kept.damage else max(age, 0))
        return SavedGame(place, sent, [], inf)

    def carry_out(self, effect: WriteRecord | WriteSeatFile | SaveSent | DeleteSeatFile) -> None:
        try:
            match effect:
                case WriteRecord():
                    self._write(effect)
                case WriteSeatFile():
                    self._save(effect)
                case SaveSent() if self._seat:
                    self._seat.add(effect.sent)
                case DeleteSeatFile():
                    self._forget()
        except (OSError, ProtocolError):
            where = self._folder.records if isinstance(effect, WriteRecord) else self._folder.seats
            if isinstance(effect, WriteRecord):
                self.record_path = None
            else:
                self._forget()  # To resume without an answer that was sent is to sign a second.
            if self.warn:
                self.warn(Problem(Reason.CANNOT_SAVE, detail=str(where)))
                self.warn = None

    def close(self) -> None:
        if self._seat:
            self._seat.close()
            self._seat = None

    def _write(self, write: WriteRecord) -> None:
        path = self.record_path
        if not write.offset:
            if not (path and path.stem.endswith(write.tag)):
                when = time.strftime("%Y-%m-%d-%H%M%S", time.localtime(write.played_at))
                path = self._folder.records / f"{when}-{write.tag}.coup"
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path, path.with_suffix(".new")) as draft:
                draft.write_bytes(write.data)
            self.record_path = path
        elif path:
            try:
                with patiently(lambda: path.open("r+b")) as file:
                    file.seek(write.offset)
                    file.write(write.data)
            except OSError:
                os.truncate(path, write.offset)  # Half an entry would damage all the others.
                raise

    def _save(self, save: WriteSeatFile) -> None:
        path = self._folder.seats / f"{save.tag}.seat"
        if not (self._seat and self._seat.path == path):
            self._forget()
            self._seat = SeatFile(path)
        self._seat.replace(save.place, save.sent)

    def _forget(self) -> None:
        if self._seat:
            self._seat.delete()
            self.close()

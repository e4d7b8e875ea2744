"""When the seat file is written, and with what."""

from dataclasses import replace

from coup_protocol.core.config import NodeConfig
from coup_protocol.core.effects import DeleteSeatFile, Effect, WriteSeatFile
from coup_protocol.core.link.addresses import AddressBook
from coup_protocol.core.local.replica import Replica
from coup_protocol.core.saved import SavedNode
from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.wire.lobby import Lobby


class SeatSaver:
    def __init__(self, config: NodeConfig, out: list[Effect], *, has_file: bool = False) -> None:
        self._config, self._out = config, out
        self._written: object = () if has_file else None

    def save(
        self,
        game: Replica,
        lobby: Lobby,
        promised: int,
        listens_at: tuple[str, int],
        addresses: AddressBook,
        levels: dict[str, str],
    ) -> None:
        """Only after a change that matters: spectators come and go, and are not worth a write."""
        config, (address, port) = self._config, listens_at
        current = game.id, promised, game.complaints.term, port, lobby.host, lobby.standbys
        if current == self._written:
            return
        self._written = current
        saved = SavedNode(
            key=config.key.secret,
            name=config.name,
            wish=config.wish,
            address=address,
            port=port,
            lobby=lobby,
            addresses=tuple(addresses.entries.values()),
            promised=promised,
            own_level=config.own_level,
            levels=levels,
            first_entry=game.referee.chain.entries[0],
            played_at=game.label.played_at,
            secret=game.seats.secret,
            solo=config.is_solo,
            tethered=config.calls_first_host_only,
            complaints=game.complaints.proof,
        )
        self._out.append(WriteSeatFile(game.tag, saved, tuple(game.seats.sent.values())))

    def delete(self) -> None:
        if self._written is not None:
            self._written = None
            self._out.append(DeleteSeatFile())


def config_as_saved(config: NodeConfig, saved: SavedNode) -> NodeConfig:
    return replace(
        config,
        name=saved.name,
        wish=saved.wish,
        key=SigningKey(saved.key),
        own_level=saved.own_level,
        is_solo=saved.solo,
        calls_first_host_only=saved.tethered,
    )

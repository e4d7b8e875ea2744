"""Each target takes any bytes. It returns quietly unless the product raises a foreign error."""

import tomllib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgpack

from coup_engine.script import ScriptError, run_script
from coup_protocol import Kind, ProtocolError, Verdict, clean
from coup_protocol.core.config import NodeConfig
from coup_protocol.core.node import Node
from coup_protocol.core.records import read_history, verify
from coup_protocol.core.saved import SavedGame
from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.log.signed import Signed
from coup_protocol.net import Address
from coup_protocol.net.storage.folder import parse_seat_file
from coup_protocol.wire import limits
from coup_protocol.wire.codec import Framer, decode, encode, framed
from coup_protocol.wire.frames import Frame
from coup_protocol.wire.messages import Message
from coup_tui.config.settings_file import SettingsError, SettingsFile
from coup_tui.text.i18n import set_language
from tests.fixtures.kept import HOME, RECORDS
from tests.fuzz.tape import Tape
from tests.fuzz.wild import Wild
from tests.simulation.world import World
from tests.support import wire_examples
from tests.support.patching import patch

_CASES = tomllib.loads((Path(__file__).parents[1] / "engine/rule-cases.toml").read_text("utf-8"))


def frames(data):
    with suppress(ProtocolError):
        for body in Framer(limits.MAX_FRAME).feed(data):
            frame = decode(body, Frame)
            assert decode(encode(frame), Frame) == frame


def messages(data):
    with suppress(ProtocolError):
        message = Signed.read(bytes(96) + data, Message).message
        assert decode(encode(message), Message) == message


def records(data):
    if verify(data).verdict is not Verdict.DAMAGED:
        read_history(data)


def seat_files(data):
    config = NodeConfig("", None, SigningKey(bytes(32)), bytes)
    try:
        node = Node.resume(config, 0.0, SavedGame(*parse_seat_file(data), log=[], age=0))
    except ProtocolError:
        return
    for now in (1.0, 5.0, 9.0):
        node.tick(now)
        node.work(now)
        assert node.scene


def addresses(data):
    text = data.decode(errors="surrogateescape")
    assert clean(clean(text, 16), 16) == clean(text, 16)
    try:
        address = Address.parse(text)
    except ProtocolError:
        return
    assert Address.parse(str(address)) == address
    assert address.host.encode("idna").decode().isprintable()


def scripts(data):
    with suppress(ScriptError):
        run_script(data)


def settings(data):
    with TemporaryDirectory() as folder, suppress(SettingsError):
        file = SettingsFile(Path(folder, "settings.toml"))
        file.path.write_bytes(data)
        try:
            file.load()
            file.save("bell", False)
            assert file.load()[0].bell is False
        finally:
            set_language("auto")


def wild_guest(data):
    """A guest says wild things to a live host, which blames no honest player for them."""
    for history in _wild_table(Tape(data), liar=1):
        assert history.report.culprit in (None, "Bo")


def wild_host(data):
    """The host says wild things to live guests, and may sign in their names too."""
    _wild_table(Tape(data), liar=0)


def _wild_table(tape, liar):
    """What the honest machines' records tell afterwards."""
    world = World.seated(3, tape.below(2), tape.pick((Kind.BOT, Kind.HUMAN)), closes_after=None)
    host, cheat = world.processes[0], world.processes[liar]
    keys = [process.node_state.key for process in world.processes]
    wild, links = Wild(tape, cheat.node_state, keys), cheat.node_state.links
    cheat.is_honest, world.watch_sending = False, lambda process, data: None
    world.run_for(tape.pick((0.02, 0.1, 0.5, 1.0, 2.0)))
    if tape.one_in(6):
        world.finish()

    def send_bent(link, frame):
        plain = msgpack.unpackb(encode(frame))
        plain = wild.bent(frame, plain) if tape.one_in(3) else plain
        links.send_bytes(link, framed(msgpack.packb(plain)))

    if tape.one_in(2):  # Its handshakes and its part in an election are bent too.
        patch(links, "send", send_bent)
        host.crash() if liar and tape.one_in(2) else world.network.reset(tape.pick(world.up))
    favourite = wild.submit_frame if liar else wild.entry_frame
    for _ in range(6):
        world.run_for(tape.pick((0.0, 0.02, 0.05, 0.5)))
        frame = framed(tape.pick((wild.frame, favourite))())
        for link in links:
            if link.established:
                links.send_bytes(link, frame)
        cheat.work()
    world.run_for(1)
    honest = [process for process in world.processes if process.is_honest]
    assert all(process.scene for process in honest if process.node)
    return [read_history(bytes(kept)) for process in honest for kept in process.records.values()]


def _script(case):
    return f"{case.get('seats', _CASES['seats'])};{case['moves']}".replace(";", "\n").encode()


PARSERS = {
    frames: [framed(encode(frame)) for frame in wire_examples.FRAMES],
    messages: [encode(message) for message in wire_examples.MESSAGES],
    records: [RECORDS[name].read_bytes() for name in ("fair", "two-logs")],
    seat_files: [path.read_bytes() for path in HOME.glob("seats/*.seat")],
    addresses: [b"192.168.1.20:7717", b"[fe80::1%eth0]:80", b"::1", "café.local".encode()],
    scripts: [_script(case) for case in _CASES["case"]],
    settings: [(HOME / "settings.toml").read_bytes(), b"Bell: off\n[more]\nx = [1, {y = 2}]"],
}
"""Each with good inputs to start from."""

TABLES = [wild_guest, wild_host]

"""Version 1 is frozen: its vectors, its saved files, and the shapes that 0.1.0 can read."""

import hashlib
import re

from coup_protocol import Kind, Reason
from tests.compat import shapes
from tests.compat.internals import VERSION_1_SHAPES
from tests.compat.release import released_files
from tests.support.evening import ROOT

FIXTURES = ROOT / "tests" / "fixtures"
PINNED = ("v1", "proof-vectors.json")
# If a test of these files fails, the code is wrong. A new format gets new files, elsewhere.
SHA256 = {
    "proof-vectors.json": ("db7f8b74e51c454ecf28791b5cad317ee469a61e5aa4b5646f9c2275132abad1"),
    "v1/fair.coup": ("7355d032e2f8a95e94ff79d01201347ef8997f4f504d910e349e0a407f45d78a"),
    "v1/foul.coup": ("87506b4aea3d104ff39c61fb2ed7489eed4be03fdc23d6e818fcea16a0572623"),
    "v1/hand-over.coup": ("d37297d0673ed8a13acaeb916a6741d1100727787595f6fa3a5215cfa55bfce9"),
    "v1/home/records/2026-12-25-025842-8c2e0718917c.coup": (
        "ba58fa7c56b99e23c78520ca541257c3447852c044a7bc6384bfbefd30c02d08"
    ),
    "v1/home/seats/8c2e0718917c.seat": (
        "e2a7c84aee024f2e1e076630f71770583c70365159e0d70bf7df20d25603511c"
    ),
    "v1/home/settings.toml": ("94c46d3c5c92ad989a112207323f4b610a0e2dbcb6f5184604bc95b4d2226b0d"),
    "v1/two-logs.coup": ("931edd445a15d219fe620830d3e80f1dccf7945d5e519cae7b740beebe6565e8"),
    "v1/wire-vectors.json": ("43faf02faf64ef796e07e4a0bdbdb8485c193ef57fb4400523f74a0fd035f5f1"),
}

_PRINT_OLD_SHAPES = """
import json
from coup_protocol.wire.frames import Frame
from coup_protocol.wire.messages import Chat, Message, Vote
from tests.compat.shapes import describe
print(json.dumps(describe({"frame": Frame, "message": Message, "vote": Vote, "chat": Chat})))
"""
_PRINT_OLD_ENUM = """
import json, sys, coup_protocol
print(json.dumps(list(getattr(coup_protocol, sys.argv[1]))))
"""


def hashes(files):
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def test_the_vectors_and_saved_files_are_never_rewritten():
    paths = [path for name in PINNED for path in (FIXTURES / name, *FIXTURES.glob(f"{name}/**/*"))]
    files = {p.relative_to(FIXTURES).as_posix(): p.read_bytes() for p in paths if p.is_file()}
    assert hashes(files) == SHA256


def test_the_pinned_hashes_are_those_of_the_released_commit():
    released = released_files(*(f"tests/fixtures/{name}" for name in PINNED))
    assert hashes(released) == {f"tests/fixtures/{name}": each for name, each in SHA256.items()}


def test_the_shapes_are_those_of_the_wheel(old):
    """0.1.0 refuses a field, a tag or a value that it does not know, so even additions break it."""
    released = old.json_from("-c", _PRINT_OLD_SHAPES)
    assert released["message|start.players item_type.kind"] == ["bot", "human", "ssh"]
    assert released["frame|hello.key"] == {"type": "BytesType", "min_length": 32, "max_length": 32}
    assert shapes.describe(VERSION_1_SHAPES) == released


def test_the_kinds_of_player_are_those_of_the_wheel(old):
    assert list(Kind) == old.json_from("-c", _PRINT_OLD_ENUM, "Kind")


def test_no_reason_that_the_wheel_lacks_is_sent_in_version_1(old):
    """The table of reasons in the manual says where each one is sent."""
    released = set(old.json_from("-c", _PRINT_OLD_ENUM, "Reason"))
    manual = (ROOT / "docs" / "protocol.md").read_text(encoding="utf-8")
    table = manual.partition("\n## Reasons\n")[2].partition("\n## ")[0]
    sent, not_sent = set(), set()
    for where, reasons in re.findall(r"^\|(.*)\|(.*)\|$", table, re.MULTILINE):
        is_exempt = re.search(r"never sent|version [2-9]", where, re.IGNORECASE)
        (not_sent if is_exempt else sent).update(re.findall(r"`(\w+)`", reasons))

    assert released <= set(Reason)
    assert {"table_closed", "malformed"} <= sent <= released
    assert set(Reason) - released <= not_sent

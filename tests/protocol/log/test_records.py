"""A record that is not as it was written is called damaged, and accuses nobody."""

from itertools import accumulate
from random import Random

import pytest

from coup_protocol import ProtocolError, Reason, Verdict
from coup_protocol.core.records import read_history, verify
from coup_protocol.log import record
from coup_protocol.net import read_record
from coup_protocol.wire import limits
from coup_protocol.wire.codec import HEADER, Framer, framed
from tests.fixtures.kept import RECORDS

FAIR = RECORDS["fair"].read_bytes()
OPENING = FAIR[:6]
FRAMES = [framed(body) for body in Framer(limits.MAX_FRAME).feed(FAIR[6:])]
ENDS = list(accumulate(map(len, FRAMES), initial=len(OPENING)))


def altered(data, place, mask):
    return data[:place] + bytes([data[place] ^ mask]) + data[place + 1 :]


def damage(data):
    report = verify(data)
    assert (report.verdict, report.culprit, report.winner) == (Verdict.DAMAGED, None, None)
    return report.problem.reason


def test_changing_any_byte():
    assert verify(FAIR).verdict is Verdict.FAIR
    random = Random(0)
    for place in range(len(FAIR)):
        damage(altered(FAIR, place, random.randrange(1, 256)))


def test_changing_any_bit_that_no_signature_covers():
    headers = [start + offset for start in ENDS[:-1] for offset in range(HEADER + 1)]
    for place in (*range(len(OPENING)), *headers):
        for bit in range(8):
            damage(altered(FAIR, place, 1 << bit))


def test_changing_any_byte_of_an_objection():
    data = RECORDS["two-logs"].read_bytes()
    objection = list(Framer(limits.MAX_FRAME).feed(data[6:]))[-1]
    for place in range(len(data) - len(framed(objection)), len(data)):
        damage(altered(data, place, 1))


def test_a_cut_inside_an_entry():
    for end in ENDS:
        assert damage(FAIR[: end - 1]) is Reason.RECORD_CUT
    for end in ENDS[:-1]:
        assert damage(FAIR[: end + 1]) is damage(FAIR[: end + HEADER]) is Reason.RECORD_CUT


def test_a_cut_between_entries_is_what_a_crash_leaves():
    assert {verify(FAIR[:end]).verdict for end in ENDS[2:-1]} == {Verdict.UNFINISHED}


def test_entries_that_are_left_out_repeated_or_swapped():
    for place in range(len(FRAMES) - 1):
        before, (this, following), after = FRAMES[:place], FRAMES[place:][:2], FRAMES[place + 2 :]
        for middle in [following], [this, this, following], [following, this]:
            damage(OPENING + b"".join(before + middle + after))
    damage(FAIR + FRAMES[-1])


def test_the_label_of_another_game():
    label = framed(next(Framer(limits.MAX_FRAME).feed(RECORDS["foul"].read_bytes()[6:])))
    assert damage(OPENING + label + b"".join(FRAMES[1:])) is Reason.RECORD_ALTERED


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", Reason.RECORD_EMPTY),
        (b"CO", Reason.RECORD_CUT),
        (b"seat Ana 2 duke duke\n", Reason.NOT_A_RECORD),
        (b"COUP\x00\x02" + FAIR[6:], Reason.RECORD_TOO_NEW),
        (FAIR + b"\n", Reason.RECORD_CUT),
        (FAIR[: ENDS[1]] + framed(b"E") * 10, Reason.RECORD_ALTERED),
    ],
    ids=["empty", "two bytes", "a script", "a later format", "a line end added", "tiny entries"],
)
def test_what_is_not_a_whole_record(data, reason):
    assert damage(data) is reason
    with pytest.raises(ProtocolError):
        read_history(data)


def test_a_file_past_the_limit_is_not_parsed(tmp_path):
    path = tmp_path / "film.coup"
    with path.open("wb") as file:
        file.truncate(limits.MAX_RECORD)
        assert damage(read_record(path)) is Reason.NOT_A_RECORD
        file.truncate(limits.MAX_RECORD + 1)
    for read in lambda: read_record(path), lambda: record.parse(path.read_bytes()):
        with pytest.raises(ProtocolError, match="larger than any record"):
            read()

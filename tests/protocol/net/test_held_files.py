"""Saving while another program has the file open."""

import sys
from contextlib import ExitStack, closing

import pytest
from msgspec import structs

from coup_protocol import ProtocolError, Reason, Verdict, net
from coup_protocol.core.effects import DeleteSeatFile, SaveSent, WriteRecord, WriteSeatFile
from coup_protocol.core.saved import Anchor, Sent
from coup_protocol.net.storage import held_files
from coup_protocol.net.storage.folder import parse_seat_file
from coup_protocol.net.storage.store import Store
from coup_protocol.wire import limits
from coup_tui.config.settings_file import SettingsFile
from tests.fixtures.kept import HOME
from tests.support.held_files import held
from tests.support.patching import patch
from tests.support.sessions import play_out, refusal

PLACE = parse_seat_file(next(HOME.glob("seats/*.seat")).read_bytes())[0]
ANSWER = Sent(b"an answer", Anchor())
LATER = WriteSeatFile("game", structs.replace(PLACE, promised=1), (ANSWER,))

each_hold = pytest.mark.parametrize("allowing", ["writing", "reading", "nothing"])


@pytest.fixture
def folder(tmp_path):
    return net.Folder(tmp_path)


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def store(folder, warnings):
    """It has saved a seat."""
    with closing(Store(folder)) as store:
        patch(store, "warn", lambda problem: warnings.append(problem.reason))
        store.carry_out(WriteSeatFile("game", PLACE, ()))
        yield store


@pytest.fixture
def seat(folder, store):
    return folder.seats / "game.seat"


@pytest.fixture
def hold_briefly(monkeypatch):
    """Holds a file until the app has been refused once."""
    with ExitStack() as holds:
        monkeypatch.setattr(held_files, "PATIENCE", 60)
        monkeypatch.setattr(held_files, "sleep", lambda _: holds.close())
        yield lambda path, allowing: holds.enter_context(held(path, allowing))


def cannot_be_resumed(folder, seat):
    with pytest.raises(ProtocolError) as raised, closing(Store(folder)) as store:
        store.reopen(seat)
    return raised.value.problem.reason is Reason.SEAT_UNREADABLE and folder.saved_seats() == []


# For long


@pytest.mark.parametrize(
    ("allowing", "effect"),
    [
        *((allowing, LATER) for allowing in ("writing", "reading", "nothing")),
        *((allowing, DeleteSeatFile()) for allowing in ("writing", "reading", "nothing")),
        *((allowing, SaveSent(ANSWER)) for allowing in ("reading", "nothing")),
    ],
    ids=lambda each: each if isinstance(each, str) else type(each).__name__,
)
def test_a_stale_seat_is_never_resumed_and_goes_once_it_can(folder, store, seat, allowing, effect):
    with held(seat, allowing):
        store.carry_out(effect)
        store.close()
        assert cannot_be_resumed(folder, seat)
    assert cannot_be_resumed(folder, seat)
    assert [path for path in folder.seats.iterdir() if path.suffix != ".lock"] == []


@pytest.mark.skipif(sys.platform == "win32", reason="a held folder still takes new files")
def test_a_stale_seat_is_emptied_where_no_file_can_be_made_or_deleted(folder, store, seat):
    with held(folder.seats, "reading"):
        store.carry_out(LATER)
    store.close()
    assert seat.read_bytes() == b""
    assert cannot_be_resumed(folder, seat)


def test_a_seat_is_saved_whole_again_once_it_is_let_go(folder, store, seat, warnings):
    with held(seat, "reading"):
        store.carry_out(SaveSent(ANSWER))
        store.carry_out(LATER)
    assert warnings == [Reason.CANNOT_SAVE]
    store.carry_out(LATER)
    store.close()
    assert [saved.path for saved in folder.saved_seats()] == [seat]
    assert parse_seat_file(seat.read_bytes()) == (LATER.place, [ANSWER])


def test_a_seat_that_the_player_gives_up_stays_given_up(folder, store, seat):
    store.close()
    with held(seat, "reading"):
        folder.forget(*folder.saved_seats())
    assert cannot_be_resumed(folder, seat)


async def test_a_game_goes_on_to_its_end_and_leaves_no_seat_to_resume(club):
    ana, bo = await club.game("Ana", "Bo")
    await bo.suspend()
    profile = club.profile("Bo")
    (saved,) = profile.folder.saved_seats()
    bo = await club.resume("Bo")
    with held(saved.path, "reading"):
        assert (await play_out(ana, bo)).verdict is Verdict.FAIR
        await bo.suspend()
    assert (await refusal(net.resume(profile, saved, False))).reason is Reason.SEAT_UNREADABLE


def test_waiting_for_a_record_and_a_seat_does_not_pass_for_silence():
    assert 3 * held_files.PATIENCE + limits.HEARTBEAT < limits.SILENCE


# Briefly


@each_hold
def test_a_seat_is_replaced_added_to_and_deleted(store, seat, warnings, hold_briefly, allowing):
    for effect in LATER, SaveSent(ANSWER):
        hold_briefly(seat, allowing)
        store.carry_out(effect)
    assert parse_seat_file(seat.read_bytes()) == (LATER.place, [ANSWER, ANSWER])
    hold_briefly(seat, allowing)
    store.carry_out(DeleteSeatFile())
    assert (list(seat.parent.iterdir()), warnings) == ([], [])


@each_hold
def test_a_record_is_added_to_and_replaced(store, warnings, hold_briefly, allowing):
    store.carry_out(WriteRecord("game", 1e9, 0, b"one"))
    record = store.record_path
    for offset, data, whole in (3, b" two", b"one two"), (0, b"anew", b"anew"):
        hold_briefly(record, allowing)
        store.carry_out(WriteRecord("game", 1e9, offset, data))
        assert (record.read_bytes(), warnings) == (whole, [])


@pytest.mark.parametrize("allowing", ["writing", "nothing"])
def test_a_setting_is_saved(tmp_path, hold_briefly, allowing):
    file = SettingsFile(tmp_path / "settings.toml")
    file.save("name", "Ana")
    hold_briefly(file.path, allowing)
    file.save("theme", "light")
    settings, faults = file.load()
    assert (settings.name, settings.theme, faults) == ("Ana", "light", [])


def test_a_seat_and_a_record_are_read(folder, store, seat, hold_briefly):
    store.carry_out(WriteRecord("game", 1e9, 0, b"one"))
    store.close()
    hold_briefly(seat, "nothing")
    assert [saved.path for saved in folder.saved_seats()] == [seat]
    hold_briefly(store.record_path, "nothing")
    assert net.read_record(store.record_path) == b"one"

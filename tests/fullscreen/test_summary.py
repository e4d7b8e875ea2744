"""The summary of the saved records, and the commands that print from it."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from coup_engine import Rules
from coup_protocol import ProtocolError, Reason, Verdict
from coup_protocol.core.records import read_history
from coup_protocol.log import record
from coup_tui.cli import main
from coup_tui.stats.open_story import ReplaySteps
from coup_tui.stats.summary import Summary, digest_of, read_digest
from tests.support.histories import recorded

RULES = (Rules(), Rules(inquisitor=True, reformation=True), Rules(inquisitor=True))


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    """Three real games: each one's record, and its history as the table had it."""
    home = tmp_path_factory.mktemp("played")
    return [
        asyncio.run(recorded(home, rules=rules, bots=3 - seed, seed=seed))
        for seed, rules in enumerate(RULES)
    ]


@pytest.fixture
def records(games):
    folder = Path(os.environ["COUP_HOME"]) / "records"
    folder.mkdir(parents=True)
    for number, (path, _history) in enumerate(games):
        shutil.copy(path, folder / f"{number}.coup")
    return folder


def caught_up(records, summary=None):
    """The digests by file name, and the names of the records that had to be read."""
    summary, read = summary or Summary(records), []

    def reader(paths):
        read.extend(path.stem for path in paths)
        return map(read_digest, paths)

    list(summary.catch_up(reader))
    return {summary.path_of(entry).stem: entry.digest for entry in summary.games}, sorted(read)


def coup(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_record_is_read_once_and_tells_what_the_table_saw(records, games):
    digests, read = caught_up(records)
    assert read == ["0", "1", "2"]
    assert [digests[name] for name in read] == [digest_of(history) for _path, history in games]
    assert caught_up(records) == (digests, [])


def test_a_game_just_played_is_not_checked_again(records, games):
    Summary(records).remember(records / "1.coup", games[1][1])
    assert caught_up(records)[1] == ["0", "2"]


def test_a_deleted_record_is_forgotten_and_a_changed_one_is_read_again(records):
    summary = Summary(records)
    caught_up(records, summary)
    (records / "0.coup").unlink()
    data = bytearray((records / "1.coup").read_bytes())
    data[len(data) // 2] ^= 1
    (records / "1.coup").write_bytes(data)
    digests, read = caught_up(records, summary)
    assert (sorted(digests), read) == (["1", "2"], ["1"])
    assert digests["1"].verdict is Verdict.DAMAGED


def test_no_damage_to_the_summary_changes_a_figure(records):
    digests, _read = caught_up(records)
    file = records.with_name("records.summary")
    whole = file.read_bytes()
    flips = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(len(whole))]
    for damaged in [b"", whole[:-1], whole + b"\0", *flips]:
        file.write_bytes(damaged)
        summary = Summary(records)
        next(summary.catch_up())
        assert (summary.games, summary.unread) == ([], 3)
    assert caught_up(records)[0] == digests


def test_two_copies_of_the_app_keep_each_others_work(records, games):
    one, other = Summary(records), Summary(records)
    reading = one.catch_up()
    next(reading)
    next(reading)
    unread = next(n for n in range(3) if digest_of(games[n][1]) != one.games[0].digest)
    other.remember(records / f"{unread}.coup", games[unread][1])
    reading.close()
    assert len(caught_up(records)[1]) == 1


def test_where_the_summary_cannot_be_saved_a_record_is_read_once_a_run(records):
    records.with_name("records.summary").mkdir()  # Unlike a permission, this stops root too.
    summary = Summary(records)
    assert len(caught_up(records, summary)[0]) == 3
    assert caught_up(records, summary)[1] == []
    assert sorted(path.name for path in records.parent.iterdir()) == ["records", "records.summary"]


def test_a_record_of_a_newer_version_is_tried_again(records):
    (records / "new.coup").write_bytes(b"COUP\x7f\x7f")
    assert caught_up(records)[0]["new"].problem.reason is Reason.RECORD_TOO_NEW
    assert caught_up(records)[1] == ["new"]


def test_a_record_that_ends_after_any_entry_can_be_listed_and_replayed(games):
    data = games[2][0].read_bytes()
    ends = [data.index(entry) + len(entry) for entry in record.parse(data).entries]
    for end in ends[:12] + ends[-5:-1]:
        history = read_history(data[:end])
        digest = digest_of(history)  # Cut among the seeds, it has a winner but counts for nobody.
        assert digest.is_finished == (digest.winner is not None) == history.report.is_fair
        if history.moments:
            assert len(ReplaySteps(history).moment.hands) == len(history.players)
        else:
            with pytest.raises(ProtocolError, match="ends before the game does"):
                ReplaySteps(history)


def test_stats_count_each_game_once_past_damaged_records_on_all_cores(records, games):
    for copy in range(6):
        shutil.copy(records / "0.coup", records / f"copy {copy}.COUP")
    (records / "cut.coup").write_bytes((records / "1.coup").read_bytes()[:-9])
    (records / "folder.coup").mkdir()
    command = [sys.executable, "-m", "coup_tui", "stats", "--json"]
    done = subprocess.run(command, capture_output=True, check=True, timeout=120)
    figures, tallies = json.loads(done.stdout), [digest_of(game).tally for _path, game in games]
    assert done.stderr == b""
    assert (figures["games"], figures["damaged"], figures["names"]) == (3, 1, ["Ana"])
    assert figures["wins"] == sum(history.report.winner == "Ana" for _path, history in games)
    assert figures["bluffs"] == sum(tally.bluffs for tally in tallies) > 0


def test_stats_in_a_pipe_are_text_in_the_players_language(records):
    assert " in 3 games (Ana)" in coup("stats").stdout
    assert "under the name Bo." in coup("stats", "--name", "Bo").stdout
    assert coup("stats", "--ascii").stdout.isascii()
    (records.parent / "settings.toml").write_text('language = "fr"')
    assert "Mises en doute" in coup("stats").stdout


def test_with_no_games_the_commands_say_so():
    assert "No finished game yet" in coup("stats").stdout
    assert "No saved game yet" in coup("replay").stdout
    assert json.loads(coup("stats", "--json").stdout)["games"] == 0


def test_replay_in_a_pipe_prints_the_story_or_the_list(records, games):
    story = coup("replay", records / "1.coup").stdout
    assert story.count("BLUFF") == sum(seat.bluffs for seat in digest_of(games[1][1]).players)
    assert f"{games[1][1].report.winner} wins!" in story
    (records / "odd\x1b[31m.coup").write_bytes(b"")
    listing = coup("replay").stdout
    assert (len(listing.splitlines()), listing.count("Damaged")) == (4, 1)
    assert "\x1b" not in listing


@pytest.mark.parametrize(
    ("spoil", "sentence"),
    [
        (None, "cannot be read"),
        (lambda data: b"", "is empty"),
        (lambda data: data[:-9], "cut short"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "damaged at entry"),
        (lambda data: b"Dear diary", "not a record"),
    ],
)
def test_a_bad_file_gets_one_sentence(records, spoil, sentence):
    if spoil:
        (records / "bad").write_bytes(spoil((records / "2.coup").read_bytes()))
    result = coup("replay", records / "bad")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert sentence in result.stderr

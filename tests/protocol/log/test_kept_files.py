"""What version 1 saved, every later version must open. If this fails, people lose their games."""

import shutil

import pytest

from coup_engine.operations import Draw
from coup_protocol import Reason, Verdict
from coup_protocol.core.records import read_history, verify
from coup_protocol.net import read_record
from coup_tui.config.settings import Settings
from coup_tui.config.settings_file import SettingsFile
from coup_tui.text.i18n import set_language
from tests.fixtures.kept import HOME, RECORDS, VERSION_2
from tests.support.sessions import Club, play_out, sees


@pytest.mark.parametrize(
    ("name", "verdict", "reason", "winner", "dropped", "culprit"),
    [
        ("fair", Verdict.FAIR, None, "Bo", (), None),
        ("hand-over", Verdict.FAIR_UNOPENED, Reason.SEEDS_MISSING, "Dee", ("Ana",), None),
        ("foul", Verdict.FOUL, Reason.FALSE_STEP, "Cy", ("Bo",), "Bo"),
        ("two-logs", Verdict.FOUL, Reason.HOST_FORKED, None, (), "Ana"),
    ],
)
def test_records(name, verdict, reason, winner, dropped, culprit):
    history = read_history(RECORDS[name].read_bytes())
    report = history.report
    assert (report.verdict, report.problem and report.problem.reason) == (verdict, reason)
    assert (report.winner, report.dropped, report.culprit) == (winner, dropped, culprit)
    assert history.moments[-1].state.turn.number == report.turns > 0


def test_a_record_of_version_2():
    history = read_history((VERSION_2 / "witnessed.coup").read_bytes())
    report = history.report
    assert (history.fairness.version, report.verdict) == (2, Verdict.FAIR_UNOPENED)
    assert (report.dropped, history.moments[-1].state.seats[4].left) == (("Ana",), True)


@pytest.mark.parametrize(("name", "version"), [("exchanges-in-version-1", 1), ("exchanges", 2)])
def test_each_version_shuffles_returned_cards_at_its_own_time(name, version):
    history = read_history((VERSION_2 / f"{name}.coup").read_bytes())
    assert (history.fairness.version, history.report.verdict) == (version, Verdict.FAIR)
    shuffles_at_once = any(moment.state.operation == Draw(()) for moment in history.moments)
    assert shuffles_at_once == (version == 2)


def test_settings():
    loaded = SettingsFile(HOME / "settings.toml").load()
    set_language("auto")
    chosen = {"name": "Zoé", "language": "fr", "theme": "light", "card_names": "duchess"}
    assert loaded == (Settings(**chosen, bell=False, motion=False, ascii=True), [])


async def test_a_solo_game_is_resumed_and_played_to_its_end(tmp_path):
    shutil.copytree(HOME, tmp_path / "Ana")
    async with Club(tmp_path) as club:
        session = await club.resume("Ana")
        view = (await sees(session, lambda scene: scene.game.asked)).game.view
        assert view.state.turn.number > 3
        assert view.hand == ("assassin", "captain")

        outcome = await play_out(session)

    assert outcome.verdict is Verdict.FAIR
    assert verify(read_record(session.record_path)) == outcome
    assert len(list(tmp_path.glob("Ana/*/*"))) == 1, "one record, and no seat"

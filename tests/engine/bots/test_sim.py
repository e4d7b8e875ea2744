"""`coup sim`, and plug-ins, which it is the first place to try."""

import json
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from coup_engine import OpenGame, Rules
from coup_engine.bots import load_policy
from coup_engine.bots.self_play import play_game, play_out
from coup_tui.cli import main
from coup_tui.cli.sim import interval
from tests.engine.bots.games import seen_by

MANUAL = Path(__file__).parents[3] / "docs" / "bots.md"
PLUG_INS = """
import os
from coup_engine import Move, Verb

print("loading")

class Idle:
    def choose(self, view, events, random):
        print("thinking")
        return view.default_move()

class Stubborn:
    def choose(self, view, events, random):
        exchange = Move(Verb.EXCHANGE)
        return exchange if exchange in view.moves else view.default_move()

class Raises:
    def choose(self, view, events, random):
        return 1 / 0

class Cheats:
    def choose(self, view, events, random):
        return Move(Verb.COUP, 0)

class Silent:
    def choose(self, view, events, random):
        pass

class Dies:
    def choose(self, view, events, random):
        os._exit(3)

class Empty:
    pass

class Needy(Idle):
    def __init__(self, depth):
        pass
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(PLUG_INS)
    (tmp_path / "broken.py").write_text("class Bot(:")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    for module in ("mine", "miser"):
        sys.modules.pop(module, None)


def sim(line):
    return CliRunner().invoke(main, f"sim --jobs 1 {line}", catch_exceptions=False)


def report(line):
    result = sim(f"{line} --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def in_a_process(line):
    # -P keeps the current folder off the path, as it is for the installed command.
    code = "from coup_tui.cli import main; main()"
    words = [sys.executable, "-P", "-c", code, "sim", *line.split()]
    return subprocess.run(words, capture_output=True, text=True, timeout=300)


def test_a_seed_gives_the_same_result_in_any_number_of_processes(folder):
    line = "--bots hard,random,mine:Idle --games 3 --inquisitor --reformation --seed 5"
    alone, together = report(line), json.loads(in_a_process(f"{line} --jobs 2 --json").stdout)
    assert alone.pop("seconds") > 0
    assert together.pop("seconds") > 0
    assert alone == together
    assert sum(alone["wins"]) == alone["games"] == 3


def test_another_seed_gives_other_games():
    line = "--bots random,random --games 20"
    assert report(f"{line} --seed 1")["decisions"] != report(f"{line} --seed 2")["decisions"]


def test_seats_rotate(folder):
    """Between these two, whoever starts wins."""
    assert report("--bots mine:Idle,mine:Idle --games 6")["wins"] == [3, 3]


def test_wins_are_in_the_order_of_the_bots(folder):
    assert report("--bots mine:Stubborn,duke,mine:Stubborn --games 6")["wins"] == [0, 6, 0]


def test_the_table_has_shares_and_intervals(folder):
    result = sim("--bots ' Duke , mine:Stubborn,' --games 10")
    assert re.search(r"duke +10 +100.0% +72.2% to 100.0%", result.stdout)
    assert "Playing" not in result.output


def test_the_interval_is_wilson_s():
    assert interval(50, 100) == (0.4038, 0.5962)
    assert interval(0, 10) == (0, 0.2775)


def test_an_endless_game_is_nobody_s_win(folder):
    line = "--bots mine:Stubborn,mine:Stubborn --games 1"
    result = report(line)
    assert (result["wins"], result["abandoned"]) == ([0, 0], 1)
    assert "Abandoned with no winner after 1,000 turns: 1." in sim(line).stdout


@pytest.mark.parametrize(
    ("bots", "status", "message"),
    [
        ("hard", 2, "2 to 10 players, not 1"),
        (",".join(["easy"] * 11), 2, "2 to 10 players, not 11"),
        ("hard,clever", 2, "easy, normal, hard, random, honest, duke, challenger"),
        ("easy,nowhere:Bot", 2, "nowhere:Bot did not load: ModuleNotFoundError"),
        ("easy,broken:Bot", 2, "broken:Bot did not load: SyntaxError"),
        ("easy,mine:Missing", 2, "has no attribute 'Missing'"),
        ("easy,mine:Needy", 2, "mine:Needy did not load: TypeError"),
        ("easy,mine:Empty", 2, "mine:Empty has no method choose"),
        ("easy,mine:Raises", 1, "mine:Raises raised ZeroDivisionError"),
        ("easy,mine.py:Cheats", 1, "mine:Cheats returned Move("),
        ("easy,mine:Silent", 1, "mine:Silent returned None"),
    ],
)
def test_what_goes_wrong_is_named(folder, bots, status, message):
    result = sim(f"--bots {bots} --json")
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


@pytest.mark.parametrize(("bot", "message"), [("Raises", "mine:Raises"), ("Dies", "process died")])
def test_a_failure_in_another_process_is_a_sentence_too(folder, bot, message):
    result = in_a_process(f"--bots easy,mine:{bot} --jobs 2")
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_the_manual_s_plug_in_plays_by_every_rule(folder):
    (code,) = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    assert len(code.splitlines()) <= 20
    (folder / "miser.py").write_text(code)
    assert report("--bots miser:Miser,random --games 50")["wins"][0] > 25
    bots = [load_policy("miser:Miser"), *[load_policy("random")] * 3]
    for number in range(30):
        assert play_game(Rules(inquisitor=True, reformation=True), bots, 0, number).decisions


def test_a_bot_is_given_all_that_its_seat_saw_and_no_more():
    game = OpenGame.deal(Rules(inquisitor=True), 4, Random(6))

    class Spy(load_policy("random")):
        def choose(self, view, events, random):
            assert events == seen_by(game, view.seat)
            return super().choose(view, events, random)

    assert play_out(game, [Spy()] * 4, Random(6)) > 20

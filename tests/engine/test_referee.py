"""The `coup referee` command, and the example in the docs."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from coup_engine.script import MAX_SCRIPT_BYTES
from coup_tui.cli import main

GOOD = "seat Ana 7 duke assassin\nseat Bo 2 captain -contessa\nAna coup Bo\nBo reveal captain\n"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COUP_HOME", str(tmp_path))


def referee(*arguments, script=None):
    runner = CliRunner()
    return runner.invoke(main, ["referee", *arguments], script, catch_exceptions=False, color=True)


def test_the_example_in_the_docs():
    page = (Path(__file__).parents[2] / "docs" / "rules.md").read_text(encoding="utf-8")
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    Path("dispute.txt").write_text(blocks["text"], encoding="utf-8")
    command, story = blocks["console"].split("\n", 1)

    assert command == "$ coup referee dispute.txt"
    assert referee("dispute.txt").stdout == story
    assert json.loads(referee("dispute.txt", "--json").stdout) == json.loads(blocks["json"])


def test_every_file_gets_its_line_before_the_failure_is_reported():
    Path("good").write_text(GOOD)
    Path("bad").write_text(GOOD + "Ana income")
    Path("big").write_bytes(b"#" * (MAX_SCRIPT_BYTES + 1))
    result = referee("bad", "missing", ".", "big", "good", "--json")

    *errors, good = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert [error["line"] for error in errors] == [5, None, None, None]
    assert all(error.keys() == {"error", "line"} for error in errors)
    assert (good["winner"], good["waiting"]) == ("Ana", {})


def test_in_words_an_error_names_the_file_and_the_line():
    Path("good").write_text(GOOD)
    Path("bad").write_text(GOOD + "Ana income")
    result = referee("bad", "good")
    assert result.exit_code == 1
    assert result.stderr == "bad, line 5: Ana cannot 'income': the game is over.\n"
    assert "Ana wins" in result.stdout


def test_a_script_can_be_piped_in():
    assert json.loads(referee("-", "--json", script=GOOD).stdout)["winner"] == "Ana"


def test_no_file_is_wrong_usage():
    assert referee().exit_code == 2


@pytest.mark.parametrize("ending", ["", "Ana income", "\x1b[2J tax"])
@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_names_stay_text(ending, flags):
    script = (GOOD + ending).replace("Ana", "\x1b]0;x\x07\x9b\u202e").replace("Bo", "[b]{x}%s")
    output = referee("-", "\x1b[2Jfile", *flags, script=script).output
    assert output.replace("\n", "").isprintable()
    assert ending.endswith("income") or "[b]{x}%s" in output


def test_a_terminal_that_lacks_a_letter_still_gets_the_story(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    command = [sys.executable, "-c", "from coup_tui.cli import main; main()", "referee", "-"]
    done = subprocess.run(command, input=GOOD.replace("Ana", "花").encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"wins" in done.stdout

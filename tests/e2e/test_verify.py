"""`coup verify`, as it is typed."""

import json
import os
import re
import shutil
from pathlib import Path

from coup_protocol import Problem, Reason, Report, Verdict
from tests.fixtures.kept import RECORDS
from tests.simulation.world import World
from tests.support.evening import coup
from tests.support.forged_records import STRANGER, objecting, record_of_a_lone_loser
from tests.support.terminal import Terminal

FAIR = RECORDS["fair"]


def test_a_line_of_json_for_each_record_in_order():
    result = coup("verify", "--json", *RECORDS.values())
    lines = [json.loads(line) for line in result.stdout.splitlines()]

    assert (result.returncode, result.stderr) == (1, "")
    assert [line["file"] for line in lines] == list(map(str, RECORDS.values()))
    assert [line["verdict"] for line in lines] == ["fair", "fair-unopened", "foul", "foul"]
    assert [line["dropped"] for line in lines] == [[], ["Ana"], ["Bo"], []]
    assert lines[0].keys() >= {"verdict", "winner", "seats", "turns", "dropped"}


def test_both_fair_verdicts_exit_0():
    result = coup("verify", FAIR, RECORDS["hand-over"])
    assert result.returncode == 0
    assert "Dropped: Ana. Every proof holds, but the audit lacks" in result.stdout


def test_a_loser_who_goes_on_alone_is_no_winner(tmp_path):
    (tmp_path / "game.coup").write_bytes(record_of_a_lone_loser()[1])
    words, as_json = (coup("verify", *flag, tmp_path) for flag in ([], ["--json"]))
    line = json.loads(as_json.stdout)
    assert (words.returncode, as_json.returncode) == (1, 1)
    assert (line["verdict"], line["winner"]) == ("no-majority", None)
    assert words.stdout.endswith("went on without the others, so this game proves no winner.\n")
    assert " won " not in words.stdout


def test_an_accusation_with_no_evidence_is_no_finding(tmp_path):
    accusation = Problem(Reason.FALSE_STEP, "Bo", "The shuffle was stacked.")
    (tmp_path / "game.coup").write_bytes(objecting(accusation, STRANGER))
    line = json.loads(coup("verify", "--json", tmp_path).stdout)
    assert (line["verdict"], line["culprit"]) == ("unfinished", None)
    assert line["reason"] == (
        "This is only the word of somebody who did not play in the game, and proves nothing: "
        "“The game was stopped.”"
    )
    assert coup("verify", tmp_path).stdout.endswith(f"game.coup: unfinished. {line['reason']}\n")


def test_the_manual_lists_exactly_the_verdicts_and_the_keys():
    manual = (Path(__file__).parents[2] / "docs" / "records.md").read_text(encoding="utf-8")

    def table(heading):
        section = manual.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
        return dict(re.findall(r"^\| `([a-z-]+)` \|.* (\S+) \|$", section, re.MULTILINE))

    assert table("Verdicts") == {each: "0" if Report(each).is_fair else "1" for each in Verdict}
    assert list(table("JSON")) == list(json.loads(coup("verify", "--json", FAIR).stdout))


def test_each_bad_file_gets_one_sentence_and_spoils_no_other(tmp_path):
    data = FAIR.read_bytes()
    files = {
        "empty": (b"", "The file is empty: ask another player"),
        "cut": (data[:-9], "is cut short at entry"),
        "altered": (data[:-1] + bytes([data[-1] ^ 1]), "is damaged at entry"),
        "text\x1b[2J": (b"Dear Ana", "This is not a record"),
        "missing": (None, "cannot be read (No such file or directory): check its name"),
        "good": (data, "Every signature and proof holds"),
    }
    for name, (content, _) in files.items():
        if content is not None:
            (tmp_path / name).write_bytes(content)

    result = coup("verify", *files, ".", cwd=tmp_path)

    assert (result.returncode, result.stderr) == (1, "")
    *lines, folder = result.stdout.splitlines()
    for line, (_, sentence) in zip(lines, files.values(), strict=True):
        assert sentence in line
    assert folder.startswith(".: damaged. The file cannot be read")
    assert "\x1b" not in result.stdout


def test_many_records_on_two_cores_with_a_progress_bar(tmp_path):
    folder = tmp_path / "[records]"
    folder.mkdir()
    for number in range(8):
        shutil.copy(RECORDS["foul" if number == 5 else "fair"], folder / f"{number}.coup")
    with Terminal(["coup", "verify", "--jobs", 2, folder], columns=400) as terminal:
        assert terminal.wait_for_exit() == 1
        assert "100%" in terminal.lines[0]
        verdicts = [line.split()[1] for line in terminal.lines[1:9]]
    assert verdicts == ["fair."] * 5 + ["foul."] + ["fair."] * 2


def test_names_that_the_output_cannot_spell(tmp_path):
    world = World()
    world.open_table("李", start_at=2, bots=("random",))
    world.finish()
    (tmp_path / "game.coup").write_bytes(world.processes[0].record)
    result = coup("verify", tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, result.stderr) == (0, "")
    assert "(?, " in result.stdout

"""Every case of `rule-cases.toml`, through `coup referee`."""

import json
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from coup_tui.cli import main

BOOK = tomllib.loads(Path(__file__).with_name("rule-cases.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", BOOK["case"], ids=lambda case: case["name"])
def test_case(case, tmp_path):
    expected = dict(case)
    del expected["name"]
    lines = f"{expected.pop('seats', BOOK['seats'])};{expected.pop('moves')}".split(";")
    script = tmp_path / "game.txt"
    script.write_text("\n".join(lines), encoding="utf-8")

    result = CliRunner().invoke(main, ["referee", str(script), "--json"], catch_exceptions=False)
    told = CliRunner().invoke(main, ["referee", str(script)], catch_exceptions=False)

    said = json.loads(result.stdout)
    assert told.output
    assert result.exit_code == told.exit_code == (1 if "refused" in expected else 0), said
    if expected.pop("refused", False):
        assert said["line"] == len(lines), said
    assert {key: look_up(said, key, value) for key, value in expected.items()} == expected


def look_up(said, key, expected):
    """What the referee said about this expectation, in the expectation's shape."""
    if key == "asks":
        return sorted(said["waiting"])
    if key == "may":
        return {name: said["waiting"].get(name) for name in expected}
    if isinstance(expected, dict):
        return {name: said["seats"][name][key] for name in expected}
    return said[key]

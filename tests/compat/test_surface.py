"""The comparison of two public APIs notices each kind of break, and lets additions through."""

import sys
from importlib.util import module_from_spec, spec_from_file_location

import pytest

from tests.compat import surface

LIBRARY = """
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, Protocol

import click
from msgspec import Struct

__all__ = ["LEVELS", "LIMIT", "Address", "Failure", "Kind", "Options", "Policy", "Rules", "Table",
           "join"]

LEVELS = ("easy", "hard")
LIMIT = 10

async def join(name, port=7717, *, watch=False): ...

class Kind(Enum):
    HUMAN = "human"
    BOT = "bot"

class Rules(Struct, frozen=True):
    draft: bool = True
    coins: int = 2

@dataclass
class Options:
    title: str
    rules: Rules = field(default_factory=Rules)

class Address(NamedTuple):
    host: str

class Policy(Protocol):
    def choose(self, view): ...

class Failure(ValueError): ...

class Table:
    def __init__(self, seats):
        self.seats = seats
    @property
    def winner(self): ...
    @classmethod
    def parse(cls, text): ...
    def play(self, move): ...

@click.group()
def main(): ...

@main.command("host")
@click.argument("place")
@click.option("-p", "--port", default=1, envvar="PORT")
@click.option("--quiet", is_flag=True)
def host(): ...

PRINTED = [{"seats": [{"coins": 2}], "winner": "Ana"}]
"""

BREAKS = [
    ('"LIMIT", ', "", "library.LIMIT is gone"),
    ("LIMIT = 10", "LIMIT = 9", "library.LIMIT: value was 10, and is 9"),
    ('"easy", ', '"easy", "fair", ', "library.LEVELS: item 1 was 'hard', and is 'fair'"),
    ("async def", "def", "library.join: kind was async function, and is function"),
    ("join(name", "join(who", "library.join(name) is gone"),
    ("name, port", "name, bind='', port", "library.join(port): position was 1, and is 2"),
    ("port=7717, *", "*, port=7717", "library.join(port): position was 1, and is None"),
    ("name, port", "name, /, port", "library.join(name): by_name was True, and is None"),
    ("7717", "7718", "library.join(port): default was 7717, and is 7718"),
    ("port=7717", "port", "library.join(port) is newly required"),
    ("watch=False", "watch=False, key", "library.join(key) is newly required"),
    ('BOT = "bot"', "", "library.Kind.BOT is gone"),
    ('"bot"', '"robot"', "library.Kind.BOT: value was 'bot', and is 'robot'"),
    ("coins: int = 2", "", "library.Rules.coins is gone"),
    ("coins: int = 2", "coins: int = 1", "library.Rules(coins): default was 2, and is 1"),
    (
        "    draft:",
        "    sides: int = 0\n    draft:",
        "library.Rules(draft): position was 0, and is 1",
    ),
    ("title: str", "title: str\n    size: int", "library.Options(size) is newly required"),
    (
        "factory=Rules",
        "factory=lambda: Rules(coins=1)",
        "library.Options(rules): default was Rules(), and is Rules(coins=1)",
    ),
    ("host: str", "host: str\n    port: int = 1", "library.Address: length was 1, and is 2"),
    ("(NamedTuple)", "(Struct)", "library.Address: kind was named tuple, and is struct"),
    ("self, view", "self, view, clock=None", "library.Policy: methods was"),
    ("(ValueError)", "(Exception)", "library.Failure: is a ValueError was True, and is None"),
    ("self, seats", "self, seats, rules", "library.Table(rules) is newly required"),
    ("self.seats", "self._seats", "library.Table.seats is gone"),
    ("    @property\n", "", "library.Table.winner: kind was attribute, and is method"),
    ("    @classmethod\n", "", "library.Table.parse: kind was class method, and is method"),
    ("def play", "def _play", "library.Table.play is gone"),
    ("self, move", "self, seat, move", "library.Table.play(move): position was 0, and is 1"),
    ('command("host")', 'command("open")', "tool host is gone"),
    ('"-p", ', "", "tool host -p is gone"),
    ("default=1", "default=2", "tool host --port: default was 1, and is 2"),
    (', envvar="PORT"', "", "tool host --port: variable was PORT, and is None"),
    (", is_flag=True", "", "tool host --quiet: values was 0, and is 1"),
    ('"place")', '"place")\n@click.argument("more")', "tool host argument 2 is newly required"),
    ('"--quiet",', '"--quiet", required=True,', "tool host --quiet is newly required"),
    ('"winner": "Ana"', '"won": "Ana"', "json[].winner is gone"),
    ('{"coins": 2}', "{}", "json[].seats[].coins is gone"),
    ('"coins": 2', '"coins": "2"', "json[].seats[].coins: number was True, and is None"),
]

ADDITIONS = [
    ('"join"]', '"join", "leave"]\ndef leave(why): ...'),
    ('"hard")', '"hard", "harder")'),
    ("port=7717", "port=7717, bind=''"),
    ("*, watch", "*, quiet=False, watch"),
    ("*, watch", "watch"),
    ("join(name", "join(name=''"),
    ('HUMAN = "human"', 'HUMAN = "human"\n    SSH = "ssh"'),
    ("coins: int = 2", "coins: int = 2\n    sides: int = 0"),
    ("    def play", "    def undo(self, count): ...\n    def play"),
    ("self.seats = seats", "pass\n    @property\n    def seats(self): ..."),
    ('"place")', '"place")\n@click.option("--title")'),
    ("PRINTED", '@main.command()\n@click.argument("file")\ndef show(): ...\nPRINTED'),
    ('"coins": 2', '"coins": 2, "side": None'),
]


@pytest.fixture
def breaks_after(tmp_path, monkeypatch):
    def describe(source, path):
        path.write_text(source)
        spec = spec_from_file_location("library", path)
        module = module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "library", module)
        spec.loader.exec_module(module)
        commands = surface.of_command("tool", module.main)
        return surface.of_module(module) | commands | surface.of_json("json", module.PRINTED)

    def breaks_after(before, after):
        assert LIBRARY.count(before) == 1
        old = describe(LIBRARY, tmp_path / "old.py")
        return surface.breaks(old, describe(LIBRARY.replace(before, after), tmp_path / "new.py"))

    return breaks_after


@pytest.mark.parametrize(("before", "after", "finding"), BREAKS, ids=[row[2] for row in BREAKS])
def test_a_break_is_named(breaks_after, before, after, finding):
    found = breaks_after(before, after)
    assert any(each.startswith(finding) for each in found), found


@pytest.mark.parametrize(("before", "after"), ADDITIONS)
def test_an_addition_is_no_break(breaks_after, before, after):
    assert breaks_after(before, after) == []

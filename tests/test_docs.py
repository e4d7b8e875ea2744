"""The README, the docs and the help say nothing that the project does not have.

A command that needs a terminal or another machine is parsed, and the others are run. The examples
of a bot, a script, a settings file and the API are played by the tests of those.
"""

import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import click
import pytest
from click.testing import CliRunner

from coup_tui.cli import COMMANDS, main
from tests.screenshots.__main__ import IMAGES, draw

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").glob("*.md"))
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUN_HERE = {"sim", "referee", "tables", "stats"}

each_page = pytest.mark.parametrize("page", [README, *DOCS], ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return FENCE.sub("", read(page))


def blocks(page, *languages):
    return [text for language, text in FENCE.findall(read(page)) if language in languages]


def shell_lines(page):
    typed = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return typed + re.findall(r"^\$ (.*)", read(page), re.MULTILINE)


def mentions(page):
    """All that is set as code, within a sentence or as a line for the shell."""
    spans = re.findall(r"`([^`]+)`", prose(page))
    return [" ".join(text.partition(" #")[0].split()) for text in spans + shell_lines(page)]


def links(page):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", prose(page)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def top_context():
    """Click keeps a command's help option once made, and only this context says that -h is one."""
    return click.Context(main, **main.context_settings)


def command_named(name):
    command = main.get_command(top_context(), name)
    assert command, f"There is no `coup {name}`."
    return command


def parse(words):
    """As the command would, short of running it."""
    if words and not words[0].startswith("-"):
        command_named(words[0]).make_context(words[0], words[1:], top_context()).close()
    elif words not in (["--help"], ["--version"]):
        main.make_context("coup", words).close()


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """The current folder, with the files that the docs have their reader write."""
    (tmp_path / "miser.py").write_text(blocks(ROOT / "docs/bots.md", "python")[0], "utf-8")
    (tmp_path / "dispute.txt").write_text(blocks(ROOT / "docs/rules.md", "text")[0], "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("miser", None)


@each_page
def test_links_resolve(page):
    for link in links(page):
        if "://" not in link:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page_and_picture():
    everything = [*DOCS, *IMAGES.iterdir()]
    assert {path.relative_to(ROOT).as_posix() for path in everything} <= set(links(README))


@each_page
def test_what_is_mentioned_exists(page):
    targets = re.findall(r"^(\w+):", read(ROOT / "Makefile"), re.MULTILINE)
    folders = ("coup_tui", "engine", "protocol", "tests")
    sources = [path.as_posix() for name in folders for path in (ROOT / name).rglob("*.py")]
    for text in mentions(page):
        if found := re.match(r"coup ([a-z]+)", text):
            options = {"--help"}.union(
                *(each.opts + each.secondary_opts for each in command_named(found[1]).params)
            )
            assert set(re.findall(r"--[a-z-]+", text)) <= options, text
        elif found := re.match(r"make (\w+)", text):
            assert found[1] in targets, text
        elif found := re.search(r"python -m ([a-z_.]+)( |$)", text):
            assert find_spec(found[1]), text
        elif re.fullmatch(r"[a-z_/]+/\w+\.py", text):
            assert any(source.endswith(f"/{text}") for source in sources), text
        elif re.fullmatch(rf"({'|'.join(folders)})/[a-z\d_/.-]*", text):
            assert (ROOT / text).exists(), text


@each_page
def test_commands_run(page, readers_folder):
    for line in shell_lines(page):
        if line.startswith("coup"):
            words = shlex.split(line, comments=True)[1:]
            parse(words)
            if RUN_HERE.intersection(words[:1]):
                few = ["--games", "2"] if words[0] == "sim" else []  # The last one counts.
                subprocess.run([sys.executable, "-m", "coup_tui", *words, *few], check=True)


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_the_help_has_examples_that_parse(name, readers_folder):
    shown = CliRunner().invoke(main, [*name.split(), "--help"]).output
    examples = re.findall(r"^ +(?:Example: )?coup\b(.*?)(?: {2,}.*| [|>].*)?$", shown, re.MULTILINE)
    assert examples
    for example in examples:
        parse(shlex.split(example.replace("my_bot:Careful", "miser:Miser"), comments=True))


@pytest.mark.parametrize("kept", sorted(IMAGES.glob("*.svg")), ids=lambda kept: kept.stem)
def test_a_picture_can_be_drawn_again(kept, tmp_path):
    words = {*ElementTree.fromstring(draw(kept.stem, tmp_path)).itertext()}
    assert words & {"Friday night", "Ana's table"}

"""The settings file, as people really save it."""

import errno
import sys
import tomllib
from dataclasses import fields, replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coup_protocol.net import DEFAULT_RELAYS, parse_relay
from coup_tui.config.paths import data_path, settings_file
from coup_tui.config.settings import Settings
from coup_tui.config.settings_file import MAX_BYTES, SettingsError, SettingsFile, relays_of

CLEAN = """\
# Mine
name = "Zoë"
theme = "light"  # for the train
bell = false
card_names = "duchess"
"""
CHOSEN = Settings(name="Zoë", theme="light", bell=False, card_names="duchess")

SAVED = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "UTF-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "combining accent": CLEAN.replace("ë", "e\u0308").encode(),
    "upper case": CLEAN.upper().replace("ZOË", "Zoë").encode(),
    "title case": CLEAN.title().encode(),
    "no quotes": CLEAN.replace('"', "").encode(),
    "curly quotes": CLEAN.replace(' "', " “").replace('"', "”").encode(),
    "no-break spaces": CLEAN.replace(" ", "\xa0").encode(),
    "other words": CLEAN.replace("card_names", "Card names").replace("false", "off").encode(),
    "full-width letters": CLEAN.replace("light", "ｌｉｇｈｔ").encode(),
    "no last newline": CLEAN.strip().encode(),
}


@pytest.fixture
def file(tmp_path):
    return SettingsFile(tmp_path / "settings.toml")


def test_no_file_gives_the_defaults_and_makes_none(file):
    assert file.load() == (Settings(), [])
    assert not file.path.exists()


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_any_way_of_saving_reads_the_same_and_can_be_changed(file, data):
    file.path.write_bytes(data)
    assert file.load() == (CHOSEN, [])
    assert file.path.read_bytes() == data
    file.save("theme", "dark")
    assert file.load() == (replace(CHOSEN, theme="dark"), [])
    text = file.path.read_text(encoding="utf-8").lower().replace("\xa0", " ")
    assert "# for the train" in text
    assert text.count("theme") == 1


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ('theme = "purple"', "theme cannot be “purple”"),
        ("bell = 7", "bell cannot be “7”"),
        ("motion = [true]", "motion cannot be"),
        ('name = ""', "name cannot be “”"),
        ("name = true", "name cannot be"),
        (f'name = "{"x" * 5000}"', "from 1 to 16 characters"),
        ('language = "\\u001b[31mde"', "language cannot be “[31mde”"),
        ('them = "light"', "“them” is not a setting"),
    ],
    ids=lambda text: text[:20],
)
def test_a_wrong_value_is_named_and_stays_in_the_file(file, line, named):
    file.path.write_text(f"{line}\nascii = true\n")
    loaded, (fault,) = file.load()
    assert loaded == Settings(ascii=True)
    assert named in fault
    file.save("card_names", "duchess")
    assert file.path.read_text() == f'{line}\nascii = true\ncard_names = "duchess"\n'


@pytest.mark.parametrize(
    "written",
    [
        '["https://a.example", "http://[::1]:3340"]',
        '[\n  "https://a.example",\n  "http://b.example",  # mine\n]',
        "[“https://a.example”, “http://[::1]:3340”]",
        "https://a.example, http://b.example",
        '"https://a.example http://b.example https://a.example"',
    ],
)
@pytest.mark.parametrize("slip", ["", "Bell = TRUE\n"])
def test_relays_are_read_however_they_are_listed(file, written, slip):
    file.path.write_text(f"{slip}relays = {written}\n", encoding="utf-8")
    second = "http://[::1]:3340" if "::1" in written else "http://b.example"
    chosen = Settings(relays=(parse_relay("https://a.example"), parse_relay(second)))
    assert file.load() == (chosen, [])
    file.save("bell", True)
    assert file.load() == (chosen, [])


@pytest.mark.parametrize(
    "written", ["7", "true", "[1]", '["ftp://a"]', str([f"https://{x}.org" for x in "abcde"])]
)
def test_wrong_relays_never_mean_the_public_ones(file, written):
    file.path.write_text(f"relays = {written}\n")
    loaded, (fault,) = file.load()
    assert (relays_of(loaded), relays_of(Settings())) == ((), DEFAULT_RELAYS)
    assert "so no relay is used" in fault


def test_a_fault_is_told_in_the_language_that_the_file_sets(file):
    file.path.write_text('theme = "rose"\nlanguage = "fr_FR.UTF-8"\n')
    assert "ne peut pas valoir" in file.load()[1][0]


def test_a_save_keeps_comments_unknown_keys_and_line_ends(file):
    file.path.write_bytes(b"# hi\r\nbell = true # loud\r\n\r\n[later]\r\nbell = 3\r\n")
    file.save("bell", False)
    file.save("name", 'A"\\')
    assert file.path.read_bytes().startswith(b"# hi\r\nbell = false # loud\r\n")
    assert tomllib.loads(file.path.read_text()) == {
        "bell": False,
        "name": 'A"\\',
        "later": {"bell": 3},
    }


@pytest.mark.parametrize("bad", ["what is this", "bell = true", "[" * 5000])
def test_an_unreadable_line_is_named_and_the_file_is_never_written(file, bad):
    text = f'bell = true\n{bad}\ntheme = "light"\n'
    file.path.write_text(text)
    loaded, (fault,) = file.load()
    assert loaded.theme == "light"
    assert "line 2" in fault
    with pytest.raises(SettingsError, match="line 2"):
        file.save("bell", False)
    assert file.path.read_text() == text


@pytest.mark.parametrize("data", [b"#" * (MAX_BYTES + 1), b"\x89PNG\0\0\0\0\0"], ids=len)
def test_what_is_no_settings_file_is_left_alone(file, data):
    file.path.write_bytes(data)
    loaded, (fault,) = file.load()
    assert loaded == Settings()
    assert "fix or delete" in fault
    with pytest.raises(SettingsError):
        file.save("bell", False)
    assert file.path.read_bytes() == data


def test_a_full_disk_costs_nothing(file, monkeypatch):
    def run_out(path, text, **_how):
        path.write_bytes(text[:3].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    file.path.write_bytes(SAVED["clean"])
    monkeypatch.setattr(Path, "write_text", run_out)
    with pytest.raises(OSError, match="No space"):
        file.save("bell", True)
    assert [path.read_bytes() for path in file.path.parent.iterdir()] == [SAVED["clean"]]


def test_a_linked_file_stays_linked(file, tmp_path):
    (tmp_path / "dotfile").write_bytes(SAVED["clean"])
    file.path.symlink_to(tmp_path / "dotfile")
    if sys.platform == "win32" and not file.path.is_symlink():
        pytest.skip("wine makes no symbolic links")
    file.save("bell", True)
    assert "bell = true" in (tmp_path / "dotfile").read_text(encoding="utf-8")


def test_a_new_file_explains_every_setting(file):
    file.save("motion", False)
    assert file.load() == (Settings(motion=False), [])
    assert all(field.name in file.path.read_text() for field in fields(Settings))


def test_the_manual_shows_the_defaults(file):
    manual = (Path(__file__).parents[2] / "docs" / "playing.md").read_text(encoding="utf-8")
    file.path.write_text(manual.partition("```toml")[2].partition("```")[0])
    assert file.load() == (Settings(name="Ana"), [])


def test_coup_home_moves_everything(monkeypatch, tmp_path):
    monkeypatch.setenv("COUP_HOME", str(tmp_path))
    assert (settings_file().parent, data_path()) == (tmp_path, tmp_path)


PIECES = [*CLEAN.splitlines(keepends=True), "theme", "Bell", " = ", '"', "[", "]", "\n", ".", "\\"]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=4), max_size=10))
def test_any_file_loads_and_is_either_saved_to_or_left_alone(tmp_path_factory, pieces):
    file = SettingsFile(tmp_path_factory.getbasetemp() / "any.toml")
    file.path.write_bytes(b"".join(pieces))
    before, _faults = file.load()
    try:
        file.save("theme", "terminal")
    except SettingsError:
        assert file.path.read_bytes() == b"".join(pieces)
    else:
        assert file.load()[0] == replace(before, theme="terminal")

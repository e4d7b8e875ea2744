"""The rules by which tests are skipped on Windows and macOS."""

import sys

import pytest

from tests.support.other_systems import NOT_ON_WINDOWS, TESTS, lacking


def raised_by(code, file=__file__):
    with pytest.raises((ImportError, AttributeError)) as raised:
        exec(compile(code, file, "exec"), {})
    return raised.value


@pytest.mark.parametrize(
    ("system", "code", "file", "part"),
    [
        ("darwin", "import signal; signal.SIGNONE", __file__, "signal.SIGNONE"),
        ("darwin", "import termios", __file__, "termios"),
        ("darwin", "import not_installed", __file__, None),
        ("darwin", "import coup_tui; coup_tui.renamed", __file__, None),
        ("darwin", "None.name", __file__, None),
        ("darwin", "import termios", str(TESTS.with_name("coup_tui") / "app.py"), None),
        ("linux", "import termios", __file__, None),
    ],
)
def test_only_a_tests_own_need_of_the_system_skips_it(monkeypatch, system, code, file, part):
    with monkeypatch.context() as elsewhere:
        elsewhere.setitem(sys.modules, "termios", None)
        error = raised_by(code, file)
        elsewhere.setattr(sys, "platform", system)
        assert lacking(error) == part


def test_what_is_listed_exists():
    for beginning in (each for beginnings in NOT_ON_WINDOWS.values() for each in beginnings):
        path, _, name = beginning.partition("::")
        assert (TESTS / path).exists(), beginning
        assert not name or f"def {name}" in (TESTS / path).read_text("utf-8"), beginning

"""Every public name is documented, and the examples of the API page do what it shows."""

import ast
import inspect
import re
import shlex
import subprocess
import sys
from collections import namedtuple
from dataclasses import make_dataclass
from enum import Enum
from functools import cached_property
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from tests.compat.surface import MODULES
from tests.fixtures.kept import RECORDS
from tests.test_docs import FENCE, ROOT, read

PAGE = read(ROOT / "docs" / "api.md")
SECONDS = 120
# What the page lists as free to change, and so may hand out types that are not public.
UNSTABLE = {"Session.__init__", "State.steps", "State.operation", "OpenDealer.perform"}


def public_names():
    for module in map(import_module, MODULES):
        defined = (name for name, value in vars(module).items() if _is_defined_in(module, value))
        for name in getattr(module, "__all__", None) or [n for n in defined if n[0] != "_"]:
            yield module, name, inspect.unwrap(getattr(module, name))


def _is_defined_in(module, value):
    return getattr(value, "__module__", None) == module.__name__


def methods_of(cls):
    """The constructor, and the public methods and properties, that the class itself writes."""
    for name, member in vars(cls).items():
        if isinstance(member, property | cached_property | classmethod | staticmethod):
            member = getattr(member, "fget", None) or getattr(member, "func", member)
        function = inspect.unwrap(member)
        is_public = name == "__init__" or not name.startswith("_")
        if is_public and inspect.isfunction(function):
            yield name, function


def own_docstring(thing):
    """Not one that is inherited, nor the signature that a dataclass or a named tuple makes up."""
    text = vars(thing).get("__doc__") if inspect.isclass(thing) else thing.__doc__
    return None if not text or text.startswith(f"{thing.__name__}(") else text


def constant_docstring(package, name):
    """The string that follows the assignment, which is where editors look."""
    for path in Path(package.__file__).parent.rglob("*.py"):
        body = ast.parse(read(path)).body
        for statement, following in pairwise(body):
            if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == name:
                return ast.get_docstring(ast.Module([following], []))
    return None


def test_only_a_docstring_that_was_written_counts():
    class Documented:
        """Written."""

    inherited = type("Inherited", (Documented,), {})
    others = [inherited, make_dataclass("Data", ["x"]), namedtuple("Pair", "x y"), Enum("Few", "A")]
    assert own_docstring(Documented) == "Written."
    assert not any(map(own_docstring, others))


def test_every_public_name_has_a_docstring():
    docstrings = {name: import_module(name).__doc__ for name in MODULES}
    for module, name, value in public_names():
        path = f"{module.__name__}.{name}"
        if inspect.isclass(value) or inspect.isfunction(value) or inspect.ismodule(value):
            docstrings[path] = own_docstring(value)
        else:
            docstrings[path] = constant_docstring(module, name)
        for member, function in methods_of(value) if inspect.isclass(value) else ():
            if member != "__init__":
                docstrings[f"{path}.{member}"] = function.__doc__
    assert {"coup_engine.View.hand", "coup_engine.OpenGame.deal"} <= docstrings.keys()
    assert [path for path, text in docstrings.items() if not text] == []


def types_in(hint):
    yield hint
    for part in hint if isinstance(hint, list) else get_args(hint):
        yield from types_in(part)


def hints_of(name, value):
    if inspect.isfunction(value):
        yield name, list(get_type_hints(value).values())
    elif inspect.isclass(value):
        for field, hint in get_type_hints(value).items():
            yield f"{name}.{field}", hint
        for member, function in methods_of(value):
            yield from hints_of(f"{name}.{member}", function)


def test_public_fields_and_signatures_name_public_types_only():
    public = [value for _, _, value in public_names()]
    leaks = {
        place
        for _, name, value in public_names()
        for place, hint in hints_of(name, value)
        for cls in filter(inspect.isclass, types_in(hint))
        if cls.__module__.startswith("coup_") and cls not in public
    }
    assert leaks == UNSTABLE


def test_the_page_names_only_what_its_modules_have():
    rows = re.findall(r"^\| `(coup_[\w.]+)` \| (.*) \|$", PAGE, re.MULTILINE)
    assert sorted(module for module, _ in rows) == sorted(MODULES)
    public = {(module.__name__, name) for module, name, _ in public_names()}
    assert {
        (module, name) for module, row in rows for name in re.findall(r"`(\w+)`", row)
    } <= public


def blocks_under(heading, language):
    section = PAGE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return [text for kind, text in FENCE.findall(section) if kind == language]


def check_examples(heading, folder, *arguments):
    programs, outputs = blocks_under(heading, "python"), blocks_under(heading, "text")
    assert programs
    for program, shown in zip(programs, outputs, strict=True):
        command = [sys.executable, "-W", "error", "-c", program, *arguments]
        ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=SECONDS)
        assert (ran.stderr, ran.stdout, ran.returncode) == ("", shown, 0)


def test_every_example_is_run():
    sections = {s.partition("\n")[0] for s in PAGE.split("\n## ") if "```python" in s}
    assert sections == {"A game in the engine", "A bot", "Joining a table", "Verifying a record"}


@pytest.mark.parametrize("heading", ["A game in the engine", "A bot"])
def test_the_engines_examples(heading, tmp_path):
    check_examples(heading, tmp_path)


def test_joining_a_table(tmp_path):
    (line,) = blocks_under("Joining a table", "sh")
    command = [sys.executable, "-m", "coup_tui", *shlex.split(line)[1:], "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as table:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", table.stdout.readline())[0]
            check_examples("Joining a table", tmp_path, address)
            assert table.wait(SECONDS) == 0
        finally:
            table.kill()
    assert len(list((tmp_path / "bo" / "records").iterdir())) == 1


def test_verifying_a_record(tmp_path):
    check_examples("Verifying a record", tmp_path, RECORDS["fair"])

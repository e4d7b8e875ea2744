"""A test may assign only to attributes of the tests' own classes. All else is patched.

Plain assignment takes any name. After a rename in the product it would set an attribute that
nothing reads, and its test would pass without testing anything.
"""

import ast
from pathlib import Path

import pytest

TREES = {path: ast.parse(path.read_bytes()) for path in Path(__file__).parent.rglob("*.py")}
# Not the product's: settings of other libraries, and a label on a function of the tests.
OF_OTHERS = {
    *("check_hostname", "verify_mode", "minimum_version", "maximum_version"),  # ssl
    *("value", "time", "driver_class"),  # Textual
    *("restype", "extraction_filter", "public_data", "kinds"),
}
# What lies behind one of these is the product's, whatever it is called.
INTO_THE_PRODUCT = {"node", "node_state", "game", "referee", "links", "session"}


def is_self(node):
    return isinstance(node, ast.Name) and node.id == "self"


def assignments(tree):
    return [n for n in ast.walk(tree) if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Store]


def declared_in(tree):
    """The names of its classes' attributes, fields and methods."""
    names = {node.attr for node in assignments(tree) if is_self(node.value)}
    for node in (n for c in ast.walk(tree) if isinstance(c, ast.ClassDef) for n in c.body):
        match node:
            case ast.FunctionDef(name) | ast.AnnAssign(ast.Name(name)):
                names.add(name)
            case ast.Assign([ast.Name(name)]):
                names.add(name)
    return names


def offences(tree, allowed):
    for node in assignments(tree):
        path = {n.attr for n in ast.walk(node.value) if isinstance(n, ast.Attribute)}
        if not is_self(node.value) and (node.attr not in allowed or path & INTO_THE_PRODUCT):
            yield f"{node.lineno}: {ast.unparse(node)}"


def test_no_test_assigns_to_the_products_attributes():
    allowed = OF_OTHERS.union(*map(declared_in, TREES.values()))
    found = [f"{path}:{each}" for path, tree in TREES.items() for each in offences(tree, allowed)]
    assert found == []


@pytest.mark.parametrize(
    ("line", "is_offence"),
    [
        ("seats.compose = cheat", True),
        ("process.is_idle, role.review = True, cheat", True),
        ("election.promised += 1", True),
        ("host.node_state.is_idle = True", True),
        ("process.is_idle = True", False),
        ("self.anything = 1", False),
    ],
)
def test_the_scan_tells_a_patch_from_a_tests_own_attribute(line, is_offence):
    assert any(offences(ast.parse(line), {"is_idle"})) is is_offence

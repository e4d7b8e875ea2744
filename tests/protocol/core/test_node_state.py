"""Who may see and change a node's state."""

import ast
from dataclasses import FrozenInstanceError
from pathlib import Path

import pytest

import coup_protocol
from tests.simulation.world import World

PACKAGE = Path(coup_protocol.__file__).parent
PARTS = {"election", "consent", "chat"}


def attributes_outside(folder):
    for path in PACKAGE.rglob("*.py"):
        if not path.is_relative_to(PACKAGE / folder):
            nodes = ast.walk(ast.parse(path.read_bytes()))
            yield from (node for node in nodes if isinstance(node, ast.Attribute))


def test_nothing_outside_the_core_reaches_into_a_node():
    assert hasattr(World().open_table("Ana").node, "_node_state")
    assert [ast.unparse(n) for n in attributes_outside("core") if n.attr == "_node_state"] == []


def test_the_parts_of_the_state_change_only_through_their_methods():
    assert vars(World().open_table("Ana").node_state).keys() >= PARTS
    targets = (ast.unparse(n) for n in attributes_outside("core/state") if type(n.ctx) is ast.Store)
    assert [target for target in targets if PARTS.intersection(target.split("."))] == []


def test_a_nodes_configuration_cannot_be_changed():
    with pytest.raises(FrozenInstanceError):
        del World().open_table("Ana").node.config.is_solo

"""A node changes its role by the table, and in no other way."""

from itertools import product

import pytest

from coup_protocol.core import node
from coup_protocol.core.roles.base import Elected, HostFound, HostLost
from coup_protocol.core.roles.following import Arriving, Following
from coup_protocol.core.roles.hosting import Hosting
from coup_protocol.core.roles.searching import Searching
from coup_protocol.core.roles.transitions import TRANSITIONS, next_role
from tests.simulation.stories import VERSION_1, still_table
from tests.support.patching import patch

EVENTS = (HostLost(), HostFound(None, None), Elected(1))
ILLEGAL = [
    (role, event)
    for role, event in product((Arriving, Following, Searching, Hosting), EVENTS)
    if (role, type(event)) not in TRANSITIONS
]


@pytest.mark.parametrize(("role", "event"), ILLEGAL)
def test_a_change_that_is_not_in_the_table_is_refused(role, event):
    with pytest.raises(RuntimeError, match=f"not legal while {role.__name__}"):
        next_role(object.__new__(role), event)


def test_a_guest_cannot_become_the_host_without_an_election():
    guest = still_table(2).processes[1]
    patch(guest.node._role, "event", Elected(1))
    with pytest.raises(RuntimeError, match="Elected is not legal while Following"):
        guest.work()
    assert not guest.node.is_hosting


def replace_the_host_and_bring_it_back(**version):
    world = still_table(3, **version)
    old_host = world.host
    world.network.split([old_host])
    assert world.run_until(lambda: world.host is not old_host)
    assert old_host.node.is_hosting
    world.network.mend()
    world.run_for(10)
    assert not old_host.node.is_hosting


def test_every_row_of_the_table_is_used(monkeypatch):
    seen = {}

    def noting(role, event):
        after = next_role(role, event)
        seen[type(role), type(event)] = type(after)
        return after

    monkeypatch.setattr(node, "next_role", noting)
    replace_the_host_and_bring_it_back()
    replace_the_host_and_bring_it_back(**VERSION_1)
    assert seen == TRANSITIONS

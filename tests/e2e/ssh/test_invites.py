"""SSH guests at a table that is open to the internet."""

from tests.cli.test_internet import ON_LOOPBACK, copied, has_the_mouse
from tests.support.ssh_server import WELCOME, Guests
from tests.support.terminal import ENTER, Terminal, wait_until


def test_a_guest_copies_the_invite_and_as_the_owner_replaces_it(relay, tmp_path):
    command = ["coup", "host", "--ssh", "--relay", relay, *ON_LOOPBACK]
    with Guests(tmp_path, 2222) as guests, Terminal(command) as ana:
        ana.wait_for("open to the internet")
        ana.send("c", "s")
        bo = guests.ssh("bo")
        bo.wait_for(WELCOME)
        bo.send(ENTER)
        bo.wait_for("Friends anywhere", "Set the rules")
        bo.send("c")
        first = copied(bo)
        assert first == copied(ana)
        bo.send("i")
        bo.wait_for("Replace the invite")
        wait_until(lambda: has_the_mouse(bo))
        bo.send("n")
        bo.wait_for("The old one stops working")
        bo.send("y")
        bo.wait_for("new invite")
        bo.send("c")
        wait_until(lambda: copied(bo) != first)

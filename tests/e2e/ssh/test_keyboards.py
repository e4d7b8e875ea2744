"""A guest's keyboard works as a local one does."""

from tests.support.noise import NO_KEYS


def test_junk_russian_keys_and_ctrl_z(server):
    guest = server.at_home("ana", "-e", "none")
    guest.send(b"\xe9", *(each for each in NO_KEYS if len(each) < 100), "щ")
    guest.wait_for("Card names")
    guest.send("\x1a")
    guest.wait_for("cannot be suspended")


def test_in_the_plain_mode_backspace_erases_a_whole_letter(server):
    guest = server.ssh("cy", env={"TERM": "dumb"})
    guest.wait_for("Quit.")
    guest.send("hanж\x7fd\r")
    guest.wait_for("You hold no cards.")


def test_a_vt100_gets_ascii(server):
    assert server.at_home("bo", env={"TERM": "vt100"}).output.isascii()

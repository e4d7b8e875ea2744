"""Guests with no terminal, or with a dumb one."""

from tests.support.plain_player import assert_plain, process_playing


async def test_a_guest_with_no_terminal_hosts_a_table_and_plays_a_game(server):
    command = ["ssh", "-T", *server.options("ana"), "ana@127.0.0.1"]
    async with process_playing(*command, env={"SSH_AUTH_SOCK": ""}) as ana:
        assert "this machine holds your cards" in await ana.hears(r"Quit\.")
        await ana.asks("host", r"Leave\.")
        await ana.asks("bot", r"^1\. Start the game")
        ana.type("start")
        await ana.hears("^A game of")
        await ana.plays_until("^Fair deal")
        ana.end_input()
        assert "You have left the table." in await ana.rest()
        assert await ana.process.wait() == 0


def test_input_that_ends_before_the_app_has_started_ends_it(server):
    done = server.run("ssh", "-T", "bo@127.0.0.1")
    assert done.returncode == 0
    assert "1. Play now." in done.stdout
    assert_plain(done.stdout)


def test_a_dumb_terminal_echoes_and_edits_lines_and_ctrl_c_ends_it(server):
    guest = server.ssh("cy", env={"TERM": "dumb"})
    guest.wait_for("Quit.")
    guest.send("hanx\x7fd\r")
    guest.wait_for("hand", "You hold no cards.")
    guest.send("\x1a\x1c\r")  # Neither suspends nor kills it.
    guest.wait_for("Type a number")
    guest.send("\x03")
    assert guest.wait_for_exit() == 0
    assert b"\x1b" not in guest.output

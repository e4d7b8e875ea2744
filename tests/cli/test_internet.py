"""`--internet` and invites, as they are typed."""

import base64
import re

import pytest

from coup_protocol import Problem, Reason
from coup_tui.config.paths import settings_file
from tests.cli.test_commands import coup
from tests.support import evening
from tests.support.evening import Evening, refusal
from tests.support.terminal import Terminal, wait_until

ON_LOOPBACK = ("--bind", "127.0.0.1", "--port", "0")


def write_settings(text):
    settings_file().parent.mkdir(exist_ok=True)
    settings_file().write_text(text)


def invites(process):
    return re.findall(r"^invite: (\w+)$", process.output, re.MULTILINE)


def copied(terminal):
    """What the terminal was last asked to put on the clipboard."""
    found = wait_until(lambda: re.findall(rb"\x1b]52;c;(.*?)\a", bytes(terminal.output)))
    return base64.b64decode(found[-1]).decode()


def has_the_mouse(terminal):
    """Whether the terminal, rather than the app, has it."""
    return terminal.output.rfind(b"\x1b[?1000l") > terminal.output.rfind(b"\x1b[?1000h")


@pytest.mark.parametrize("command", ["host", "doctor"])
@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("--relay https://a.example --no-relay", "not both"),
        ("--relay ftp://a.example", str(Problem(Reason.BAD_RELAY, detail="ftp://a.example"))),
        (" ".join(f"--relay https://{name}.example" for name in "abcde"), "at most 4"),
    ],
    ids=["both", "no URL", "too many"],
)
def test_wrong_relays_are_wrong_usage(command, typed, said):
    result = coup(command, *typed.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert said in result.stderr


@pytest.mark.parametrize(("command", "status"), [("join", 1), ("watch", 1), ("bot", 2)])
def test_a_bad_invite_is_named_and_not_repeated(command, status):
    result = coup(command, "coup1qqqqqqqqqqqq", "qqqqqqqq")
    assert result.exit_code == status
    assert "invite" in result.stderr.splitlines()[-1]
    assert "qqqq" not in result.output


@pytest.mark.parametrize("how", ["--headless", "--plain"])
def test_a_table_that_cannot_be_opened_ends_the_command(how):
    done = evening.coup("host", how, "--no-relay", *ON_LOOPBACK, input="")
    assert (done.returncode, done.stderr) == (1, f"Error: {Problem(Reason.INTERNET_OFF)}\n")


def test_headless_logs_tell_the_invite_and_the_routes(relay, tmp_path):
    with Evening(tmp_path) as table:
        (tmp_path / "Host").mkdir()
        (tmp_path / "Host" / "settings.toml").write_text(f'relays = ["{relay}"]')
        host = table.host("--internet", "--start-at", 3)
        (invite,) = wait_until(lambda: invites(host), lambda: host.output)
        bo = table.start("Bo", ["coup", "bot", invite[:30], invite[30:].upper()])
        host.wait_for("Bo's route: ")
        assert bo.output.startswith("Reaching the relay…\n")
        assert invite not in bo.output

        write_settings("lan_only = true")
        assert str(Problem(Reason.INTERNET_OFF)) in evening.coup("bot", invite).stderr
        assert "terminal" in refusal(evening.coup("join", invite))

        host.process.terminate()
        (second,) = wait_until(lambda: invites(bo), lambda: bo.output)
        assert second != invite


def test_a_real_terminal_gets_the_invite_and_the_mouse_to_select_it(relay):
    with Terminal(["coup", "host", "--relay", relay, *ON_LOOPBACK]) as ana:
        ana.wait_for("open to the internet")
        ana.send("c")
        line = copied(ana)
        assert re.fullmatch(r"coup join coup1\w+", line)
        assert not has_the_mouse(ana)
        ana.send("i")
        ana.wait_until(lambda _text: line.split()[-1] in "".join(ana.lines))
        wait_until(lambda: has_the_mouse(ana))
        ana.send("q")
        wait_until(lambda: not has_the_mouse(ana))

        with Terminal(["coup", "--name", "Bo"]) as bo:
            bo.wait_for("Welcome")
            bo.send("j")
            bo.wait_for("Paste the invite")
            bo.send(f"\x1b[200~{line[:60]}\r{line[60:]}\r\x1b[201~\r")
            ana.wait_for("○ Bo")
            bo.wait_for("○ Bo")
            bo.send("\x03")  # Or Ana might be asked whether to leave him with no host.
            ana.wait_until(lambda text: "○ Bo" not in text)

        ana.send("i")
        wait_until(lambda: has_the_mouse(ana))
        ana.send("\x03")
        assert ana.wait_for_exit() == 0
        assert has_the_mouse(ana)


def test_a_headless_host_that_resumes_tells_the_invite_that_works(relay, tmp_path):
    options = ("--relay", relay, "--start-at", 2)
    with Evening(tmp_path) as table:
        table.hold_at(3)
        host = table.host(*options)
        (invite,) = wait_until(lambda: invites(host), lambda: host.output)
        bots = [table.bot(name, invite) for name in ("Bo", "Cy")]
        table.play_to(3)
        host.kill()
        again = table.host(*options)
        again.wait_for("resumed the table")

        def latest():
            """A bot may have taken over meanwhile."""
            return [invite, *invites(bots[0]), *invites(bots[1])][-1:]

        wait_until(lambda: invites(again)[-1:] == latest(), lambda: again.output)

"""A headless host and its bots, each a real process with a home of its own.

with Evening(tmp_path) as evening:
    host, (ana, bo, cy) = evening.game_in_progress("Ana", "Bo", "Cy")
    host.kill()
    evening.play_on()
    assert evening.outcome(ana, bo, cy)["verdict"] == "fair"
"""

import json
import os
import re
import subprocess
from pathlib import Path

from coup_protocol.net.storage.held_files import patiently
from tests.support.terminal import PATIENCE, program, wait_until

ROOT = Path(__file__).parents[2]
_NO_TIMERS = ("--turn-time", 0, "--answer-time", 0)


def coup(*arguments, **options):
    """Run a command to its end."""
    command = program(["coup", *arguments])
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)


def refusal(result, status=1):
    """The one sentence with which a command failed."""
    assert (result.returncode, result.stdout) == (status, ""), result
    assert "Traceback" not in result.stderr
    assert status == 2 or len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr.splitlines()[-1]


class Process:
    def __init__(self, name, command, home, log, env, machine):
        self.name, self.home, self.machine = name, home, machine
        self._log = log
        with log.open("w") as output:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=output, stderr=output, env=env, cwd=ROOT
            )

    @property
    def output(self):
        return self._log.read_text()

    @property
    def address(self):
        return re.findall(r"listening on (\S+)\n", self.output)[-1]

    @property
    def invite(self):
        """The latest, once there is one."""
        self.wait_for("invite: ")
        return wait_until(lambda: re.findall(r"invite: (\S+)\n", self.output))[-1]

    @property
    def is_heir(self):
        return "this machine is the host now" in self.output

    @property
    def records(self):
        return sorted(self.home.glob("records/*.coup"), key=os.path.getmtime)

    @property
    def seat_files(self):
        return sorted(self.home.glob("seats/*"))

    def wait_for(self, text):
        def has_said():
            ended, output = self.process.poll() is not None, self.output
            assert text in output or not ended, f"{self.name} ended without “{text}”:\n{output}"
            return text in output

        wait_until(has_said, lambda: f"{self.name} said:\n{self.output}")

    def exit_status(self):
        wait_until(lambda: self.process.poll() is not None, lambda: f"{self.name}:\n{self.output}")
        assert "Traceback" not in self.output, self.output
        return self.process.returncode

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()

    def kill(self):
        self.process.kill()
        self.process.stdin.close()
        self.process.wait()


class Evening:
    """On loopback or, given a `Lan`, with each process on the next of its machines."""

    def __init__(self, folder, lan=None):
        self._folder, self._lan = folder, lan
        self._gate = folder / "gate"
        self._processes = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self._processes:
            process.kill()

    def host(self, *options, command=("coup",), where=None, machine=None):
        bind = self._lan.address(1) if self._lan else "127.0.0.1"
        where = ("--bind", bind, "--port", 0) if where is None else where
        command = [*command, "host", "--headless", *where, *_NO_TIMERS, *options]
        host = self.start("Host", command, machine=machine)
        host.wait_for("listening on")
        return host

    def bot(self, name, address, *options, home=None, command=("coup",), machine=None):
        how = ("--think", 0, "--level", "tests.e2e.gated_bot:Gated")
        return self.start(name, [*command, "bot", address, *how, *options], home, machine)

    def way_to(self, host):
        """What a guest types."""
        return host.address

    def game_in_progress(self, *names, grace=60, games=1, home=None):
        """A host and its bots. Each bot has had one turn, and they wait for `play_on`."""
        self.hold_at(len(names) + 1)
        options = ("--start-at", len(names), "--games", games, "--grace", grace)
        host = self.host(*options)
        bots = [self.bot(name, self.way_to(host), home=home) for name in names]
        self.play_to(len(names) + 1)
        host.wait_for(" starts: ")
        seating = re.findall(r"(\w+) is seated", host.output)
        return host, sorted(bots, key=lambda bot: seating.index(bot.name))

    def hold_at(self, turn):
        draft = self._gate.with_name("draft")
        draft.write_text(str(turn))
        patiently(lambda: draft.replace(self._gate))  # The bots keep reading it.

    def play_to(self, turn):
        """Let the bots play until that turn, in which nobody has yet lost a card."""
        self.hold_at(turn)
        wait_until(self._gate.with_name(f"reached-{turn}").exists, self._transcript)

    def play_on(self):
        patiently(self._gate.unlink)

    def heir_among(self, *bots):
        return wait_until(lambda: next((b for b in bots if b.is_heir), None), self._transcript)

    def hands_of(self, bot):
        """Its hand at each question so far, over all of its lives."""
        return (self._folder / f"{bot.name}.hands").read_text().splitlines()

    def outcome(self, *processes, status=0):
        """Once they have all ended with this status: the one verdict on their latest records."""
        statuses = [process.exit_status() for process in processes]
        assert statuses == [status] * len(processes), self._transcript()
        result = coup("verify", "--json", *(process.records[-1] for process in processes))
        verdicts = [json.loads(line) | {"file": None} for line in result.stdout.splitlines()]
        assert verdicts == verdicts[:1] * len(processes), result
        assert result.returncode == (0 if verdicts[0]["verdict"].startswith("fair") else 1)
        return verdicts[0]

    def start(self, name, command, home=None, machine=None):
        """Any command that takes `--name`."""
        number, home = len(self._processes) + 1, home or self._folder / name
        machine = machine or number
        env = {"COUP_HOME": home, "GATE": self._gate, "HANDS": self._folder / f"{name}.hands"}
        env = os.environ | {"COUP_NO_DISCOVERY": "1"} | {k: str(v) for k, v in env.items()}
        command = [*command, "--name", name]
        command = self._lan.on(machine, *command) if self._lan else program(command)
        log = self._folder / f"{number}-{name}.log"
        self._processes.append(Process(name, command, home, log, env, machine))
        return self._processes[-1]

    def _transcript(self):
        return "".join(f"\n{process.name} said:\n{process.output}" for process in self._processes)

"""Real processes in network namespaces: firewalls, outages, sleep, new addresses and restarts."""

import json
import re
import signal
import time

import pytest

from tests.support.evening import Evening
from tests.support.lan import Lan
from tests.support.terminal import Terminal, wait_until

EVERYWHERE = ()  # no --bind and no --port
NO_HEIR = "No guest can be reached"
SLEEPER = ("python", "-m", "tests.e2e.sleeper")


@pytest.fixture
def lan():
    with Lan(5) as lan:
        yield lan


@pytest.fixture
def evening(tmp_path, lan):
    with Evening(tmp_path, lan) as evening:
        yield evening


def doctors_ports(lan):
    found = json.loads(lan.run(5, "coup", "doctor", "--json").stdout)
    (advice,) = (each["text"] for each in found if each["topic"] == "firewall")
    tcp, udp = (re.search(rf"{x} port (\d+)|(\d+)/{x}", advice, re.I) for x in ("tcp", "udp"))
    return {"tcp": [tcp[1] or tcp[2]], "udp": [udp[1] or udp[2]]}


def bots_at(evening, lan, host, *names):
    """Seated in this order, and held in their second round."""
    evening.hold_at(len(names) + 1)
    bots = []
    for name in names:
        bots.append(evening.bot(name, lan.address(1)))
        host.wait_for(f"{name} is seated")
    evening.play_to(len(names) + 1)
    return bots


def people_at(evening, lan, *names, grace, command=("coup",)):
    """The first hosts. Nobody has made a move."""
    options = ("--start-at", len(names), "--grace", grace, "--turn-time", 0, "--answer-time", 0)
    people = [evening.start(names[0], ["coup", "host", "--plain", "--no-draft", *options])]
    people[0].wait_for("A friend types")
    for name in names[1:]:
        people.append(evening.start(name, [*command, "join", lan.address(1), "--plain"]))
    for person in people:
        person.wait_for("A game of")
    wait_until(lambda: any("1. " in p.output.partition("A game of")[2] for p in people))
    return people


def chat_gets_through(speaker, listener):
    """A line that is typed while the host is out of reach is lost, so it is typed again."""
    line, typed_at = f"{speaker.name} is still here", set()

    def has_arrived():
        if (second := int(time.monotonic())) not in typed_at:
            typed_at.add(second)
            speaker.type(f"say {line}")
        return line in listener.output

    wait_until(has_arrived, lambda: f"{speaker.output}\n{listener.output}")


# Firewalls


@pytest.mark.parametrize(("opened", "how"), [((2, 3, 4), signal.SIGKILL), ((4,), signal.SIGTERM)])
def test_the_doctors_advice_is_enough_even_on_one_guest(lan, evening, opened, how):
    ports = doctors_ports(lan)
    for machine in (1, 2, 3, 4):
        lan.deny_calls(machine, **(ports if machine in (1, *opened) else {}))
    host = evening.host("--start-at", 3, "--games", 1, "--grace", 3, where=EVERYWHERE)
    bots = bots_at(evening, lan, host, "Ana", "Bo", "Cy")
    assert "is a guest, and listens on port 7717" in lan.run(4, "coup", "doctor", "--json").stdout
    host.process.send_signal(how)
    assert evening.heir_among(*bots).machine in opened
    evening.play_on()
    assert evening.outcome(*bots)["verdict"] == "fair"


def test_the_lobby_and_the_leave_dialog_warn_until_a_guest_can_be_called(lan, evening, tmp_path):
    lan.deny_calls(2)
    with Terminal(lan.on(1, "coup", "host"), env={"COUP_HOME": str(tmp_path / "Ana")}) as ana:
        assert NO_HEIR not in ana.wait_for("Friends type")
        bo = evening.start("Bo", ["coup", "join", lan.address(1), "--plain"], machine=2)
        bo.wait_for(NO_HEIR)
        ana.wait_for(NO_HEIR, "coup doctor")
        ana.send("q")
        ana.wait_for("Leave the table?", "No other machine can be reached")
        ana.send("n")
        ana.wait_until(lambda text: "Leave the table?" not in text and NO_HEIR in text)
        lan.deny_calls(2, **doctors_ports(lan))
        ana.wait_until(lambda text: NO_HEIR not in text)


def test_a_guest_on_the_usual_port_does_not_keep_its_machine_from_hosting(lan, evening):
    host = evening.host(where=EVERYWHERE)
    evening.bot("Ana", lan.address(1))
    host.wait_for("Ana is seated")
    second = lan.start(2, "coup", "host", "--headless")
    assert second.stdout.readline() == "listening on 0.0.0.0:7718\n"
    assert "Port 7717 is in use" in lan.run(1, "coup", "host", "--headless").stderr


# Outages and sleep


def test_an_outage_longer_than_the_grace_costs_the_last_to_come_back_nothing(lan, evening):
    ana, bo, cy = people_at(evening, lan, "Ana", "Bo", "Cy", grace=12)
    for machine in (1, 2, 3):
        lan.cut(machine)
    for person in (ana, bo, cy):  # One of them is on their own turn.
        person.wait_for("Go on without them")
    for machine in (1, 2):
        lan.mend(machine)
    chat_gets_through(bo, ana)
    lan.mend(3)
    chat_gets_through(ana, cy)
    assert not any(re.search("is dropped|without you\\.\n", p.output) for p in (ana, bo, cy))


def test_a_laptop_that_slept_through_its_grace_is_told_at_once(lan, evening):
    grace = 14
    ana, bo, _cy = people_at(evening, lan, "Ana", "Bo", "Cy", grace=grace, command=SLEEPER)
    bo.process.send_signal(signal.SIGUSR1)
    lan.cut(bo.machine)
    ana.wait_for("Bo is dropped from the game")
    lan.mend(bo.machine)
    bo.process.send_signal(signal.SIGCONT)
    # By a clock that had stopped, it would hold the news back for a whole grace.
    told = "You were out of reach for too long, and the game went on without you."
    wait_until(lambda: told in bo.output, lambda: bo.output, timeout=grace - 2)


# New addresses


@pytest.mark.parametrize("firewalled", [False, True])
def test_in_a_game_of_two_the_host_gets_a_new_address(lan, evening, firewalled):
    if firewalled:
        lan.deny_calls(2, udp=[5353])
    ana, bo = people_at(evening, lan, "Ana", "Bo", grace=60)
    lan.move(1, "10.77.0.101")
    wait_until(lambda: re.search("The host is out of reach|Lost the host", bo.output))
    chat_gets_through(bo, ana)


def test_all_get_new_addresses_and_the_host_is_killed(lan, evening):
    host = evening.host("--start-at", 2, "--games", 1, "--grace", 30, where=EVERYWHERE)
    bots = bots_at(evening, lan, host, "Ana", "Bo")
    for machine in (1, 2, 3):
        lan.move(machine, f"10.88.0.{machine}")
    host.kill()
    heir = evening.heir_among(*bots)
    lan.move(5, "10.88.0.5")
    (table,) = wait_until(lambda: json.loads(lan.run(5, "coup", "tables", "--json").stdout))
    assert (table["address"], table["port"]) == (f"10.88.0.{heir.machine}", 7717)


def test_the_lobby_shows_a_new_address_unasked(lan, evening, tmp_path):
    with Terminal(lan.on(2, "coup", "host"), env={"COUP_HOME": str(tmp_path / "Bo")}) as bo:
        ana = evening.start("Ana", ["coup", "host", "--plain"])
        ana.wait_for("coup join 10.77.0.1")
        bo.wait_for("coup join 10.77.0.2")
        for machine in (1, 2):
            lan.move(machine, f"10.77.0.10{machine}")
        ana.wait_for("coup join 10.77.0.101")
        bo.wait_for("coup join 10.77.0.102")


# A host that is started again


def test_a_headless_host_resumes_its_game(lan, evening):
    for machine in (2, 3):
        lan.deny_calls(machine)  # So nobody else can take over.
    command = ("--start-at", 2, "--games", 1, "--title", "Friday")
    host = evening.host(*command, where=EVERYWHERE)
    bots = bots_at(evening, lan, host, "Ana", "Bo")
    host.kill()
    again = evening.host(*command, where=EVERYWHERE, machine=1)
    again.wait_for("this machine is the host now")
    evening.play_on()
    assert evening.outcome(again, *bots)["verdict"] == "fair"
    assert (len(again.records), again.seat_files) == (1, [])


def test_a_headless_host_resumes_its_lobby_unless_nobody_is_waiting(lan, evening):
    host = evening.host(where=EVERYWHERE)
    ana = evening.start("Ana", ["coup", "join", lan.address(1), "--plain"])
    host.wait_for("Ana is seated")
    host.kill()
    again = evening.host(where=EVERYWHERE, machine=1)
    again.wait_for("this machine is the host now")
    evening.start("Bo", ["coup", "join", lan.address(1), "--plain"], machine=3).wait_for("Ana")
    ana.wait_for("Bo joins the table")

    for machine in (2, 3):
        lan.cut(machine)
    again.kill()
    fresh = evening.host(where=EVERYWHERE, machine=1)
    evening.start("Cy", ["coup", "join", lan.address(1), "--plain"], machine=4)
    fresh.wait_for("Cy is seated")
    assert "Ana" not in fresh.output


def test_a_player_who_hosts_again_is_offered_the_unfinished_game(lan, evening):
    ana, bo = people_at(evening, lan, "Ana", "Bo", grace=60)
    ana.kill()
    again = evening.start("Ana", ["coup", "host", "--plain"], machine=1)
    again.wait_for("somebody may be waiting for you")
    again.type("resume")
    again.wait_for("A game of Ana and Bo")
    chat_gets_through(again, bo)

"""Two real apps, on two terminals, play a whole game by key presses."""

import json
import re
import time

from tests.support.evening import coup
from tests.support.terminal import Terminal, wait_until

RESULTS = "What really happened"
# By the title of the prompt: they both pick the Duke, claim it, doubt it, and give up a card.
KEYS = {"Your turn": "x", "Do you believe": "c"}


def press_until(terminal, key, condition):
    """The app takes no key that comes too soon after a new prompt, so a player may press again."""
    pressed_at = time.monotonic() - 0.4

    def look(text):
        nonlocal pressed_at
        if not condition(text) and time.monotonic() > pressed_at + 0.8:
            terminal.send(key)
            pressed_at = time.monotonic()
        return condition(text)

    terminal.wait_until(look)


def prompt_in(text):
    """The title of the heavy frame that reaches from side to side, if there is one."""
    found = re.search(r"^┏━ (.+?) ━+┓$", text, re.MULTILINE)
    return found[1] if found and RESULTS not in text else None


def test_two_people_host_join_and_play_to_the_end(tmp_path):
    def app(name, *command):
        return Terminal(["coup", *command, "--name", name], env={"COUP_HOME": str(tmp_path / name)})

    table = ("--bind", "127.0.0.1", "--port", 0, "--turn-time", 0, "--answer-time", 0)
    with app("Ana", "host", *table) as ana:
        invitation = re.search(r"coup (join) (\S+)", ana.wait_for("coup join"))
        with app("Bo", *invitation.groups()) as bo:
            for player in ana, bo:
                player.wait_for("Ana", "Bo", "[r]")
                player.send("r")
            for player in ana, bo:
                player.wait_for("deal checked")

            while not all(RESULTS in player.text for player in (ana, bo)):
                wait_until(
                    lambda: (
                        any(prompt_in(player.text) for player in (ana, bo))
                        or all(RESULTS in player.text for player in (ana, bo))
                    ),
                    lambda: f"\n{ana.text}\n{bo.text}",
                )
                for player in ana, bo:
                    if title := prompt_in(player.text):
                        key = next((key for words, key in KEYS.items() if words in title), "1")
                        press_until(player, key, lambda text, was=title: prompt_in(text) != was)
            for player in ana, bo:
                player.wait_for("proofs hold: no card was stacked")

    result = coup("verify", "--json", tmp_path / "Ana/records", tmp_path / "Bo/records")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["verdict"], second["verdict"]) == ("fair", "fair")
    assert first["winner"] == second["winner"] is not None

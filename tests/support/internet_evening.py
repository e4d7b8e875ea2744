"""An `Evening` in a private internet of its own, with each process on the next site.

with InternetEvening(tmp_path, "cone", "symmetric", "noudp") as evening:
    host, bots = evening.game_in_progress("Ana", "Bo")
    evening.internet.forget(2)
    assert evening.ending(host, *bots) == FAIR
"""

import re
from importlib.util import find_spec

import pytest

from tests.support.evening import Evening
from tests.support.internet import Internet
from tests.support.terminal import wait_until

FAIR = ("fair", [])
TELLING_ROUTES = ("python", "-m", "tests.e2e.route_teller")


def relay_options(internet):
    """Never the default relays."""
    return [word for relay in internet.relays for word in ("--relay", relay.url)] or ["--no-relay"]


class InternetEvening(Evening):
    def __init__(self, folder, *kinds, relays=1, weather=None):
        self.internet = Internet(*kinds, relays=relays, weather=weather)
        super().__init__(folder, self.internet)

    def __enter__(self):
        if not find_spec("iroh"):
            pytest.skip("iroh has no wheel for this platform")
        self.internet.__enter__()
        return self

    def __exit__(self, *error):
        super().__exit__(*error)
        self.internet.__exit__(*error)

    def host(self, *options, machine=1):
        """With the same options as the first, it is the same command again."""
        where = ("--internet", *relay_options(self.internet))
        return super().host(*options, command=TELLING_ROUTES, where=where, machine=machine)

    def way_to(self, host):
        return host.invite

    def wait_for_route(self, host, guest, *kinds):
        """Every route starts as relayed, so only the latest counts. It returns that one."""

        def latest():
            told = re.findall(rf"route of {guest.name}: (\w+)\n", host.output)
            return told and told[-1] in kinds and told[-1]

        return wait_until(latest, self._transcript)

    def ending(self, *processes):
        """Let them play to the end: the verdict, and who was dropped."""
        self.play_on()
        outcome = self.outcome(*processes)
        return outcome["verdict"], outcome["dropped"]

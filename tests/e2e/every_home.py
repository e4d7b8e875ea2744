"""Whole games between every pair of homes, and under delay and loss: make internet

They take too long for `make test`, which leaves this file alone because of its name.
"""

from itertools import product

import pytest

from tests.support.internet import KINDS, POOR_LINE
from tests.support.internet_evening import FAIR, InternetEvening

WITH_IPV6 = [f"{kind}+6" for kind in KINDS]
PAIRS = [
    *product(KINDS, repeat=2),
    *product(WITH_IPV6, repeat=2),
    *(pair for kind in KINDS for pair in ((kind, "cone+6"), ("cone+6", kind))),
]
GAMES = 20


def best_route(*homes):
    """With a relay in plain HTTP, which tells nobody their outside address."""
    kinds = {home.removesuffix("+6") for home in homes}
    can_meet = kinds & {"public", "upnp"} or all(home in WITH_IPV6 for home in homes)
    return "direct" if can_meet and "noudp" not in kinds else "relayed"


@pytest.mark.parametrize(
    ("hosts", "guests", "route"), [(*pair, best_route(*pair)) for pair in PAIRS]
)
def test_a_game_between_two_homes(tmp_path, hosts, guests, route):
    with InternetEvening(tmp_path, hosts, guests) as evening:
        evening.hold_at(3)
        own_bot = ("--bots", 1, "--level", "tests.e2e.gated_bot:Gated", "--think", 0)
        host = evening.host(*own_bot, "--start-at", 2, "--games", 1)
        guest = evening.bot("Ana", host.invite)
        evening.play_to(3)
        evening.wait_for_route(host, guest, route)
        assert evening.ending(host, guest) == FAIR
        assert evening.wait_for_route(host, guest, "direct", "relayed") == route


@pytest.mark.parametrize("game", range(GAMES))
def test_a_poor_line_drops_nobody(tmp_path, game):
    """A host and four bots, in five kinds of home. It takes no absence, however short."""
    homes = [KINDS[(game + place) % len(KINDS)] for place in range(5)]
    with InternetEvening(tmp_path, *homes, relays=2, weather=POOR_LINE) as evening:
        host, bots = evening.game_in_progress("Ana", "Bo", "Cy", "Di")
        assert evening.ending(host, *bots) == FAIR
        said = "".join(each.output for each in (host, *bots))
        assert not any(news in said for news in ("is away", "looking for the host")), said

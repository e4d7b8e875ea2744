"""A table's servers for SSH and for phones, on real nodes in virtual time."""

import pytest
from msgspec.structs import replace

from coup_protocol import Kind, ProtocolError, Reason, WayIn
from coup_protocol.wire import limits
from coup_protocol.wire.codec import decode, encode
from coup_protocol.wire.ways_in import WaysIn
from tests.simulation.stories import UNTIMED, key_of, still_table
from tests.simulation.world import World

ANAS, BOS, CYS = "ssh://10.0.0.1:2222/", "http://10.0.0.2:7780/", "https://coup.example/"
BAD_URLS = [
    "",
    "ftp://a/",
    "javascript://a/",
    "http://a",
    "http://a/b",
    "http://a/?b",
    "http://a/\n",
    "http://user@a/",
    "http://A/",
    "http://é/",
    "http://a:0/",
    "http://a:65536/",
    "http://a:080/",
    "http://[fe80::1%eth0]/",
    "ssh://-oproxycommand/",
    "ssh://a;reboot/",
    "ssh://\x1b[2j/",
    f"http://{'a' * 254}/",
]


def lobby_of(*guests, **who):
    world = World(**who)
    world.open_table("Ana", timers=UNTIMED)
    for name in guests:
        world.join(name)
    return world, *world.processes


def offer(process, *urls):
    process.node.offer_ways_in(urls)
    process.world.run_for(1)


def send(sender, receiver, *ways):
    """Past the sender's own checks."""
    links, sender.is_honest = sender.node_state.links, False
    link = links.callers[key_of(receiver)] if sender.scene.hosting else sender.node._role.host_link
    links.send(link, WaysIn(ways))
    sender.work()
    sender.world.run_for(1)


def urls(process):
    return [way.url for way in process.scene.ways_in]


def test_everybody_hears_of_each_way_in_and_whose_it_is():
    world, ana, bo, cy = lobby_of("Bo", "Cy")
    offer(bo, BOS)
    offer(ana, ANAS)
    late = world.join("Dee", seated=False)
    world.run_for(1)
    ways = WayIn(key_of(ana), ANAS), WayIn(key_of(bo), BOS)
    assert [each.scene.ways_in for each in (ana, cy, late, bo)] == [ways] * 3 + [ways[::-1]]
    offer(bo, CYS)
    offer(ana)
    assert [urls(each) for each in world.processes] == [[CYS]] * 4


def test_a_guest_cannot_offer_for_another_machine():
    _, ana, bo, cy = lobby_of("Bo", "Cy")
    send(bo, ana, WayIn(key_of(ana), ANAS), WayIn(key_of(cy), CYS), WayIn(key_of(bo), BOS))
    assert urls(ana) == urls(cy) == [BOS]


def test_a_host_cannot_tell_a_guest_what_the_guest_serves():
    _, ana, bo = lobby_of("Bo")
    send(ana, bo, WayIn(key_of(bo), BOS), WayIn(key_of(ana), ANAS))
    assert urls(bo) == [ANAS]


@pytest.mark.parametrize("url", BAD_URLS)
def test_only_a_host_and_a_port_can_be_read(url):
    with pytest.raises(ProtocolError):
        decode(encode(WaysIn((WayIn(bytes(32), url),))), WaysIn)


def test_a_way_in_has_its_parts():
    for url, parts in {
        "http://a:1/": ("http", "a", 1),
        "ssh://[fd00::1]:65535/": ("ssh", "[fd00::1]", 65535),
        CYS: ("https", "coup.example", None),
    }.items():
        assert decode(encode(WaysIn((WayIn(bytes(32), url),))), WaysIn).ways[0].parts == parts


def test_a_bad_url_is_never_sent_and_is_refused_if_it_comes():
    _, ana, bo = lobby_of("Bo")
    offer(bo, *BAD_URLS, BOS, BOS)
    assert (urls(ana), bo.notices) == ([BOS], [])
    send(bo, ana, WayIn(key_of(bo), "ssh://a;reboot/"))
    assert (urls(ana), [notice.reason for notice in bo.notices]) == ([BOS], [Reason.MALFORMED])


def test_spectators_cannot_crowd_out_a_player_or_pass_the_limits():
    world, ana, bo = lobby_of("Bo")
    for number in range(limits.MAX_WAYS_IN // limits.MAX_OWN_WAYS_IN + 1):
        watcher = world.join(f"Tv {number}", seated=False)
        send(watcher, ana, *(WayIn(key_of(watcher), f"http://tv{number}:{n}/") for n in (1, 2, 3)))
    offer(bo, BOS)
    offer(ana, ANAS)
    assert urls(ana)[:5] == [ANAS, BOS, "http://tv0:1/", "http://tv0:2/", "http://tv1:1/"]
    assert (len(urls(ana)), urls(watcher)) == (limits.MAX_WAYS_IN, urls(ana))
    send(bo, ana, *[WayIn(key_of(bo), CYS)] * (limits.MAX_WAYS_IN + 1))
    assert [notice.reason for notice in bo.notices] == [Reason.MALFORMED]


def test_an_address_on_loopback_stays_on_its_own_computer():
    _, ana, bo = lobby_of("Bo")
    offer(ana, "http://127.0.0.1:7780/", ANAS)
    offer(bo, "http://[::1]:7780/", "http://localhost/")
    assert urls(ana) == ["http://127.0.0.1:7780/", ANAS]
    assert urls(bo) == ["http://[::1]:7780/", "http://localhost/", ANAS]


def test_a_guest_s_way_in_outlives_the_host_and_the_host_s_does_not():
    world = still_table(4)
    ana, *guests = world.processes
    for process, url in zip(world.processes, (ANAS, BOS, CYS), strict=False):
        offer(process, url)
    assert urls(guests[2]) == [ANAS, BOS, CYS]
    ana.crash()
    assert world.run_until(lambda: world.host)
    world.run_for(3)
    assert [sorted(urls(guest)) for guest in guests] == [[BOS, CYS]] * 3


@pytest.mark.parametrize("going", ["leave", "crash"])
def test_a_way_in_goes_with_its_machine(going):
    world, ana, bo, cy = lobby_of("Bo", "Cy")
    offer(bo, BOS)
    assert urls(cy) == [BOS]
    getattr(bo, going)()
    world.run_for(limits.SILENCE + 1)
    assert urls(ana) == urls(cy) == []


def test_nothing_goes_to_or_from_the_internet():
    world, ana, bo, cy = lobby_of("Bo", "Cy", invited=["Cy"])
    post, crossed = world.network._post, []

    def listen(end, data):
        if data and (CYS.encode() in data or (end.process is cy and b"waysin" in data)):
            crossed.append(data)
        post(end, data)

    world.network._post = listen
    for process, url in (ana, ANAS), (bo, BOS), (cy, CYS):
        offer(process, url)
    assert crossed == []
    send(cy, ana, WayIn(key_of(cy), CYS))
    send(ana, cy, WayIn(key_of(ana), ANAS))
    assert len(crossed) == 2
    assert (urls(ana), urls(bo), urls(cy)) == ([ANAS, BOS], [BOS, ANAS], [CYS])


def test_phones_do_not_hide_that_no_guest_could_take_over():
    world, ana, bo = lobby_of("Bo")
    world.join("Cy", Kind.SSH)
    world.run_for(limits.SILENCE)
    assert ana.scene.can_hand_over
    # Bo is listed where nothing answers, as behind a firewall.
    book = ana.node_state.addresses.entries
    book[key_of(bo)] = replace(book[key_of(bo)], address="10.0.0.99")
    assert world.run_until(lambda: not ana.scene.can_hand_over, 20)

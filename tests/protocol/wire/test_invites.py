from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coup_protocol import ProtocolError, Reason
from coup_protocol.net import DEFAULT_RELAYS, Address, parse_relay
from coup_protocol.wire import invite as invites
from coup_protocol.wire.invite import Invite, find_invite
from coup_protocol.wire.places import NUMBERED_RELAYS, is_public

KEY, SECRET = Random(1).randbytes(32), Random(2).randbytes(16)
INVITE = Invite(KEY, SECRET, DEFAULT_RELAYS)
WORD = str(INVITE)
LONGEST_NAME = "z" * 26 + ".org"


def fault_in(text):
    with pytest.raises(ProtocolError) as raised:
        Address.parse(text)
    assert WORD[10:30] not in str(raised.value)
    return raised.value.problem.reason


def test_this_version_writes_and_reads_the_invites_that_earlier_ones_did():
    kept = {
        "coup11zx9dy31u7d555ydjgl7brr61xnbm0jfc476luuer3lj6hjknu25cbi"
        "4rw9wvuk42lb8m5vssrbj2jbq4": INVITE,
        "coup1qcbt4311la801e9pgtyokjty5g6kvg3civeyc6lc8b12j3z79rill32"
        "qlq82gvkra2ug73mhpz21zhx40db5pyi0bwbx1xsdih07j2ss6e": Invite(
            KEY, SECRET, ("https://relay.example.org/", "http://203.0.113.5:3340/")
        ),
        "coup1z9sn5ydnajdlysz9ymb712f4r9tfe8rf3nkmr75jy79jj94q1wnmo3q"
        "tmqn33u81rkvrlz32355ivw6w0vqf3mvzwz12v3co14sp22mtdzgj5lq7kp2": Invite(
            KEY, SECRET, (), ("203.0.113.5:40000", "[2001:db8::5]:7717")
        ),
    }
    for word, invite in kept.items():
        assert (str(invite), find_invite(word)) == (word, invite)


def test_a_replaced_invite_differs_near_its_start():
    assert str(INVITE._replace(secret=SECRET[::-1]))[:12] != WORD[:12]


@pytest.mark.parametrize("filler", [b"\0", b"\xff"])
@pytest.mark.parametrize(
    ("relays", "addresses"),
    [
        (NUMBERED_RELAYS, ()),
        ((f"https://{LONGEST_NAME}:8443/",), ()),
        (("http://[2001:db8::1]/",), ()),
        (("http://10.0.0.1:1/", "https://10.0.0.2:65535/", "http://localhost:3340/"), ()),
        ((), ("223.255.255.255:65535", "[3fff:ffff:ffff:ffff:ffff:ffff:ffff:ffff]:7717")),
    ],
)
def test_an_invite_is_one_short_word_that_holds_everything(filler, relays, addresses):
    invite = Invite(filler * 32, filler * 16, tuple(map(parse_relay, relays)), addresses)
    word = str(invite)
    assert word.isalnum()
    assert len(word) <= 120
    assert find_invite(word) == invite
    assert str(Address.parse(word)) == word


def test_relays_that_do_not_fit_are_left_out_from_the_last():
    relays = tuple(f"https://relay-{number}.example.org/" for number in range(3))
    assert find_invite(str(Invite(KEY, SECRET, relays))).relays == relays[:1]


@pytest.mark.parametrize(
    "pasted",
    [
        WORD.upper(),
        WORD.capitalize(),
        *(f"{left}{WORD}{right}" for left, right in ('""', "“”", "``", "<>", "()", "**", "__")),
        f"« {WORD} »",
        f"{WORD}.",
        f"\ufeff {WORD}\r\n",
        f"{WORD[:3]}\n{WORD[3:]}",
        f"{WORD[:40]}\r\n  {WORD[40:]}",
        f"{WORD[:40]}-\n{WORD[40:]}",
        f"│ {WORD[:60]} │\n│ {WORD[60:]} │",
        f"{WORD[:30]}\u200b{WORD[30:60]}\xad{WORD[60:]}",
        f"coup join {WORD}",
        f"$ coup watch '{WORD}' --name Bo",
        f"invite: {WORD}",
        f"[20:15] Ana: coup2night? Paste {WORD}, à tout de suite !",
        "".join(chr(ord(letter) + 0xFEE0) for letter in WORD),
    ],
)
def test_an_invite_survives_a_chat_app(pasted):
    address = Address.parse(pasted)
    assert (address.is_invite, str(address)) == (True, WORD)


def test_every_cut_is_told_as_one():
    for length in range(18, len(WORD)):
        assert fault_in(f"coup join {WORD[:length]}") is Reason.INVITE_CUT
    for start in range(1, len(WORD) - 40):
        assert fault_in(WORD[start:]) is Reason.INVITE_CUT


@pytest.mark.parametrize("more", [".Come", "-Ana"])
def test_a_damaged_invite_with_words_after_it_is_no_address(more):
    assert fault_in(WORD[:70] + more) is Reason.INVITE_CUT
    assert fault_in(WORD[9:] + more) is Reason.INVITE_CUT


def test_every_wrong_character_is_told_as_a_mistake():
    for place, right in enumerate(WORD):
        for wrong in set("0123456789abcdefghijklmnopqrstuvwxyz") - {right}:
            assert fault_in(WORD[:place] + wrong + WORD[place + 1 :]) is Reason.INVITE_MISTYPED


@pytest.mark.parametrize("later", ["coup2" + WORD[5:-4], "coup1" + "z" * 111])
def test_an_invite_of_a_later_version_asks_for_an_upgrade(later):
    assert fault_in(later + invites._checksum(later)) is Reason.INVITE_TOO_NEW


@pytest.mark.parametrize(
    "name", ["coup1", "coupe", "coup1.local", "coup1livingroomserver.example.org", "a1" * 16]
)
def test_a_machine_with_a_name_like_an_invite_is_still_an_address(name):
    assert Address.parse(name) == (name, 7717)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("0123456789abcdefghijklmnopqrstuvwxyz", min_size=75, max_size=110))
def test_a_made_up_invite_is_refused_or_names_places_that_can_be_called(body):
    word = "coup1" + invites._DIGITS[len(body) - 75] + body
    try:
        invite = find_invite(word + invites._checksum(word))
    except ProtocolError as error:
        reason = error.problem.reason
    else:
        reason = Reason.INVITE_TOO_NEW
        assert invite.relays or invite.addresses
        assert all(map(is_public, invite.addresses))
        assert find_invite(str(invite))[:2] == invite[:2]
    assert reason is Reason.INVITE_TOO_NEW


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("relay.example.org", "https://relay.example.org/"),
        (' "HTTPS://Relay.Example.org:443/"\r\n', "https://relay.example.org/"),
        ("http://203.0.113.5:3340", "http://203.0.113.5:3340/"),
        ("http://[2001:DB8:0::1]:80", "http://[2001:db8::1]/"),
        ("https://café.example", "https://xn--caf-dma.example/"),
        *((url, url) for url in DEFAULT_RELAYS),
        (DEFAULT_RELAYS[0].removesuffix("./"), DEFAULT_RELAYS[0]),
    ],
)
def test_a_relay_is_read_as_people_type_it(typed, url):
    assert parse_relay(typed) == url


@pytest.mark.parametrize(
    "typed",
    [
        *("", "https://", "ftp://a.org", "203.0.113.5:3340", "a.org:3340", "http://a.org:0"),
        *("http://a.org:65536", "http://a.org/relay", "http://me:pw@a.org", "http://a.org?x"),
        *("http://203.0.113", "http://a..org", "http://a b", "http://[fe80::1%25e]", "a" * 9999),
    ],
    ids=lambda typed: typed[:20],
)
def test_a_bad_relay_is_refused_with_an_example(typed):
    with pytest.raises(ProtocolError, match="write it like https://"):
        parse_relay(typed)


def test_a_relay_whose_name_would_not_fit_is_refused():
    with pytest.raises(ProtocolError, match="does not fit into an invite"):
        parse_relay(f"https://relays.{LONGEST_NAME}")


@pytest.mark.parametrize(
    "address",
    [
        *("192.168.1.2:1", "10.1.1.1:1", "100.64.0.1:1", "127.0.0.1:1", "169.254.169.254:80"),
        *("224.0.0.1:1", "255.255.255.255:1", "[::1]:1", "[::ffff:a00:1]:1", "[fd00::1]:1"),
        *("[fe80::1]:1", "example.org:1", "203.0.113.5", "http://203.0.113.5/", ""),
    ],
)
def test_only_a_public_address_is_passed_on(address):
    assert not is_public(address)
    assert is_public("203.0.113.5:1")

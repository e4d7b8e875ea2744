import pytest

from coup_protocol import ProtocolError, Reason
from coup_protocol.net import Address


@pytest.mark.parametrize(
    ("typed", "host", "port"),
    [
        ("192.168.1.20", "192.168.1.20", 7717),
        ("192.168.1.20:80", "192.168.1.20", 80),
        ("  192.168.1.20 : 65535\r\n", "192.168.1.20", 65535),
        ("\ufeff192.168.1.20\u200b\xa0", "192.168.1.20", 7717),
        ("１９２.１６８.１.２０：８０", "192.168.1.20", 80),
        ("coup join 192.168.1.20:80", "192.168.1.20", 80),
        ("'[::1]:80'", "::1", 80),
        ("::1", "::1", 7717),
        ("[ ::1 ]", "::1", 7717),
        ("FE80:0::1%eth0", "fe80::1%eth0", 7717),
        ("[fe80::1%3]:80", "fe80::1%3", 80),
        ("ana-laptop.local:80", "ana-laptop.local", 80),
        ("café", "café", 7717),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, host, port):
    address = Address.parse(typed)
    assert address == (host, port)
    assert Address.parse(str(address)) == address


@pytest.mark.parametrize(
    "typed",
    [
        *("", " ", ":80", "host:", "host:0", "host:65536", "host:http", "host:80:80", "two words"),
        *("192.168.1", "192.168.1.256", "192.168.1.20.", "192,168,1,20", "192.168.1.20 80"),
        *("[::1", "[]", "[host]", "::1::2", "::1%", "::1%a/b", "http://host", "a..b", "a" * 64),
        "a." * 5000,
    ],
    ids=lambda typed: typed[:20],
)
def test_a_slip_is_refused_with_an_example(typed):
    with pytest.raises(ProtocolError, match=r"write it like 192\.168") as raised:
        Address.parse(typed)
    assert raised.value.problem.reason is Reason.BAD_ADDRESS

"""The tests that every transport must pass, for iroh's streams through a relay."""

import os

import pytest

from coup_protocol import net
from coup_protocol.core.config import Online
from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.net.transport.internet import InternetTransport
from coup_protocol.wire import limits
from coup_protocol.wire.places import endpoint_address
from tests.protocol.net.test_transports import (  # noqa: F401 (pytest collects them from here)
    Ends,
    connected,
    one_and_other,
    test_a_caller_who_was_never_accepted_is_hung_up_on,
    test_a_stream_outlasts_the_listening,
    test_a_writer_is_held_back_until_the_other_end_reads,
    test_an_abort_is_noticed_at_the_other_end,
    test_both_ends_know_the_listeners_certificate,
    test_bytes_go_both_ways_in_order,
    test_what_is_written_before_closing_arrives,
)
from tests.support.sessions import eventually


@pytest.fixture
def uses_tls():
    return InternetTransport.uses_tls


@pytest.fixture
async def ends(online, relay, club):
    online.deny_udp(1)
    table = Online(os.urandom(16), os.urandom(16), (relay,), {})
    dialler, listener = InternetTransport(), InternetTransport()
    for transport in dialler, listener:
        club.push_async_callback(transport.aclose)
        await transport.go_online([relay])
        transport.follow(table)
    key = SigningKey(listener.secret_key).public
    return Ends(dialler, listener, net.Address(endpoint_address(key), 0))


async def test_an_end_that_never_reads_holds_no_connection_for_ever(club, ends, monkeypatch):
    writer, reader = await connected(club, ends)
    monkeypatch.setattr(limits, "SILENCE", 0.1)
    reader.wire.pause_reading()
    writer.wire.write(bytes(2**23))
    await eventually(lambda: writer.is_closed and not ends.dialler._endpoints._pumps)
    reader.wire.resume_reading()

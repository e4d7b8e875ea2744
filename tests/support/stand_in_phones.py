"""A server for phones that listens nowhere, for the tests of what a terminal shows."""

import os
from pathlib import Path
from random import Random

from coup_protocol import Kind, ProtocolError, Reason, net
from coup_tui.client.backend import Backend
from coup_tui.client.phones import Phones

URL, OTHER_URL = "http://192.168.100.200:7780/", "http://10.8.0.2:7780/"


class StandInPhones(Phones):
    can_serve = True
    names = ()

    def __init__(self, *urls, is_open=False):
        """With no `urls`, its port is taken."""
        self._urls, self._is_open = list(urls), is_open

    @property
    def url(self):
        return self._urls[0] if self._is_open else ""

    @property
    def has_other_addresses(self):
        return self._is_open and len(self._urls) > 1

    async def open(self):
        if not self._urls:
            raise ProtocolError(Reason.PORT_IN_USE, detail="7780")
        self._is_open = True

    def next_address(self):
        self._urls.append(self._urls.pop(0))


def backend_with(phones):
    folder, entropy = net.Folder(Path(os.environ["COUP_HOME"])), Random(0).randbytes
    return Backend(folder, think=0, bind="127.0.0.1", port=0, entropy=entropy, phones=phones)


async def join_by_phone(address, name, folder):
    profile = net.Profile(name, net.Folder(folder / name), Kind.SSH, on_phone=True)
    return await net.join(profile, address, discovery=False)

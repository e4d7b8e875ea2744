"""A relay on a site of an `Internet`, in plain HTTP.

It is the real `iroh-relay` if `make relay` has built it or it is on the PATH. Otherwise, or with
`COUP_STAND_IN_RELAY=1`, it is the stand-in.
"""

import os
import shutil
import sys
from pathlib import Path

from tests.support.terminal import wait_until

PORT = 3340  # that of `iroh-relay --dev`


def real_relay():
    """The path of the real program, if the tests are to use it."""
    if os.environ.get("COUP_STAND_IN_RELAY"):
        return None
    return shutil.which(Path(sys.prefix, "iroh-relay/bin/iroh-relay")) or shutil.which("iroh-relay")


class Relay:
    def __init__(self, internet, site):
        self.site = site
        self.url = f"http://{internet.address(site)}:{PORT}"
        self._internet = internet
        self._process = None

    def start(self):
        """Also after `kill`. It returns once the relay listens."""
        stand_in = ("python", "-m", "tests.support.stand_in_relay", PORT)
        command = (real, "--dev") if (real := real_relay()) else stand_in
        self._process = self._internet.serve(self.site, *command)
        wait_until(lambda: self._internet.listens(self.site, self._process, PORT))

    def kill(self):
        """Its callers are told at once. To have it fall silent: `internet.cut(relay.site)`."""
        self._process.kill()
        self._process.wait()

"""The two things that asyncssh has no public way to do, and the check that they still can be done.

Nothing is let in if a hook is lost: `Login` aborts, and the refusals are asyncssh's own options.
"""

from collections.abc import Callable
from copy import copy
from typing import Any

import asyncssh
from asyncssh import SSHServerChannel, SSHServerConnection

from coup_tui.ssh import ServerError

SERIES = "2.25"  # the releases whose source this was written against, as in pyproject.toml

_ON_VARIABLE = "_process_env_request"
_ON_AGENT = "_process_auth_agent_req_at_openssh_dot_com_request"
INTERNALS = (
    (SSHServerConnection, "send_userauth_success"),
    (SSHServerConnection, "send_userauth_failure"),
    (SSHServerChannel, _ON_VARIABLE),
    (SSHServerChannel, _ON_AGENT),
)


def check_asyncssh() -> None:
    """Raises ServerError. Installing another package can replace asyncssh despite our bounds."""
    version = asyncssh.__version__
    if not version.startswith(f"{SERIES}.") or not all(hasattr(*each) for each in INTERNALS):
        advice = f"run `pip install --force-reinstall --no-deps 'asyncssh=={SERIES}.*'` for Coup"
        raise ServerError(f"Coup cannot host over SSH with this asyncssh ({version}): {advice}.")


def check_each_success(connection: SSHServerConnection, is_enough: Callable[[], bool]) -> None:
    """Let a proven key be only half of a login, so that a password can follow it (RFC 4252, 5.1).

    asyncssh asks about a key before the client has signed with it, and says nothing afterwards.
    """
    succeed = connection.send_userauth_success

    async def succeed_if_enough() -> None:
        if is_enough():
            await succeed()
        else:
            connection.send_userauth_failure(partial_success=True)

    connection.send_userauth_success = succeed_if_enough  # type: ignore[method-assign]


def watch_requests(
    channel: SSHServerChannel[bytes],
    on_variable: Callable[[str, str], object],
    on_agent: Callable[[], object],
) -> None:
    """asyncssh refuses a variable or an agent without a word, to the guest or to us."""

    def watch(name: str, tell: Callable[..., object], strings: int) -> None:
        handle = getattr(channel, name)

        def watched(packet: Any) -> object:
            unread = copy(packet)
            tell(*(unread.get_string().decode(errors="replace") for _ in range(strings)))
            return handle(packet)

        setattr(channel, name, watched)

    watch(_ON_VARIABLE, on_variable, strings=2)
    watch(_ON_AGENT, on_agent, strings=0)

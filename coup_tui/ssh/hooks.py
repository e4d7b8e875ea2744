"""The two things that asyncssh has no public way to do. Nothing is let in if a hook is lost."""

from collections.abc import Callable
from typing import Any

from asyncssh import SSHServerChannel, SSHServerConnection
from asyncssh.packet import SSHPacket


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


def intercept_requests(
    channel: SSHServerChannel[bytes],
    set_variable: Callable[[str, str], bool],
    refuse_agent: Callable[[], None],
) -> None:
    """asyncssh would keep any number of variables, and refuse an agent without a word."""

    def on_variable(packet: SSHPacket) -> bool:
        name, value = (packet.get_string().decode(errors="replace") for _ in range(2))
        return set_variable(name, value)

    def on_agent(packet: SSHPacket) -> bool:
        refuse_agent()
        return False

    handlers: Any = channel
    handlers._process_env_request = on_variable
    handlers._process_auth_agent_req_at_openssh_dot_com_request = on_agent

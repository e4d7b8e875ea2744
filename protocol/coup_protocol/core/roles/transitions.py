"""Every legal change of role. A node has one role at a time, and changes it only by this table.

A role never makes the next one. It sets its `event`, and once it has returned, the node looks the
pair up here and makes the next role, with the event's fields as its arguments.

A node starts as Hosting if it opens a table, as Arriving if it joins one, and as Searching if it
resumes after a crash. `Stopped` ends it, in any role. No row leads from Following to Hosting:
only an election makes a host.
"""

from collections.abc import Callable

from msgspec.structs import astuple

from coup_protocol.core.roles.base import Elected, HostFound, HostLost, Role, RoleEvent
from coup_protocol.core.roles.following import Arriving, Following
from coup_protocol.core.roles.hosting import Hosting
from coup_protocol.core.roles.searching import Searching

TRANSITIONS: dict[tuple[type[Role], type[RoleEvent]], Callable[..., Role]] = {
    (Arriving, HostFound): Following,  # the first call is answered with a welcome
    (Following, HostLost): Searching,  # the host is out of reach, distrusted, or voted out
    (Searching, HostFound): Following,  # the old host, or a new one, answers
    (Searching, Elected): Hosting,  # its campaign has the votes
    (Hosting, HostLost): Searching,  # its term is over
    (Hosting, HostFound): Following,  # it meets the host that the others have chosen
}


def next_role(role: Role, event: RoleEvent) -> Role:
    for (before, cause), after in TRANSITIONS.items():
        if isinstance(role, before) and isinstance(event, cause):
            return after(role.node_state, *astuple(event))
    raise RuntimeError(f"{type(event).__name__} is not legal while {type(role).__name__}")

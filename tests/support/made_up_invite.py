"""A real table on loopback that only seems to be on the internet, for tests of what is shown."""

from msgspec.structs import replace

from coup_protocol import Route
from coup_tui.client.table_flow import TableFlow

LONGEST_INVITE = "coup1" + ("abcdefghjk" * 12)[:115]
RELAY = "https://relay.example.org"


class SeemsOnline:
    """A session whose scene has more in it than its table has said."""

    def __init__(self, session, **fields):
        self._session, self._listeners = session, []
        self._fields = {"relays": (RELAY,), "invite": LONGEST_INVITE} | fields
        self.replacements = 0

    def __getattr__(self, name):
        return getattr(self._session, name)

    @property
    def scene(self):
        return replace(self._session.scene, **self._fields)

    def subscribe(self, on_change, on_notice=None):
        self._listeners.append(on_change)
        unsubscribe = self._session.subscribe(on_change, on_notice)
        return lambda: (self._listeners.remove(on_change), unsubscribe())

    def change(self, **fields):
        self._fields |= fields
        for on_change in list(self._listeners):
            on_change()

    def set_routes(self, **by_name):
        """Each is a kind and a round trip."""
        named = (member for member in self.scene.lobby.members if member.name in by_name)
        self.change(routes={m.machine: Route(m.machine, *by_name[m.name]) for m in named})

    def replace_invite(self):
        self.replacements += 1
        self.change(invite=f"coup1number{self.replacements}")

    async def attended(self, front):
        """A front end's task."""
        return await front.attend(TableFlow(self))

"""`coup host --headless`, which also prints each player's route whenever it changes."""

from coup_protocol import net
from coup_tui.cli import main
from tests.support.patching import patch

_host = net.host


async def host(*arguments, **options):
    session, told = await _host(*arguments, **options), {}

    def tell():
        for member in session.scene.lobby.seated:
            route = session.scene.routes.get(member.machine)
            if route and route.kind != told.get(member.name):
                told[member.name] = route.kind
                print(f"route of {member.name}: {route.kind}", flush=True)

    session.subscribe(tell, lambda problem: None)
    return session


if __name__ == "__main__":
    patch(net, "host", host)
    main()

"""Who has come, gone, changed name or changed seat, in sentences."""

from collections.abc import Iterator

from coup_protocol import Member, Scene
from coup_tui.client.evening import ordinal
from coup_tui.client.seating import place_in_line
from coup_tui.text import Line, _, fill, say

_Key = tuple[bytes, str]


class LobbyNews:
    """What one viewer has been told of the others."""

    def __init__(self, scene: Scene) -> None:
        self._told = scene

    def take(self, scene: Scene) -> list[Line]:
        """What has changed since the last call."""
        told, self._told = self._told, scene
        return [] if scene.ended else list(_changes(told, scene))


def _changes(told: Scene, scene: Scene) -> Iterator[Line]:
    before, now = _members(told), _members(scene)
    gone = [member for key, member in before.items() if key not in now]
    bots = [member for member in gone if member.added]
    for member in gone:
        if not member.added:
            yield _about(_("{name} has left the table."), member)
    for key, member in now.items():
        earlier = before.get(key)
        sits_down = member.seated and not (earlier and earlier.seated)
        if member.added:
            continue
        if sits_down and bots:
            bot = say(bots.pop().name, "bold")
            yield _about(_("{bot} gives up its seat to {name}."), member, bot=bot)
        elif member == scene.me:
            continue
        elif (place := place_in_line(member, scene)) and not place_in_line(earlier, told):
            yield _about(_("{name} is {place} in line for a seat."), member, place=ordinal(place))
        elif earlier is None:
            yield _about(_("{name} joins the table."), member)
        elif member.seated != earlier.seated:
            yield _about(_("{name} sits down.") if sits_down else _("{name} now watches."), member)
        elif member.name != earlier.name:
            yield _about(_("{before} is now called {name}."), member, before=earlier.name)


def _members(scene: Scene) -> dict[_Key, Member]:
    """Not by id, which a new host gives afresh."""
    return {(m.machine, m.name if m.added else ""): m for m in scene.lobby.members}


def _about(sentence: str, member: Member, **fields: Line | str) -> Line:
    return fill(sentence, name=say(member.name, "bold"), **fields)

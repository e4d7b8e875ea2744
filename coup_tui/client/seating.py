"""Who sits where in the next game: the owner's controls, a new name, and the line for seats."""

from functools import partial
from random import sample

from coup_engine.bots import LEVELS
from coup_engine.rules import MAX_SEATS, MIN_SEATS
from coup_protocol import Kind, Member, Scene
from coup_protocol.net import Session
from coup_protocol.wire.limits import MAX_NAME
from coup_protocol.wire.text import clean_name, looks_like
from coup_tui.client.front_end import FrontEnd, TextQuestion
from coup_tui.client.rows import Row, levels
from coup_tui.text import _, say


def old_host_reason(scene: Scene) -> str:
    """Why a control that 0.1.0 lacks is off, or nothing."""
    return _("Off: the host runs Coup 0.1.0, which cannot do this.") if scene.has_old_host else ""


def place_in_line(member: Member | None, scene: Scene) -> int:
    """From 1, or 0 for somebody who is not waiting for a seat."""
    queue = scene.evening.queue
    if member is None or member.seated or member.machine not in queue:
        return 0
    return queue.index(member.machine) + 1


def sit_row(session: Session) -> Row:
    """For a member of the table."""
    scene = session.scene
    seated = scene.lobby.seated
    if scene.me in seated:
        return Row(say(_("Stand up and watch")), choose=partial(session.sit, False), id="sit")
    if place_in_line(scene.me, scene):
        return Row(say(_("Leave the line")), choose=partial(session.sit, False), id="sit")
    row = Row(say(_("Sit down and play")), choose=partial(session.sit, True), id="sit")
    if len(seated) < MAX_SEATS:
        return row
    if scene.has_old_host or not any(member.added for member in seated):
        row = row._replace(label=say(_("Get in line for a seat")))
    return row.off(old_host_reason(scene))


def start_rows(session: Session) -> list[Row]:
    """One row if the owner is ready, and could have a game at once but for some others."""
    scene = session.scene
    late = [member for member in scene.lobby.seated if not member.ready]
    is_enough = len(scene.lobby.seated) - len(late) >= MIN_SEATS
    if not (scene.owns_lobby and late and is_enough) or scene.me in late or scene.lobby.playing:
        return []
    label = _("Start without {name}") if len(late) == 1 else _("Start without {count} players")
    row = Row(
        say(label.format(name=late[0].name, count=len(late))),
        choose=session.start_without_unready,
        help=_("Whoever is not ready watches this game, and may sit down again."),
        id="start",
    )
    return [row.off(old_host_reason(scene))]


def shuffle_row(session: Session) -> Row:
    def shuffle() -> None:
        order = before = [member.id for member in session.scene.lobby.seated]
        while order == before and len(before) > 1:  # The same order would look like a dead key.
            order = sample(before, len(before))
        session.set_seats(tuple(order))

    text = _("Draws the order of play at random.")
    row = Row(say(_("Shuffle the seats")), choose=shuffle, help=text, id="shuffle")
    return row.off(old_host_reason(session.scene))


def rename_row(session: Session, front: FrontEnd) -> Row:
    def fault_of(name: str) -> str | None:
        scene = session.scene
        for member in scene.lobby.members:
            if member != scene.me and looks_like(name, member.name):
                return _("{name} is at this table already: pick another.").format(name=member.name)
        return None

    async def ask() -> None:
        text = _("Your name at the table, in up to {limit} characters.").format(limit=MAX_NAME)
        before = session.scene.me.name if session.scene.me else ""
        question = TextQuestion(_("Name"), text, MAX_NAME, before, check=fault_of)
        if (typed := await front.ask_text(question)) and (name := clean_name(typed)) != before:
            session.rename(name)
            front.change_setting("name", name)

    text = _("Your wins stay with you.")
    row = Row(say(_("Change my name")), choose=ask, help=text, id="rename")
    return row.off(old_host_reason(session.scene))


def member_rows(session: Session, front: FrontEnd, member: Member) -> list[Row]:
    """What this player may do about one member."""
    scene = session.scene
    rows = [rename_row(session, front)] if member == scene.me else []
    if not scene.owns_lobby:
        return rows
    if member.added and member.level in LEVELS:  # No step would lead back to a plug-in.
        level = Row(say(_("Level")), id="level")
        rows.append(level.offering(levels(), member.level, partial(session.set_level, member.id)))
    if member.seated and len(scene.lobby.seated) > 1:
        rows.append(_seat_row(session, member).off(old_host_reason(scene)))
    if member.seated and member != scene.me and member.kind is not Kind.BOT:
        text = _("They watch, and may sit down again.")
        bench = Row(
            say(_("Bench")), choose=partial(session.bench, member.id), help=text, id="bench"
        )
        rows.append(bench.off(old_host_reason(scene)))
    if member not in (scene.me, scene.lobby.member_at(scene.lobby.host)):
        remove = partial(_remove, session, front, member)
        rows.append(Row(say(_("Remove")), choose=remove, id="remove"))
    return rows


def _seat_row(session: Session, member: Member) -> Row:
    def move_to(seat: int) -> None:
        order = [other.id for other in session.scene.lobby.seated if other.id != member.id]
        session.set_seats((*order[:seat], member.id, *order[seat:]))

    seated = session.scene.lobby.seated
    numbers = {seat: say(str(seat + 1), "bold") for seat in range(len(seated))}
    row = Row(say(_("Seat")), help=_("Turns go down the list of seats."), id="seat")
    return row.offering(numbers, seated.index(member), move_to)


async def _remove(session: Session, front: FrontEnd, member: Member) -> None:
    title, text = _("Remove this player?"), _("{name} will have to leave the table.")
    text = text.format(name=member.name)
    if session.scene.invite:
        text += " " + _("The invite lets them back in, until you replace it.")
    if member.added or await front.confirm(title, text, _("Remove"), _("Keep")):
        session.remove(member.id)

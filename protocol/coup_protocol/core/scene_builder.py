"""The one place where what a machine knows becomes what its screen and its bots may see."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from coup_engine.events import Event
from coup_engine.view import View
from coup_protocol.core.judge.verdicts import fairness_of
from coup_protocol.core.local.replica import Replica
from coup_protocol.core.roles.base import Role, Stopped
from coup_protocol.core.scene import Absence, Fairness, GameScene, Scene
from coup_protocol.core.state.lobby_rules import grant
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.wire.evening import Evening
from coup_protocol.wire.frames import StepAway
from coup_protocol.wire.invite import Invite
from coup_protocol.wire.lobby import Kind
from coup_protocol.wire.messages import MoreTime

STAND_IN = "normal"  # plays for somebody who has stepped away


class BotQuestion(NamedTuple):
    game: bytes
    seat: int
    number: int
    name: str
    level: str
    view: View
    events: Sequence[Event]


def scene_of(node_state: NodeState, role: Role, ending: Stopped | None) -> Scene | None:
    lobby, me = node_state.lobby, node_state.me
    if lobby is None:
        return None
    own, hosting = lobby.member_at(me), role.is_host and not ending
    if own and node_state.running_game and not role.has_host:  # No host can show it in the lobby.
        lobby = grant(lobby, own, StepAway(node_state.autopilot))
    return Scene(
        lobby=lobby,
        me=lobby.member_at(me),
        game=_game_scene(node_state, node_state.game, hosting) if node_state.game else None,
        chat=node_state.chat.lines,
        chat_count=node_state.chat.count,
        hosting=hosting,
        contact=role.contact,
        may_go_on=ending is None and role.grace_is_over and node_state.has_player({me}),
        ended=ending is not None,
        problem=ending.problem if ending else None,
        can_hand_over=role.can_hand_over,
        relays=node_state.endpoints.relays,
        invite=_as_word(node_state.endpoints.invite_to(lobby.host)),
        routes=node_state.endpoints.routes,
        lacks_relay=node_state.endpoints.lacks_relay,
        ways_in=node_state.ways_in,
        evening=Evening() if role.has_old_host else node_state.evening,
        has_old_host=role.has_old_host,
    )


def bot_questions(node_state: NodeState, game: Replica) -> Iterator[BotQuestion]:
    """What this machine's bots are being asked."""
    for seat in filter(game.seats.is_asked, game.seats.secrets):
        if level := _level(node_state, game, seat):
            view, name = game.seats.view(seat), game.referee.start.players[seat].name
            assert view.question
            events = game.seats.seat_view(seat).events
            yield BotQuestion(game.id, seat, view.question.number, name, level, view, events)


@lru_cache(maxsize=1)
def _as_word(invite: Invite | None) -> str:
    return str(invite or "")


def _level(node_state: NodeState, game: Replica, seat: int) -> str | None:
    player, wish = game.referee.start.players[seat], node_state.config.wish
    if seat != game.seats.own_seat:
        return node_state.levels.get(player.name, STAND_IN)
    if wish is None or wish.kind is Kind.BOT:
        return node_state.config.own_level or STAND_IN
    return STAND_IN if node_state.autopilot else None


def _fairness(node_state: NodeState, game: Replica, hosting: bool) -> Fairness:
    referee, name_of = game.referee, game.referee.verified.name_of
    old, unreached = [], []
    for key in sorted(node_state.old_copies) if not referee.start.is_witnessed else ():
        if member := node_state.joined_lobby.member_at(key):
            old.append(member.name)
        elif key in referee.roster.original_machines:
            old.append(name_of(key))
    if game.is_witnessed and not hosting and referee.play.state.turn.number:
        reached = {node_state.me, referee.roster.host, *game.direct.heard_at}
        unreached = [name_of(key) for key in referee.roster.machines if key not in reached]
    return replace(fairness_of(referee), old_copies=tuple(sorted(old)), unreached=tuple(unreached))


def _absences(node_state: NodeState, game: Replica, hosting: bool) -> dict[int, Absence]:
    """A machine that only the host cannot reach plays on through the others, so is not shown."""
    players, playing_on = game.referee.start.players, set(game.direct.linked)
    if hosting:
        playing_on.update(*(link.status.reaches for link in node_state.links if link.status))
    elif game.direct.is_relayed:
        playing_on.add(node_state.me)
    return {
        seat: absence
        for seat, absence in game.deadlines.absences(game.referee).items()
        if absence.stalling or players[seat].machine not in playing_on
    }


def _calls(node_state: NodeState, game: Replica) -> dict[str, Mapping[int, bool]]:
    own = node_state.joined_lobby.member_at(node_state.me) if game.calls.own else None
    others = game.calls.others if game.report else {}
    return {**others, own.name: game.calls.own} if own else dict(others)


def _game_scene(node_state: NodeState, game: Replica, hosting: bool) -> GameScene:
    referee, seats, play = game.referee, game.seats, game.referee.play
    seat = seats.own_seat if game.is_witnessed else None  # if it may change the clock
    return GameScene(
        id=game.id,
        players=referee.start.players,
        timers=referee.start.timers,
        view=seats.view(seats.own_seat),
        events=seats.seat_view(seats.own_seat).events,
        fairness=_fairness(node_state, game, hosting),
        asked=seats.is_asked(seats.own_seat),
        countdown=game.deadlines.countdown(referee),
        dealing=() if play.state.question else tuple(sorted(play.waiting)),
        absences=_absences(node_state, game, hosting),
        dropped=play.dropped,
        asked_to_open=seats.is_asked_to_open,
        report=game.report,
        went_on_alone=referee.roster.went_on_alone,
        pause=game.deadlines.pause(referee),
        pauses_left=0 if seat is None else play.clock.pauses_left(seat),
        more_times_left=0 if seat is None else play.clock.more_times_left(seat),
        may_ask_more_time=seat is not None and play.allows(MoreTime(game.id, seat, play.after)),
        clock_notes=game.clock_notes.notes,
        calls=_calls(node_state, game),
    )

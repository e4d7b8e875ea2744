"""Leaving a table: who depends on this machine, what its going costs, and the question about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from coup_protocol import Kind, Member, Scene
from coup_tui.client.backend import Backend
from coup_tui.client.front_end import Answer, FrontEnd
from coup_tui.text import _, listed, ngettext, say, text_of

if TYPE_CHECKING:
    from coup_tui.client.prompt_controller import TableSession

_BOTS_NAMED = 3


class Departure(NamedTuple):
    """The other members of a table, by what becomes of them if this machine goes."""

    scene: Scene
    on_phones: Sequence[Member]
    over_ssh: Sequence[Member]
    bots: Sequence[Member]
    staying: Sequence[Member]

    @classmethod
    def of(cls, scene: Scene, backend: Backend) -> "Departure":
        others = [member for member in scene.lobby.members if member != scene.me]
        machine = scene.me.machine if scene.me else scene.lobby.host
        on_phones = [m for m in others if m.is_on_phone and m.name in backend.phones.names]
        remote = [m for m in others if m.kind is Kind.SSH and not m.is_on_phone]
        over_ssh = remote if backend.ssh.url else []
        bots = [m for m in others if m.added and m.machine == machine]
        staying = [m for m in others if m not in (*on_phones, *over_ssh, *bots)]
        return cls(scene, on_phones, over_ssh, bots, staying)

    @property
    def heirs(self) -> list[Member]:
        """Those whose machines could host next. A phone's can, and an SSH guest's never does."""
        players = (member for member in self.staying if member.seated and not member.added)
        able = [m for m in players if m.kind is not Kind.SSH or m.is_on_phone]
        return able if self.scene.can_hand_over else []

    @property
    def ends_table(self) -> bool:
        return self.scene.hosting and not self.heirs

    @property
    def people_staying(self) -> list[Member]:
        return [member for member in self.staying if member.kind is not Kind.BOT]

    @property
    def people_cut_off(self) -> list[Member]:
        return [*self.on_phones, *self.over_ssh, *(self.people_staying if self.ends_table else ())]

    @property
    def is_needed(self) -> bool:
        """Whether some person would lose the table, or the bots that they play against."""
        return bool(self.people_cut_off or (self.bots and self.people_staying))


async def ask_to_leave(
    front: FrontEnd, session: "TableSession", away_hint: str = "", *, quitting: bool = False
) -> bool:
    """Whether the player leaves now. One whom the table needs may give up only the seat instead.

    `away_hint` says how to let a bot play for a while. `quitting` ends the program too.
    """
    departure, flow = Departure.of(session.scene, front.backend), front.table_flow
    scene, is_in_game = departure.scene, _is_in_game(departure.scene)
    is_seated = bool(scene.me and scene.me.seated)
    keeper = flow if flow and is_seated and departure.is_needed and not flow.stands_up else None
    if session.is_solo and is_in_game:
        title, text = _solo_question(quitting)
    elif is_in_game:
        title, text = _("Leave this game?"), cost_in_game(departure, "" if keeper else away_hint)
    elif scene.ended or not (departure.is_needed or (departure.people_staying and not quitting)):
        return True
    else:
        title, text = _("Leave the table?"), cost_between_games(departure)
    title, leave = (_("Quit Coup?"), _("Quit")) if quitting else (title, _("Leave"))
    if keeper is None:
        return await front.confirm(title, text, leave, _("Stay"))
    text = f"{text}\n\n{_offer(scene)} {_next_owner(scene)}".rstrip()
    answer = await front.choose(title, text, leave, _("Keep the table running"), _("Stay"))
    if answer is Answer.OTHER:
        keeper.give_up_seat()
        if is_in_game:  # Between games, `keeping_note` says it.
            front.announce(_("This window keeps the table running: leave it open."))
    return answer is Answer.YES


def keeping_note(scene: Scene, backend: Backend) -> str:
    """For somebody who has no seat, and whose machine the table needs. Otherwise empty."""
    if scene.ended or not scene.me or scene.me.seated or not Departure.of(scene, backend).is_needed:
        return ""
    return _("This window keeps the table running: leave it open.")


def cost_in_game(departure: Departure, away_hint: str = "") -> str:
    scene, sentences = departure.scene, []
    if _holds_cards(scene):
        out = _(
            "You will be out of this game for good, and your cards go back to the Court unseen."
        )
        sentences.append(out)
    elif not (departure.ends_table or departure.is_needed):
        sentences.append(_("You hold no cards, so the game goes on without you."))
    sentences += _who_goes_too(departure)
    if departure.ends_table:
        sentences.append(
            _("No other machine can be reached to take over as host, so the game ends.")
        )
    else:
        sentences.append(_early_end(departure))
        if scene.hosting and any(heir.kind is not Kind.BOT for heir in departure.heirs):
            sentences.append(_("Another player's machine takes over as host."))
        sentences.append(_lost_invite(scene))
    sentences.append(away_hint if _holds_cards(scene) else "")
    return " ".join(filter(None, sentences))


def cost_between_games(departure: Departure) -> str:
    sentences = _who_goes_too(departure)
    if departure.ends_table:
        sentences.append(
            _("No other machine can be reached to take over as host, so the table breaks up.")
        )
    elif departure.people_staying:
        sentences += [_("The table stays open without you."), _lost_invite(departure.scene)]
    return " ".join(filter(None, sentences))


def _solo_question(quitting: bool) -> tuple[str, str]:
    text = _("It ends here, with no winner, and cannot be resumed.")
    if quitting:
        text = _("This game is kept: you can resume it from the home screen.")
    return _("Abandon this game?"), text


def _offer(scene: Scene) -> str:
    if _holds_cards(scene):
        return _("Or keep the table running: a bot finishes this game for you, and then you watch.")
    return _("Or keep the table running: you give up your seat, and only watch.")


def _next_owner(scene: Scene) -> str:
    """The lobby is run from a seat."""
    others = tuple(member for member in scene.lobby.members if member != scene.me)
    owner = replace(scene.lobby, members=others).owner if scene.owns_lobby else None
    return _("{name} then runs the lobby.").format(name=owner.name) if owner else ""


def _who_goes_too(departure: Departure) -> list[str]:
    over_ssh = ngettext(
        "{names} plays over SSH on this machine, and loses the seat.",
        "{names} play over SSH on this machine, and lose their seats.",
        len(departure.over_ssh),
    )
    on_phones = ngettext(
        "{names} plays on a phone that this machine serves, and loses the seat.",
        "{names} play on phones that this machine serves, and lose their seats.",
        len(departure.on_phones),
    )
    bots = ngettext(
        "The bot {names} leaves with you.", "The bots {names} leave with you.", len(departure.bots)
    )
    if len(departure.bots) > _BOTS_NAMED:
        bots = _("The {count} bots leave with you.").format(count=len(departure.bots))
    groups = (
        (over_ssh, departure.over_ssh),
        (on_phones, departure.on_phones),
        (bots, departure.bots),
    )
    return [
        sentence.format(names=text_of(listed([say(member.name) for member in members])))
        for sentence, members in groups
        if members
    ]


def _early_end(departure: Departure) -> str:
    """Empty if the game would go on, or is decided already."""
    game = departure.scene.game
    if game is None or game.view.state.winner is not None:
        return ""
    staying = {member.machine for member in departure.staying}
    left = [game.players[s] for s in game.view.state.playing if game.players[s].machine in staying]
    if len(left) == 1:
        return _("That leaves only {name}, who wins.").format(name=left[0].name)
    return "" if left else _("That ends the game.")


def _lost_invite(scene: Scene) -> str:
    return _("The invite stops working when you go.") if scene.hosting and scene.invite else ""


def _is_in_game(scene: Scene) -> bool:
    return not scene.ended and scene.game is not None and scene.game.report is None


def _holds_cards(scene: Scene) -> bool:
    if not (scene.game and _is_in_game(scene)):
        return False
    view = scene.game.view
    return view.seat in view.state.playing and view.state.winner is None

"""What leaving a running game does, to be said before it is done."""

from coup_protocol import Scene
from coup_tui.text.i18n import _


def leave_question(scene: Scene, solo: bool) -> tuple[str, str]:
    """A title and a text."""
    if solo:
        return _("Abandon this game?"), _("It ends here, with no winner, and cannot be resumed.")
    game = scene.game
    if game and game.view.seat in game.view.state.playing and game.view.state.winner is None:
        text = _(
            "You will be out of this game for good, and your cards go back to the Court unseen. "
            "For a short break, stay and press z: a bot then plays for you."
        )
    else:
        text = _("You hold no cards, so the game goes on without you.")
    if scene.hosting:
        text += " " + _("Another player's machine takes over as host.")
        if any(member.added for member in scene.lobby.members):
            text += " " + _("The bots that you added leave with you.")
    return _("Leave this game?"), text

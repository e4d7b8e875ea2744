"""The prompt of somebody with no cards, who may call the latest claim true or a bluff."""

from coup_protocol import GameScene, Scene
from coup_tui.client.calls import call_line, open_claim, own_calls
from coup_tui.client.prompts.base import Prompt, PromptContext, Reply, choice
from coup_tui.text import _, fill, joined, say


def with_call(
    context: PromptContext, scene: Scene, game: GameScene, usual: Prompt, is_asked: bool
) -> Prompt:
    """The `usual` prompt, or in its place the open claim, or with the call that was made."""
    if (claim := open_claim(game)) is None:
        return usual
    if is_asked:
        name = context.narrator.name(claim.event.seat)
        title = fill(_("Your call: is {name} bluffing?"), name=name)
        choices = (choice(Reply.CALL_TRUE, _("It is true")), choice(Reply.CALL_BLUFF, _("A bluff")))
        notes = (
            _("Calls are kept from the players, and scored in the results."),
            _("Kept secret until the results."),
        )
        note = tuple(say(each, "muted") for each in notes)
        return Prompt(title, context.narrator.tell(claim.event), choices, note)
    if (is_true := own_calls(scene, game).get(claim.number)) is None:
        return usual
    called = call_line(claim, is_true, context.narrator)
    notes_with_call = (joined([called, each], say("  ")) for each in usual.note)
    return usual._replace(note=(*notes_with_call, called))

"""The prompt's place while no move is asked of the player."""

from coup_engine import Move, Verb
from coup_engine import events as e
from coup_engine import questions as q
from coup_protocol import Contact, GameScene, Pause, Scene
from coup_tui.client.notices import LOST_CONTACT, NO_RELAY
from coup_tui.client.prompts.base import Prompt, PromptContext, Reply, choice
from coup_tui.client.table_status import prospect
from coup_tui.text import N_, PRICES, Line, _, card, fill, joined, say, toned

_DOINGS: dict[type[q.Question], str] = {
    q.ChooseAction: N_("{name} is choosing an action."),
    q.AnswerChallenge: N_("{name} is challenged, and must show a card."),
    q.LoseCard: N_("{name} is choosing a card to lose."),
    q.ChooseKeep: N_("{name} is choosing what to keep."),
    q.ChooseShow: N_("{name} is choosing a card to show."),
    q.Judge: N_("{name} is looking at the card."),
}
_TIPS = (
    N_("You may claim any character, whether you have it or not."),
    N_("A challenge costs a card: the liar's, or the challenger's."),
    N_("Lose both cards and you are out. The last player left wins."),
    N_("Save {coup} coins for a coup: nothing can stop it."),
)
_TURNS_WITH_TIPS = 12


def waiting(
    context: PromptContext, scene: Scene, game: GameScene, held: Move | None = None
) -> Prompt:
    state, question = game.view.state, game.view.state.question
    if state.winner is not None:
        title = context.narrator.tell(e.Won(state.winner))
        if game.report:
            done = say(_("Next: every hand, and every bluff."))
            return Prompt(title, done, note=(context.hints.see_results,))
        audit = say(_("The deal is being audited…"))
        return Prompt(title, audit, note=context.waiting_for(game.dealing))
    if game.report:
        return Prompt(say(_("The game has been stopped")))
    if state.turn.number == 0:
        title = say(_("The draft") if question else _("The deal"))
    elif state.turn.actor == game.view.seat:
        doubted = isinstance(question, q.ChallengeWindow) and not question.claim.blocks
        title = say(_("Will they believe you?") if doubted else _("Your action"))
    else:
        title = fill(_("{name} is playing"), name=context.narrator.name(state.turn.actor))
    if question is None:
        text = context.situation() or say(_("Every machine shuffles the cards, and proves it."))
        text = joined([text, _absent(context, game)], say(" "))
        return Prompt(title, text, note=context.waiting_for(game.dealing))
    seats = tuple(seat for seat in question.seats if seat != game.view.seat)
    doing: Line = ()
    if seats and type(question) in _DOINGS:
        doing = fill(_(_DOINGS[type(question)]), name=context.narrator.name(seats[0]))
    asides = [_absent(context, game), _held(context, game, held)]
    asides = asides if any(asides) else [_aside(context, scene)]
    text = joined([context.situation(), doing, *asides], say(" "))
    return Prompt(title, text, note=context.waiting_for(seats or game.dealing))


def _absent(context: PromptContext, game: GameScene) -> Line:
    if not game.absences:
        return ()
    names = context.some_of(tuple(game.absences))
    return toned(
        fill(_("Not answering, and dropped unless back in time: {names}."), names=names), "danger"
    )


def _held(context: PromptContext, game: GameScene, held: Move | None) -> Line:
    if held and game.dealing:
        waits = say(_("Your answer is played once the cards are shuffled.") + " ")
        return waits + context.hints.take_answer_back
    if held and held.verb is Verb.BLOCK:
        block = _("Unless somebody challenges, you then block as {card}.")
        return fill(block, card=card(held.cards[0])) + say(" ") + context.hints.take_answer_back
    return ()


def _aside(context: PromptContext, scene: Scene) -> Line:
    state = context.view.state
    if context.view.seat is None:
        return (
            say(news, "good") if (news := prospect(scene)) else toned(context.hints.react, "muted")
        )
    if scene.game and context.me in scene.game.dropped:
        text = _("You were dropped, as the table had no answer from you for {seconds} s.")
        line = say(text.format(seconds=f"{scene.game.timers.grace:g}"), "danger")
        is_seated = scene.me and scene.me.seated
        return line + (say(" " + _("You play in the next game."), "good") if is_seated else ())
    if not state.seats[context.me].influence:
        out = say(_("You are out, and may stay to watch."))
        return toned(joined([out, context.hints.react], say(" ")), "muted")
    if isinstance(state.question, q.ChooseAction) and state.turn.number <= _TURNS_WITH_TIPS:
        tips = [say(_(tip).format(**PRICES)) for tip in _TIPS]
        tips += filter(None, [context.hints.ask_why])
        return toned(tips[(state.turn.number - 1) % len(tips)], "italic muted")
    return ()


def stepped_away(context: PromptContext, scene: Scene, game: GameScene) -> Prompt:
    usual = waiting(context, scene, game)
    text = joined([context.hints.take_seat_back, toned(context.situation(), "muted")], say(" "))
    return usual._replace(title=say(_("A bot is playing your seat")), text=text)


def passing(context: PromptContext, usual: Prompt) -> Prompt:
    """The `usual` prompt of a player who passes until it concerns them."""
    ways = [say(each, "bold good") for each in (_("Passing until it concerns you."), _("Passing."))]
    notes = [joined([way, context.hints.stop_passing], say(" ")) for way in ways]
    return usual._replace(note=(joined([notes[0], usual.note[-1]], say("   ")), *notes))


def paused(context: PromptContext, pause: Pause, may_resume: bool) -> Prompt:
    if pause.seat == context.view.seat:
        title = say(_("You have paused the game"))
    else:
        title = fill(_("{name} has paused the game"), name=context.narrator.name(pause.seat))
    text = say(_("It goes on when a player resumes it, or when the pause runs out."))
    return Prompt(title, text, (choice(Reply.RESUME, _("Resume the game")),) * may_resume)


def out_of_reach(context: PromptContext, scene: Scene, game: GameScene) -> Prompt:
    words = LOST_CONTACT.get(scene.contact, LOST_CONTACT[Contact.OUTNUMBERED])
    title, text = _(words.title), _(words.advice)
    if scene.lacks_relay:
        text = _(NO_RELAY)
    elif context.is_table_of_two:
        text = _("Check your network. The game goes on as soon as you two are in touch again.")
    elif scene.may_go_on and scene.contact is Contact.SEARCHING:
        text = _("Check your network. If the others have played on, your seat is lost by now.")
    gone = context.some_of(tuple(game.absences))
    told = joined([gone and fill(_("Out of reach: {names}."), names=gone), say(text)], say(" "))
    if not scene.may_go_on:
        return Prompt(say(title), told)
    cost = say(_("the game then counts for nobody"))
    if context.is_table_of_two:
        go_on = choice(Reply.GO_ON, _("End the game"), cost)
    else:
        dropped = say(_("they are dropped for good, and the game counts for nobody"))
        go_on = choice(Reply.GO_ON, _("Go on without them"), dropped, cost)
    wait = choice(Reply.WAIT, _("Keep waiting"))
    return Prompt(say(title), told, (go_on, wait), start=1, urgent=True)


def seed_question(context: PromptContext, game: GameScene) -> Prompt:
    why = _(
        "Dropped from the game: {names}. Your seed shows every card that you saw, and a cheating "
        "host could fake an absence to get it while the others play on."
    )
    if context.is_table_of_two:
        why = _(
            "Dropped from the game: {names}. Your seed shows every card that you saw, and a "
            "cheating host could fake an absence to get it."
        )
    choices = (
        choice(Reply.OPEN_SEED, _("Open it"), say(_("if you know that the game is over"))),
        choice(Reply.KEEP_SEED, _("Keep it closed"), say(_("the proofs still hold"))),
    )
    title = say(_("Open your seed for the audit?"))
    return Prompt(
        title, fill(why, names=context.some_of(game.dropped)), choices, start=1, urgent=True
    )

"""One game: its story as it happens, and each prompt as a question."""

import asyncio
import time
from functools import partial
from typing import NamedTuple

from coup_engine import Move, Verb, View
from coup_engine.questions import ChallengeWindow, ChooseAction
from coup_protocol import Contact, Countdown
from coup_tui.client import table_status
from coup_tui.client.notices import game_warning
from coup_tui.client.prompt_controller import PromptController, TableSession, Topic
from coup_tui.client.prompts.base import Choice, Hints, Reply
from coup_tui.client.table_status import Command
from coup_tui.plain import sentences
from coup_tui.plain.commands import word_for
from coup_tui.plain.dialogue import Dialogue
from coup_tui.plain.extras import word_of
from coup_tui.plain.game_words import GameWords
from coup_tui.plain.questions import NumberedQuestion, Option, labelled, sentence
from coup_tui.plain.sentences import spoken
from coup_tui.plain.story import PlainStory
from coup_tui.plain.transcript import Transcript
from coup_tui.text import _, card, listed, say, text_of

_HURRY_SECONDS = 5  # are left when the player is reminded
# A cheating host can choose when these are asked, to catch a line that was meant for a move.
_FOR_GOOD = (Reply.OPEN_SEED, Reply.GO_ON)


class _Situation(NamedTuple):
    """What is told when it changes. Whom the game waits for is told only on request."""

    contact: Contact = Contact.TOGETHER
    is_away: bool = False
    holds_answer: bool = False
    absent: tuple[int, ...] = ()


class PlainGame:
    def __init__(
        self, session: TableSession, dialogue: Dialogue, transcript: Transcript, bell: bool
    ) -> None:
        back, away = word_for("back"), word_for("away")
        hints = Hints(
            take_seat_back=say(_("Type {word} to take it back.").format(word=away)),
            take_answer_back=say(_("Type {word} to take that back.").format(word=back)),
            stop_passing=say(_("Type {word} to take that back.").format(word=back)),
            ask_why=say(_("Type {word} to have a turn explained.").format(word=word_of("why"))),
        )
        self.controller = PromptController(session, hints, self.permits)
        self.controller.offers_calls = False  # A question after each claim would drown the story.
        self._dialogue, self._bell = dialogue, bell
        self._transcript = transcript
        self._say = dialogue.console.say
        self._story = PlainStory(self.controller, transcript)
        self.words = GameWords(self.controller, dialogue, transcript, self._story)
        self._situation = _Situation()
        self._countdown: Countdown | None = None  # of the open topic
        self._has_told_sides = self._has_offered_calls = self._is_paused = False
        self._passing_offered_at: Topic | None = None
        self._topic: Topic | None = None
        self._reminder: asyncio.TimerHandle | None = None

    def permits(self, move: Move) -> bool:
        return True

    async def play(self) -> None:
        """Until `tell_news` raises."""
        try:
            while True:
                option = await self._dialogue.ask(self.question)
                topic = self._topic
                if option.value not in _FOR_GOOD or await self._is_sure(option):
                    self.controller.choose(topic, option.value)
                if option.value is Reply.WAIT:
                    self._say(_("The table waits."))
        finally:
            self._cancel_reminder()

    async def _is_sure(self, option: Option) -> bool:
        intro = [labelled(option.label, option.details), _("That cannot be undone. Are you sure?")]
        return await self._dialogue.confirm(intro, _("I am sure"), _("Not now"))

    def tell_news(self) -> None:
        controller = self.controller
        controller.follow()
        game = controller.game
        self._story.tell()
        if not self._has_told_sides and (sides := list(sentences.sides(game))):
            self._has_told_sides = True
            self._transcript.tell(*sides)
        self._tell_situation()
        self._offer_words()

    def _offer_words(self) -> None:
        """Those that have only now become of use."""
        rows, is_paused = self.words.rows(), bool(self.controller.game.pause)
        if is_paused and not self._is_paused and Command.PAUSE in rows:
            self._say(_("Type {word} to go on. Any player may.").format(word=word_of("resume")))
        self._is_paused = is_paused
        if self.words.may_call and not self._has_offered_calls:
            self._has_offered_calls = True
            words = {name: word_of(name) for name in ("true", "bluff", "skip", "restart")}
            calls = _("After any claim, type {true} or {bluff}: the results score your calls.")
            ends = _("Or type {skip} to go to the end, or {restart} for a new game.")
            self._say(calls.format(**words), ends.format(**words) * (Command.SKIP in rows))

    def _tell_situation(self) -> None:
        controller, before = self.controller, self._situation
        scene, game = controller.scene, controller.game
        is_away = table_status.has_stepped_away(scene)
        holds_answer = bool(controller.held and controller.held.is_shown)
        now = self._situation = _Situation(scene.contact, is_away, holds_answer, (*game.absences,))
        if is_away and not before.is_away:
            self._dialogue.withdraw()
        if controller.is_over:
            return
        for seat in before.absent:
            if seat not in now.absent and seat in game.view.state.playing:
                self._transcript.tell(_("{name} is back.").format(name=game.players[seat].name))
        if before.contact is not now.contact is Contact.TOGETHER:
            self._transcript.tell(_("The game goes on."))
        elif now not in (before, _Situation()) and not controller.prompt.urgent:
            self.words.tell_waiting()
        elif now.contact is not before.contact:  # A question is open, and stays so.
            self._transcript.tell(game_warning(scene))

    def question(self) -> NumberedQuestion | None:
        controller, prompt, game = self.controller, self.controller.prompt, self.controller.game
        self._follow_topic()
        if not prompt.urgent or controller.is_over:
            return None
        title, text = sentence(text_of(prompt.title)), text_of(prompt.text)
        intro = [line for line in (title, text) if not self._transcript.just_told(line)]
        if isinstance(game.view.question, ChooseAction) and not controller.aiming:
            intro += [sentences.hand(game), *sentences.sides(game)]
        if game.countdown:
            intro.append(next(sentences.time_left(game)))
        # As a choice, it would lengthen most questions, and make "pass" fit two.
        choices = [each for each in prompt.choices if each.answer is not Reply.KEEP_PASSING]
        outro = ""
        if len(choices) < len(prompt.choices) and self._passing_offered_at in (None, self._topic):
            self._passing_offered_at = self._topic
            outro = _("Or type {word}, to pass until it concerns you.")
        return NumberedQuestion(
            (game.id, controller.topic, controller.aiming),
            intro,
            [_option(choice, game.view, isinstance(controller.aiming, Move)) for choice in choices],
            outro=outro.format(word=word_of("autopass")),
            on_late=partial(self._tell_if_too_late, controller.topic),
        )

    def _tell_if_too_late(self, topic: Topic | None, option: Option) -> bool:
        controller, remarks = self.controller, len(self.controller.remarks)
        if topic != controller.topic:
            controller.choose(topic, option.value)  # It plays nothing, as that topic is closed.
            self._story.tell()
        return len(controller.remarks) > remarks

    def _follow_topic(self) -> None:
        """Ring for a new topic, and keep the reminder in step with its timer."""
        topic = self.controller.topic if self.controller.prompt.urgent else None
        is_new = topic != self._topic
        countdown = None if topic is None else self.controller.game.countdown
        if is_new and topic is not None and self._bell:
            self._dialogue.console.ring()
        if countdown != self._countdown or is_new:
            self._cancel_reminder()
            if countdown and not is_new:
                self._tell_time()  # A timer starts late for a player who has just come back.
            if countdown and countdown.length > 2 * _HURRY_SECONDS:
                delay = countdown.ends - _HURRY_SECONDS - time.monotonic()
                self._reminder = asyncio.get_running_loop().call_later(delay, self._remind)
        self._topic, self._countdown = topic, countdown

    def _cancel_reminder(self) -> None:
        if self._reminder:
            self._reminder.cancel()

    def _tell_time(self) -> None:
        self._say(next(sentences.time_left(self.controller.game)))

    def _remind(self) -> None:
        self._tell_time()
        if self.controller.game.may_ask_more_time:
            self._say(_("Type {word} for more time.").format(word=word_of("extend")))


def _option(choice: Choice, view: View, confirms: bool) -> Option:
    """After the first round, an action still says its effect and risk, but not who blocks it."""
    answer, label, state = choice.answer, choice.label, view.state
    details = choice.details[0]
    if choice.explanation and not choice.is_barred:
        details = choice.explanation[0 if state.turn.number <= len(state.seats) else 1]
    verb = answer.verb if isinstance(answer, Move) and answer.target is None else answer
    words = verb.value if isinstance(verb, Verb) else ""
    if isinstance(answer, Move) and verb is Verb.KEEP:
        label = listed([card(each) for each in answer.cards])
    if answer is Reply.GO_ON:
        words = "go on"
    is_attacked = state.turn.target == view.seat and not state.turn.block
    if confirms:
        words += f" {_('no') if answer is Reply.BACK else _('yes')}"
    elif isinstance(view.question, ChallengeWindow) and not is_attacked:  # "Do you believe Bo?"
        words += f" {_('yes') if verb is Verb.PASS else _('no')}"
    return Option(text_of(label), answer, spoken(details), words, choice.is_barred)

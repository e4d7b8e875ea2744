"""The open question as a page has it: its choices, and the few buttons beside its title."""

from collections.abc import Callable
from functools import partial

from coup_engine import Move, Verb, View
from coup_protocol.wire.limits import MORE_TIME
from coup_tui.client.coach import ask_coach
from coup_tui.client.early_question import asked_early
from coup_tui.client.prompt_controller import PromptController, Topic
from coup_tui.client.prompts.base import Answer, Choice, Reply
from coup_tui.client.races import is_racing
from coup_tui.client.table_status import has_stepped_away
from coup_tui.text import Line, _
from coup_tui.web.views.base import Buttons, Json
from coup_tui.web.views.front_end import PageFrontEnd

_QUESTIONS_KEPT = 3  # whose buttons may still be on a slow page
_TONES: dict[Verb | Reply, str] = {
    Verb.CHALLENGE: "danger",
    Reply.CALL_BLUFF: "danger",
    Reply.CALL_TRUE: "good",
    Reply.RESUME: "gold",
}


class PromptPart:
    def __init__(
        self, front: PageFrontEnd, controller: PromptController, on_answer: Callable[[], None]
    ) -> None:
        self._front, self._controller, self._on_answer = front, controller, on_answer
        self._shown_for: Topic | None = None  # the question for which hidden cards were asked for
        self._advised_on: Topic | None = None
        self._advice: Line = ()
        self._offered: dict[Topic | None, Buttons] = {}

    def follow(self) -> None:
        controller = self._controller
        question = asked_early(controller.session.scene.game or controller.game).view.question
        is_shown = question is not None and question.number == self._shown_for
        controller.hidden = self._front.hides_cards and not is_shown
        controller.follow()

    def draw(self, buttons: Buttons) -> Json:
        controller = self._controller
        prompt, topic, game = controller.prompt, controller.topic, controller.game
        topic_id = f"{game.id[:4].hex()}:{topic}"
        id = f"{topic_id}:{controller.aiming}"
        choices = self._choices(buttons, id)
        if isinstance(topic, int) and not choices:  # They would show the hidden cards.
            choices.append(buttons.add(f"{id}:show", _("Show cards"), partial(self._show, topic)))
        note = prompt.note[0] if controller.aiming else () if prompt.urgent else prompt.note[-1]
        more_time = _("+{seconds} s").format(seconds=f"{MORE_TIME:g}")
        return {
            "id": id,
            "topic": topic_id,
            "isUrgent": prompt.urgent,
            "title": prompt.title,
            "text": prompt.text,
            "note": note,
            "advice": self._advice if self._is_advised and not controller.hidden else (),
            "choices": choices,
            "aside": self._aside(buttons, id),
            "moreTime": game.may_ask_more_time
            and buttons.add(f"{topic_id}:time", more_time, controller.session.ask_more_time),
        }

    async def advise(self) -> None:
        """The coach thinks once for a question, however often it is asked."""
        controller, topic = self._controller, self._controller.topic
        if not self._may_be_advised:
            self._front.warn(
                _("Ask the coach when you have a choice to make, and your cards are showing.")
            )
        elif not self._is_advised:
            self._advised_on, self._advice = topic, ()
            if advice := await ask_coach(controller):
                self._advice = advice[0]
            elif self._advised_on == topic:
                self._advised_on = None
            self._front.changed()

    @property
    def _may_be_advised(self) -> bool:
        return isinstance(self._controller.topic, int) and not self._controller.hidden

    @property
    def _is_advised(self) -> bool:
        return self._advised_on is not None and self._advised_on == self._controller.topic

    def _choices(self, buttons: Buttons, id: str) -> list[Json]:
        """Those of earlier questions still take a tap: it plays nothing, and is told so."""
        controller, prompt, own = self._controller, self._controller.prompt, Buttons()
        topic, picks_seat = controller.topic, isinstance(controller.aiming, Verb)
        choices = [
            own.add(f"{id}:{place}", each.label, partial(self._choose, topic, each.answer))
            | _terms(each, picks_seat)
            for place, each in enumerate(prompt.choices)
        ]
        first = prompt.choices[prompt.start].answer if choices else None
        if not controller.hidden and _is_sure(first, controller.game.view):
            choices[prompt.start]["tone"] = "good"  # A sure way out, where a cursor would start.
        if isinstance(topic, int):
            self._offered = dict([*(self._offered | {topic: own}).items()][-_QUESTIONS_KEPT:])
        for each in (*self._offered.values(), own):
            buttons.presses |= each.presses
        return choices

    def _aside(self, buttons: Buttons, id: str) -> Json | None:
        controller = self._controller
        held = controller.held
        if controller.is_over:
            return None
        if isinstance(controller.aiming, Verb) or (held and held.is_shown):
            return buttons.add(f"{id}:back", _("Back"), controller.back)
        if controller.is_passing:
            return buttons.add("stop passing", _("Stop passing"), controller.back)
        if has_stepped_away(controller.scene):
            return buttons.add("back", _("I'm back"), partial(controller.session.step_away, False))
        if controller.scene.evening.hints and self._may_be_advised and not self._is_advised:
            return buttons.add("coach", _("Coach"), self.advise)
        return None

    def _choose(self, topic: Topic | None, answer: Answer) -> None:
        self._controller.choose(topic, answer)
        self._on_answer()

    def _show(self, topic: Topic) -> None:
        self._shown_for = topic


def _is_sure(first: object, view: View) -> bool:
    """A cursor starts on a challenge only if it is sure, but on a last card's bluff too."""
    return is_racing(first) and not view.is_bluff(first)


def _terms(choice: Choice, picks_seat: bool) -> Json:
    answer = choice.answer
    move = answer if isinstance(answer, Move) else None
    return {
        "details": choice.details[0],
        "coins": choice.coins,
        "gist": choice.gist,
        "isBarred": choice.is_barred,
        "isMinor": answer is Reply.KEEP_PASSING,
        "tone": _TONES.get(answer.verb if isinstance(answer, Move) else answer),
        "cards": move.cards if move else (),
        "seat": move.target if move and picks_seat else None,
    }

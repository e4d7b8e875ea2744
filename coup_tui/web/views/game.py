"""One game: the seats, the story and the prompt."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from itertools import count

from coup_engine import Move, Verb
from coup_engine import events as e
from coup_tui.client import table_status
from coup_tui.client.game_facts import deal_check, piles
from coup_tui.client.help import fairness_paragraphs
from coup_tui.client.highlights import Highlight, highlight_after
from coup_tui.client.notices import ChatCursor, game_warning
from coup_tui.client.prompt_controller import PromptController, Topic
from coup_tui.client.prompts.base import Choice, Hints
from coup_tui.client.rows import Row
from coup_tui.client.seats import ShownSeat
from coup_tui.client.story_feed import StoryFeed, StoryItem
from coup_tui.client.table_flow import Exit, Phase, TableFlow, leave_game_question
from coup_tui.client.table_status import Command, has_stepped_away
from coup_tui.text import Line, _, card, coins, joined, say, text_of
from coup_tui.web.views.base import Buttons, Json
from coup_tui.web.views.dialogs import Dialog
from coup_tui.web.views.front_end import PageFrontEnd
from coup_tui.web.views.sheets import rules_dialog
from coup_tui.web.views.table import TableView, chat_line

_LAST_LOOK = 3.0  # seconds, at the table as the game has left it
_LONGEST_STORY = 2000  # lines
_DRAMATIC = (e.Challenged, e.Proved, e.Conceded, e.Lost, e.Blocked)


class GameView(TableView):
    PHASE = Phase.GAME

    def __init__(self, front: PageFrontEnd, flow: TableFlow) -> None:
        super().__init__(front, flow)
        self._controller = PromptController(flow.session, Hints())
        self._shown_for: Topic | None = None  # the question for which hidden cards were asked for
        self._first_chat = flow.session.scene.chat_count
        self._keys = count()
        self._ending: asyncio.TimerHandle | None = None
        self.reword()

    def reword(self) -> None:
        controller = self._controller
        self._feed = StoryFeed(controller.narrator, controller.scene)
        self._chat = ChatCursor(self._first_chat)
        self._story: list[Json] = []
        self._highlight = Highlight()
        self._update()

    def follow(self) -> None:
        """The dealer's steps come in a rush. The heartbeat shows how far they have got."""
        controller, latest = self._controller, self.session.scene.game
        is_dealing = controller.game.dealing and latest and latest.dealing and not latest.report
        if controller.is_over or not is_dealing:
            self._update()

    def close(self) -> None:
        super().close()
        if self._ending:
            self._ending.cancel()

    def draw(self, buttons: Buttons) -> Json:
        self._catch_up()
        controller = self._controller
        scene, game, hidden = controller.scene, controller.game, controller.hidden
        prompt, targets = self._prompt(buttons)
        # Hidden cards are sent too, to be shown while they are pressed.
        shown = table_status.seats(scene, game, time.monotonic(), hidden=False)
        seats, me = [_seat(seat, targets.get(seat.seat)) for seat in shown], game.view.seat
        timer = game.countdown
        return super().draw(buttons) | {
            "game": {
                "facts": joined(piles(game), say(" · ", "muted")),
                "check": deal_check(game)[0],
                "warning": game_warning(scene),
                "unseen": () if hidden else self._unseen(),
                "isHidden": hidden,
            },
            "seats": seats if me is None else seats[me + 1 :] + seats[:me],
            "hand": None if me is None else seats[me],
            "prompt": prompt,
            "countdown": timer and {"ends": round(timer.ends, 1), "length": timer.length},
        }

    def story(self) -> list[Json]:
        return self._story.copy()

    def rules(self) -> Dialog:
        game = self._controller.game
        return rules_dialog(game.view.state.rules, len(game.players), game.timers)

    def commands(self) -> Sequence[Row]:
        scene, game = self._controller.scene, self._controller.game
        offered = table_status.commands(scene, game, hidden=False, solo=False)
        presses = {Command.FAIRNESS: self._show_fairness, Command.STEP_AWAY: self._toggle_away}
        own = [
            Row(say(label), choose=presses[command], id=label)
            for command, label in offered.items()
            if command in presses
        ]
        return [*own, *super().commands()]

    def leave_question(self) -> tuple[str, str]:
        hint = _("For a short break, stay and choose “{command}”: a bot then plays for you.")
        hint = hint.format(command=_("Step away"))
        return leave_game_question(self._controller.scene, False, hint)

    def _update(self) -> None:
        """The rest waits for a page to be drawn, which a sleeping phone's never is."""
        controller, latest = self._controller, self.session.scene.game
        if controller.held or (latest and latest.report):
            self._catch_up()
        if controller.is_over and self._ending is None:
            lingers = controller.game.view.state.winner is not None
            loop = asyncio.get_running_loop()
            self._ending = loop.call_later(_LAST_LOOK * lingers, self.finish, Exit.CONTINUE)
        self.front.changed()

    def _catch_up(self) -> None:
        controller = self._controller
        question = (self.session.scene.game or controller.game).view.question
        is_shown = question is not None and question.number == self._shown_for
        controller.hidden = self.front.hides_cards and not is_shown
        controller.follow()
        for item in self._feed.take(controller.scene, controller.game):
            if item.is_first:
                self._story, self._highlight = [], Highlight()
            self._tell(item)
        for chat in self._chat.take(controller.scene):
            self._add(chat_line(chat), "chat")

    def _tell(self, item: StoryItem) -> None:
        before, event = self._highlight, item.event
        if event:
            self._highlight = highlight_after(before, event, self._controller.narrator)
        kind = "secret" if isinstance(event, e.Secret) else ""
        if item.line:
            drawn = self._highlight._asdict() | {"isDramatic": isinstance(event, _DRAMATIC)}
            shown = None if self._highlight == before else drawn
            self._add(item.line, "turn" if isinstance(event, e.TurnBegan) else kind, shown)

    def _add(self, line: Line, kind: str, highlight: Json | None = None) -> None:
        if len(self._story) > _LONGEST_STORY:
            del self._story[: _LONGEST_STORY // 2]
        item = {"key": next(self._keys), "line": line, "kind": kind, "highlight": highlight}
        self._story.append(item)

    def _prompt(self, buttons: Buttons) -> tuple[Json, dict[int, str]]:
        """With the ids of the choices that pick a seat."""
        controller = self._controller
        prompt, topic, game = controller.prompt, controller.topic, controller.game
        topic_id = f"{game.id[:4].hex()}:{topic}"
        id = f"{topic_id}:{controller.aiming}"
        choices, targets = [], {}
        for place, choice in enumerate(prompt.choices):
            press = partial(controller.choose, topic, choice.answer)
            choices.append(buttons.add(f"{id}:{place}", choice.label, press) | _terms(choice))
            if isinstance(choice.answer, Move) and choice.answer.target is not None:
                targets[choice.answer.target] = choices[-1]["id"]
        if isinstance(topic, int) and not choices:  # They would show the hidden cards.
            choices.append(buttons.add(f"{id}:show", _("Show cards"), partial(self._show, topic)))
        back = None
        if controller.aiming or (controller.held and controller.held[1].verb is Verb.BLOCK):
            back = buttons.add(f"{id}:back", _("Back"), controller.back)
        elif has_stepped_away(controller.scene) and not controller.is_over:
            back = buttons.add("back", _("I'm back"), self._toggle_away)
        note = prompt.note[0 if controller.aiming else -1]
        drawn = {"title": prompt.title, "text": prompt.text, "note": note}
        state = {"id": id, "topic": topic_id, "isUrgent": prompt.urgent}
        return drawn | state | {"choices": choices, "back": back}, targets

    def _unseen(self) -> Line:
        view = self._controller.game.view
        counts = [
            card(c, short=True) + say(f"\u00a0{view.unseen(c)}")
            for c in view.state.rules.characters
        ]
        return joined([say(_("Unseen"), "muted"), *counts], say("\u2002"))

    def _show(self, topic: Topic) -> None:
        self._shown_for = topic

    def _toggle_away(self) -> None:
        self.session.step_away(not has_stepped_away(self.session.scene))

    async def _show_fairness(self) -> None:
        def body(buttons: Buttons) -> Json:
            return {"paragraphs": [*filter(None, fairness_paragraphs(self._controller.game))]}

        await self.front.ask(Dialog(_("Why this deal is fair"), body))


def _seat(seat: ShownSeat, button: str | None) -> Json:
    return {
        "number": seat.seat,
        "name": seat.name,
        "cards": [{"character": each.character, "isDead": each.dead} for each in seat.cards],
        "coins": seat.coins,
        "purse": text_of(coins(seat.coins)),
        "claims": seat.claims,
        "side": seat.side,
        "tag": seat.tag,
        "status": seat.status,
        "isActive": seat.active,
        "isTargeted": seat.targeted,
        "isOut": seat.out,
        "button": button,
    }


def _terms(choice: Choice) -> Json:
    verb = choice.answer.verb if isinstance(choice.answer, Move) else choice.answer
    return {
        "details": choice.details[0],
        "coins": choice.coins,
        "gist": choice.gist,
        "isBarred": choice.is_barred,
        "isChallenge": verb is Verb.CHALLENGE,
        "cards": choice.answer.cards if isinstance(choice.answer, Move) else (),
    }

"""One game: the seats, the story and the prompt."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

from coup_engine import events as e
from coup_tui.client import table_status
from coup_tui.client.commands import command_rows
from coup_tui.client.explanation import explain
from coup_tui.client.game_facts import deal_check, piles
from coup_tui.client.help import fairness_paragraphs
from coup_tui.client.notices import game_warning
from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.prompts.base import Hints
from coup_tui.client.rows import Row
from coup_tui.client.seats import ShownSeat
from coup_tui.client.story_feed import StoryFeed, StoryItem
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.client.table_status import Command
from coup_tui.client.window_title import window_title
from coup_tui.text import Line, _, card, coins, joined, say, text_of
from coup_tui.web.views.base import Buttons, Json
from coup_tui.web.views.dialogs import Dialog
from coup_tui.web.views.front_end import PageFrontEnd
from coup_tui.web.views.prompt import PromptPart
from coup_tui.web.views.sheets import rules_dialog
from coup_tui.web.views.stage import Stage
from coup_tui.web.views.story import Story
from coup_tui.web.views.table import TableView

_LAST_LOOK = 6.0  # seconds at the table as the game has left it, for its last moments
_REMARK_SECONDS = 3.0  # as a notice, which covers some seats


class GameView(TableView):
    PHASE = Phase.GAME

    def __init__(self, front: PageFrontEnd, flow: TableFlow) -> None:
        super().__init__(front, flow)
        controller = self._controller = PromptController(flow.session, Hints())
        controller.offers_calls = not front.is_screen
        self._stage = Stage(controller.narrator, front.changed)
        self._prompt = PromptPart(front, controller, self._stage.hurry)
        self._first_chat = flow.session.scene.chat_count
        self._ending: asyncio.TimerHandle | None = None
        self._gathering: asyncio.TimerHandle | None = None
        self.reword()

    def reword(self) -> None:
        controller = self._controller
        tip = _("Puzzled? The menu can explain the last turn.")
        controller.hints = Hints(ask_why=say(tip))
        self._feed = StoryFeed(controller.narrator, controller.scene, controller.remarks)
        self.story = Story(self._first_chat)
        self._update()

    def follow(self) -> None:
        """The pages of one process take turns, so those with a question to show come first."""
        loop, delay = asyncio.get_running_loop(), self._controller.news_delay
        if not delay:
            self._update()
        elif not self._gathering or self._gathering.when() > loop.time() + delay:
            self._stop_gathering()
            self._gathering = loop.call_later(delay, self._update)

    def catch_up(self) -> None:
        controller = self._controller
        self._prompt.follow()
        items = list(self._feed.take(controller.scene, controller.game))
        for item in items:
            self._tell(item)
        events = [item.event for item in items if item.event]
        self._stage.add(events, is_retold=any(item.is_first for item in items))
        self.story.add_chat(controller.scene)

    def close(self) -> None:
        super().close()
        self._stage.close()
        self._stop_gathering()
        if self._ending:
            self._ending.cancel()

    def draw(self, buttons: Buttons) -> Json:
        parts, controller = super().draw(buttons), self._controller
        scene, game, hidden = controller.scene, controller.game, controller.hidden
        # Hidden cards are sent too, to be shown while they are pressed.
        shown = table_status.seats(scene, game, time.monotonic(), hidden=False)
        seats, me = [_seat(s, game.players[s.seat].name) for s in shown], game.view.seat
        prompt, timer = self._prompt.draw(buttons), controller.countdown
        if self._ending and not self.front.is_screen:
            on = partial(self.finish, Exit.CONTINUE)
            prompt["aside"] = buttons.add("results", _("Results"), on)
        return parts | {
            "game": {
                "facts": joined(piles(game), say(" · ", "muted")),
                "check": deal_check(game)[0],
                "warning": game_warning(scene),
                "unseen": () if hidden else self._unseen(),
                "isHidden": hidden,
                "isPaused": game.pause is not None,
            },
            "seats": seats if me is None else seats[me + 1 :] + seats[:me],
            "hand": None if me is None else seats[me],
            "stage": self._stage.draw(),
            "prompt": prompt,
            "countdown": timer and {"ends": round(timer.ends, 1), "length": timer.length},
            "tabTitle": window_title(scene, controller.prompt.urgent),
        }

    def rules(self) -> Dialog:
        game = self._controller.game
        return rules_dialog(game.view.state.rules, len(game.players), game.timers)

    def commands(self) -> Sequence[Row]:
        handlers = {
            Command.WHY: self._show_why,
            Command.COACH: self._prompt.advise,
            Command.FAIRNESS: self._show_fairness,
        }
        return [*command_rows(self._controller, handlers).values(), *super().commands()]

    def _update(self) -> None:
        """A sleeping phone is never drawn, and yet its held answer and its passes are played."""
        self._stop_gathering()
        controller, latest = self._controller, self.session.scene.game
        if controller.held or controller.is_passing or (latest and latest.report):
            self.catch_up()
        if controller.is_over and self._ending is None:
            lingers = controller.game.view.state.winner is not None
            loop = asyncio.get_running_loop()
            self._ending = loop.call_later(_LAST_LOOK * lingers, self.finish, Exit.CONTINUE)
        self.front.changed()

    def _stop_gathering(self) -> None:
        if self._gathering:
            self._gathering.cancel()
        self._gathering = None

    def _tell(self, item: StoryItem) -> None:
        if item.is_first:
            self.story.clear()
        if item.line:
            kind = "secret" if isinstance(item.event, e.Secret) else ""
            self.story.add(item.line, "turn" if isinstance(item.event, e.TurnBegan) else kind)
        if item.line in self._controller.remarks:  # A small phone may have no room for the story.
            self.front.warn(text_of(item.line), _REMARK_SECONDS)

    def _unseen(self) -> Line:
        view = self._controller.game.view
        counts = [
            card(c, short=True) + say(f"\u00a0{view.unseen(c)}")
            for c in view.state.rules.characters
        ]
        return joined([say(_("Unseen"), "muted"), *counts], say("\u2002"))

    async def _show_why(self) -> None:
        """It stays as it was when asked, so that it can be read while the game goes on."""
        steps = [
            {"told": step.told, "rule": step.rule, "isTurn": step.is_heading}
            for step in explain(self._controller.game, self._controller.narrator)
        ]
        await self.front.ask(Dialog(_("Why did that happen?"), lambda buttons: {"steps": steps}))

    async def _show_fairness(self) -> None:
        def body(buttons: Buttons) -> Json:
            return {"paragraphs": [*filter(None, fairness_paragraphs(self._controller.game))]}

        await self.front.ask(Dialog(_("Why this deal is fair"), body))


def _seat(seat: ShownSeat, player: str) -> Json:
    return {
        "number": seat.seat,
        "name": seat.name,
        "player": player,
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
    }

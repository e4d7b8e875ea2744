"""A stay at a table: the lobby, each game and its results."""

from contextlib import suppress

from coup_tui.client.front_end import FrontEnd
from coup_tui.client.leaving import ask_to_leave
from coup_tui.client.table_flow import Exit, Phase, TableFlow
from coup_tui.client.table_status import prospect
from coup_tui.plain import extras
from coup_tui.plain.between_games import BetweenGames
from coup_tui.plain.commands import word_for
from coup_tui.plain.console import EndOfInput
from coup_tui.plain.dialogue import Dialogue, PhaseOver
from coup_tui.plain.game import PlainGame
from coup_tui.plain.lobby import PlainLobby
from coup_tui.plain.results import PlainResults
from coup_tui.plain.transcript import Transcript
from coup_tui.text import _, fill, listed, say, text_of


class PlainTable:
    def __init__(self, flow: TableFlow, front: FrontEnd, dialogue: Dialogue) -> None:
        self._session, self._front, self._dialogue = flow.session, front, dialogue
        self._say = dialogue.console.say
        self._transcript = Transcript(flow.session, dialogue)
        between = BetweenGames(flow, front, dialogue, self._transcript, self._leave)
        self._lobby, self._results = PlainLobby(between), PlainResults(between)
        self._has_named_extras = False  # those of a game

    async def show(self, phase: Phase) -> Exit:
        shows = {Phase.LOBBY: self._lobby.show, Phase.GAME: self._in_game}
        commands = {
            **self._transcript.commands(),
            "leave": self._leave,
            "table": self._lobby.tell_all,
        }
        unsubscribe = self._session.subscribe(self._dialogue.console.wake)
        try:
            with self._dialogue.within(commands), suppress(EndOfInput):
                await shows.get(phase, self._results.show)()
        except PhaseOver as over:
            return over.way_out
        finally:
            unsubscribe()
        return Exit.LEAVE

    async def _in_game(self) -> None:
        session, dialogue = self._session, self._dialogue
        game = PlainGame(session, dialogue, self._transcript, self._front.settings.bell)
        shown, at_table = game.controller.game, dialogue.commands

        def tell_news() -> None:
            game.tell_news()
            self._transcript.tell_chat()
            dialogue.commands = at_table | game.words.commands()
            self._front.set_urgent(game.controller.prompt.urgent)
            if game.controller.is_over:
                raise PhaseOver

        names = listed([say(player.name) for player in shown.players])
        self._transcript.tell(text_of(fill(_("A game of {names}."), names=names)))
        if shown.view.seat is None and not prospect(session.scene):  # The story tells that.
            self._say(_("You are watching."))
        if session.is_solo:  # So that `hand`, typed ahead, finds one.
            await session.until(lambda scene: not (scene.game and scene.game.dealing))
        dialogue.extras, dialogue.tell_news = game.words.extras, tell_news
        if not self._has_named_extras:
            self._has_named_extras = True
            self._say(extras.summary(dialogue.extras()))
        await game.play()

    async def _leave(self, _rest: str = "") -> None:
        hint = _("For a short break, stay and type {word}: a bot then plays for you.")
        if await ask_to_leave(self._front, self._session, hint.format(word=word_for("away"))):
            raise PhaseOver(Exit.LEAVE)

"""After a game: its results, the evening's score, and the wait for a rematch."""

import asyncio
from collections.abc import Callable
from functools import partial

from coup_tui.client.leaving import keeping_note
from coup_tui.client.results import Results, rematch_rows, rematch_status
from coup_tui.client.rows import Row
from coup_tui.client.table_flow import Exit, Phase
from coup_tui.client.table_status import has_winner
from coup_tui.plain import sentences
from coup_tui.plain.between_games import BetweenGames
from coup_tui.plain.dialogue import end_phase
from coup_tui.plain.extras import Extra
from coup_tui.plain.questions import labelled
from coup_tui.stats.open_story import only_bluffs, story_of
from coup_tui.text import Narrator, _, say, text_of


class PlainResults:
    def __init__(self, between: BetweenGames) -> None:
        self._between, self._session = between, between.session
        self._say, self._transcript = between.dialogue.console.say, between.transcript
        self._late: list[list[str]] = []  # what may still change, as last told
        self._callers: set[str] = set()  # whose calls have been told

    async def show(self) -> None:
        between, results = self._between, Results(self._session)
        await between.briefly_wait_for(lambda scene: not scene.lobby.playing)  # for the score
        for line in sentences.results(results):
            self._transcript.tell(line, unless_just_told=True)
        self._late, self._callers = [], set()
        between.member_news()  # The story has told who came and went.
        self._tell_changes(results)
        await asyncio.to_thread(results.add_to_stats)
        between.dialogue.extras = partial(self._extras, results)
        await between.ask(
            Phase.RESULTS, partial(self._rows, results), partial(self._tell_changes, results)
        )

    def _tell_changes(self, results: Results) -> None:
        """The others' calls, and the end of a match, come a moment after the report."""
        scene, told = self._session.scene, self._late
        calls = results.calls(scene, but=self._callers)
        self._callers.update(scene.game.calls if scene.game else ())
        late = [[labelled(calls.title, text_of(calls.deed))]] if calls else []
        late.append(sentences.score(scene))
        waiting = [
            keeping_note(scene, self._between.front.backend) or text_of(rematch_status(scene))
        ]
        self._late = [*late, waiting]
        for lines in (*late, self._between.member_news(), waiting):
            if lines not in told:
                self._transcript.tell(*lines)

    def _rows(self, results: Results) -> list[Row]:
        def tell_story(bluffs_only: bool) -> None:
            story = story_of(results.history)
            lines = only_bluffs(story) if bluffs_only else story
            self._say(*map(sentences.open_story_line, lines))

        to_lobby = partial(end_phase, Exit.CONTINUE)
        others = (
            (_("Only bluffs"), partial(tell_story, True), results.totals.bluffs),
            (_("Whole story"), partial(tell_story, False), True),
            (_("Lobby"), to_lobby, not self._session.scene.ended),
        )
        return [
            *map(self._in_own_words, rematch_rows(self._session, to_lobby)),
            *(Row(say(label), choose=choose) for label, choose, is_offered in others if is_offered),
        ]

    def _in_own_words(self, action: Row) -> Row:
        """So that `rematch` and `ready` always mean to play again, whatever the row says."""
        if action.id != "rematch" or action.choose is None:
            return action
        if (me := self._session.scene.me) and me.ready:
            return action._replace(label=say(_("Wait for me")))
        words = f"rematch ready {_('Rematch')} {_('ready')}"
        return action._replace(key=words, choose=partial(self._ask_for_rematch, action.choose))

    async def _ask_for_rematch(self, choose: Callable[[], object]) -> None:
        """If that starts the game, nobody need hear who is ready."""
        between = self._between
        choose()
        await between.briefly_wait_for(lambda s: s.lobby.playing or (s.me and s.me.ready))
        if self._session.scene.lobby.playing:
            await between.briefly_wait_for(lambda _scene: between.flow.phase is not Phase.RESULTS)

    def _extras(self, results: Results) -> list[Extra]:
        again = Extra("results", _("Last results"), lambda: self._say(*sentences.results(results)))
        why = Extra("why", _("The last turn, rule by rule."), self._explain)
        return [why, again, *self._between.extras()]

    def _explain(self) -> None:
        if game := self._session.scene.game:
            narrator = Narrator([player.name for player in game.players], game.view.seat)
            narrator.has_winner, narrator.dropped = has_winner(game), game.dropped
            self._say(*sentences.explanation(game, narrator))

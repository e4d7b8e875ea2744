"""A session over a game with open cards, so that tests can put the real screen in any position."""

import time
from random import Random

from msgspec.structs import replace

from coup_engine import OpenGame, Rules
from coup_engine.events import is_visible
from coup_engine.moves import PASS
from coup_engine.script import run_script
from coup_protocol import (
    ChatLine,
    ClockKind,
    ClockNote,
    Countdown,
    Fairness,
    GameScene,
    Kind,
    Lobby,
    Member,
    Pause,
    Player,
    Report,
    Scene,
    Timers,
    Verdict,
)
from coup_protocol.wire.limits import MORE_TIME, MORE_TIMES, PAUSE_TIME, PAUSES


class OpenTable:
    """`played` lists the moves that the screen sent, and `calls` whatever else it asked for."""

    def __init__(self, game, names, seat=0, *, solo=False, seconds=0, kinds=None):
        self.game, self.seat, self.is_solo, self.seconds = game, seat, solo, seconds
        self.played, self.calls = [], []
        self._listeners, self._events, self._taken, self._timed = [], [], 0, None
        kinds = kinds or {}
        players = tuple(
            Player(name, bytes([i]) * 32, kinds.get(i, Kind.HUMAN)) for i, name in enumerate(names)
        )
        members = tuple(Member(p.name, p.machine, p.kind, id=i) for i, p in enumerate(players))
        commitments = {i: Random(i).randbytes(32) for i in range(len(names))}
        fairness = Fairness(commitments, ("fern-owl-barn", "lime-otter-harp"), 42, 17)
        self.scene = Scene(
            Lobby(bytes(16), "Friday night", bytes(32), members=members),
            None if seat is None else members[seat],
            GameScene(b"game", players, Timers(), game.view(seat), self._events, fairness),
        )
        self.change_game(pauses_left=PAUSES, more_times_left=MORE_TIMES)
        self.publish()

    @classmethod
    def of(cls, script, seat=0, **options):
        table = run_script(script, unlisted=Random(0).choice)
        return cls(table.game, table.names, seat, **options)

    @classmethod
    def dealt(cls, names, rules=None, seed=0, seat=0, **options):
        game = OpenGame.deal(rules or Rules(), len(names), Random(seed), first=0)
        return cls(game, names, seat, **options)

    def subscribe(self, on_change, on_notice=None):
        self._listeners.append((on_change, on_notice))
        return lambda: self._listeners.remove((on_change, on_notice))

    def play(self, question_number, move):
        assert question_number == self.game.state.question.number
        self.played.append(move)
        self.move(self.seat, move)

    def open_seed(self, consent):
        self.calls.append(("open_seed", consent))
        self.change_game(asked_to_open=False)

    def say(self, text):
        self.calls.append(("say", text))
        self.chat(self.scene.me.name if self.scene.me else "Guest", text)

    def step_away(self, away):
        me = replace(self.scene.me, autopilot=away)
        members = tuple(me if m.id == me.id else m for m in self.scene.lobby.members)
        self.change(me=me, lobby=replace(self.scene.lobby, members=members))

    def go_on(self):
        self.calls.append(("go_on",))

    def pause(self, paused, seat=None):
        """Another `seat` may be the one who does it."""
        seat, left = self.seat if seat is None else seat, self.scene.game.pauses_left
        pause = Pause(seat, Countdown(time.monotonic() + PAUSE_TIME, PAUSE_TIME))
        self._timed = None
        self.scene = replace(self.scene, game=replace(self.scene.game, asked=False))
        self.note(
            ClockKind.PAUSED if paused else ClockKind.RESUMED,
            seat,
            pause=pause if paused else None,
            pauses_left=left - (paused and seat == self.seat),
        )
        self.publish()

    def ask_more_time(self):
        game = self.scene.game
        self.note(
            ClockKind.MORE_TIME,
            self.seat,
            countdown=Countdown(game.countdown.ends + MORE_TIME, self.seconds + MORE_TIME),
            more_times_left=game.more_times_left - 1,
            may_ask_more_time=False,
        )

    def call(self, claim, is_true):
        name = self.scene.me.name
        self.change_game(calls={name: {**self.scene.game.calls.get(name, {}), claim: is_true}})

    def hurry_bots(self):
        self.calls.append(("hurry_bots",))

    def time_out(self, seat):
        self.note(ClockKind.TIMED_OUT, seat)
        self.move(seat, self.game.view(seat).default_move())

    def note(self, kind, seat, **fields):
        notes = (*self.scene.game.clock_notes, ClockNote(kind, seat, len(self._events)))
        self.change_game(clock_notes=notes, **fields)

    def move(self, seat, move):
        self.game.play(seat, move)
        self.publish()

    def others_pass(self):
        for seat in self.game.state.question.seats:
            if seat != self.seat:
                self.move(seat, PASS)

    def chat(self, name, text):
        chat = (*self.scene.chat[-99:], ChatLine(name, text))
        self.change(chat=chat, chat_count=self.scene.chat_count + 1)

    def notice(self, problem):
        for _, on_notice in self._listeners:
            on_notice(problem)

    def report(self):
        winner = self.game.state.winner
        name = None if winner is None else self.scene.game.players[winner].name
        self.change_game(report=Report(Verdict.FAIR, name))

    def publish(self):
        fresh, self._taken = self.game.events[self._taken :], len(self.game.events)
        self._events += [event for event in fresh if is_visible(event, self.seat)]
        view, question = self.game.view(self.seat), self.game.state.question
        game = self.scene.game
        runs, may_ask = question and not game.pause, game.may_ask_more_time
        countdown, asked = game.countdown if runs else None, bool(runs and view.question)
        if self.seconds and runs and question.number != self._timed:
            self._timed, may_ask = question.number, game.more_times_left > 0
            countdown = Countdown(time.monotonic() + self.seconds, self.seconds)
        self.change_game(
            view=view, asked=asked, countdown=countdown, may_ask_more_time=asked and may_ask
        )

    def change_game(self, **fields):
        self.change(game=replace(self.scene.game, **fields))

    def change(self, **fields):
        self.scene = replace(self.scene, **fields)
        for on_change, _ in self._listeners:
            on_change()

"""Brief animation of coins and cards. The numbers are right from the first frame."""

from collections.abc import Iterable

from coup_engine import events as e
from coup_engine.cards import Cards
from coup_tui.client.seats import Card, ShownSeat

FRAME_SECONDS = 0.08

_FRAMES = 16
_TURN = (0.7, 0.35, 0.1)  # the width of a card in the first frames of turning over


class Motion:
    """By seat: the frame at which each effect began, and what it shows."""

    def __init__(self) -> None:
        self._frame = 0
        self._gains: dict[int, tuple[int, int]] = {}
        self._losses: dict[int, int] = {}
        self._proofs: dict[int, tuple[int, Cards]] = {}
        self._ends = 0

    @property
    def running(self) -> bool:
        return self._frame < self._ends

    def step(self) -> None:
        self._frame += 1

    def start(self, events: Iterable[e.Event]) -> None:
        for event in events:
            match event:
                case e.Took() | e.Refunded():
                    self._gains[event.seat] = (self._frame, event.coins)
                    if isinstance(event, e.Took) and event.victim is not None:
                        self._gains[event.victim] = (self._frame, -event.coins)
                case e.Acted() if event.paid:
                    self._gains[event.seat] = (self._frame, -event.paid)
                case e.Lost():
                    self._losses[event.seat] = self._frame
                    self._proofs.pop(event.seat, None)
                case e.Proved():
                    self._proofs[event.seat] = (self._frame, event.cards)
                case _:
                    continue
            self._ends = self._frame + _FRAMES

    def applied(self, view: ShownSeat, face_down: bool) -> ShownSeat:
        if not self.running:
            return view
        began, gain = self._gains.get(view.seat, (-_FRAMES, 0))
        if (age := self._frame - began) < _FRAMES:
            flying = max(abs(gain) - age // 2, 0)
            view = view._replace(gain=gain, in_flight=flying if gain > 0 else -flying)
        cards = list(view.cards)
        began, shown = self._proofs.get(view.seat, (-_FRAMES, ()))
        if (age := self._frame - began) < _FRAMES and face_down and not view.out:
            turning = _turning(min(age, _FRAMES - 1 - age))
            cards[: len(shown)] = [Card(card, turning=turning) for card in shown]
        if turning := _turning(self._frame - self._losses.get(view.seat, -_FRAMES)):
            cards[-1] = cards[-1]._replace(turning=turning)
        return view._replace(cards=tuple(cards))


def _turning(age: int) -> float:
    return _TURN[age] if age < len(_TURN) else 0.0

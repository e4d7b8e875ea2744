"""A game as a row of steps, and a place among them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from coup_engine.events import Event, is_visible
from coup_protocol import History, Moment, ProtocolError, Reason
from coup_tui.stats.open_story import StoryLine, story_of


class ReplaySteps:
    """A step is the game once something worth telling has happened, and the cards are at rest."""

    def __init__(self, history: History) -> None:
        """Raises ProtocolError for a game that never got as far as its deal."""
        if not history.moments:
            raise ProtocolError(Reason.RECORD_UNFINISHED)
        self.history = history
        self.hands_open = True
        self._stories = {shown: story_of(history, shown) for shown in (True, False)}
        # What the table was told sets the steps, so that their number gives no secret away.
        told = sorted({item.moment for item in self._stories[False]})
        self._moments = [moment - 1 for moment in told[1:]] + [len(history.moments) - 1]
        self.turns = self._places([p for p in self._stories[False] if p.heading])
        self.bluffs = self._places([p for p in self._stories[True] if p.bluff])
        self.place = 0

    def __len__(self) -> int:
        return len(self._moments)

    @property
    def moment(self) -> Moment:
        return self.history.moments[self._moments[self.place]]

    @property
    def is_at_end(self) -> bool:
        return self.place == len(self) - 1

    @property
    def story(self) -> list[StoryLine]:
        """Up to here."""
        last = self._moments[self.place]
        return [item for item in self._stories[self.hands_open] if item.moment <= last]

    @property
    def public_events(self) -> list[Event]:
        """Up to here."""
        moments = self.history.moments[: self._moments[self.place] + 1]
        return [event for moment in moments for event in moment.events if is_visible(event, None)]

    def go_to(self, place: int) -> None:
        self.place = max(min(place, len(self) - 1), 0)

    def skip(self, marks: Sequence[int], direction: int) -> None:
        """To the next of these places or the one before; failing that, to that end of the game."""
        if direction > 0:
            self.go_to([*marks, len(self)][bisect_right(marks, self.place)])
        else:
            self.go_to([0, *marks][bisect_left(marks, self.place)])

    def _places(self, items: Sequence[StoryLine]) -> list[int]:
        return [bisect_left(self._moments, item.moment) for item in items]

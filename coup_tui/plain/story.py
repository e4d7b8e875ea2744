"""A game's story as lines, with a word ahead of each of its moments."""

from coup_engine import events as e
from coup_tui.client.highlights import Highlight, highlight_after, moment_seconds
from coup_tui.client.prompt_controller import PromptController
from coup_tui.client.story_feed import StoryFeed, StoryItem
from coup_tui.plain.questions import sentence
from coup_tui.plain.transcript import Transcript
from coup_tui.text import text_of


class PlainStory:
    def __init__(self, controller: PromptController, transcript: Transcript) -> None:
        self.is_skipped = False  # The rest is kept, and not read out.
        self._controller, self._transcript = controller, transcript
        self._feed = StoryFeed(controller.narrator, controller.scene, controller.remarks)
        self._highlight = Highlight()

    def tell(self) -> None:
        """What is new."""
        items = self._feed.take(self._controller.scene, self._controller.game)
        lines = [sentence(self._line(item)) for item in items]
        (self._transcript.keep if self.is_skipped else self._transcript.tell)(*lines)

    def _line(self, item: StoryItem) -> str:
        if (event := item.event) is None:
            return text_of(item.line)
        shown = self._highlight = highlight_after(self._highlight, event, self._controller.narrator)
        if moment_seconds(event) and not isinstance(event, e.Won):  # The results follow a win.
            return f"{text_of(shown.word)} {text_of(shown.sentence)}"
        return text_of(item.line)

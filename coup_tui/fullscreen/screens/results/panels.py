"""The parts of the results screen, but for the story."""

from collections.abc import Sequence

from coup_tui.client.results import Outcome, Standing
from coup_tui.fullscreen.look import cards
from coup_tui.fullscreen.look.lettering import large
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.stats.awards import Award
from coup_tui.stats.charts import table
from coup_tui.text import Line, _, glyphs, say, toned
from coup_tui.text.cells import Block, framed, key_hint, placed, side_by_side, width_of, wrap

AWARDS_KEY = "a"

_CARD_SIZES = ((22, 13), (16, 8))
_LEAST_TEXT_WIDTH = 60
_MOST_TEXT_WIDTH = 84


class WinnerBanner(Canvas[Outcome]):
    """The winner, in the largest letters that there is room for, beside their cards."""

    def verdict_rows(self, width: int) -> int:
        return len(wrap(self.model.verdict, width - 2))

    def draw(self, width: int, height: int) -> Block:
        hand = self.model.hand
        for card_width, card_height in _CARD_SIZES if hand else ():
            room = min(width - len(hand) * (card_width + 2) - 2, _MOST_TEXT_WIDTH)
            if card_height <= height and room >= _LEAST_TEXT_WIDTH:
                faces = [cards.face(card, card_width, card_height) for card in hand]
                words = self._words(room, card_height)
                return placed(side_by_side([faces[0], words, *faces[1:]], 2), width, height)
        return self._words(width, height)

    def _words(self, width: int, height: int) -> Block:
        headline, verdict = self.model.headline, wrap(self.model.verdict, width - 2)
        letters = large(headline, width) if height >= len(verdict) + 3 else None
        rows = letters or [toned(headline, "bold")]
        return placed([*rows, *[()] * (height > len(rows) + len(verdict)), *verdict], width, height)


class Scoreboard(Canvas[Sequence[Standing]]):
    def draw(self, width: int, height: int) -> Block:
        heads = [say(head, "muted") for head in ("", _("bluffs"), _("wins"), _("ready"))]
        rows = [[say(row.name, "bold"), _lies(row), _wins(row), _ready(row)] for row in self.model]
        rows.insert(0, heads)
        if sum(2 + max(map(width_of, column)) for column in zip(*rows, strict=True)) > width - 2:
            rows = [[name, *others] for name, _lied, *others in rows]  # Names come first.
        title = say(_("The evening"), "bold")
        return framed(table(rows, width - 4), (width, height), top=(title, ()))


def _lies(row: Standing) -> Line:
    if row.tally and row.tally.unknown:
        return say("?")
    return say(f"×{row.tally.bluffs}") if row.tally and row.tally.bluffs else ()


def _wins(row: Standing) -> Line:
    if row.member is None or not row.member.wins:
        return say(glyphs.DOT, "muted")
    return say(f"{glyphs.STAR} {row.member.wins}", "bold gold")


def _ready(row: Standing) -> Line:
    member = row.member
    if member is None or not member.seated:
        return say(_("gone"), "muted")
    if member.ready:
        return say(glyphs.CHECK, "bold good")
    return say("…", "muted")


class AwardList(Canvas[Sequence[Award]]):
    """As many awards as fit, and the key that spreads them over the screen."""

    is_spread = False

    async def on_click(self) -> None:
        await self.run_action("screen.toggle_awards")

    def draw(self, width: int, height: int) -> Block:
        inner, room = width - 4, height - 2
        spacious = [
            [say(f"{glyphs.STAR} {award.title}", "bold gold"), *_indented(award.deed, inner)]
            for award in self.model
        ]
        tight = [
            wrap((*say(f"{award.title} {glyphs.DOT} ", "bold gold"), *award.deed), inner, 2)
            for award in self.model
        ]
        shown = max(_fitting(spacious, room), _fitting(tight, room), key=len)
        body = [row for rows in shown for row in rows]
        if not self.model:
            body = wrap(say(_("None this time: it was all too quiet."), "muted"), inner)
        more: Line = ()
        if self.is_spread:
            more = key_hint(AWARDS_KEY, _("Back"))
        elif len(shown) < len(self.model):
            more = key_hint(AWARDS_KEY, _("See all {count}").format(count=len(self.model)))
        return framed(body, (width, height), top=(say(_("Awards"), "bold"), ()), bottom=((), more))


def _fitting(blocks: list[list[Line]], room: int) -> list[list[Line]]:
    kept = []
    for block in blocks:
        if len(block) <= room:
            kept.append(block)
            room -= len(block)
    return kept


def _indented(line: Line, width: int) -> list[Line]:
    return [say("  ") + row for row in wrap(line, width - 2)]

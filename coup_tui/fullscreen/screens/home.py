"""The first screen, with its live list of tables. Each other screen is imported when opened."""

import time
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from coup_engine import Character, Rules
from coup_engine.rules import MAX_SEATS
from coup_protocol import net
from coup_protocol.net import Address
from coup_tui.client import joining
from coup_tui.client.front_end import Task
from coup_tui.client.rows import Row, level_name
from coup_tui.fullscreen.look import theme
from coup_tui.fullscreen.look.cards import SMALL_CARD, face, portraits
from coup_tui.fullscreen.look.lettering import in_blocks, large
from coup_tui.fullscreen.screens.base import NARROW_OR_WIDE
from coup_tui.fullscreen.screens.menus import Hint, Menu, MenuScreen, Page
from coup_tui.fullscreen.widgets.bars import KeyBar
from coup_tui.fullscreen.widgets.canvas import Canvas
from coup_tui.text import Line, _, say
from coup_tui.text.cells import Block, centred, placed, side_by_side

if TYPE_CHECKING:
    from coup_protocol.net.discovery.tables import FoundTable

_BROWSING = "browsing"

_CROWN = """\
............#..#..#.......................
............##.#.##.......................
............#######.......................
..........................................
"""
_WORD = """\
..#####.#....#####....#####.###..#######..
.##...###...##...##....###...#....###..##.
###....##..###...###...###...#....###..###
###.....#..###...###...###...#....###..###
###........###...###...###...#....###..##.
###........###...###...###...#....######..
###........###...###...###...#....###.....
###.....#..###...###...###...#....###.....
.##....##...##...##....###..##....###.....
..######.....#####......#####....#####....
"""
_TITLE_WIDTH = _WORD.index("\n")
_DAGGER: Line = (("●━━━━━", "back"), ("╋", "gold"), ("━" * (_TITLE_WIDTH - 11) + "───►", "silver"))


class TablesScreen(MenuScreen[None]):
    DEFAULT_CSS = """
    TablesScreen { align: center middle; }
    TablesScreen > #tables { width: 76; max-width: 100%; height: 16; max-height: 100%; }
    """

    def __init__(self, watch: bool = False, passphrase: str = "") -> None:
        super().__init__()
        self._watch = watch
        self._passphrase = passphrase
        self._tables: Sequence[FoundTable] = ()
        self._typed_address = ""
        self._is_at_table = False

    def compose(self) -> ComposeResult:
        yield Menu("tables", foot=2)
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_timer(0.1, self._browse)  # Its imports must not compete with the first paint.

    def _browse(self) -> None:
        if not self._is_at_table:
            self.run_worker(self.app.backend.browse(self.show_tables), group=_BROWSING)

    def show_tables(self, tables: Sequence["FoundTable"]) -> None:
        self._tables = tables
        self.show_all()

    def fill(self) -> None:
        rows = [self._row(number, table) for number, table in enumerate(self._tables, start=1)]
        advice = say(_("When a friend hosts one, it appears here by itself."), "muted")
        blank: list[Line] = [] if self.has_class("-narrow") else [()]
        empty = [*blank, say(_("No table yet.")), *blank, advice]
        if self.app.backend.allows_addresses:
            empty.append(say(_("If not, run coup doctor on both machines."), "muted"))
        self.menu("tables").show(Page(_("Tables nearby"), rows, () if rows else empty))

    def _row(self, number: int, table: "FoundTable") -> Row:
        card = table.card
        states = [_("locked")] * card.locked + [_("playing")] * card.playing
        place = [str(table.address)] * self.app.backend.allows_addresses
        return Row(
            say(card.title, "bold"),
            (*say(f"{states[0]} " if states else "", "muted"), *say(f"{card.seats}/{MAX_SEATS}")),
            key=str(number) if number < 10 else "",
            choose=partial(self._join, table.address, self._watch),
            help=" · ".join([*place, *states, card.title]),
            id=card.table,
        )

    def hints(self) -> Sequence[Hint]:
        hints = self.table_hints()
        if self.app.backend.allows_addresses:
            hints.append(Hint("j", _("Join by invite or address"), self.join_by_address))
        return [*hints, Hint("q", _("Quit"), self.dismiss)]

    def table_hints(self) -> list[Hint]:
        menu = self.menu("tables")
        if not self._tables:
            return []
        watch = Hint("w", _("Watch"), self._watch_pointed)
        if self.focused is not menu or self._watch:
            return [watch]
        return [Hint(_("Enter"), _("Join"), menu.action_pick), watch]

    def _watch_pointed(self) -> None:
        self._join(self._tables[self.menu("tables").cursor].address, watch=True)

    def _join(self, address: Address, watch: bool) -> None:
        join = partial(joining.join, address=address, watch=watch, passphrase=self._passphrase)
        self.go_to_table(join)

    async def join_by_address(self) -> None:
        self._join_typed(await joining.ask_address(self.app, self._typed_address))

    def on_paste(self, event: events.Paste) -> None:
        if self.is_active and joining.is_meant_as_invite(self.app, event.text):
            self.run_worker(self._join_pasted(event.text))

    async def _join_pasted(self, text: str) -> None:
        self._join_typed(await joining.mend_invite(self.app, text))

    def _join_typed(self, text: str | None) -> None:
        if text:
            address = Address.parse(text)
            self._typed_address = "" if address.is_invite else text  # Nobody edits an invite.
            self._join(address, self._watch)

    def go_to_table(self, task: Task) -> None:
        """Go to a table, once however often the key is pressed. The list rests meanwhile."""
        if not self._is_at_table:
            self._is_at_table = True
            self.run_worker(self._stay_at_table(task))

    async def _stay_at_table(self, task: Task) -> None:
        self.workers.cancel_group(self, _BROWSING)
        await joining.attempt(self.app, task)
        self._is_at_table = False
        self.show_tables(())
        self._browse()


class HomeScreen(TablesScreen):
    DEFAULT_CSS = """
    HomeScreen Banner { width: 100%; height: 1fr; max-height: 26; }
    HomeScreen #frame { width: 100%; height: 14; align-horizontal: center; layout: horizontal; }
    HomeScreen Menu { width: 1fr; max-width: 57; height: 100%; }
    HomeScreen.-narrow #frame { height: 20; max-height: 100%; layout: vertical; }
    HomeScreen.-narrow Menu { width: 100%; max-width: 100%; height: 13fr; }
    HomeScreen.-narrow #tables { height: 7fr; }
    """

    def __init__(self, first: Task | None = None) -> None:
        """The `first` task is begun at once, such as resuming a seat."""
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = NARROW_OR_WIDE
        self._first = first
        self._saved: list[net.SavedSeat] = []
        self._solo = joining.USUAL_SOLO_GAME  # As last chosen.
        self._untouched = True

    def compose(self) -> ComposeResult:
        yield Banner(None)
        with Container(id="frame"):
            yield Menu("ways", foot=2)
            yield Menu("tables", foot=2)
        yield KeyBar()

    def on_mount(self) -> None:
        if self._first:
            self.go_to_table(self._first)

    def on_screen_resume(self) -> None:
        """This also comes just after mounting."""
        self._find_saved_seats()

    def _find_saved_seats(self) -> None:
        before, self._saved = self._saved, self.app.backend.saved_seats()[: joining.SEATS_OFFERED]
        self.show_all()
        if self._saved and not before:
            self.menu("ways").point_at(0)

    def on_key(self, event: events.Key) -> None:
        self._untouched = False

    def show_tables(self, tables: Sequence["FoundTable"]) -> None:
        """Somebody who has just typed `coup` beside a table most likely wants to join it."""
        super().show_tables(tables)
        if tables and self._untouched and not self._saved:
            self.menu("tables").focus()

    def fill(self) -> None:
        super().fill()
        rows = [*map(self._resume_row, self._saved), *self._play_rows(), *self._other_rows()]
        name = say(self.settings.name, "muted")
        self.menu("ways").show(Page(_("Welcome"), rows, corner=name))

    def hints(self) -> Sequence[Hint]:
        hints = self.table_hints()
        if not hints or self.focused is not self.menu("tables"):
            hints.insert(0, Hint(_("Enter"), _("Choose"), self.menu("ways").action_pick))
        if self._saved:
            hints.append(Hint("x", _("Forget a saved game"), self._forget))
        return [Hint("↑↓", _("Move")), *hints, Hint("q", _("Quit"), self.app.exit)]

    def escape(self) -> None:
        self.menu("ways").focus()

    def _resume_row(self, saved: net.SavedSeat) -> Row:
        text = _("Go on with your game against the bots.")
        if not saved.solo:
            text = _("Take back your seat at “{title}”.").format(title=saved.title)
        return Row(
            say(_("Resume"), "bold good"),
            say(_time_ago(time.time() - saved.saved_at), "muted"),
            key="c" if saved is self._saved[0] else "",
            choose=partial(self.go_to_table, partial(joining.resume, saved=saved)),
            help=text,
            id=saved.path,
        )

    def _play_rows(self) -> list[Row]:
        bots = self._solo.bots
        opponents = say(f"{len(bots)} × {level_name(bots[0])}", "muted")
        play = _("A game against bots, right away. At the table, ? shows the rules.")
        choose = _("How many bots, how good they are, and which rules.")
        host = _("Open a table. Friends on this network see it at once.")
        rows = [
            Row(say(_("Play now"), "bold"), opponents, "p", self._play, help=play, id="p"),
            Row(say(_("Set up a game")), (), "b", self._set_up, help=choose, id="b"),
        ]
        if self.app.backend.allows_hosting:
            rows.append(Row(say(_("Host a table")), (), "h", self._host, help=host, id="h"))
        if self.app.backend.allows_internet:
            text = _("Open a table, and get an invite for friends anywhere.")
            choose_online = partial(self.go_to_table, joining.host_on_internet)
            label = say(_("Host on the internet"))
            rows.append(Row(label, (), "i", choose_online, help=text, id="i"))
        if self.app.backend.allows_addresses:
            join = _("For a table that is not in the list. Or just paste an invite here.")
            label = say(_("Join by invite or address"))
            rows.append(Row(label, (), "j", self.join_by_address, help=join, id="j"))
        return rows

    def _other_rows(self) -> list[Row]:
        learn = _("New to Coup? Learn it in one short game.")
        settings = _("Your name, the theme, the language and more.")
        rows = (
            ("t", self.app.show_tutorial, _("Tutorial"), learn),
            ("r", self._open_replays, _("Replays"), _("Your past games, with every hand open.")),
            ("s", self._open_stats, _("Stats"), _("Your wins, your bluffs and your challenges.")),
            ("o", self._open_settings, _("Settings"), settings),
        )
        return [Row(say(name), (), key, show, help=text, id=key) for key, show, name, text in rows]

    def _open_replays(self) -> None:
        from coup_tui.fullscreen.screens.saved_games import ReplaysScreen

        self.app.push_screen(ReplaysScreen())

    def _open_stats(self) -> None:
        from coup_tui.fullscreen.screens.saved_games import StatsScreen

        self.app.push_screen(StatsScreen())

    def _open_settings(self) -> None:
        from coup_tui.fullscreen.screens.settings import SettingsScreen

        self.app.push_screen(SettingsScreen())

    def _play(self, chosen: net.TableOptions | None = None) -> None:
        self._solo = chosen or self._solo
        self.go_to_table(partial(joining.play, options=self._solo))

    def _set_up(self) -> None:
        from coup_tui.fullscreen.screens.dialogs import SetUp

        self.app.push_screen(SetUp(self._solo), lambda t: self._play(t) if t else None)

    def _host(self) -> None:
        self.go_to_table(partial(joining.host, options=net.TableOptions()))

    async def _forget(self) -> None:
        cursor = self.menu("ways").cursor
        saved = self._saved[cursor if cursor < len(self._saved) else 0]
        text = _("Your seat at “{title}” cannot be resumed afterwards.").format(title=saved.title)
        if await self.app.confirm(_("Forget this game?"), text, _("Forget"), _("Keep")):
            self.app.backend.folder.forget(saved)
            self._find_saved_seats()


def _time_ago(seconds: float) -> str:
    minutes = int(seconds // 60)
    if minutes < 1:
        return _("just now")
    if minutes < 60:
        return _("{count} min ago").format(count=minutes)
    if minutes < 48 * 60:
        return _("{count} h ago").format(count=minutes // 60)
    return _("{count} days ago").format(count=minutes // (24 * 60))


class Banner(Canvas[None]):
    """The title: a crown on its O, a dagger under it, and portraits around it."""

    def draw(self, width: int, height: int) -> Block:
        motto = say(_("Claim anything. Doubt everyone."), "italic muted")
        title = _title()
        if width >= _TITLE_WIDTH and (cards := portraits(Rules(), width, height - len(title) - 3)):
            return placed([(), *title, motto, (), *cards], width, height)
        if height <= len(title) or width < _TITLE_WIDTH:
            word = large(say("COUP", "gold"), width) or []
            word = word if 0 < len(word) < height else [say("C O U P", "bold gold")]
            return placed([*word, motto], width, height)
        if width >= _TITLE_WIDTH + 2 * SMALL_CARD[0] + 4:
            left, right = (face(c, *SMALL_CARD) for c in (Character.DUKE, Character.ASSASSIN))
            title = side_by_side([left, title, right], 2)
        return placed([*title, motto], width, height)


def _title() -> list[Line]:
    if theme.current().ascii:
        crown = [
            centred((), _TITLE_WIDTH),
            say(" " * 12 + "\\^^^^^/".ljust(_TITLE_WIDTH - 12), "contessa"),
        ]
        word = [say(_WORD.split()[row].replace(".", " "), "gold") for row in (0, 2, 5, 7, 9)]
        return [*crown, *word, _DAGGER]
    return [*in_blocks(_CROWN.split(), "contessa"), *in_blocks(_WORD.split(), "gold"), _DAGGER]

"""What the full screen draws, in whole sentences."""

import re
import time
from collections.abc import Iterator

from coup_engine import Rules, Side
from coup_engine.rules import MIN_SEATS
from coup_protocol import GameScene, Member, Scene, Timers
from coup_tui.client import evening, table_status
from coup_tui.client.explanation import explain
from coup_tui.client.game_facts import action_sentences
from coup_tui.client.help import rules_paragraphs
from coup_tui.client.internet import route_of
from coup_tui.client.lobby import tags_of
from coup_tui.client.results import Results
from coup_tui.client.seats import ShownSeat
from coup_tui.plain.questions import labelled, sentence
from coup_tui.stats.open_story import StoryLine
from coup_tui.text import (
    Line,
    Narrator,
    _,
    card,
    card_name,
    coins,
    fill,
    glyphs,
    listed,
    ngettext,
    say,
    side_name,
    text_of,
    the_card,
)

_MARKS = re.escape(glyphs.CHECK + glyphs.CROSS + glyphs.STAR)
_MARK = re.compile(rf"^\s*[{_MARKS}{glyphs.WARNING}{glyphs.DOT}]\s|\s[{_MARKS}]$")


def spoken(line: Line) -> str:
    """Without the symbols that decorate it, which a screen reader would read out by name."""
    first, _dot, rest = _MARK.sub("", text_of(line)).strip().partition(f" {glyphs.DOT} ")
    return _("{label}: {details}").format(label=first, details=rest) if rest else first


def open_story_line(told: StoryLine) -> str:
    if told.heading:
        turn, _dot, cards = text_of(told.line).rpartition(f" {glyphs.DOT} ")
        return _("{turn}, holding {cards}.").format(turn=turn, cards=cards)
    badge, *rest = told.line
    if "reverse" in badge[1]:  # A bluff is marked, and then the hand is told.
        return labelled(spoken((badge,)), text_of(tuple(rest)).strip())
    return sentence(spoken(told.line))


def sides(game: GameScene) -> Iterator[str]:
    seats = list(enumerate(game.view.state.seats))
    for side in Side:
        theirs = [number for number, seat in seats if seat.side is side and seat.influence]
        names = (_("you") if n == game.view.seat else game.players[n].name for n in theirs)
        if theirs:
            yield labelled(side_name(side), text_of(listed(list(map(say, names)))))


def hand(game: GameScene) -> str:
    view = game.view
    if view.seat is None or not view.hand:
        return _("You hold no cards.")
    cards = listed([the_card(each) for each in view.hand])
    purse = coins(view.state.seats[view.seat].coins)
    return text_of(fill(_("You hold {cards}, and have {coins}."), cards=cards, coins=purse))


def game_table(scene: Scene, game: GameScene) -> Iterator[str]:
    view, state = game.view, game.view.state
    yield from map(_seat, table_status.seats(scene, game, time.monotonic(), hidden=False))
    yield _("The Court has {count} cards.").format(count=state.court)
    if state.rules.reformation:
        yield text_of(fill(_("The Reserve has {coins}."), coins=coins(state.reserve)))
    counts = (f"{card_name(each)} {view.unseen(each)}" for each in state.rules.characters)
    yield labelled(_("Copies that you have not seen"), ", ".join(counts))


def _seat(seat: ShownSeat) -> str:
    held = sum(not each.dead for each in seat.cards)
    lost = listed([card(each.character) for each in seat.cards if each.dead and each.character])
    said = listed([card(each) for each in seat.claims])
    facts = (
        ngettext("{count} card", "{count} cards", held).format(count=held) * (not seat.out),
        text_of(coins(seat.coins)) * (not seat.out),
        side_name(seat.side) if seat.side else "",
        text_of(lost and fill(_("lost {cards}"), cards=lost)),
        text_of(said and fill(_("said {cards}"), cards=said)),
        spoken(seat.status).rstrip("…"),
    )
    name = f"{seat.name} ({seat.tag})" if seat.tag else seat.name
    return labelled(name, ", ".join(filter(None, facts)))


def member(one: Member, scene: Scene, *, with_round_trip: bool = False) -> str:
    kind, round_trip = route_of(one, scene)
    route = filter(None, [kind, round_trip * with_round_trip])
    facts = [*map(text_of, tags_of(one, scene)), *route]
    if one.seated and not scene.lobby.playing:
        facts.append(_("ready") if one.ready else _("not ready"))
    if one.wins:
        facts.append(evening.wins_text(one.wins))
    return labelled(one.name, ", ".join(facts))


def seconds(count: int) -> str:
    return ngettext("{count} second", "{count} seconds", count).format(count=count)


def time_left(game: GameScene | None) -> Iterator[str]:
    now = time.monotonic()
    if game is None or not (game.countdown or game.pause or game.absences):
        yield _("No timer is running.")
        return
    if game.pause:
        left = seconds(table_status.seconds_left(game.pause.countdown, now))
        yield _("The game is paused, for at most {seconds} more.").format(seconds=left)
    elif game.countdown:
        left = seconds(table_status.seconds_left(game.countdown, now))
        yield _("Time left to answer: {seconds}.").format(seconds=left)
    for seat, absence in game.absences.items():
        left = seconds(table_status.seconds_left(absence.grace, now))
        text = _("Time left for {name} to come back: {seconds}.")
        yield text.format(name=game.players[seat].name, seconds=left)


def rules(in_force: Rules, seats: int, timers: Timers) -> Iterator[str]:
    yield from (labelled(name, text_of(text)) for name, text in action_sentences(in_force))
    for title, text in rules_paragraphs(in_force, seats, timers):
        yield f"{title} {re.sub('|'.join(glyphs.SIDES.values()), '', text_of(text))}"


def explanation(game: GameScene, narrator: Narrator) -> Iterator[str]:
    for step in explain(game, narrator):
        yield f"{sentence(text_of(step.told))} {text_of(step.rule)}"


def results(of_game: Results) -> Iterator[str]:
    outcome = of_game.outcome()
    yield from (sentence(spoken(line)) for line in (outcome.headline, outcome.verdict))
    yield sentence(spoken(of_game.count_of_bluffs()))
    yield from (labelled(award.title, text_of(award.deed)) for award in of_game.awards)
    places = [f"{evening.ordinal(place)} {name}" for place, name in of_game.finishing_order()]
    if len(places) > MIN_SEATS:  # Of two, the winner's name has told it.
        yield labelled(_("Places"), ", ".join(places))


def score(scene: Scene) -> list[str]:
    """The evening so far or, at the end of a match, its podium."""
    if podium := evening.podium(scene):
        steps = (
            labelled(evening.ordinal(each.place), f"{each.name}, {evening.wins_text(each.wins)}")
            for each in podium.placings
        )
        return [text_of(podium.headline), text_of(podium.summary), *steps]
    scores = [f"{each.name} {evening.wins_text(each.wins)}" for each in evening.placings(scene)]
    if not scores:
        return []
    title = _("The evening")
    if goal := text_of(evening.match_progress(scene)):
        title += f" ({goal})"
    return [labelled(title, ", ".join(scores)), text_of(evening.match_point(scene))]

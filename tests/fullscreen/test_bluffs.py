"""Reading bluffs, awards and figures from games whose every card is written down."""

import pytest

from coup_tui.stats.awards import awards_of
from coup_tui.stats.figures import figures_of
from coup_tui.stats.open_story import ReplaySteps, only_bluffs, story_of
from coup_tui.stats.summary import digest_of
from coup_tui.stats.tally import ClaimResult, Tally, claims_of, tallies_of
from coup_tui.text import text_of
from tests.support.histories import MOVES, written

REFORMATION = """
with reformation
reserve 4
seat Ana 2 duke captain
seat Bo 2 assassin contessa
draws duke captain
"""


def results(history):
    return [told.result for told in claims_of(history)]


def told(passages):
    return [text_of(passage.line).replace("\u00a0", " ").strip() for passage in passages]


def awards(history):
    claims, names = claims_of(history), history.report.seats
    return {a.title: text_of(a.deed) for a in awards_of(names, claims, tallies_of(history, claims))}


def test_each_claim_is_held_against_the_hand_of_that_moment():
    assert results(written()) == [
        ClaimResult.GOT_AWAY,
        ClaimResult.PROVED,
        ClaimResult.GOT_AWAY,  # Cy's Captain died a turn earlier.
        ClaimResult.TRUE,
        ClaimResult.GOT_AWAY,
        ClaimResult.CAUGHT,
        ClaimResult.GOT_AWAY,
        ClaimResult.CAUGHT,
    ]


def test_each_seat_has_its_tally():
    history = written()
    assert tallies_of(history, claims_of(history)) == [
        Tally(claims=4, bluffs=3, caught=1, believed=2, blocks=1),
        Tally(claims=2, bluffs=1, right=2, believed=3, survived=1, struck=1),
        Tally(claims=2, bluffs=2, caught=1, wrong=1, believed=2),
    ]


def test_an_unopened_hand_is_neither_a_bluff_nor_the_truth():
    history = written(unopened=("Ana", "Bo"))
    ana, bo, _cy = tallies_of(history, claims_of(history))
    assert (ana.claims, ana.bluffs, ana.unknown) == (0, 0, 4)
    assert (bo.claims, bo.unknown, bo.right) == (1, 1, 2)  # All saw the Duke that Bo showed.
    assert told(story_of(history))[:2] == [
        "Turn 1: Ana · ?, ?",
        "Ana claims the Duke to collect tax. ?",
    ]


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("Ana embezzle; Bo pass", [ClaimResult.GOT_AWAY]),
        ("Ana embezzle; Bo challenge; Ana reveal captain", [ClaimResult.CAUGHT]),
        ("Ana income; Bo embezzle; Ana challenge; Bo prove", [ClaimResult.PROVED]),
        ("Ana convert Bo; Bo embezzle; Ana pass", [ClaimResult.TRUE]),
        ("Ana tax; Bo challenge; Ana reveal captain", [ClaimResult.TRUE_BUT_CONCEDED]),
    ],
)
def test_embezzling_is_a_bluff_with_a_duke_and_conceding_the_truth_is_none(moves, expected):
    assert results(written(REFORMATION, moves)) == expected


def test_a_challenge_that_falls_with_its_challenger_is_neither_right_nor_wrong():
    history = written(moves="Ana tax; Bo challenge; Bo leave")
    assert results(history) == [ClaimResult.GOT_AWAY]
    assert tallies_of(history, claims_of(history))[1] == Tally()


def test_the_story_marks_each_bluff_and_shows_the_hand():
    story = told(story_of(written()))
    assert story[:3] == [
        "Turn 1: Ana · Captain, Contessa",
        "Ana claims the Duke to collect tax.",
        "★ BLUFF, got away  had Captain, Contessa",
    ]
    assert "Bo claims the Duke to collect tax. ✓" in story
    assert "Bo gets the Contessa." in story
    assert sum("got away" in line for line in story) == 4
    assert sum("BLUFF, caught" in line for line in story) == 2


def test_only_bluffs_leaves_out_the_honest_turns():
    headings = [line for line in told(only_bluffs(story_of(written()))) if line.startswith("Turn")]
    assert [heading[5] for heading in headings] == ["1", "3", "4", "5", "6"]


def test_with_hidden_hands_the_story_is_the_same_whatever_they_are():
    hidden = story_of(written(), hands_open=False)
    assert hidden == story_of(written(unopened=("Ana", "Bo", "Cy")), hands_open=False)
    assert "Bo gets the Contessa." not in told(hidden)


def test_awards_name_the_deed():
    earned = awards(written())
    assert earned["Rubber dagger"] == "Bo struck Ana with an Assassin that was never there."
    assert earned["Poker face"] == "Ana got away with 2 bluffs."
    assert earned["Lie detector"] == "Bo called 2 bluffs."
    assert earned["Trust issues"] == "Cy challenged the plain truth."
    assert list(earned)[:3] == ["Rubber dagger", "Poker face", "Trust issues"]


def test_claiming_a_character_that_is_all_dead_earns_an_award():
    seats = "seat Ana 2 captain -duke\nseat Bo 2 contessa -duke\nseat Cy 2 assassin -duke"
    earned = awards(written(seats, "Ana tax; all pass"))
    assert earned["Necromancer"] == "Ana claimed the Duke with every copy lying dead."


def test_a_reel_jumps_by_turn_and_stops_at_its_ends():
    steps = ReplaySteps(written())
    turns = []
    for direction in [1] * 7 + [-1] * 7:
        steps.skip(steps.turns, direction)
        turns.append(steps.moment.state.turn.number)
    assert turns == [2, 3, 4, 5, 6, 6, 6, 6, 5, 4, 3, 2, 1, 1]


def test_a_game_counts_once_for_each_seat_and_only_if_it_was_finished():
    unfinished = MOVES.rsplit("Ana tax", 1)[0]
    histories = [
        written(seat=1, game=b"a"),
        written(seat=1, game=b"a"),
        written(moves=unfinished, seat=1, game=b"a"),
        written(seat=None, game=b"a"),
        written(seat=0, game=b"a"),
        written(seat=1, game=b"b"),
        written(moves=unfinished, seat=1, game=b"c"),
        written(seat=None, game=b"d"),
    ]
    digests = list(map(digest_of, histories))
    everybody, bo = figures_of(digests), figures_of(digests, "bo")
    assert (everybody.games, everybody.wins, everybody.names) == (3, 2, ("Bo", "Ana"))
    assert (bo.games, bo.wins, bo.unfinished, bo.watched, bo.tally.right) == (2, 2, 1, 1, 4)
    assert [(r.name, r.games, r.my_wins, r.bluffs) for r in bo.rivals] == [
        ("Ana", 2, 2, 6),
        ("Cy", 2, 2, 4),
    ]


def test_streaks_run_in_the_order_of_play():
    newest_first = [1, 0, 1, 1, 1, 0]
    figures = figures_of(
        [digest_of(written(seat=seat, game=bytes([i]))) for i, seat in enumerate(newest_first)]
    )
    assert (figures.streak, figures.best_streak, figures.fair_share) == (1, 3, 2)


def test_a_bots_records_count_only_where_no_person_plays():
    bot, person = (digest_of(written(seat=seat, bots=("Bo",))) for seat in (1, 0))
    assert figures_of([bot, person]).names == ("Ana",)
    assert figures_of([bot]).names == figures_of([bot, person], "Bo").names == ("Bo",)

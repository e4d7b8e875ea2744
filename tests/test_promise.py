"""Each sentence of the promise in docs/fairness.md, and each row of its table, has a test."""

import re
from inspect import signature
from pathlib import Path

import pytest

from coup_protocol.core.judge.referee import Referee

TESTS = Path(__file__).parent
PAGE = (TESTS.parent / "docs" / "fairness.md").read_text(encoding="utf-8")

# Words that pick out one claim, and the tests that hold it.
HELD_BY = {
    "you need trust nobody": ["test_seed"],
    "cannot stack the Court": [
        "test_a_false_step_in_the_deal",
        "test_a_lie_about_a_turned_card",
        "test_an_honest_seat_gives_no_layer_that_its_own_engine_does_not_call_for",
        "test_a_false_ending_collects_no_seed_from_a_player_who_examined_a_live_card",
        "test_a_seat_is_not_rewound_past",
        "test_a_card_that_is_lost_to_the_timer_is_either_of_the_two",
    ],
    "solo games too": ["test_a_solo_game_is_resumed_and_played_to_its_end"],
    "No setting turns a check off": ["test_no_setting_reaches_the_referee"],
    "have you named as a cheat": [
        "test_no_refusal_puts_a_name_or_a_text_on_a_guests_screen",
        "test_a_start_that_a_voter_makes_up_blames_nobody_and_puts_nobody_out",
        "test_the_host_cannot_renumber_a_player_to_take_their_name",
        "test_the_lots_can_fall_on_any_seat",
    ],
    "it cannot put you out": [
        "test_a_lone_host_cannot_drop_a_player_whom_the_others_reach",
        "test_a_host_that_covers_for_a_stalling_friend_is_replaced",
        "test_the_adversary_finds_the_hole_that_a_defence_closes",
    ],
    "switches this part off": [
        "test_an_old_copy_is_sent_only_frames_of_version_1_through_a_hand_over"
    ],
    "late, illegal, out of turn": [
        "test_a_message_with_no_place_in_the_log_is_refused_and_names_its_signer"
    ],
    "signs a false proof": ["test_a_false_step_in_the_deal"],
    "challenges you, and leaves": ["test_a_challenge_is_answered_although_the_challenger_leaves"],
    "forges a message": ["test_a_host_that_forges_a_move"],
    "shows two different logs": [
        "test_a_host_that_shows_each_guest_the_others_going_is_convicted_by_all",
        "test_two_hand_overs_for_one_term_convict_their_signer",
    ],
    "with too few witnesses": [
        "test_a_drop_without_a_majority_of_witnesses_is_a_foul_that_stops_everybody"
    ],
    "says that most of the table is away": [
        "test_a_guest_that_reaches_a_majority_does_not_follow_a_host_that_goes_on_alone"
    ],
    "that you were not ready for": [
        "test_a_guest_signs_only_the_game_that_it_was_ready_for",
        "test_nobody_signs_a_game_in_which_the_host_has_swapped_names",
        "test_nobody_signs_a_game_with_a_machine_that_was_not_in_the_lobby",
        "test_only_the_last_winner_goes_first_without_lots",
    ],
    "dislikes the lots": ["test_the_host_cannot_draw_the_lots_again"],
    "sits on an answer": ["test_a_host_that_sits_on_an_answer_is_seen_to_and_replaced"],
    "asks for them out of turn": [
        "test_a_seat_cannot_take_the_game_by_a_hand_over_of_its_own",
        "test_the_last_in_line_cannot_push_in_when_the_host_dies",
    ],
    "without the passphrase": [
        "test_a_caller_with_a_passphrase_does_not_sit_down_at_a_table_that_has_none"
    ],
}


def claims():
    promise = PAGE[PAGE.index("**The promise.**") : PAGE.index("The scheme is put together")]
    sentences = re.split(r"(?<=[a-z]\.) (?=[A-Z\[])", " ".join(promise.split()))
    table = PAGE[PAGE.index("| If somebody |") :].partition("\n\n")[0].splitlines()[2:]
    return sentences + [row.split("|")[1] for row in table]


@pytest.mark.parametrize("claim", claims(), ids=lambda claim: claim[:40].strip())
def test_the_claim_is_listed(claim):
    assert [words for words in HELD_BY if words in claim]


def test_the_listed_tests_exist():
    source = "".join(path.read_text(encoding="utf-8") for path in TESTS.rglob("test_*.py"))
    defined = set(re.findall(r"def (test_\w+)", source))
    assert {name for names in HELD_BY.values() for name in names} - defined == set()


def test_no_setting_reaches_the_referee():
    """It is made from a log alone, and nothing beneath it reads the environment."""
    package = TESTS.parent / "protocol" / "coup_protocol"
    layers = (package / name for name in ("core", "dealer", "crypto", "log", "wire"))
    sources = [path for layer in layers for path in layer.rglob("*.py")]
    assert sources
    assert [p.name for p in sources if re.search(r"environ|getenv", p.read_text("utf-8"))] == []
    assert list(signature(Referee).parameters) == ["first"]

"""Setting up, what each seat sees, and the reasons that a player is given."""

from random import Random

import pytest

from coup_engine import (
    Character,
    IllegalMove,
    Move,
    OpenGame,
    Rules,
    Side,
    Sight,
    Verb,
    View,
    legality,
)
from coup_engine import events as e
from coup_engine.script import IllegalScript, run_script, write_move

TABLE = "seat Ana 2 duke assassin; seat Bo 2 captain contessa; seat Cy 2 ambassador duke"


def after(script):
    return run_script(script.replace(";", "\n"))


@pytest.mark.parametrize(
    ("seats", "court"), [(2, 11), (3, 9), (6, 3), (7, 6), (8, 4), (9, 7), (10, 5)]
)
def test_the_deck_grows_with_the_table(seats, court):
    state = OpenGame.deal(Rules(draft=False), seats, Random(0)).state
    assert state.court == court
    assert {(seat.coins, seat.held) for seat in state.seats} == {(2, 2)}


@pytest.mark.parametrize("seats", [0, 1, 11])
def test_a_table_has_two_to_ten_seats(seats):
    with pytest.raises(ValueError, match="2 to 10 seats"):
        OpenGame.deal(Rules(), seats, Random(0))


def test_two_players_draft_unless_told_otherwise():
    game = OpenGame.deal(Rules(), 2, Random(0))
    assert (game.state.court, len(game.view(0).hand)) == (3, 1)
    assert [move.cards for move in game.view(0).moves] == [(c,) for c in Rules().characters]


@pytest.mark.parametrize(("seats", "coins"), [(2, [2, 1]), (3, [2, 2, 2])])
def test_the_short_start_is_for_the_first_of_two(seats, coins):
    state = OpenGame.deal(Rules(short_start=True), seats, Random(0), first=1).state
    assert [seat.coins for seat in state.seats] == coins


def test_sides_alternate_from_the_first_player():
    state = OpenGame.deal(Rules(reformation=True), 3, Random(0), first=1).state
    assert [seat.side for seat in state.seats] == [Side.LOYALIST, Side.LOYALIST, Side.REFORMIST]


def test_a_seed_gives_one_game():
    first, second = (OpenGame.deal(Rules(), 6, Random(7)) for _ in range(2))
    assert first.events == second.events


def test_the_public_state_and_events_tell_nothing_of_hidden_cards():
    moves = "Ana exchange; all pass; Ana keep {0} duke; Bo examine Cy; all pass; Cy show {1}"
    table = "with inquisitor; seat Ana 2 duke duke; seat Bo 2 duke captain; seat Cy 2 {1} {1}"
    one, other = (
        after(f"{table}; draws {{0}}; {moves}".format(*cards)).game
        for cards in [("assassin", "contessa"), ("contessa", "inquisitor")]
    )

    def seen(game, seat):
        return game.view(seat), [event for event in game.events if e.is_visible(event, seat)]

    assert seen(one, None) == seen(other, None)
    assert seen(one, 1) != seen(other, 1)
    assert e.Saw(1, 2, Character.CONTESSA) in seen(one, 1)[1]
    assert not any(isinstance(event, e.Saw) for event in seen(one, 0)[1])


@pytest.mark.parametrize(
    ("moves", "seat", "default"),
    [
        ("", 0, "income"),
        ("Ana tax", 1, "pass"),
        ("Ana aid", 1, "pass"),
        ("Ana aid", 2, "block duke"),
        ("Ana steal Cy; all pass", 2, "block ambassador"),
        ("Ana income; Bo income; Cy income; Ana assassinate Bo; all pass", 1, "block contessa"),
        ("Ana income; Bo income; Cy income; Ana assassinate Cy; all pass", 2, "pass"),
        ("Ana tax; Bo challenge", 0, "reveal duke"),
        ("draws captain contessa; Ana exchange; all pass", 0, "keep assassin duke"),
        ("with reformation; Ana income; Bo embezzle; Cy challenge", 1, "prove"),
    ],
)
def test_the_default_move_risks_nothing(moves, seat, default):
    table = after(f"{TABLE}; {moves}")
    assert write_move(table.game.view(seat).default_move(), table.names) == default


def test_a_move_spelled_with_plain_strings_is_the_same_move():
    game = after(f"{TABLE}; draws captain; Ana tax").game
    assert isinstance(game.play(1, Move("challenge"))[0], e.Challenged)
    assert isinstance(game.play(0, Move("reveal", cards=("duke",)))[0], e.Proved)

    draft = OpenGame.deal(Rules(), 2, Random(0))
    draft.play(0, Move("keep", cards=("duke",)))
    assert draft.view(0).sight.picked is Character.DUKE


def test_a_bots_own_views_change_no_moves_of_the_real_game():
    game = after(f"{TABLE}; draws captain; Ana tax; Bo challenge").game
    legality._naming.cache_clear()
    legality._reveals.cache_clear()
    for hand in [("assassin", "duke"), (Character.CONTESSA,)]:
        assert [move.cards[0] for move in View(game.state, 0, Sight(hand)).moves] == list(hand)
    with pytest.raises(IllegalMove):
        game.play(0, Move(Verb.REVEAL, cards=(Character.CONTESSA,)))
    assert isinstance(game.play(0, Move(Verb.REVEAL, cards=(Character.DUKE,)))[0], e.Proved)


def test_the_moves_just_listed_serve_no_other_seat_or_state():
    game = after(TABLE).game
    earlier = game.view(0)
    assert Move(Verb.TAX) in earlier.moves
    with pytest.raises(IllegalMove):
        game.play(1, Move(Verb.TAX))
    game.play(0, Move(Verb.TAX))
    assert not game.view(0).moves
    assert Move(Verb.TAX) in earlier.moves


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("Bo income", "not waiting for them; Ana is next"),
        ("Ana coup Bo", "costs more coins"),
        ("Ana steal Ana", "must be another player"),
        ("with reformation; Ana steal Cy", "is an ally"),
        ("Cy leave; Ana steal Cy", "who is still in"),
        ("Cy leave; Cy income", "out of the game"),
        ("Cy leave; Bo leave; Ana income", "the game is over"),
        ("Ana embezzle", "not an action under the rules"),
        ("Ana tax; Bo block duke", "can only pass or challenge"),
        ("Ana aid; Bo block captain", "only the Duke blocks"),
        ("Ana tax; Bo challenge; Ana reveal captain", "do not have such cards"),
        ("draws duke captain; Ana exchange; all pass; Ana keep duke", "exactly 2"),
    ],
)
def test_a_refusal_says_why(moves, reason):
    with pytest.raises(IllegalScript, match=reason):
        after(f"{TABLE}; {moves}")


@pytest.mark.parametrize("junk", [None, "tax", Verb.TAX, [Move(Verb.TAX)]])
def test_what_is_not_a_move_is_refused(junk):
    with pytest.raises(IllegalMove, match="not a move"):
        after(TABLE).game.play(0, junk)


def test_ten_coins_are_given_as_the_reason():
    game = after(TABLE.replace("Ana 2", "Ana 10")).game
    with pytest.raises(IllegalMove, match="only action is a coup"):
        game.play(0, Move(Verb.INCOME))

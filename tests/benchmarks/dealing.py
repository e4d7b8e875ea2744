"""What the encrypted dealer costs, in CPU time, beside its floor and beside a peer.

    python -m tests.benchmarks.dealing

An operation's time is that of all seats in one process: each message is written once and checked
once. The peer, `curdleproofs`, is optional: `pip install curdleproofs`.
"""

import argparse
import gc
from functools import partial
from importlib.util import find_spec
from random import Random
from statistics import median
from time import process_time
from unittest.mock import patch

from coup_engine import operations as ops
from coup_engine.rules import Rules
from coup_protocol.crypto import group
from coup_protocol.crypto.elgamal import Ciphertext, decode_pile, encode_pile
from coup_protocol.crypto.group import G, named_point, random_scalars
from coup_protocol.crypto.shuffle import Mix, prove_shuffle, random_order, verify_shuffle
from coup_protocol.dealer import Dealer
from tests.support.dealer_seats import Party

PEER_CARDS = 28
MULTIPLICATIONS = {"secp256k1_ecdh", "secp256k1_ec_pubkey_create", "secp256k1_ec_pubkey_tweak_mul"}


def milliseconds(rounds, *tasks):
    """Each task's median CPU time. They take turns, so that a busy spell slows all alike."""
    times = [[] for _ in tasks]
    for _ in range(rounds):
        for task, taken in zip(tasks, times, strict=True):
            Dealer.clear_cache()
            gc.collect()
            start = process_time()
            task()
            taken.append(1000 * (process_time() - start))
    return [median(taken) for taken in times]


def shuffling(size):
    """Two tasks: to shuffle and prove, ending in bytes, and to read and check those bytes."""
    entropy, key = Random(size).randbytes, G.times_secret(1234)
    faces = [Ciphertext.plain(named_point(str(place % 5))) for place in range(size)]
    before = Mix(range(size), random_scalars(size, entropy)).apply(key, tuple(faces))

    def prove():
        mix = Mix(random_order(size, entropy), random_scalars(size, entropy))
        after = mix.apply(key, before)
        return encode_pile(after), prove_shuffle(b"", key, before, after, mix, entropy)

    def check(pile, proof):
        assert verify_shuffle(b"", key, before, decode_pile(pile), proof)

    return prove, partial(check, *prove())


def peer_shuffling(size):
    """The same two tasks for `curdleproofs`, which is spared the encoding and decoding."""
    from curdleproofs.crs import CurdleproofsCrs
    from curdleproofs.curdleproofs import (
        N_BLINDERS,
        CurdleProofsProof,
        shuffle_permute_and_commit_input,
    )
    from curdleproofs.util import get_random_point, random_scalar

    crs = CurdleproofsCrs.new(size, N_BLINDERS)
    before = [[get_random_point() for _ in range(size)] for _ in range(2)]

    def prove():
        order, k = random_order(size, Random(size).randbytes), random_scalar()
        *after, commitment, blinders = shuffle_permute_and_commit_input(crs, *before, order, k)
        statement = (crs, *before, *after, commitment)
        return CurdleProofsProof.new(*statement, order, k, blinders), statement

    proof, statement = prove()
    return prove, partial(proof.verify, *statement)  # It raises if the proof is false.


def operations(seats):
    """Three tasks: keys and the deal, a draw that needs a reshuffle, and a rebuild."""

    def redo(party, operation):
        before = party.dealer

        def task():
            party.dealer = before
            party.perform(operation)

        return task

    proved, deserted = Party.dealt(seats), Party.dealt(seats + (seats == 2))
    proved.perform(ops.TurnOver(0, proved.hand(0)[:1], to_court=True))
    deserted.drop(0)  # From a table of two that would end the game, so there it is a third seat.
    return (
        partial(Party.dealt, seats),
        redo(proved, ops.Draw(((0, 1),))),
        redo(deserted, ops.Rebuild(deserted.deck)),
    )


def library_calls(task):
    """Every call that the task makes into libsecp256k1: its name, function and arguments."""
    calls, lib = [], group.lib

    class Recorder:
        def __getattr__(self, name):
            function = getattr(lib, name)
            if not name.startswith("secp256k1"):
                return function
            return lambda *args: calls.append((name, function, args)) or function(*args)

    Dealer.clear_cache()
    with patch.object(group, "lib", Recorder()):
        task()
    return calls


def repeat(calls):
    for _, function, args in calls:
        function(*args)


def report_times(rounds):
    print("CPU ms      cards   prove   check    deal  redraw rebuild")
    for seats in (2, 6, 10):
        cards = len(Rules(draft=False).deck(seats))
        times = milliseconds(rounds, *shuffling(cards), *operations(seats))
        print(f"{seats:2} seats {cards:8}" + "".join(f"{time:8.1f}" for time in times))
    print("(prove, check: one shuffle of the whole deck. 2 seats: no draft; the rebuild is for 2.)")


def report_floor(rounds):
    print("\n6 seats, beside the same library calls in a bare loop (target: within 1.5x)")
    for name, task in zip(("deal", "redraw"), operations(6), strict=False):
        calls = library_calls(task)
        products = [call for call in calls if call[0] in MULTIPLICATIONS]
        ours, floor, lowest = milliseconds(
            rounds, task, partial(repeat, calls), partial(repeat, products)
        )
        print(
            f"{name:7}{ours:6.1f} ms; {len(calls)} calls {floor:.1f} ms: {ours / floor:.2f}x; "
            f"the {len(products)} multiplications alone {lowest:.1f} ms: {ours / lowest:.2f}x"
        )


def report_peer(rounds):
    print(f"\nA shuffle of {PEER_CARDS} cards, beside curdleproofs (target: 20x faster, each)")
    if find_spec("curdleproofs") is None:
        print("Skipped: `pip install curdleproofs` to compare.")
        return
    times = milliseconds(rounds, *shuffling(PEER_CARDS), *peer_shuffling(PEER_CARDS))
    for name, ours, theirs in zip(("prove", "check"), times[:2], times[2:], strict=True):
        print(f"{name:7}{ours:6.1f} ms; curdleproofs {theirs:.1f} ms: {theirs / ours:.1f}x faster")
    print(
        "It proves a related statement (pairs of points, permuted and scaled by one secret),\n"
        "on the slower curve BLS12-381, with a proof of logarithmic size where ours is linear."
    )


def main():
    parser = argparse.ArgumentParser(description="Measure the encrypted dealer.")
    parser.add_argument("--rounds", type=int, default=7, help="timings behind each median")
    rounds = parser.parse_args().rounds
    report_times(rounds)
    report_floor(rounds)
    report_peer(rounds)


if __name__ == "__main__":
    main()

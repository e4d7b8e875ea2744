"""Records that no honest copy would write, made from the logs of simulated games."""

from functools import cache

from coup_engine import Move, Verb
from coup_protocol import Timers
from coup_protocol.core.judge.referee import Referee, read_entry
from coup_protocol.crypto.primitives import SigningKey
from coup_protocol.log import record
from coup_protocol.log.signed import sign
from coup_protocol.wire.messages import Answer, HandOver, Vote
from tests.simulation.stories import make_move, on_turn, still_table
from tests.simulation.world import World

STRANGER = SigningKey(bytes(32))


def record_of(key, entries, seat=None, objection=None):
    """The log, as if the holder of this key had kept it."""
    label = record.Label(read_entry(entries[0]).message.game, 1.0, seat)
    note = record.note_frame(sign(key, objection)) if objection else b""
    return record.header(sign(key, label)) + b"".join(map(record.entry_frame, entries)) + note


def log_of(process):
    return list(process.game.referee.chain.entries)


@cache
def finished_table():
    world = World.seated(4)
    assert world.finish()
    return world


@cache
def table_in_play(**options):
    """Ana, Bo and Cy, in their second turn."""
    world = still_table(3, timers=Timers(0, 0, 60), **options)
    make_move(on_turn(world), Move(Verb.INCOME))
    return world


def objecting(problem, key=None):
    """Cy's record of the table in play, or the key's, with an objection that has no rival."""
    cy = table_in_play().processes[2]
    return record_of(key or cy.node_state.key, log_of(cy), objection=record.Objection(problem))


def loser_goes_on_alone():
    """A loser, and their log: cut before they go out, with the others dropped and then closed."""
    world = finished_table()
    loser = next(p for p in world.processes[1:] if p.name != p.game.report.winner)
    key, seat, (first, *rest) = loser.node_state.key, loser.game.seats.own_seat, log_of(loser)
    log = Referee(first)
    for entry in rest:
        if seat not in log.check(read_entry(entry)).play.state.playing:
            break
        log.append(entry)
    vote = sign(key, Vote(log.start.table, 1, key.public, log.position, alone=True))
    log.append(log.chain.sign_entry(key, sign(key, HandOver(log.start.game, 1, (vote,)))))
    no_seed = Answer(log.start.game, seat, log.play.step, log.play.after)
    log.append(log.chain.sign_entry(key, sign(key, no_seed)))
    return loser, log.chain.entries


def record_of_a_lone_loser():
    loser, entries = loser_goes_on_alone()
    return loser.name, record_of(loser.node_state.key, entries, loser.game.seats.own_seat)

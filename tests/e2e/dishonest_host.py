"""`coup`, with a host that cheats: python -m tests.e2e.dishonest_host CHEAT host --headless ..."""

import sys
from dataclasses import replace
from unittest.mock import patch

from coup_protocol.core.host.sending import LogSender
from coup_protocol.core.host.sequencer import Sequencer
from coup_protocol.core.state.node_state import NodeState
from coup_protocol.log.signed import Chain, message_of, sign
from coup_protocol.wire.frames import Entry
from coup_protocol.wire.messages import Gone, Missing
from coup_tui.cli import main


def show_two_logs():
    """The first seat is shown a log in which the first two answers came in the other order."""
    honest_push, shown = LogSender.push, Chain()

    def push(sender):
        node_state, game = sender._node_state, sender._node_state.game
        if not game or sender.link.key != game.referee.start.players[0].machine:
            return honest_push(sender)
        log = game.referee.chain.entries
        log = [log[0], log[2], log[1], *log[3:]] if len(log) > 2 else log[:1]
        for entry in log[len(shown) :]:
            shown.append(shown.sign_entry(node_state.key, message_of(entry)))
            node_state.links.send(sender.link, Entry(game.id, len(shown) - 1, shown.entries[-1]))
        return False

    patch.object(LogSender, "push", push).start()


def drop_a_live_seat(*, waits):
    """Once the cards are dealt, the first seat is called missing, and then gone.

    The host passes for an older copy, so that it needs no witnesses.
    """
    init = NodeState.__init__

    def as_an_old_copy(node_state, config, now):
        init(node_state, replace(config, extensions=frozenset()), now)

    patch.object(NodeState, "__init__", as_an_old_copy).start()

    def mark_and_drop_seats(sequencer, present):
        game, referee = sequencer.game, sequencer.game.referee
        victim = referee.start.players[0].machine
        if referee.play.state.turn.number <= len(referee.start.players) or referee.is_closed:
            return
        if victim not in referee.roster.machines:
            return
        if victim not in referee.roster.missing:
            sequencer.chain_own(Missing(game.id, victim))
        if not waits or game.deadlines.grace_is_over(victim, sequencer._node_state.now):
            sequencer.chain_own(Gone(game.id, victim))

    patch.object(Sequencer, "mark_and_drop_seats", mark_and_drop_seats).start()


def drop_without_witnesses():
    """Once the game stands still, the last seat alone is told that the first is gone."""

    def mark_and_drop_seats(sequencer, present):
        node_state, game, chain = (
            sequencer._node_state,
            sequencer.game,
            sequencer.game.referee.chain,
        )
        first, *_, last = (player.machine for player in game.referee.start.players)
        if game.deadlines.time_in_step > 2 and (link := node_state.links.callers.get(last)):
            entry = chain.sign_entry(node_state.key, sign(node_state.key, Gone(game.id, first)))
            node_state.links.send(link, Entry(game.id, len(chain), entry))

    patch.object(Sequencer, "mark_and_drop_seats", mark_and_drop_seats).start()


CHEATS = {
    "unwitnessed-drop": drop_without_witnesses,
    "two-logs": show_two_logs,
    "hasty-drop": lambda: drop_a_live_seat(waits=False),
    "patient-drop": lambda: drop_a_live_seat(waits=True),
}

if __name__ == "__main__":
    CHEATS[sys.argv.pop(1)]()
    main()

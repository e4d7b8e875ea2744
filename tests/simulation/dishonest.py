"""Turns a simulated process into a cheat."""

from msgspec.structs import replace

from coup_engine import inputs
from coup_engine.operations import MoversOperation
from coup_protocol.core.judge.referee import Referee
from coup_protocol.log.signed import sign
from coup_protocol.wire import frames
from tests.support import card_cheats
from tests.support.patching import patch

CAUGHT_AT_ONCE = (
    card_cheats.change_the_lot,
    card_cheats.stack_the_court,
    card_cheats.double_a_card,
    card_cheats.swap_a_card,
    card_cheats.swap_a_held_card,
    card_cheats.wrong_layer,
    card_cheats.strike_another_card,
    card_cheats.blank_a_card,
)


def doctor_answers(process, doctor):
    """Pass each of the process's answers through `doctor(game, answer)` before it is signed."""
    process.is_honest = False

    def corrupt():
        game = process.node_state.game
        if game and "compose" not in vars(game.seats):
            honest = game.seats.compose
            patch(
                game.seats,
                "compose",
                lambda seat: (answer := honest(seat)) and doctor(game, answer),
            )

    process.before_work = corrupt


def cheat_with_the_cards(process, cheat, lie=None):
    """Use one of the dealer's cheats in every round that it fits, with `lie` as the move."""

    def doctor(game, answer):
        play = game.referee.play
        dealer = play.dealer
        if answer.move:
            answer = replace(answer, move=lie or answer.move)
            operation = inputs.play(play.state, answer.seat, answer.move)[0].operation
            dealer = dealer.begin(operation) if isinstance(operation, MoversOperation) else dealer
        if not card_cheats.fits(cheat, dealer):
            return answer
        secrets = game.seats.secrets[answer.seat]
        return replace(answer, cards=cheat(secrets, dealer, play.after, process.random.randbytes))

    doctor_answers(process, doctor)


def stall(process):
    """Stay connected, and answer nothing."""
    doctor_answers(process, lambda game, answer: None)


def answer_the_greeting_with(process, link, frame):
    """On this call, send the frame in place of the `join`."""
    links = process.node_state.links
    send = links.send
    patch(
        links,
        "send",
        lambda to, sent: send(to, frame if to is link and type(sent) is frames.Join else sent),
    )


class Forger:
    """Sends one guest a log of the host's own making, which starts as the true one."""

    def __init__(self, world, guest):
        self.world, self.host, self.guest = world, world.host, guest
        self.key, self.game = self.host.node_state.key, self.host.game.id
        self.chain = Referee.from_entries(self.host.game.referee.chain.entries).chain
        self.host.is_honest = False

    def show(self, message, settle=0.2):
        raw = message if isinstance(message, bytes) else sign(self.key, message)
        entry, links = self.chain.sign_entry(self.key, raw), self.host.node_state.links
        link = links.callers[self.guest.node_state.key.public]
        links.send(link, frames.Entry(self.game, len(self.chain), entry))
        self.chain.append(entry)
        self.host.work()
        self.world.run_for(settle)

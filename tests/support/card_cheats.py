"""Dishonest payloads. Each cheat is called like `Secrets.contribute`, with the secrets first.

    payload = stack_the_court(secrets, dealer, context, entropy)

`fits(cheat, dealer)` says whether the open round is one in which the cheat can be tried.
"""

from msgspec.structs import replace

from coup_engine.cards import Character
from coup_protocol.crypto.elgamal import Ciphertext, encode_pile
from coup_protocol.crypto.group import POINT_SIZE, G, encode_points, random_scalars
from coup_protocol.crypto.proofs import equation, prove
from coup_protocol.crypto.sealing import seal
from coup_protocol.crypto.shuffle import Mix, prove_shuffle, random_order
from coup_protocol.dealer import Secrets
from coup_protocol.dealer.faces import CHARACTERS, FACES
from coup_protocol.dealer.rounds import layers_relation
from coup_protocol.dealer.seeds import SEALED_SEED_SIZE


def fits(cheat, dealer):
    return dealer.open_round is not None and dealer.open_round.kind in cheat.kinds


def _in_round(*kinds):
    def mark(cheat):
        cheat.kinds = kinds
        return cheat

    return mark


def _secret(secrets, dealer):
    return dealer.state.hashes(secrets.seat).card_secret(secrets.seed)


def _binding(secrets, dealer, context):
    return dealer.open_round.binding(dealer.state, secrets.seat, context)


def _shuffle(secrets, dealer, context, entropy, key, pile, doctor):
    """Shuffle, let `doctor` change the result, and run the real prover on what it returns."""
    mix = Mix(random_order(len(pile), entropy), random_scalars(len(pile), entropy))
    after = tuple(doctor(list(mix.apply(key, pile))))
    binding = _binding(secrets, dealer, context)
    return encode_pile(after) + prove_shuffle(binding, key, pile, after, mix, entropy)


def _shuffle_court(secrets, dealer, context, entropy, doctor):
    state = dealer.state
    return _shuffle(secrets, dealer, context, entropy, state.joint_key, state.court, doctor)


def _leave_in_order(secrets, dealer, context, entropy):
    """The true shuffle before a card is turned over or shown: the hand, and its bytes."""
    key, hand = dealer.state.key(secrets.seat), dealer.state.hand(secrets.seat)
    if len(hand) == 1:
        return hand, b""
    mix = Mix(range(len(hand)), random_scalars(len(hand), entropy))
    after, binding = mix.apply(key, hand), _binding(secrets, dealer, context)
    return after, encode_pile(after) + prove_shuffle(binding, key, hand, after, mix, entropy)


def _forge(character, key, entropy):
    return Ciphertext.plain(FACES[character]).masked(key, *random_scalars(1, entropy))


def _slots(secrets, dealer):
    secret = _secret(secrets, dealer)
    return [CHARACTERS[card.decrypt(secret)] for card in dealer.state.hand(secrets.seat)]


# Caught at once, by `Dealer.accept`.


@_in_round("commit")
def cancel_the_keys(secrets, dealer, context, entropy):
    """Publish a key that takes the keys so far out of the joint key."""
    secret = _secret(secrets, dealer)
    key = G.times_secret(secret) - dealer.state.key_of(dealer.state.committed)
    proof = prove(_binding(secrets, dealer, context), [equation(key, (0, G))], [secret], entropy)
    return secrets.contribute(dealer, context, entropy)[:64] + key.encode() + proof


@_in_round("lot")
def change_the_lot(secrets, dealer, context, entropy):
    """Open another lot than the one committed to."""
    return entropy(32)


@_in_round("shuffle")
def stack_the_court(secrets, dealer, context, entropy):
    """Put a Court of one's own making, all Dukes, in the place of the real one."""
    key = dealer.state.joint_key

    def doctor(pile):
        return [_forge(Character.DUKE, key, entropy) for _ in pile]

    return _shuffle_court(secrets, dealer, context, entropy, doctor)


@_in_round("shuffle")
def double_a_card(secrets, dealer, context, entropy):
    """Put a disguised copy of the second card in the place of the first."""

    def doctor(pile):
        return [pile[1].masked(dealer.state.joint_key, *random_scalars(1, entropy)), *pile[1:]]

    return _shuffle_court(secrets, dealer, context, entropy, doctor)


@_in_round("shuffle")
def swap_a_card(secrets, dealer, context, entropy):
    """Slip in a Duke for the top card."""

    def doctor(pile):
        return [_forge(Character.DUKE, dealer.state.joint_key, entropy), *pile[1:]]

    return _shuffle_court(secrets, dealer, context, entropy, doctor)


@_in_round("arrange")
def swap_a_held_card(secrets, dealer, context, entropy):
    """Keep a character that is not in the hand."""
    key, hand = dealer.state.key(secrets.seat), dealer.state.hand(secrets.seat)

    def doctor(pile):
        return [_forge(lacking(secrets.sight(dealer).hand), key, entropy), *pile[1:]]

    return _shuffle(secrets, dealer, context, entropy, key, hand, doctor)


@_in_round("deal", "return", "sift")
def wrong_layer(secrets, dealer, context, entropy):
    """Publish a layer that would turn a Duke into a Contessa."""
    cards, secret = dealer.open_round.cards(dealer.state, secrets.seat), _secret(secrets, dealer)
    layers = [card.a.times_secret(secret) for card in cards]
    layers[0] += FACES[Character.DUKE] - FACES[Character.CONTESSA]
    return _layers(secrets, dealer, context, entropy, cards, layers)


@_in_round("turn over")
def forge_the_turned_card(secrets, dealer, context, entropy):
    """Turn over the last cards, with the layers that make them look like the cards named."""
    named = dealer.open_round.cards
    hand, sorting = _leave_in_order(secrets, dealer, context, entropy)
    cards = hand[-len(named) :]
    layers = [card.b - FACES[character] for card, character in zip(cards, named, strict=True)]
    return sorting + _layers(secrets, dealer, context, entropy, cards, layers)


@_in_round("turn over")
def misname_the_turned_card(secrets, dealer, context, entropy):
    """Turn over the last cards with their true layers, whatever cards were named."""
    hand, sorting = _leave_in_order(secrets, dealer, context, entropy)
    cards = hand[-len(dealer.open_round.cards) :]
    layers = [card.a.times_secret(_secret(secrets, dealer)) for card in cards]
    return sorting + _layers(secrets, dealer, context, entropy, cards, layers)


@_in_round("show")
def show_another_card(secrets, dealer, context, entropy):
    """Send the layer of a card that is not in the hand, with a proof that is true of that card."""
    state, seat = dealer.state, secrets.seat
    other = lacking(_slots(secrets, dealer))
    pretended = state.with_holding(seat, hand=(_forge(other, state.key(seat), entropy),))
    _, sorting = _leave_in_order(secrets, dealer, context, entropy)
    return sorting + secrets.contribute(
        replace(dealer, state=pretended), context, entropy, (other,)
    )


@_in_round("strike")
def strike_another_card(secrets, dealer, context, entropy):
    """Take out of the new Court a character that is not in the hand."""
    state, seat = dealer.state, secrets.seat
    other = _forge(lacking(_slots(secrets, dealer)), state.key(seat), entropy)
    pretended = state.with_holding(seat, hand=(other, *state.hand(seat)[1:]))
    return secrets.contribute(replace(dealer, state=pretended), context, entropy)


@_in_round("blind")
def blank_a_card(secrets, dealer, context, entropy):
    """Send a probe whose two halves were not scaled alike."""
    payload = secrets.contribute(dealer, context, entropy)
    return payload[:POINT_SIZE] + G.encode() + payload[2 * POINT_SIZE :]


# Accepted, for their proofs are true, and caught by the audit.


@_in_round("commit")
def commit_to_another_seed(secrets, dealer, context, entropy):
    """Commit to a seed that is not the one played with."""
    return entropy(32) + secrets.contribute(dealer, context, entropy)[32:]


@_in_round("commit")
def use_another_key(secrets, dealer, context, entropy):
    """Commit to the seed, and publish a key that does not come from it."""
    other = Secrets(secrets.game, secrets.seat, entropy(32), secrets.lot)
    honest = secrets.contribute(dealer, context, entropy)
    return honest[:64] + other.contribute(dealer, context, entropy)[64:]


@_in_round("shuffle")
def shuffle_off_the_seed(secrets, dealer, context, entropy):
    """Shuffle truly, but not as the seed dictates."""
    return _shuffle_court(secrets, dealer, context, entropy, list)


@_in_round("retire")
def seal_another_seed(secrets, dealer, context, entropy):
    """Go out, and seal something that is not the seed."""
    state, seat = dealer.state, secrets.seat
    binding, key = state.hashes(seat).seal_binding(), state.key_of(state.others(seat))
    layers = secrets.contribute(dealer, context, entropy)[:-SEALED_SEED_SIZE]
    return layers + seal(binding, key, entropy(32), entropy)


def lacking(hand):
    """A character of every deck, if there is one, that is not in the hand."""
    return next(character for character in Character if character not in hand)


def _layers(secrets, dealer, context, entropy, cards, layers):
    relation = layers_relation(dealer.state.key(secrets.seat), cards, layers)
    binding = _binding(secrets, dealer, context)
    return encode_points(layers) + prove(binding, relation, [_secret(secrets, dealer)], entropy)

"""The private side of the encrypted dealer: one seat's part in it."""

from coup_engine.cards import Cards, Character
from coup_engine.view import Sight
from coup_protocol.crypto.elgamal import Ciphertext, Pile
from coup_protocol.crypto.primitives import Entropy
from coup_protocol.dealer.court import write_parting_seal
from coup_protocol.dealer.dealer import Dealer
from coup_protocol.dealer.faces import CHARACTERS
from coup_protocol.dealer.rounds import Author
from coup_protocol.dealer.seeds import LOT_SIZE, SEED_SIZE, SeatHashes


class Secrets:
    """A seat's seed and lot. With the log they are all that it needs, after a crash too.

    To read the cards takes the seed alone, so a replay may leave the lot empty.
    """

    def __init__(self, game: bytes, seat: int, seed: bytes, lot: bytes = b"") -> None:
        if len(seed) != SEED_SIZE or len(lot) not in (0, LOT_SIZE):
            raise ValueError(f"a seed and a lot have {SEED_SIZE} bytes each")
        self.game = game
        self.seat = seat
        self.seed = seed
        self.lot = lot
        self._secret = SeatHashes(game, seat).card_secret(seed)
        self._seen: dict[Ciphertext, Character] = {}

    def contribute(
        self, dealer: Dealer, context: bytes, entropy: Entropy, choice: Cards = ()
    ) -> bytes:
        """This seat's payload for the open round. `choice` is the cards to keep, pick or show.

        Raises ValueError if the round does not await this seat: nothing is decrypted on request.
        """
        current, state = dealer.open_round, dealer.state
        if current is None or self.seat not in dealer.waiting or state.game != self.game:
            raise ValueError("the dealer awaits nothing from this seat")
        author = Author(
            seat=self.seat,
            context=context,
            binding=current.binding(state, self.seat, context),
            seed=self.seed,
            lot=self.lot,
            secret=self._secret,
            hand=self._read_all(state.hand(self.seat)),
            choice=choice,
            entropy=entropy,
        )
        return current.write(state, author)

    def sight(self, dealer: Dealer) -> Sight:
        """What this seat can see of the cards."""
        holding = dealer.state.holdings[self.seat]
        return Sight(
            hand=tuple(sorted(self._read_all(holding.hand))),
            shown=self._read(holding.shown) if holding.shown else None,
            picked=self._read(holding.picked) if holding.picked else None,
            drawn=tuple(sorted(self._read_all(holding.drawn))),
        )

    def seal(self, dealer: Dealer, entropy: Entropy) -> bytes:
        """What to leave behind on walking out, so that the game can still be audited in full."""
        return write_parting_seal(dealer.state, self.seat, self.seed, entropy)

    def _read_all(self, pile: Pile) -> Cards:
        return tuple(map(self._read, pile))

    def _read(self, card: Ciphertext) -> Character:
        if card not in self._seen:
            character = CHARACTERS.get(card.decrypt(self._secret))
            if character is None:
                raise ValueError("this seed is not the one that the seat plays with")
            self._seen[card] = character
        return self._seen[card]

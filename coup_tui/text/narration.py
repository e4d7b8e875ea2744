"""The game in the player's language: what cards and actions are called, and events as sentences."""

from collections.abc import Container, Sequence

from coup_engine import Character, Rules, Side, Verb
from coup_engine import events as e
from coup_engine.cards import Cards
from coup_engine.moves import actions_for
from coup_engine.rules import FORCED_COUP_COINS
from coup_tui.text import sentences as s
from coup_tui.text.i18n import N_, _, ngettext, pgettext, viewer
from coup_tui.text.spans import Line, fill, joined, say

# The name, the name in a sentence, and four letters for tight places.
_CARDS = {
    Character.DUKE: (N_("Duke"), N_("the Duke"), N_("Duke")),
    Character.ASSASSIN: (N_("Assassin"), N_("the Assassin"), N_("Assn")),
    Character.CAPTAIN: (N_("Captain"), N_("the Captain"), N_("Capt")),
    Character.CONTESSA: (N_("Contessa"), N_("the Contessa"), N_("Cont")),
    Character.AMBASSADOR: (N_("Ambassador"), N_("the Ambassador"), N_("Amba")),
    Character.INQUISITOR: (N_("Inquisitor"), N_("the Inquisitor"), N_("Inqu")),
}
_DUCHESS_CARDS = _CARDS | {
    Character.DUKE: (N_("Duchess"), N_("the Duchess"), N_("Duch")),
    Character.CONTESSA: (N_("Countess"), N_("the Countess"), N_("Ctss")),
}

_ACTIONS = actions_for(Rules(reformation=True))
PRICES = {
    **{verb.value: action.cost or action.takes for verb, action in _ACTIONS.items()},
    "convert_another": _ACTIONS[Verb.CONVERT].price(actor=0, target=1),
    "must_coup": FORCED_COUP_COINS,
}
"""The coins that each action costs or brings. Sentences name them as fields, such as `{coup}`."""


def _forms(card: Character) -> tuple[str, str, str]:
    return (_DUCHESS_CARDS if viewer().card_names == "duchess" else _CARDS)[card]


def card_name(card: Character, short: bool = False) -> str:
    return _(_forms(card)[2 if short else 0])


def card(character: Character, short: bool = False) -> Line:
    """The card's name in its colour."""
    return say(card_name(character, short), f"bold {character}")


def the_card(character: Character) -> Line:
    """The same after its article."""
    article = _(_forms(character)[1]).removesuffix(card_name(character))
    return (*say(article), *card(character))


def action_name(verb: Verb) -> str:
    return {
        Verb.INCOME: pgettext("action", "Income"),
        Verb.AID: pgettext("action", "Foreign aid"),
        Verb.COUP: pgettext("action", "Coup"),
        Verb.TAX: pgettext("action", "Tax"),
        Verb.ASSASSINATE: pgettext("action", "Assassinate"),
        Verb.STEAL: pgettext("action", "Steal"),
        Verb.EXCHANGE: pgettext("action", "Exchange"),
        Verb.EXAMINE: pgettext("action", "Examine"),
        Verb.CONVERT: pgettext("action", "Convert"),
        Verb.EMBEZZLE: pgettext("action", "Embezzle"),
    }[verb]


def side_name(side: Side) -> str:
    return _("Loyalist") if side is Side.LOYALIST else _("Reformist")


def coins(count: int) -> Line:
    return say(ngettext("{count} coin", "{count} coins", count).format(count=count), "gold")


def listed(items: list[Line]) -> Line:
    """Such as "Ana, Bo and Cy"."""
    if len(items) < 2:
        return joined(items, ())
    return fill(_("{some} and {last}"), some=joined(items[:-1], say(", ")), last=items[-1])


class Narrator:
    """Tells a game to the player at seat `me`, or in the third person if there is none."""

    def __init__(
        self, names: Sequence[str], me: int | None = None, has_winner: bool = True
    ) -> None:
        self.names = tuple(names)
        self.me = me
        self.has_winner = has_winner  # To be the last one left is no win without a majority.
        self.dropped: Container[int] = ()  # the seats that did not leave of their own accord

    def name(self, seat: int) -> Line:
        return say(self.names[seat], "bold")

    def tell(self, event: e.Event) -> Line:
        """One sentence. It is empty for what goes without saying, such as a pass."""
        seat = event.seat
        match event:
            case e.TurnBegan():
                return self.about(s.TURN, seat, number=str(event.number))
            case e.Acted():
                return self._act(event)
            case e.Challenged():
                voices = s.CHALLENGES_DENIAL if event.claim.denies else s.CHALLENGES
                claimed = event.claim.character
                return self.about(
                    voices, seat, event.claim.seat, card=card(claimed), the=the_card(claimed)
                )
            case e.Blocked():
                return self.about(s.BLOCKS, seat, event.actor, the=the_card(event.claim.character))
            case e.Proved():
                voices = s.PROVES_DENIAL if event.claim.denies else s.PROVES
                denied = card(event.claim.character)
                return self.about(voices, seat, the=_the_cards(event.cards), card=denied)
            case e.Conceded():
                return self.about(s.CONCEDES, seat)
            case e.BlockStood():
                return say(_("The block stands."))
            case e.Lost():
                return self.about(s.LOSES, seat, the=the_card(event.card))
            case e.Took():
                voices = s.TAKES_FOR.get(event.verb, s.TAKES)
                return self.about(voices, seat, event.victim, coins=coins(event.coins))
            case e.Refunded():
                return self.about(s.REFUNDED, seat, coins=coins(event.coins))
            case e.Converted():
                side = say(side_name(event.side), f"bold {event.side}")
                return self.about(s.CONVERTED, seat, side=side)
            case e.Showed():
                return self.about(s.SHOWS, seat, event.to)
            case e.Judged():
                return self.about(s.DISCARDS if event.discarded else s.RETURNS, seat, event.holder)
            case e.Drew() | e.Returned():
                voices = s.DRAWS if isinstance(event, e.Drew) else s.PUTS_BACK
                return self.about(voices, seat, the=_the_cards(event.cards))
            case e.Saw():
                return self.about(s.SEES, seat, event.holder, the=the_card(event.card))
            case e.Left() if seat in self.dropped:
                return self.about(s.DROPPED, seat)
            case e.Won() if not self.has_winner:
                return self.about(s.LAST_ONE_LEFT, seat)
        return self.about(s.SIMPLE[type(event)], seat) if type(event) in s.SIMPLE else ()

    def _act(self, event: e.Acted) -> Line:
        if event.verb is Verb.INCOME:
            return ()  # The coin is taken at once, and that is told.
        voices = s.CONVERTS_SELF if event.target == event.seat else s.ACTS[event.verb]
        claimed = event.claim.character if event.claim else None
        return self.about(
            voices,
            event.seat,
            event.target,
            coins=coins(event.paid),
            the=the_card(claimed) if claimed else (),
            card=card(claimed) if claimed else (),
        )

    def about(
        self, voices: s.Voices, seat: int, other: int | None = None, **fields: Line | str
    ) -> Line:
        """The sentence in the voice that fits the reader."""
        template = voices.they
        if seat == self.me:
            template = voices.you
        elif other is not None and other == self.me:
            template = voices.to_you or voices.they
        whom = () if other is None else self.name(other)
        return fill(_(template), name=self.name(seat), other=whom, **fields)


def _the_cards(cards: Cards) -> Line:
    if len(cards) == 2 and cards[0] is cards[1]:
        return fill(_("{card} twice"), card=the_card(cards[0]))
    return listed([the_card(character) for character in cards])

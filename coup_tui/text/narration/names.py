"""What cards, actions and sides are called, in the player's language and naming."""

from coup_engine import Character, Rules, Side, Verb
from coup_engine.moves import actions_for
from coup_engine.rules import FORCED_COUP_COINS
from coup_tui.text.i18n import N_, _, ngettext, pgettext, viewer
from coup_tui.text.narration.spans import Line, fill, joined, say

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

"""The parts that change only with the viewer's settings. The page has no wording of its own."""

from contextvars import Context
from functools import cache

from coup_engine import Character, Side
from coup_tui.client.seats import powers_of
from coup_tui.text import N_, _, card_name, glyphs, side_name
from coup_tui.text.i18n import new_viewer, set_language, viewer
from coup_tui.web.files import page_version, portrait_path
from coup_tui.web.views.base import Json

NEEDS_COOKIES = N_("Allow cookies for this page: one keeps your seat while your phone sleeps.")
NO_ROOM = N_("This machine serves as many browsers as it can. The page will keep trying.")
SERVER_LEFT = N_("The machine that served this page has left the table.")
SERVER_STOPPED = N_("The server has stopped. If it starts again, this page will follow.")


def fixed_parts() -> Json:
    return _fixed_parts(viewer().language, viewer().card_names)


def refusal_parts(sentence: str, language: str) -> Json:
    """For a browser that becomes no guest."""

    def draw() -> Json:
        new_viewer()
        set_language(language)
        return {**fixed_parts(), "entrance": {"message": _(sentence)}}

    return Context().run(draw)


@cache
def _fixed_parts(language: str, card_names: str) -> Json:
    words = {
        "motto": _("Claim anything. Doubt everyone."),
        "offline": _("No connection. Trying again…"),
        "choices": _("Your choices"),
        "awaited": _("The game is waiting for you"),
        "hand": _("Your cards"),
        "press": _("Press to see"),
        "hiddenCard": _("hidden card"),
        "lost": _("lost"),
        "said": _("said"),
        "story": _("Story"),
        "chat": _("Chat"),
        "close": _("Close"),
        "seats": _("Seats"),
        "ready": _("ready"),
        "notReady": _("not ready"),
        "wins": _("wins"),
        "bluffs": _("bluffs"),
        "rules": _("Rules in force"),
        "primer": _("How to play"),
        "evening": _("The evening"),
        "awards": _("Awards"),
        "truth": _("What really happened"),
        "scan": _("Scan to play"),
        "code": _("QR code"),
        "timeLeft": _("Time left"),
        "tables": _("Tables"),
        "paused": _("Paused"),
        "react": _("Reactions"),
        "game": _("game"),
        "gone": _("gone"),
    }
    characters = {
        card: {
            "name": card_name(card),
            "short": card_name(card, short=True),
            "powers": powers_of(card),
            "portrait": portrait_path(card, card_names),
        }
        for card in Character
    }
    sides = {side: {"name": side_name(side), "mark": glyphs.SIDES[side]} for side in Side}
    return {
        "version": page_version(),
        "language": language,
        "words": words,
        "characters": characters,
        "sides": sides,
    }

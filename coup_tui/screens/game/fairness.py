"""The fairness panel: what this machine has checked, and what that does and does not prove."""

from coup_protocol import GameScene, Kind
from coup_tui.i18n import _, problem_text
from coup_tui.look import glyphs
from coup_tui.look.cells import Block, fit, width_of, wrap
from coup_tui.narration import Line, fill, joined, listed, say

_FINGERPRINTS_SHOWN = 3
_COMMITMENT_BYTES = 12


def fairness_page(game: GameScene, width: int) -> Block:
    fairness = game.fairness
    if not fairness.commitments:
        return wrap(
            say(_("No encrypted deal has begun here, so there is nothing to check.")), width
        )
    checked = _("This machine has checked {proofs} proofs and {entries} signed messages.")
    how = _(
        "There is no dealer. Every player's machine shuffles the encrypted cards and proves that "
        "it only changed their order. Nobody, not even the host, can stack the Court or see a hand."
    )
    words = _(
        "Three words name each shuffle of the Court. Read them out: every screen must show the "
        "same. The latest come first."
    )
    seeds = _(
        "Before the deal each machine locked in a secret seed. Afterwards the seeds are opened, "
        "every shuffle is redone from them, and all hands are shown."
    )
    latest = [
        say(words, "bold good") for words in fairness.fingerprints[::-1][:_FINGERPRINTS_SHOWN]
    ]
    paragraphs = [
        say(
            f"{glyphs.CHECK} {checked.format(proofs=fairness.proofs, entries=fairness.entries)}",
            "good",
        ),
        *[say(f"{glyphs.CROSS} {problem_text(foul)}", "bold danger") for foul in fairness.fouls],
        say(how),
        (),
        _titled(_("Fingerprints."), say(words)),
        joined(latest, say("   ")),
        (),
        _titled(_("Commitments."), say(seeds)),
        *_commitments(game),
        (),
        _titled(_("Limits."), _limits(game)),
    ]
    return [row for paragraph in paragraphs for row in wrap(paragraph, width)]


def _titled(title: str, text: Line) -> Line:
    return (*say(f"{title} ", "bold gold"), *text)


def _commitments(game: GameScene) -> list[Line]:
    names = [say(f"  {player.name}", "bold") for player in game.players]
    column = max(map(width_of, names)) + 2
    return [
        fit(names[seat], column) + say(f"{commitment[:_COMMITMENT_BYTES].hex(' ', 4)}…", "muted")
        for seat, commitment in sorted(game.fairness.commitments.items())
    ]


def _limits(game: GameScene) -> Line:
    exposed = listed([say(p.name, "bold") for p in game.players if p.kind is not Kind.HUMAN])
    known = _("The cards of a bot or an SSH guest are known to the machine that runs it: {names}.")
    rest = _(
        "The host decides which of two challenges came first, and can delay a player. Players "
        "can still tell each other their cards. The scheme has had no outside review."
    )
    return joined([exposed and fill(known, names=exposed), say(rest)], say(" "))

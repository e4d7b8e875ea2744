"""The help at a table: the rules in force, and what this machine has checked of the deal."""

from collections.abc import Iterable

from coup_engine import Rules, Side
from coup_protocol import GameScene, Kind, Timers
from coup_tui.text import (
    N_,
    PRICES,
    Line,
    _,
    fill,
    glyphs,
    joined,
    listed,
    problem_text,
    say,
    side_name,
    toned,
)


def rules_paragraphs(rules: Rules, seats: int, timers: Timers) -> list[tuple[str, Line]]:
    """Each with its title."""
    aim = _(
        "Be the last with a hidden card. Take one action a turn, and claim any character, "
        "whether you have it or not. With {must_coup} coins you must coup."
    )
    challenges = _(
        "Anybody may challenge a claim, a block's too. Whoever is wrong loses a card. A card "
        "that is shown is replaced; a failed action gets its coins back."
    )
    blocks = _(
        "The target blocks, or any opponent for foreign aid. A wrong challenge or a caught "
        "block against an assassin can cost both cards."
    )
    paragraphs = [
        (_("Aim."), fill(aim, **PRICES)),
        (_("Challenges."), say(challenges)),
        (_("Blocks."), say(blocks)),
    ]
    if rules.reformation:
        sides = _(
            "{one} or {other}: nobody may attack their own side, or block its aid, until only "
            "one side is left. The coins paid to convert go to the Reserve."
        )
        one, other = (say(f"{glyphs.SIDES[side]} {side_name(side)}", side) for side in Side)
        paragraphs.append((_("Sides."), fill(sides, one=one, other=other)))
    facts = [*_in_force(rules, seats), *_time_limits(timers)]
    return [*paragraphs, (_("In force."), say(" ".join(facts)))]


def _in_force(rules: Rules, seats: int) -> list[str]:
    facts = [_("{count} copies of each character.").format(count=rules.copies(seats))]
    if rules.inquisitor:
        facts.append(_("The Inquisitor exchanges one card, and may have an examined card swapped."))
    if rules.drafts(seats):
        facts.append(_("Draft: one card is dealt and one is picked, and the Court has three."))
    if rules.short_start and seats == 2:
        facts.append(_("The first player starts with one coin."))
    return facts


def timeout_rule() -> str:
    return _(
        "When time runs out, a safe move is made: a block or a proof if the card is really held, "
        "or else a pass, income or a forced coup. Never a bluff or a challenge."
    )


def _time_limits(timers: Timers) -> list[str]:
    limits = (
        (timers.turn, _("{seconds:g} s for a turn.")),
        (timers.answer, _("{seconds:g} s for an answer.")),
    )
    facts = [text.format(seconds=seconds) for seconds, text in limits if seconds]
    return [*facts, timeout_rule()] if facts else [_("No time limits.")]


_FINGERPRINTS_SHOWN = 3
_COMMITMENT_BYTES = 12
_RISKS_OF_VERSION_1 = {  # each with the seats that it takes
    N_("The host alone can drop a player whom the others still reach."): 3,
    N_("The machines do not compare their logs, or pass on moves that the host holds back."): 3,
    N_("Any player can force a change of host."): 2,
    N_(
        "If a friend of the host challenges you and then leaves, the host can see the cards that "
        "you turn over, though they stay in your hand."
    ): 3,
    N_(
        "Not everybody has to sign the ending, so two players could make records with different "
        "winners."
    ): 2,
}


def fairness_paragraphs(game: GameScene) -> list[Line]:
    fairness = game.fairness
    if not fairness.commitments:
        return [say(_("No encrypted deal has begun here, so there is nothing to check."))]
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
    checked = checked.format(proofs=fairness.proofs, entries=fairness.entries)
    return [
        say(f"{glyphs.CHECK} {checked}", "good"),
        *[say(f"{glyphs.CROSS} {problem_text(foul)}", "bold danger") for foul in fairness.fouls],
        say(how),
        (),
        *(_old_copy(game) if fairness.version == 1 else _majority(game)),
        (),
        _titled(_("Fingerprints."), say(words)),
        joined(latest, say("   ")),
        (),
        _titled(_("Commitments."), say(seeds)),
        *[
            say(f"{commitment[:_COMMITMENT_BYTES].hex(' ', 4)}… ", "muted")
            + say(game.players[seat].name, "bold")
            for seat, commitment in sorted(fairness.commitments.items())
        ],
        (),
        _titled(_("Limits."), _limits(game)),
    ]


def _names(names: Iterable[str]) -> Line:
    return listed([say(name, "bold") for name in names])


def _old_copy(game: GameScene) -> list[Line]:
    """The protections that a game of version 1 lacks."""
    fairness = game.fairness
    risks = [risk for risk, seats in _RISKS_OF_VERSION_1.items() if len(game.players) >= seats]
    who = say(_("An older copy of Coup is at this table."))
    if names := _names(fairness.old_copies):
        who = fill(_("An older copy of Coup is at this table: {names}."), names=names)
    warning = toned(say(f"{glyphs.WARNING} ") + who, "bold gold")
    lead = say(_("The deal itself is as safe as ever, but in this game:"))
    return [warning, lead, *(say(f"{glyphs.DOT} {_(risk)}") for risk in risks)]


def _majority(game: GameScene) -> list[Line]:
    fairness = game.fairness
    rule = _(
        "It takes more than half of the machines to drop a player. If half or fewer go on without "
        "the others, the game counts for nobody."
    )
    if len(game.players) == 2:
        rule = _("If one player goes on without the other, the game counts for nobody.")
    paragraphs = [_titled(_("Your seat."), say(rule))]
    if names := _names(fairness.unreached):
        unreached = _(
            "This machine has no direct line to {names}, so it cannot speak up for them if the "
            "host cuts them off."
        )
        paragraphs.append(say(f"{glyphs.WARNING} ", "bold gold") + fill(unreached, names=names))
    return paragraphs


def _titled(title: str, text: Line) -> Line:
    return (*say(f"{title} ", "bold gold"), *text)


def _limits(game: GameScene) -> Line:
    exposed = _names(p.name for p in game.players if p.kind is not Kind.HUMAN)
    known = _(
        "The cards of a bot, an SSH guest or a phone are known to the machine that serves it: "
        "{names}."
    )
    is_old = game.fairness.version == 1
    rest = [
        _("The host decides which of two challenges came first, and can delay a player."),
        _("The host alone can drop a player.")
        if is_old
        else _("More than half of the machines, working together, can drop a player."),
        _("Players can still tell each other their cards."),
    ]
    if len(game.players) == 2:
        rest = [_("The host can delay its opponent."), *rest[1:2] * is_old]
    rest.append(_("The scheme has had no outside review."))
    return joined([exposed and fill(known, names=exposed), *map(say, rest)], say(" "))

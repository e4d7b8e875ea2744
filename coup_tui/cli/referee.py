"""`coup referee`: play game scripts, and say where each leaves the game."""

import json
import sys
from collections.abc import Iterator
from typing import Any

import click

from coup_engine.events import TurnBegan
from coup_engine.script import MAX_SCRIPT_BYTES, ScriptedGame, ScriptError, run_script, write_move
from coup_tui.text import Narrator, text_of
from coup_tui.text.encoding import encoding_of


@click.command("referee")
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False, allow_dash=True))
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
def command(files: tuple[str, ...], as_json: bool) -> None:
    """Settle a dispute: play a game script by the rules.

    Tells the story, the position and the moves that are open, or names the first line that is
    not allowed. A file may have 1 MB at most; "-" reads standard input.

    \b
    Example:
      coup referee dispute.txt

    \b
    where dispute.txt holds:
      seat Ana 2 duke -duke       # name, coins, cards; "-" marks a dead one
      seat Bo 2 assassin captain
      draws contessa              # what the Court gives next
      Ana tax
      Bo challenge
      Ana reveal duke
      Bo reveal assassin
    """
    failed = False
    for path in files:
        try:
            table = run_script(_read(path))
        except ScriptError as error:
            failed = True
            if as_json:
                click.echo(json.dumps({"error": str(error), "line": error.line}))
            else:
                _say(f"{path}{f', line {error.line}' if error.line else ''}: {error}.", err=True)
            continue
        if as_json:
            click.echo(json.dumps(_position(table)))
            continue
        if len(files) > 1:
            _say(f"==> {path} <==")
        for line in (*_story(table), "", *_position_in_words(table)):
            _say(line)
    sys.exit(1 if failed else 0)


def _read(path: str) -> bytes:
    try:
        with click.open_file(path, "rb") as file:
            data: bytes = file.read(MAX_SCRIPT_BYTES + 1)  # enough to see that it is too long
            return data
    except OSError as error:
        raise ScriptError(f"the file cannot be read ({error.strerror}); check the path") from None


def _position(table: ScriptedGame) -> dict[str, Any]:
    names, state = table.names, table.game.state
    views = {name: table.game.view(seat) for seat, name in enumerate(names)}
    return {
        "seats": {
            name: {
                "coins": seat.coins,
                "hand": views[name].hand,
                "dead": sorted(seat.dead),
                "side": seat.side,
            }
            for name, seat in zip(names, state.seats, strict=True)
        },
        "court": state.court,
        "reserve": state.reserve,
        "winner": None if state.winner is None else names[state.winner],
        "waiting": {
            name: sorted(write_move(move, names) for move in view.moves)
            for name, view in views.items()
            if view.question
        },
    }


def _story(table: ScriptedGame) -> Iterator[str]:
    narrator = Narrator(table.names)
    for event in table.game.events:
        if sentence := text_of(narrator.tell(event)):
            yield sentence if isinstance(event, TurnBegan) else f"  {sentence}"


def _position_in_words(table: ScriptedGame) -> Iterator[str]:
    position = _position(table)
    for name, seat in position["seats"].items():
        facts = [
            f"{seat['coins']} coin{'' if seat['coins'] == 1 else 's'}",
            f"holds {_cards(seat['hand'])}" if seat["hand"] else "out of the game",
            seat["dead"] and f"lost {_cards(seat['dead'])}",
            seat["side"] and seat["side"].title(),
        ]
        yield f"{name}: {'; '.join(filter(None, facts))}."
    yield f"Cards in the Court: {position['court']}."
    if table.game.state.rules.reformation:
        yield f"Coins in the Reserve: {position['reserve']}."
    for name, moves in position["waiting"].items():
        yield f"{name} may: {', '.join(moves)}."


def _cards(cards: list[str]) -> str:
    return ", ".join(card.title() for card in cards)


def _say(line: str, err: bool = False) -> None:
    """Print a line that holds other people's words, with nothing in it that a terminal obeys."""
    text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
    encoding = encoding_of(sys.stderr if err else sys.stdout)
    click.echo(text.encode(encoding, "backslashreplace").decode(encoding), err=err)

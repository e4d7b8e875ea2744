"""The colours of each theme, by meaning."""

import math

from coup_engine import Character

# Name: in the dark theme, in the light theme, and among the terminal's own 16 colours.
_COLOURS = {
    "table": ("#15121d", "#f7f1e3", "default"),
    "raised": ("#221d30", "#ece3cd", "default"),
    "chosen": ("#3a3050", "#e2cf9c", "default"),
    "line": ("#4d4466", "#b5a888", "bright_black"),
    "ink": ("#ece6d8", "#2a2333", "default"),
    "muted": ("#9d94b3", "#6b6172", "default"),
    "gold": ("#f0c050", "#8f6200", "yellow"),
    "silver": ("#c3c8d4", "#667085", "default"),
    "bronze": ("#d08a52", "#94531f", "red"),
    "danger": ("#ff7468", "#b8261c", "red"),
    "good": ("#7fd48a", "#1e7034", "green"),
    "chat": ("#86cfe0", "#11657a", "cyan"),
    "back": ("#8a76c4", "#6d58a8", "blue"),
    "loyalist": ("#7fb2ff", "#1f56b5", "bright_blue"),
    "reformist": ("#ff9d6b", "#a8480c", "red"),
    "duke": ("#cf8cf5", "#8030b0", "magenta"),
    "assassin": ("#5fd0c5", "#0b6f68", "cyan"),
    "captain": ("#66a8ff", "#1a5cc0", "bright_blue"),
    "contessa": ("#ff6f91", "#bf1f4d", "bright_red"),
    "ambassador": ("#a5d55f", "#476f0c", "green"),
    "inquisitor": ("#ffa14f", "#a84e00", "yellow"),
}
WASHED = (*Character, "back", "gold", "danger", "good")
_CUBE_LEVELS, _GREY_LEVELS = (0, 95, 135, 175, 215, 255), range(8, 248, 10)


def rgb_colours(dark: bool) -> dict[str, str]:
    """With a wash for the background of each card, and of each kind of moment."""
    colours = {meaning: row[0 if dark else 1] for meaning, row in _COLOURS.items()}
    for card in WASHED:
        colours[f"{card}-wash"] = blend(colours["table"], colours[card], 0.16 if dark else 0.24)
    return colours


def nearest_of_256(colour: str) -> str:
    """Among the colour cube and the greys that a terminal of 256 colours has."""
    own = bytes.fromhex(colour[1:])
    cube = [min(_CUBE_LEVELS, key=lambda level: abs(level - part)) for part in own]
    choices = [cube, *([grey] * 3 for grey in _GREY_LEVELS)]
    return "#" + bytes(min(choices, key=lambda choice: math.dist(own, choice))).hex()


def ansi_colours() -> dict[str, str]:
    return {meaning: row[2] for meaning, row in _COLOURS.items()}


def blend(colour: str, other: str, share: float) -> str:
    """With this share of the other. All three are written as #rrggbb."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(int(own + (theirs - own) * share) for own, theirs in pairs).hex()

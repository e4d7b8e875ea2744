"""The app's symbols. Each is one cell wide, is no emoji, and has a stand-in for `--ascii`."""

from coup_engine import Character, Side

POINTER = "►"
CHECK = "✓"
CROSS = "✗"
DOT = "·"
STAR = "★"
GOLD = "◉"
SILVER = "●"
RING = "○"
FULL = "█"
WARNING = "!"
TICK, TOCK = "■", "□"  # seconds left, and seconds gone

CHARACTERS = {
    Character.DUKE: "♛",
    Character.ASSASSIN: "†",
    Character.CAPTAIN: "♜",
    Character.CONTESSA: "❖",
    Character.AMBASSADOR: "§",
    Character.INQUISITOR: "Ψ",
}
SIDES = {Side.LOYALIST: "■", Side.REFORMIST: "▲"}

STAND_INS = {
    "+": "╭╮╰╯┌┐└┘├┤┬┴┼┏┓┗┛┣┫╔╗╚╝✓†",
    "-": "─╌–—−·▔",
    "=": "━═",
    "|": "│┃║╎▏▕▎▊▌▐",
    "#": "█▉▋▍▇▆▅■♜",
    '"': "▀“”«»",
    "_": "▄▃▂▁",
    ":": "░▒▓",
    ">": "►▶▸→›",
    "<": "◄◀◂←‹",
    "^": "▲↑",
    "v": "▼↓",
    "x": "✗×",
    "*": "★❖◆•",
    "O": "◉",
    "o": "●◇",
    ".": "○…□",
    "'": "’‘",
    "/": "╱",
    "\\": "╲",
    "W": "♛",
    "S": "§",
    "Y": "Ψ",
    " ": "\u00a0\u202f",
}

"""Everything that can go wrong between machines, as a code and a sentence."""

from enum import StrEnum, auto

from msgspec import Struct

from coup_protocol.wire.text import clean


class Reason(StrEnum):
    """The code of a `Problem`. Programs go by this, as the sentences may change."""

    # Getting in
    BAD_ADDRESS = auto()
    UNKNOWN_HOST = auto()
    UNREACHABLE = auto()
    NOT_A_TABLE = auto()
    PORT_IN_USE = auto()
    CANNOT_LISTEN = auto()
    UPGRADE_YOURS = auto()
    UPGRADE_THEIRS = auto()
    CROWDED = auto()
    TABLE_FULL = auto()
    TOO_MANY_SPECTATORS = auto()
    TOO_MANY_TABLES = auto()
    PASSPHRASE_NEEDED = auto()
    PASSPHRASE_WRONG = auto()
    PASSPHRASE_UNKNOWN = auto()
    TOO_MANY_GUESSES = auto()
    NOT_PROVEN = auto()
    NOT_HOSTING = auto()
    SEAT_IN_USE = auto()
    SEAT_UNREADABLE = auto()
    # The internet
    INVITE_CUT = auto()
    INVITE_MISTYPED = auto()
    INVITE_TOO_NEW = auto()
    INVITE_REPLACED = auto()
    INVITE_OUTDATED = auto()
    NO_DIRECT_ROUTE = auto()
    NO_NETWORK = auto()
    NO_RELAY = auto()
    NOT_REACHABLE = auto()
    ONLY_IPV6 = auto()
    BAD_RELAY = auto()
    RELAY_TOO_LONG = auto()
    TOO_MANY_RELAYS = auto()
    NO_IROH = auto()
    INTERNET_OFF = auto()
    GOING_ONLINE = auto()
    # A message that is refused
    MALFORMED = auto()
    TOO_FAST = auto()
    NOT_OWNER = auto()
    NOT_NOW = auto()
    NO_ROOM = auto()
    NAME_TAKEN = auto()
    OLD_HOST = auto()
    BAD_SIGNATURE = auto()
    OTHER_GAME = auto()
    OTHER_LOG = auto()
    NOT_THEIR_SEAT = auto()
    OUT_OF_TURN = auto()
    ILLEGAL_MOVE = auto()
    TOO_LATE = auto()
    CHALLENGED_FIRST = auto()
    BLOCKED_FIRST = auto()
    # Fouls
    FALSE_STEP = auto()
    HOST_FORGED = auto()
    HOST_FORKED = auto()
    HOST_LET_IN = auto()
    HOST_DROPPED_LIVE_SEAT = auto()
    HOST_CHANGED_TERMS = auto()
    AUDIT_FAILED = auto()
    # Endings
    TABLE_CLOSED = auto()
    REMOVED = auto()
    OUTNUMBERED = auto()
    TABLE_LOST = auto()
    REWOUND = auto()
    RECORD_FULL = auto()
    # This machine
    CANNOT_SAVE = auto()
    BOT_FAILED = auto()
    ANSWER_HELD_BACK = auto()
    CARD_MAY_BE_SEEN = auto()
    OLD_COPY = auto()
    PLAYING_THROUGH_OTHERS = auto()
    BENCHED = auto()
    # Records
    RECORD_UNREADABLE = auto()
    RECORD_EMPTY = auto()
    NOT_A_RECORD = auto()
    RECORD_TOO_NEW = auto()
    RECORD_TOO_LARGE = auto()
    RECORD_CUT = auto()
    RECORD_ALTERED = auto()
    RECORD_UNFINISHED = auto()
    SEEDS_MISSING = auto()
    NO_MAJORITY = auto()
    PLAYERS_WORD = auto()
    OUTSIDERS_WORD = auto()
    KEEPER_STOPPED = auto()
    KEEPER_REWOUND = auto()


_ANOTHER_COPY = "ask another player for their copy."

SENTENCES = {
    Reason.BAD_ADDRESS: "“{detail}” is not an address: write it like 192.168.1.20, "
    "192.168.1.20:7717 or [::1]:7717.",
    Reason.UNKNOWN_HOST: "No machine is called “{detail}”: check the spelling, "
    "or use the address that the host's lobby shows.",
    Reason.UNREACHABLE: "No table answers at {detail}: check the address that the host's lobby "
    "shows, and that the table is still open.",
    Reason.NOT_A_TABLE: "What answers at {detail} is not a Coup table: check the port.",
    Reason.PORT_IN_USE: "Port {detail} is in use: close what is using it, "
    "or choose another with --port.",
    Reason.CANNOT_LISTEN: "This machine cannot listen on {detail}: "
    "choose another address with --bind, or another port with --port.",
    Reason.UPGRADE_YOURS: "The table runs a newer version of Coup: upgrade yours to join it.",
    Reason.UPGRADE_THEIRS: "The table runs an older version of Coup: ask its host to upgrade.",
    Reason.CROWDED: "The table has too many connections just now: try again in a moment.",
    Reason.TABLE_FULL: "The table is full: watch it with `coup watch` until a seat is free.",
    Reason.TOO_MANY_SPECTATORS: "The table has all the spectators that it can take: try later.",
    Reason.TOO_MANY_TABLES: "This server has all the tables that it can take: join one, "
    "or try later.",
    Reason.PASSPHRASE_NEEDED: "The table has a passphrase: ask its host for it.",
    Reason.PASSPHRASE_WRONG: "That is not the table's passphrase: ask its host, and try again.",
    Reason.PASSPHRASE_UNKNOWN: "That table has no passphrase, so it may not be the one that you "
    "mean: check the address, or join without a passphrase.",
    Reason.TOO_MANY_GUESSES: "Too many wrong passphrases were tried: wait a minute.",
    Reason.NOT_PROVEN: "The other machine could not prove who it is: check the address.",
    Reason.NOT_HOSTING: "That machine is not hosting the table: "
    "use the address that the lobby shows.",
    Reason.SEAT_IN_USE: "That seat is being played in another window: go back to it.",
    Reason.SEAT_UNREADABLE: "The saved seat cannot be read: join the table anew.",
    Reason.INVITE_CUT: "Part of that invite is missing: copy all of it, from “coup” to its end.",
    Reason.INVITE_MISTYPED: "That invite has a mistake in it: copy and paste it, "
    "or check each character.",
    Reason.INVITE_TOO_NEW: "That invite comes from a newer version of Coup: upgrade yours.",
    Reason.INVITE_REPLACED: "The table is open, but that invite has been replaced: "
    "ask a player for the new one.",
    Reason.INVITE_OUTDATED: "No table answers that invite: it has closed, is offline, or has a "
    "new host. Ask a player for the present one, which their lobby shows between games.",
    Reason.NO_DIRECT_ROUTE: "That invite names no relay, and its host does not answer: the table "
    "has closed, or a firewall is in the way. Ask for a new invite, with a relay.",
    Reason.NO_NETWORK: "This machine is on no network: connect it, and try again.",
    Reason.NO_RELAY: "No relay answers ({detail}): check that this machine is on the internet. "
    "If it is, the table needs another, which --relay names when it is opened.",
    Reason.NOT_REACHABLE: "With no relay, nobody could reach this machine: it has no public "
    "address, and its router maps no port. Use a relay, turn on UPnP, or let a friend host.",
    Reason.ONLY_IPV6: "With no relay, only friends who have IPv6 can reach this machine, and only "
    "if your router lets in UDP port {detail}. Most routers do not, until they are told to.",
    Reason.BAD_RELAY: "“{detail}” is not a relay's URL: write it like https://relay.example.org "
    "or http://203.0.113.5:3340.",
    Reason.RELAY_TOO_LONG: "{detail} does not fit into an invite: give the relay a name of 30 "
    "characters or fewer, or use its IP address.",
    Reason.TOO_MANY_RELAYS: "A table can use {detail} relays at most.",
    Reason.NO_IROH: "Invites need the iroh library, which this system lacks: join by address over "
    "a VPN or a forwarded port, or by ssh if the host offers it.",
    Reason.INTERNET_OFF: "This copy is set to stay off the internet: turn off the setting "
    "lan_only, and unset COUP_NO_INTERNET.",
    Reason.GOING_ONLINE: "This table is open to the internet, so your machine now goes online "
    "too, to stay in touch with all its players.",
    Reason.MALFORMED: "A message could not be read ({detail}).",
    Reason.TOO_FAST: "That was too much at once: slow down a little.",
    Reason.NOT_OWNER: "Only the table's owner can do that.",
    Reason.NOT_NOW: "That has to wait until this game is over.",
    Reason.NO_ROOM: "All the seats are taken.",
    Reason.NAME_TAKEN: "That name is taken at this table: choose another.",
    Reason.OLD_HOST: "The host runs an older copy of Coup, which cannot do that.",
    Reason.BAD_SIGNATURE: "A message in the name of {name} does not bear their signature.",
    Reason.OTHER_GAME: "{name} sent a message from another game.",
    Reason.OTHER_LOG: "{name} answered a step that this game never had.",
    Reason.NOT_THEIR_SEAT: "{name} spoke for somebody else.",
    Reason.OUT_OF_TURN: "{name} moved out of turn.",
    Reason.ILLEGAL_MOVE: "{name} made a move that the rules do not allow ({detail}).",
    Reason.TOO_LATE: "That answer came too late: the game had moved on.",
    Reason.CHALLENGED_FIRST: "{name} challenged first.",
    Reason.BLOCKED_FIRST: "{name} blocked first.",
    Reason.FALSE_STEP: "{name} signed a false step with the cards. {detail}",
    Reason.HOST_FORGED: "The host, {name}, forged a message.",
    Reason.HOST_FORKED: "The host, {name}, showed different logs to different players.",
    Reason.HOST_LET_IN: "The host, {name}, let in a message that breaks the rules. {detail}",
    Reason.HOST_DROPPED_LIVE_SEAT: "The host, {name}, declared {detail} gone without waiting "
    "for them.",
    # It names nobody: no lobby is signed, so the lie may be an earlier host's.
    Reason.HOST_CHANGED_TERMS: "The game that has started is not the one you agreed to, "
    "so you have left it.",
    Reason.AUDIT_FAILED: "The audit of the deal failed. {detail}",
    Reason.TABLE_CLOSED: "The table has closed.",
    Reason.REMOVED: "The table's owner removed you from the table.",
    Reason.OUTNUMBERED: "Most of the table stayed out of reach, so the game is unfinished: "
    "check the network, and join again to resume it.",
    Reason.TABLE_LOST: "The table is out of reach: check the network, and join again.",
    Reason.REWOUND: "The new host's log lacks a move that you have already answered, "
    "so you cannot safely go on: join again for the next game.",
    Reason.RECORD_FULL: "The game has outgrown its record and cannot go on: start another.",
    Reason.CANNOT_SAVE: "Nothing can be saved in {detail}: the game goes on, "
    "but it cannot be resumed or replayed.",
    Reason.BOT_FAILED: "{name} played the default move. {detail}",
    Reason.ANSWER_HELD_BACK: "The host has had your answer for a while, and has not passed it on.",
    Reason.CARD_MAY_BE_SEEN: "The card that you turned over stays in your hand, because a player "
    "left first. The host may have seen it.",
    Reason.OLD_COPY: "An older copy of Coup is at this table, so this game has fewer protections "
    "against a dishonest host.",
    Reason.PLAYING_THROUGH_OTHERS: "The host is out of your reach, so you are playing through "
    "the other players. Chat is off until it is back.",
    Reason.BENCHED: "The table's owner has moved you to the spectators. You can sit down again "
    "for a later game.",
    Reason.RECORD_UNREADABLE: "The file cannot be read ({detail}): check its name.",
    Reason.RECORD_EMPTY: f"The file is empty: {_ANOTHER_COPY}",
    Reason.NOT_A_RECORD: "This is not a record of a game: choose a file that ends in .coup.",
    Reason.RECORD_TOO_NEW: "The record comes from a newer version of Coup, or is damaged: "
    "upgrade to read it.",
    Reason.RECORD_TOO_LARGE: "The file is larger than any record can be: check its name.",
    Reason.RECORD_CUT: f"The record is cut short at entry {{detail}}: {_ANOTHER_COPY}",
    Reason.RECORD_ALTERED: f"The record is damaged at entry {{detail}}: {_ANOTHER_COPY}",
    Reason.RECORD_UNFINISHED: f"The record ends before the game does: {_ANOTHER_COPY}",
    Reason.SEEDS_MISSING: "Every proof holds, but the audit lacks the seeds of {detail}.",
    Reason.NO_MAJORITY: "Half of the machines or fewer went on without the others, "
    "so this game proves no winner.",
    Reason.PLAYERS_WORD: "This is only the word of {name}, and proves nothing: “{detail}”",
    Reason.OUTSIDERS_WORD: "This is only the word of somebody who did not play in the game, "
    "and proves nothing: “{detail}”",
    Reason.KEEPER_STOPPED: "The game was stopped.",
    Reason.KEEPER_REWOUND: "The new host's log lacked a move that I had already answered.",
}
"""English sentences with the fields `name` and `detail`. The app translates them."""

MACOS = "macOS"
"""The `name` of an UNREACHABLE problem, if this machine's own system seems to be in the way."""

_NO_LOCAL_NETWORK = (
    "{name} seems to keep this terminal from reaching {detail}: allow it in System Settings, "
    "Privacy & Security, Local Network, and open it again. If it is allowed, check the address."
)


class Problem(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Something that went wrong. `str()` gives it as an English sentence."""

    reason: Reason
    name: str = ""  # whom it is about
    detail: str = ""

    @property
    def template(self) -> str:
        """Its English sentence, before `name` and `detail` are filled in."""
        is_denied = (self.reason, self.name) == (Reason.UNREACHABLE, MACOS)
        return _NO_LOCAL_NETWORK if is_denied else SENTENCES[self.reason]

    def __str__(self) -> str:
        return self.template.format(name=self.name, detail=self.detail).strip()

    def cleaned(self) -> "Problem":
        """A copy whose `name` and `detail` are short, and safe to show."""
        return Problem(self.reason, clean(self.name, 40), clean(self.detail, 300))


class ProtocolError(Exception):
    """The only error that the protocol raises. Its text is a sentence for a player."""

    def __init__(self, reason: Reason, name: str = "", detail: str = "") -> None:
        super().__init__(reason, name, detail)
        self.problem = Problem(reason, name, detail).cleaned()

    def __str__(self) -> str:
        return str(self.problem)

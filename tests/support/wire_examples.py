"""One example of every shape, and the test vectors that are made from them."""

import json
from random import Random

import msgspec

from coup_engine import Rules
from coup_engine.cards import Character
from coup_engine.moves import Move, Verb
from coup_protocol.core.link.passphrase import PassphraseExchange
from coup_protocol.crypto.primitives import SigningKey, digest
from coup_protocol.log import record
from coup_protocol.log.signed import Chain, sign
from coup_protocol.wire import evening, extensions, internet, ways_in
from coup_protocol.wire import frames as f
from coup_protocol.wire import messages as m
from coup_protocol.wire.codec import BANNER, encode, framed
from coup_protocol.wire.lobby import Kind, Lobby, Member, Player, Standby, TableCard, Timers, Wish
from coup_protocol.wire.problems import Problem, Reason

HOST, GUEST = SigningKey(b"\x01" * 32), SigningKey(b"\x02" * 32)
TABLE, GAME, HASH = b"\x0a" * 16, b"\x0b" * 16, b"\x0c" * 32
CERTIFICATE, CALLERS_NONCE, LISTENERS_NONCE = b"\x0d" * 32, b"\x0e" * 32, b"\x0f" * 32
TRANSCRIPT = digest(
    "handshake", CERTIFICATE, GUEST.public, CALLERS_NONCE, HOST.public, LISTENERS_NONCE, TABLE
)

RULES, TIMERS = Rules(inquisitor=True), Timers(turn=30.0, grace=0.5)
POSITION = m.Position(1, 0, 7, GAME, HASH)
PROBLEM = Problem(Reason.ILLEGAL_MOVE, "Zoé", "a coup costs 7 coins")
LOBBY = Lobby(
    TABLE,
    "Friday",
    HOST.public,
    term=1,
    members=(
        Member("Ana", HOST.public, id=0, ready=True, wins=2),
        Member("Rook", HOST.public, Kind.BOT, added=True, id=1, level="hard"),
        Member("Zoé", GUEST.public, Kind.SSH, id=2, seated=False, away=True, autopilot=True),
    ),
    standbys=(Standby(HOST.public, "", 7717), Standby(GUEST.public, "192.0.2.7", 50000)),
    rules=RULES,
    timers=TIMERS,
    passphrase="red herring",
    playing=True,
    admitted=3,
    games=3,
    last_winner=0,
    start_at=2,
    closes_after=5,
)

VOTE = m.Vote(TABLE, 1, GUEST.public, POSITION, alone=True)
PLAYERS = Player("Ana", HOST.public), Player("Zoé", GUEST.public, Kind.BOT)
MESSAGES = [
    m.Start(GAME, 1, TABLE, 1, 0, "Ana", PLAYERS, RULES, TIMERS, first=1),
    m.Answer(GAME, 0, 5, HASH, Move(Verb.STEAL, target=1)),
    m.Answer(GAME, 0, 6, HASH, Move(Verb.REVEAL, cards=(Character.DUKE,)), b"payload"),
    m.Leave(GAME, (b"seal", b"")),
    m.Missing(GAME, GUEST.public, stalling=True),
    m.Back(GAME, GUEST.public),
    m.Gone(GAME, GUEST.public),
    m.HandOver(GAME, 1, (sign(GUEST, VOTE),)),
]
OTHER_SIGNED = [
    VOTE,
    m.Chat(TABLE, "I have the Duke"),
    record.Label(GAME, 1_800_000_000.5, seat=0),
    record.Objection(Problem(Reason.HOST_FORKED, "Ana"), 3, b"entry"),
]
FRAMES = [
    f.Hello(GUEST.public, CALLERS_NONCE),
    f.Greeting(
        HOST.public,
        LISTENERS_NONCE,
        TABLE,
        HOST.sign("listener", TRANSCRIPT),
        TableCard(TABLE, "Friday", 2, playing=True, locked=True),
        locked=True,
    ),
    f.Knock(b"share", HASH),
    f.Join(GUEST.sign("caller", TRANSCRIPT), Wish("Zoé", seated=False), 50000, POSITION, 1, HASH),
    f.Welcome(LOBBY, m.Position()),
    f.News(Lobby(TABLE, "Friday", HOST.public)),
    f.Entry(GAME, 7, b"entry"),
    f.Refusal(PROBLEM),
    f.Submit(b"signed"),
    f.Ready(True, RULES, TIMERS),
    f.Sit(False),
    f.StepAway(True),
    f.AddBot("hard"),
    f.SetLevel(3, "easy"),
    f.Remove(2),
    f.Configure(Rules(), Timers(), ""),
    f.GoOn(),
    f.Quit(),
    f.Canvass(1, alone=True),
    f.Ballot(1, b"signed"),
    f.Fetch(POSITION),
    f.Say(b"signed"),
    f.Farewell(Problem(Reason.TABLE_CLOSED)),
]


ENDPOINT = internet.Endpoint(GUEST.public, HASH, GUEST.sign("endpoint", HASH + b"\1"), True)
EXTENSION_FRAMES = [
    extensions.Offer(("game-2",)),
    extensions.Status(POSITION, True, 3, (b"signed",), (GUEST.public,)),
    extensions.Testify(b"signed"),
    extensions.OldCopies((GUEST.public,)),
    extensions.CanHandOver(False),
    internet.Internet(GAME, ("https://relay.example.org/",), (ENDPOINT,)),
    internet.Reachable(msgspec.structs.replace(ENDPOINT, addresses=("203.0.113.5:7717",))),
    internet.NewInvite(),
    internet.Routes(3, (internet.Route(GUEST.public, internet.RouteKind.RELAYED, 0.125),)),
    internet.Echo(3),
    ways_in.WaysIn((ways_in.WayIn(GUEST.public, "http://192.0.2.7:7780/"),)),
    evening.Evening(3, True, (evening.Score("Zoé", 3, 7),), (GUEST.public,), True, 5),
    evening.SetEvening(3, True),
    evening.SetSeats((2, 0, 1)),
    evening.Bench(2),
    evening.BenchUnready(),
    evening.Rename(b"signed"),
    evening.ShowCalls(b"signed"),
]
SIGNED_IN_VERSION_2 = [
    m.AnchoredLeave(GAME, (b"seal",), length=7, head=HASH),
    m.WitnessedGone(GAME, GUEST.public, (b"signed",)),
    m.Witness(GAME, GUEST.public, HASH),
    m.Complaint(GAME, 3),
    m.PauseGame(GAME, 1, 0),
    m.ResumeGame(GAME, None, 0),
    m.MoreTime(GAME, 1, HASH),
    evening.NewName("Zoé"),
    evening.Calls(GAME, b"\1\0\2"),
]


def vectors_of_version_2():
    frames = [{"value": readable(x), "framed": framed(encode(x)).hex()} for x in EXTENSION_FRAMES]
    signed = [{"value": readable(s), "signed": sign(HOST, s).hex()} for s in SIGNED_IN_VERSION_2]
    return {"nonce_mark": extensions.NONCE_MARK.hex(), "frames": frames, "messages": signed}


def readable(shape):
    """As JSON, with bytes as {"hex": ...}."""
    plain = msgspec.to_builtins(shape, builtin_types=(bytes,))
    return json.loads(json.dumps(plain, default=lambda data: {"hex": data.hex()}))


def vectors():
    chain, signed = Chain(), []
    for message in MESSAGES:
        chain.append(chain.sign_entry(HOST, sign(HOST, message)))
        entry = {"entry": chain.entries[-1].hex(), "head": chain.head.hex()}
        signed.append({"value": readable(message), "signed": sign(HOST, message).hex()} | entry)
    signed += [{"value": readable(m), "signed": sign(HOST, m).hex()} for m in OTHER_SIGNED]
    return {
        "keys": [{"secret": key.secret.hex(), "public": key.public.hex()} for key in (HOST, GUEST)],
        "banner": framed(BANNER).hex(),
        "handshake": {"certificate_hash": CERTIFICATE.hex(), "transcript": TRANSCRIPT.hex()},
        "passphrase": _passphrase("red herring"),
        "frames": [{"value": readable(x), "framed": framed(encode(x)).hex()} for x in FRAMES],
        "messages": signed,
    }


def _passphrase(words):
    sides = {
        name: PassphraseExchange(words, TRANSCRIPT, Random(name).randbytes, caller=name == "caller")
        for name in ("caller", "listener")
    }
    shares = [side.share for side in sides.values()]
    return {"passphrase": words} | {
        name: {
            "scalar": f"{side._spake.xy_scalar:064x}",
            "share": side.share.hex(),
            "confirmation": side.finish(other).hex(),
        }
        for (name, side), other in zip(sides.items(), reversed(shares), strict=True)
    }

"""Frames and signed messages of the right shape, whose fields are nearly true or quite wild."""

import math

import msgpack
from msgspec import inspect

from coup_protocol.wire import extensions, messages

_JUNK = (None, True, -1, 2**63, 2**64 - 1, math.nan, "", b"", [], {}, [[]], {"is": "quit"})
_TEXT = ("Ana", "Bo", "", " ", "easy", "os:system", "{0}{x}", "\x1b[2J\0", "é" * 300, "::1%\0")
_SIGNED = {
    "message": messages.AnyMessage,
    "complaints": messages.Complaint,
    "witness": messages.Witness,
    "witnesses": messages.Witness,
    "chat": messages.Chat,
    "vote": messages.Vote,
    "votes": messages.Vote,
}
_NEAR = {
    "index": "length",
    "promised": "term",
    "next_term": "term",
    "games": "number",
    "target": "seat",
}


class Wild:
    """The imagination of one dishonest machine. It knows its own table, and has `keys`."""

    def __init__(self, tape, node_state, keys):
        self._tape, self._node_state, self._keys = tape, node_state, keys

    def frame(self):
        return msgpack.packb(self._value(inspect.type_info(extensions.AnyFrame), ""))

    def entry_frame(self):
        game = self._node_state.game
        if game is None:
            return self.frame()
        chain = game.referee.chain
        entry = chain.sign_entry(self._node_state.key, self.signed(messages.AnyMessage))
        return msgpack.packb({"is": "entry", "game": game.id, "index": len(chain), "entry": entry})

    def submit_frame(self):
        message = self.signed(messages.Submitted)
        return msgpack.packb({"is": "submit", "message": message})

    def signed(self, kind):
        key = self._tape.pick(self._keys) if self._tape.one_in(3) else self._node_state.key
        body = msgpack.packb(self._value(inspect.type_info(kind), ""))
        return key.public + key.sign("message", body) + body

    def bent(self, shape, plain):
        """An honest shape's plain form, with one field made up."""
        field = self._tape.pick([*inspect.type_info(type(shape)).fields, None])
        if field is None:
            return plain
        inner = getattr(shape, field.name)
        if hasattr(inner, "__struct_fields__") and not self._tape.one_in(4):
            return plain | {field.name: self.bent(inner, plain.get(field.name, {}))}
        return plain | {field.name: self._value(field.type, field.name)}

    def _value(self, info, name):
        tape = self._tape
        if tape.one_in(100):
            return tape.pick(_JUNK)
        match info:
            case inspect.StructType():
                fields = [field for field in info.fields if field.required or tape.one_in(2)]
                tag = {"is": info.tag} if info.tag else {}
                return tag | {field.name: self._value(field.type, field.name) for field in fields}
            case inspect.UnionType():
                return self._value(tape.pick(info.types), name)
            case inspect.VarTupleType():
                size = (info.min_length or 0) + tape.below(4)
                return [self._value(info.item_type, name) for _ in range(size)]
            case inspect.EnumType():
                return tape.pick(list(info.cls)).value
            case inspect.BoolType():
                return tape.one_in(2)
            case inspect.IntType():
                return self._number(_NEAR.get(name, name))
            case inspect.FloatType():
                return tape.pick((0.0, 1e-300, 1.0, 3600.0))
            case inspect.StrType():
                return tape.pick(_TEXT)
            case inspect.BytesType():
                return self._bytes(name, info.min_length)
        return None

    def _number(self, name):
        game, position = self._node_state.game, self._node_state.position
        truth = {"length": position.length, "term": position.term, "number": position.number}
        if game:
            play = game.referee.play
            truth |= {"step": play.step, "seat": min(play.waiting, default=0), "version": 2}
        near = truth.get(name, 1)
        return self._tape.pick((*[near] * 8, near + 1, near + 1, abs(near - 1), 0, 9, 2**63 - 1))

    def _bytes(self, name, size):
        tape, node_state, game = self._tape, self._node_state, self._node_state.game
        if tape.one_in(12):
            return tape.take(size or tape.pick((0, 1, 32, 100)))
        if name in _SIGNED:
            return self.signed(_SIGNED[name])
        if name in ("machine", "host", "candidate", "key"):
            return tape.pick(self._keys).public
        truth = {"table": node_state.lobby.table} if node_state.lobby else {}
        if game:
            chain = game.referee.chain
            truth |= {"game": game.id, "after": game.referee.play.after, "head": chain.head}
            truth["mark"] = next(iter(game.referee.roster.mark_heads.values()), chain.head)
            if name == "entry":
                return tape.pick(chain.entries)
        return truth.get(name) or tape.take(size or tape.pick((0, 32, 66, 200)))

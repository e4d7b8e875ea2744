"""The group secp256k1: the only module that talks to libsecp256k1.

The library has no identity point and refuses a zero scalar; both are ordinary values here. It is
called through its raw bindings because its wrappers parse and serialise a point at every step,
and to parse one costs a square root. Here a point is parsed once and serialised at most once.

`ffi`, `lib` and `ctx` are its public names. One symbol behind `lib` is not: see `_find_copy_xy`.

There is no `*` operator, so that every multiplication says whether its scalar is a secret.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import count

from btclib_secp256k1 import CData, ffi, lib
from btclib_secp256k1.context import ctx

from coup_protocol.crypto.primitives import Entropy, digest, expand, split

ORDER = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
POINT_SIZE = 33
SCALAR_SIZE = 32
WEIGHT_SIZE = 16

_COMPRESSED = 258  # SECP256K1_EC_COMPRESSED
_UNCOMPRESSED_TAG = b"\x04"
_PUBKEY = ffi.typeof("secp256k1_pubkey *")
_BYTES = ffi.typeof("unsigned char[]")
_SIZE = ffi.typeof("size_t *")


class Malformed(ValueError):
    """Bytes that are not the one encoding of a point or of a scalar."""


class Point:
    """An immutable element of the group."""

    __slots__ = ("_encoded", "_raw")

    def __init__(self, raw: CData | None, encoded: bytes = b"") -> None:
        self._raw = raw
        self._encoded = encoded

    @staticmethod
    def decode(data: bytes) -> "Point":
        """Read a compressed point. The identity is refused: no honest message holds it."""
        raw = ffi.new(_PUBKEY)
        if len(data) != POINT_SIZE or not lib.secp256k1_ec_pubkey_parse(ctx, raw, data, len(data)):
            raise Malformed("not a point of the curve")
        return Point(raw, data)

    def encode(self) -> bytes:
        """The compressed point, or 33 zeros for the identity."""
        if not self._encoded:
            out, size = ffi.new(_BYTES, POINT_SIZE), ffi.new(_SIZE, POINT_SIZE)
            lib.secp256k1_ec_pubkey_serialize(ctx, out, size, self._raw, _COMPRESSED)
            self._encoded = ffi.buffer(out)[:]
        return self._encoded

    def times_secret(self, scalar: int) -> "Point":
        """Multiply in constant time."""
        scalar %= ORDER
        if self._raw is None or not scalar:
            return IDENTITY
        raw = ffi.new(_PUBKEY)
        if self is G:
            _must(lib.secp256k1_ec_pubkey_create(ctx, raw, encode_scalar(scalar)))
        else:
            whole = _shared_point(self, encode_scalar(scalar), _COPY_XY)
            _must(lib.secp256k1_ec_pubkey_parse(ctx, raw, whole, len(whole)))
        return Point(raw)

    def times_public(self, scalar: int) -> "Point":
        """Multiply faster, in a time that tells something of the scalar."""
        scalar %= ORDER
        if self._raw is None or not scalar:
            return IDENTITY
        if self is G:
            return self.times_secret(scalar)  # Its table makes this the fastest way of all.
        raw = ffi.new(_PUBKEY, self._raw[0])
        _must(lib.secp256k1_ec_pubkey_tweak_mul(ctx, raw, encode_scalar(scalar)))
        return Point(raw)

    def __add__(self, other: "Point") -> "Point":
        return total((self, other))

    def __neg__(self) -> "Point":
        if self._raw is None:
            return self
        raw = ffi.new(_PUBKEY, self._raw[0])
        lib.secp256k1_ec_pubkey_negate(ctx, raw)
        return Point(raw)

    def __sub__(self, other: "Point") -> "Point":
        return total((self, -other))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Point) and self.encode() == other.encode()

    def __hash__(self) -> int:
        return hash(self.encode())

    def __repr__(self) -> str:
        return f"Point({self.encode().hex()})"


IDENTITY = Point(None, bytes(POINT_SIZE))
_G_X = bytes.fromhex("79BE667EF9DCBBAC55A06295CE870B07029BFCDB2DCE28D959F2815B16F81798")
_G_Y = bytes.fromhex("483ADA7726A3C4655DA4FBFC0E1108A8FD17B448A68554199C47D08FFB10D4B8")
G = Point.decode(b"\x02" + _G_X)


def total(points: Iterable[Point]) -> Point:
    """The sum of the points. One long sum costs far less than many short ones."""
    terms = [point._raw for point in points if point._raw is not None]
    if len(terms) < 2:
        return Point(terms[0]) if terms else IDENTITY
    raw = ffi.new(_PUBKEY)
    # Given valid points, the library fails only where they cancel.
    return Point(raw) if lib.secp256k1_ec_pubkey_combine(ctx, raw, terms, len(terms)) else IDENTITY


@cache
def named_point(name: str) -> Point:
    """A point whose logarithm nobody knows, hashed to the curve from a public name."""
    attempts = count()
    while True:
        x = digest("point", name.encode(), next(attempts).to_bytes(4, "big"))
        try:
            return Point.decode(b"\x02" + x)
        except Malformed:
            continue  # Half of all numbers are the x of no point.


def encode_points(points: Iterable[Point]) -> bytes:
    return b"".join([point.encode() for point in points])


def decode_points(data: bytes) -> tuple[Point, ...]:
    return tuple(map(Point.decode, split(data, POINT_SIZE)))


def encode_scalar(scalar: int) -> bytes:
    """The scalar, reduced, in 32 big-endian bytes."""
    return (scalar % ORDER).to_bytes(SCALAR_SIZE, "big")


def decode_scalars(data: bytes) -> list[int]:
    """Read scalars, each of which must be whole and already reduced."""
    scalars = [int.from_bytes(piece, "big") for piece in split(data, SCALAR_SIZE)]
    if len(data) % SCALAR_SIZE or any(scalar >= ORDER for scalar in scalars):
        raise Malformed("not a scalar of the group")
    return scalars


def scalars_from(noise: bytes) -> list[int]:
    """A non-zero scalar for each 32 random bytes. The bias is below 2⁻¹²⁷."""
    return [int.from_bytes(piece, "big") % (ORDER - 1) + 1 for piece in split(noise, SCALAR_SIZE)]


def random_scalars(number: int, entropy: Entropy) -> list[int]:
    """That many fresh secrets."""
    return scalars_from(entropy(number * SCALAR_SIZE))


def hashed_weights(number: int, label: str, *parts: bytes) -> list[int]:
    """That many 128-bit scalars, which nobody can know before the parts are fixed."""
    noise = expand(label, *parts, size=number * WEIGHT_SIZE)
    return [int.from_bytes(piece, "big") for piece in split(noise, WEIGHT_SIZE)]


def _must(succeeded: int) -> None:
    if not succeeded:
        raise RuntimeError("libsecp256k1 refused a valid point and scalar")


def _shared_point(point: Point, scalar: bytes, copy_xy: CData | None) -> bytes:
    """The product, uncompressed. Either way it is `secp256k1_ecdh`, which takes constant time."""
    if copy_xy is None:
        from btclib_secp256k1.ecdh import shared_point  # Most starts can do without its imports.

        return shared_point(point.encode(), scalar, compressed=False)
    xy = ffi.new(_BYTES, 64)
    _must(lib.secp256k1_ecdh(ctx, xy, point._raw, scalar, copy_xy, ffi.NULL))
    whole: bytes = _UNCOMPRESSED_TAG + ffi.buffer(xy)[:]
    return whole


def _find_copy_xy() -> CData | None:
    """The C callback behind the public `shared_point`, if it is there and gives a known answer.

    Passing it ourselves spares the wrapper's work. It is undocumented, so nothing depends on it.
    """
    with suppress(AttributeError, TypeError, RuntimeError):
        copy_xy = lib.btclib_secp256k1_ecdh_hash_function_xy
        if _shared_point(G, encode_scalar(1), copy_xy) == _UNCOMPRESSED_TAG + _G_X + _G_Y:
            return copy_xy
    return None


_COPY_XY = _find_copy_xy()

"""What a confused terminal, or a cat on a serial line, may send."""

NO_KEYS = [
    *("\x1b[?1;2q", "\x1b[?62;4c", "\x1b[>1;10;0c", "\x1b[0 q", "\x1b[12;5R", "\x1b[?5u"),
    *("\x1b]11;rgb:qq/qq\x07", "\x1bP>|q(1.0)\x1b\\", "\x1b_Gq\x1b\\"),
    *("\x1b[Mqqq", "\x1b[M ÿq", "\x1b[32;5;5M", "\x1b[<0;-5;5M", "\x1b[<0;99999999999;9999999M"),
    *("\x1b[9999999u", "\x1b[55296u", "\x1b[97;;55296u", "\x1b[97;;99999999999u", "\x1b[0u"),
    *("\x1b[:u", "\x1b[1;1:3:3A", f"\x1b[{'9' * 5000}q", f"\x1b[<0;{'9' * 400};1M"),
    *("\x1b[48;9;9;0;0t\x1b[<35;5;5M", "\x1b[48;99999;99999;9;9t", "\x1b[?2048;2$y"),
    *("\x1b[", "\x1b[1;", "\x1b[<35;5", "\x1bO", "\x1b[M!", "\x1b]0;q", "\x1b[201~"),
]

_NUMBERS = [0, 1, 2, 3, 5, 9, 13, 27, 35, 48, 64, 200, 201, 1092, 55296, 57441, 0x110000, 10**12]


def noise(random):
    """A few bytes: junk, or something like a sequence, perhaps cut short."""
    if random.random() < 0.3:
        return random.randbytes(random.randrange(1, 12))
    numbers = [random.choice([*_NUMBERS, random.randrange(130), ""]) for _ in range(5)]
    body = "".join(f"{n}{random.choice(';;;;:')}" for n in numbers[: random.randrange(6)])[:-1]
    start = random.choice(["[", "[", "[", "[<", "[<", "[?", "O", "]", "P", "[M", ""])
    sent = f"\x1b{start}{body}{random.choice(['u', 'u', 'M', 'm', '$y', *'~tRAqI'])}".encode()
    return sent[: random.randrange(1, len(sent))] if random.random() < 0.2 else sent

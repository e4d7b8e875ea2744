"""Keeps a late key, a held key or a paste from answering a prompt that nobody has read."""

SETTLE = 0.35  # Seconds in which a new prompt takes no answer.
QUIET = 0.15  # Keys closer together than this are a stream: a paste, or a key that repeats.
BURST = 0.02  # No fingers type two letters this close together.
REPEAT = 0.7  # The longest that keyboards wait before a held key first repeats.


class KeyGuard:
    """Is told of every key, with the time at which it was read."""

    def __init__(self) -> None:
        self._ready_at = 0.0
        self._key, self._time = "", float("-inf")
        self._repeats = 0
        self._trusted = True  # the last key was meant for what is on the screen now

    def new_prompt(self, now: float) -> None:
        self._ready_at, self._trusted = now + SETTLE, False

    def admits(self, key: str, time: float, *, answers: bool, known: bool = True) -> bool:
        """Whether to act on a key. One that is not `known` does nothing, but may start a stream."""
        pause = time - self._time
        self._repeats = self._repeats + 1 if key == self._key and pause < REPEAT else 0
        calm = pause >= QUIET or (self._trusted and (pause >= BURST or len(self._key) > 1))
        self._key, self._time = key, time
        if answers:
            # One press and then another may be a held key. More, with pauses, are a person.
            held = self._repeats == 1 or (self._repeats > 1 and pause < QUIET)
            admitted = time >= self._ready_at and not held and calm
        else:
            admitted = known and calm
        self._trusted = admitted
        return admitted

"""Keyboards with no Latin letters: which Latin key is at the place of each of theirs."""

import os
import unicodedata

_LATIN = "qwertyuiopasdfghjklzxcvbnm"

# The same 26 keys, as the X keyboard database has them. No letter is at two places.
USUAL = {
    "ru": "йцукенгшщзфывапролдячсмить",
    "uk": "йцукенгшщзфівапролдячсмить",
    "el": ";ςερτυθιοπασδφγηξκλζχψωβνμ",
    "he": "/'קראטוןםפשדגכעיחלךזסבהנמצ",
    "ar": "ضصثقفغعهخحشسيبلاتنمئءؤرﻻىة",
}
# These share letters with one of the above, at other places. Only the locale tells them apart.
BY_LOCALE = {
    "be": "йцукенгшўзфывапролдячсміть",
    "mn": "фцужэнгшүзйыбөахролячёсмит",
    "sr": "љњертзуиопасдфгхјклжџцвбнм",
    "mk": "љњертѕуиопасдфгхјклзџцвбнм",
    "fa": "ضصثقفغعهخحشسیبلاتنمظطزرذدپ",
    "bg": "",  # Several layouts are common, and a wrong guess would play a wrong move.
}
_OTHER_FORMS = {"ı": "i", "İ": "i", "؟": "?"}


class KeyPlaces:
    """Follows one keyboard, whose layout may be switched at any time."""

    def __init__(self) -> None:
        locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LANG"))), "")
        own = BY_LOCALE.get(locale.partition("_")[0])
        self._layouts = list(USUAL.values()) if own is None else [own]
        self._in_use = ""

    def key_for(self, character: str) -> str:
        """The ASCII character that this one stands for as a key, or else itself."""
        small = character.lower()
        if character.isalpha():  # Only a letter shows whether `;` is Greek for `q`.
            self._in_use = next((each for each in self._layouts if small in each), "")
        if small in self._in_use:
            return _LATIN[self._in_use.index(small)]
        if character.isdecimal():
            return str(int(character))
        if unicodedata.east_asian_width(character) == "F":  # as an input method types them
            return unicodedata.normalize("NFKC", character)[0]
        return _OTHER_FORMS.get(character, character)


def is_of_another_script(character: str) -> bool:
    return character.isalpha() and "LATIN" not in unicodedata.name(character, "")

"""The order of strings in R under an English UTF-8 locale, whatever the machine's locale.

It follows the Unicode Collation Algorithm (Unicode Technical Standard 10): letters decide first,
then accents, then case, and punctuation comes before digits and letters. Latin, Greek and Russian
letters are in the standard order; other scripts follow their code points.
"""

import functools
import unicodedata
from collections.abc import Iterable

_SYMBOLS = (
    "\t\n\v\f\r\x85 _-‐‒–—―,;:!¡?¿.·'‘’‚‹›\"“”„«»()[]{}§¶@*/\\&#%‰†‡•′`´˜^¯¨¸°©®←→↑↓"
    "∂∆∏∑+±÷×<=>¬|¦~−⁄√∞∩∪∫≈≡≤≥¤¢$£¥€"
)
_ACCENTS = (
    "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304\u0335"
)
_LATIN = "abcdefghiıjklmnŋopqrstuvwxyzþ"
_OTHER_ACCENT = "\u036f"
# Letters that Unicode does not decompose, yet sorts as others with a mark.
_SPELLINGS = {
    "ß": f"s{_OTHER_ACCENT}s",
    "æ": f"a{_OTHER_ACCENT}e",
    "œ": f"o{_OTHER_ACCENT}e",
    "ð": f"d{_OTHER_ACCENT}",
    "đ": "d\u0335",
    "ħ": "h\u0335",
    "ł": "l\u0335",
    "ø": "o\u0338",
    "ς": "σ",
}
_NEVER_DECOMPOSED = "´˜¯¨¸йЙ"
# Weights are characters, so that a key is a string and comparing keys is quick.
_PLAIN, _SYMBOL_BASE, _DIGIT_BASE, _LATIN_BASE = "\x01", 0x02, 0xA0, 0xB0


def _primary(letter: str) -> str:
    if letter in _SYMBOLS:
        return chr(_SYMBOL_BASE + _SYMBOLS.index(letter))
    if letter in _LATIN:
        return chr(_LATIN_BASE + _LATIN.index(letter))
    if letter.isdecimal():
        return chr(_DIGIT_BASE + int(letter))
    if letter.isalpha():
        return max(letter, chr(_LATIN_BASE + len(_LATIN))) + letter
    # Other symbols and emoji come after the mathematical ones, and before currency signs.
    return chr(_SYMBOL_BASE + _SYMBOLS.index("≥")) + "\U0010ffff" + letter


@functools.cache
def _weights(character: str) -> tuple[str, str, str]:
    """What a character adds to the keys for letters, accents and case."""
    if unicodedata.category(character) in ("Cc", "Cf") and character not in _SYMBOLS:
        return "", "", ""
    is_whole = character in _NEVER_DECOMPOSED
    spelling = character if is_whole else unicodedata.normalize("NFKD", character)
    is_variant = not is_whole and spelling != unicodedata.normalize("NFD", character)
    letters = accents = cases = ""
    for part in spelling:
        is_raised = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
        case = chr(1 + is_variant + 2 * part.isupper() + 4 * is_raised)
        for letter in _SPELLINGS.get(part.lower(), part.lower()):
            if unicodedata.combining(letter):
                accents += chr(2 + _ACCENTS.index(letter)) if letter in _ACCENTS else letter
                cases += _PLAIN
            else:
                letters += _primary(letter)
                accents += _PLAIN
                cases += case
    return letters, accents, cases


class _Level(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __init__(self, level: int) -> None:
        self._level = level

    def __missing__(self, code: int) -> str:
        weight = self[code] = _weights(chr(code))[self._level]
        return weight


_LETTERS, _MARKS, _CASES = _Level(0), _Level(1), _Level(2)


def sort_key(text: str) -> str:
    """A string whose plain order is R's order of ``text``."""
    return f"{text.translate(_LETTERS)}\0{text.translate(_MARKS)}\0{text.translate(_CASES)}"


def sorted_strings(strings: Iterable[str]) -> list[str]:
    """Strings, none of them NA, in R's order."""
    return sorted(strings, key=sort_key)

"""Text made to fit: paragraphs wrapped into lines, and names abbreviated."""

import collections
import re

from rtwin.base.elements import strings_of
from rtwin.core.arrays import labelled, string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import RList
from rtwin.core.options import OPTIONS
from rtwin.core.vectors import Value, VectorLike, result
from rtwin.printing.vectors import display_width

_SENTENCE_END = re.compile(r"""[.?!][)"']?$""")
# What may go, in this order. A word keeps its first character.
_DROPPABLE = [
    re.compile(rf"(?<=\S){pattern}")
    for pattern in (r"[aeiou](?!\S)", "[aeiou]", r"[a-z](?!\S)", "[a-z]", r"\S")
]


def _paragraph_lines(paragraph: str, width: float, indent: int, exdent: int) -> list[str]:
    lines: list[str] = []
    gap = ""
    for word, blanks in re.findall(r"([^ \t\n]+)([ \t\n]*)", paragraph):
        if lines and display_width(lines[-1] + gap + word) < width:
            lines[-1] += gap + word
        else:
            lines.append(" " * (exdent if lines else indent) + word)
        gap = "  " if len(blanks) > 1 and _SENTENCE_END.search(word) else " "
    return lines or [""]


@public("text")
def strwrap(
    x: VectorLike,
    width: float | None = None,
    indent: int = 0,
    exdent: int = 0,
    prefix: str = "",
    simplify: bool = True,
    initial: str | None = None,
) -> Value:
    """Paragraphs as lines narrower than ``width``. A blank line separates paragraphs."""
    if indent < 0 or exdent < 0:
        raise RError("'indent' and 'exdent' must not be negative")
    width = 0.9 * OPTIONS["width"] if width is None else width
    wrapped: list[list[str]] = []
    for text in strings_of(x):
        lines: list[str] = []
        text = re.sub(r"\n[ \t\n]*\n\Z", "", text) if isinstance(text, str) else "NA"
        for paragraph in re.split(r"\n[ \t\n]*\n", text):
            lines += ["", *_paragraph_lines(paragraph, width, int(indent), int(exdent))]
        first = prefix if initial is None or wrapped else initial
        wrapped.append([first + lines[1], *(prefix + line for line in lines[2:])])
    if simplify:
        return result(string_array(line for lines in wrapped for line in lines))
    return RList(result(string_array(lines)) for lines in wrapped)


def _abbreviation(name: str, length: int) -> str:
    name = name.strip()
    if len(name) < length:
        return name
    blanks = name.count(" ")
    for pattern in _DROPPABLE:
        for place in range(len(name) - 1, 0, -1):
            if len(name) - blanks <= length:
                break
            if pattern.match(name, place):
                name = name[:place] + name[place + 1 :]
    return "".join(name.rsplit(" ", max(len(name) - length, 0)))


@public("text")
def abbreviate(
    names_arg: VectorLike, minlength: int = 4, *, strict: bool = False, named: bool = True
) -> Value:
    """Names cut to ``minlength`` characters, or unless ``strict`` to what keeps them distinct."""
    names = strings_of(names_arg)
    clashing, length = {name for name in names if isinstance(name, str)}, int(minlength)
    if not all(map(str.isascii, clashing)):
        raise RError("abbreviate is implemented for ASCII names only")
    short: dict[str, str] = {}
    while clashing:
        short |= {name: _abbreviation(name.strip(), length) for name in clashing}
        uses = collections.Counter(
            dict(zip(map(str.strip, short), short.values(), strict=True)).values()
        )
        clashing = {name for name in short if uses[short[name]] > 1 and not strict}
        length += 1
    texts = string_array(short.get(name, name) for name in names)
    return result(labelled(texts, (names if named else None,)))

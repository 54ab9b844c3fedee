"""R's regular expressions (?regex) on Python's engine."""

import dataclasses
import functools
import re
import unicodedata
from collections.abc import Callable, Iterator

from rtwin.core.conditions import RError

_TOKEN = re.compile(r"\\Q.*?(?:\\E|\Z)|\\p\{\w+\}|\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|.", re.DOTALL)
_PERL_TOKEN = re.compile(_TOKEN.pattern.replace(r"|[^\]])*", r"|\\.|[^\]])*"), re.DOTALL)
# Between POSIX's brackets, a backslash is a character like any other.
_MEMBER = re.compile(r"\[:\w+:\]|.", re.DOTALL)
_PERL_MEMBER = re.compile(r"\[:\w+:\]|\\p\{\w+\}|\\.|.", re.DOTALL)
_FIXED_CLASSES = {"digit": "0-9", "xdigit": "0-9A-Fa-f", "blank": r" \t", "space": r"\s"}
_CLASS_TESTS: dict[str, Callable[[str], bool]] = {
    "alpha": str.isalpha,
    "upper": str.isupper,
    "lower": str.islower,
    "alnum": lambda character: character.isalpha() or character.isdecimal(),
    "punct": lambda character: unicodedata.category(character)[0] in "PS",
    "cntrl": lambda character: unicodedata.category(character) == "Cc",
    "print": str.isprintable,
    "graph": lambda character: character.isprintable() and not character.isspace(),
}
_ESCAPES = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", r"\e": r"\x1b", "$": r"\Z"}
_PERL_ESCAPES = {r"\h": r"[ \t]", r"\z": r"\Z", r"\Z": r"(?=\n?\Z)", r"\e": r"\x1b"}
_ASCII, _BASIC_PLANE = 0x80, 0x10000


@functools.cache
def _class_members(name: str, limit: int) -> str:
    """A named class or a Unicode category, as ranges to stand between brackets."""
    if name in _FIXED_CLASSES:
        return _FIXED_CLASSES[name]
    test = _CLASS_TESTS.get(
        name, lambda character: unicodedata.category(character).startswith(name)
    )
    marks = "".join(["1" if test(chr(code)) else "0" for code in range(limit)])
    ranges = [rf"\u{run.start():04x}-\u{run.end() - 1:04x}" for run in re.finditer("1+", marks)]
    if not ranges:
        raise RError(f"invalid regular expression: unknown character class '{name}'")
    return "".join(ranges)


def _bracket(token: str, perl: bool) -> str:
    is_negated = token.startswith("[^")
    members = []
    for member in (_PERL_MEMBER if perl else _MEMBER).findall(token[1 + is_negated : -1]):
        if member.startswith("[:"):
            member = _class_members(member[2:-2], _ASCII if perl else _BASIC_PLANE)
        elif member.startswith(r"\p{"):
            member = _class_members(member[3:-1], _BASIC_PLANE)
        elif member == r"\h":
            member = r" \t"
        elif len(member) == 1 and member != "-":
            member = re.escape(member)
        members.append(member)
    return f"[{'^' * is_negated}{''.join(members)}]"


def _translated(token: str, perl: bool) -> str:
    if token.startswith(r"\Q"):
        return re.escape(token[2:].removesuffix(r"\E"))
    if token.startswith(r"\p{"):
        return _bracket(f"[{token}]", perl=True)
    if token.startswith("[") and len(token) > 1:
        return _bracket(token, perl)
    return (_PERL_ESCAPES if perl else _ESCAPES).get(token, token)


def _later_alternatives(tokens: list[str]) -> Iterator[str]:
    """For each ``|``, the pattern in which the alternatives before it cannot match."""
    bars: list[list[int]] = [[]]
    for position, token in enumerate(tokens):
        if token == "(":
            bars.append([])
        elif token == ")":
            bars.pop()
        elif token == "|":
            bars[-1].append(position)
            yield "".join(["(?!)|" if i in bars[-1] else own for i, own in enumerate(tokens)])


@dataclasses.dataclass(frozen=True)
class Pattern:
    """A compiled pattern. POSIX takes the longest alternative, where Python takes the first."""

    expression: re.Pattern[str]
    rivals: tuple[re.Pattern[str], ...] = ()

    @functools.cached_property
    def may_be_empty(self) -> bool:
        """Whether a match might have no characters; true when in doubt."""
        has_assertion = re.search(r"\\[bB]|\(\?<?[=!]", self.expression.pattern)
        return bool(has_assertion or self.expression.match(""))

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        """The first match from ``start`` on."""
        best = self.expression.search(text, start)
        if best is not None:
            for rival in self.rivals:
                other = rival.match(text, best.start())
                best = other if other and other.end() > best.end() else best
        return best

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        """Each match in turn. An empty one never follows another at once."""
        start, previous_end = 0, -1
        while (found := self.search(text, start)) is not None:
            if found.end() > previous_end:
                yield found
            previous_end = found.end()
            start = found.end() + (found.end() == found.start())
            if start > len(text):
                return


@functools.lru_cache(maxsize=256)
def compiled(
    pattern: str, *, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Pattern:
    """An extended regular expression, a Perl one or a fixed string, compiled."""
    if fixed:
        return Pattern(re.compile(re.escape(pattern)))
    tokens = [_translated(t, perl) for t in (_PERL_TOKEN if perl else _TOKEN).findall(pattern)]
    source = "".join(tokens)
    if perl:
        source = re.sub(r"(?<!\\)\(\?<(?=[A-Za-z_])", "(?P<", source)
    elif re.search(r"(?<!\\)\(\?<?[=!]", pattern):
        raise RError(f"invalid regular expression '{pattern}': look-around needs perl=True")
    flags = re.IGNORECASE * ignore_case | (re.ASCII if perl and not ignore_case else 0)
    flags |= 0 if perl else re.DOTALL
    try:
        expression = re.compile(source, flags)
    except re.error as error:
        raise RError(
            f"invalid or unimplemented regular expression '{pattern}': {error.msg}"
        ) from None
    rivals = () if perl else _later_alternatives(tokens)
    return Pattern(expression, tuple(re.compile(rival, flags) for rival in rivals))

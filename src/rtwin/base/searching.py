"""Finding, replacing and splitting by pattern."""

import functools
import itertools
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.elements import is_listlike, new_list, parts, strings_of
from rtwin.base.patterns import Pattern, compiled
from rtwin.base.string_maps import as_strings, each_string, per_string
from rtwin.core.arrays import Array, RArray, labelled, named, names_of, storage_of, string_array
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.lists import RList
from rtwin.core.missing import NA
from rtwin.core.repeats import distinct_objects
from rtwin.core.vectors import (
    DOUBLE,
    LOGICAL,
    ONE,
    Value,
    VectorLike,
    as_array,
    as_vector,
    is_factor,
    result,
)


def _first(value: VectorLike, argument: str) -> Any:
    if type(value) is str:
        return value
    texts = strings_of(value)
    if not texts:
        raise RError(f"invalid '{argument}' argument")
    if len(texts) > 1:
        warn(f"argument '{argument}' has length > 1 and only the first element will be used")
    return texts[0]


def _pattern(pattern: VectorLike, ignore_case: bool, perl: bool, fixed: bool) -> Pattern:
    text = _first(pattern, "pattern")
    if text != text:
        raise RError("a pattern that is NA is not implemented")
    if fixed and (ignore_case or perl):
        warn(f"argument '{'ignore.case' if ignore_case else 'perl'} = TRUE' will be ignored")
    return compiled(text, ignore_case=bool(ignore_case), perl=perl, fixed=fixed)


def _texts(x: Any) -> list[Any]:
    texts: list[Any] = as_strings(x).ravel("F").tolist()
    return texts


def _holds_match(pattern: Pattern, strings: Array) -> Array:
    return per_string(pattern.expression.search, strings, dtype=LOGICAL, na=False, is_costly=True)


@public("bits")
def grepl(
    pattern: str, x: VectorLike, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Value:
    """Whether each string holds a match of the regular expression. NA does not."""
    return result(_holds_match(_pattern(pattern, ignore_case, perl, fixed), as_strings(x)))


@public("bits")
def grep(
    pattern: str,
    x: VectorLike,
    ignore_case: bool = False,
    perl: bool = False,
    value: bool = False,
    fixed: bool = False,
    *,
    invert: bool = False,
) -> Value:
    """The positions, from 1, of the strings that hold a match; with ``value``, those strings."""
    expression, strings = _pattern(pattern, ignore_case, perl, fixed), as_strings(x)
    holds = _holds_match(expression, strings)
    found = (~holds if invert else holds).nonzero()[0]
    if not value:
        return result(found + ONE)
    names = names_of(x)
    chosen = np.asarray(strings).ravel("F")[found]
    return result(named(chosen, None if names is None else names[found]))


@functools.lru_cache(maxsize=256)
def _replacer(replacement: str, *, fixed: bool, perl: bool) -> Callable[[re.Match[str]], str]:
    if fixed or "\\" not in replacement:
        return lambda _: replacement
    tokens = re.findall(r"\\.?|[^\\]+", replacement, re.DOTALL)

    def replace(found: re.Match[str]) -> str:
        text, case = "", str
        for token in tokens:
            if token[0] != "\\":
                text += token
            elif token[1:].isdigit():
                text += case(
                    (found[int(token[1])] if int(token[1]) <= found.re.groups else "") or ""
                )
            elif perl and token[1:] in _CASES:
                case = _CASES[token[1:]]
            else:
                text += token[1:]
        return text

    return replace


_PAIR = np.dtype((DOUBLE, 2))
_SPECIAL = frozenset(r".\|()[]{}^$*+?")
_CASES: dict[str, Any] = {"U": str.upper, "L": str.lower, "E": str}


def _substituted(
    expression: Pattern, replacement: Any, x: Any, most: int | None, **kind: bool
) -> Value:
    new = _first(replacement, "replacement")
    if new != new:
        return each_string(lambda text: NA if expression.search(text) else text, x)
    replace = _replacer(new, **kind)

    def substitute(text: str) -> str:
        pieces, end = list[str](), 0
        for found in itertools.islice(expression.matches(text), most):
            pieces += text[end : found.start()], replace(found)
            end = found.end()
        return "".join(pieces) + text[end:]

    if expression.rivals or (most is None and expression.may_be_empty):
        return each_string(substitute, x)
    template = replace if "\\" in new else new
    return each_string(functools.partial(expression.expression.sub, template, count=most or 0), x)


@public("text")
def sub(
    pattern: str,
    replacement: str,
    x: VectorLike,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Value:
    r"""Replace the first match in each string. ``\1`` in the replacement is the first group."""
    expression = _pattern(pattern, ignore_case, perl, fixed)
    return _substituted(expression, replacement, x, 1, fixed=fixed, perl=perl)


@public("text")
def gsub(
    pattern: str,
    replacement: str,
    x: VectorLike,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Value:
    r"""Replace every match in each string. ``\1`` in the replacement is the first group."""
    expression = _pattern(pattern, ignore_case, perl, fixed)
    return _substituted(expression, replacement, x, None, fixed=fixed, perl=perl)


def _pieces(text: str, separator: Any, fixed: bool, perl: bool) -> list[Any]:
    if separator != separator:
        return [text]
    if not separator:
        return list(text)
    if fixed or _SPECIAL.isdisjoint(separator):
        pieces = text.split(separator)
        return pieces if pieces[-1] else pieces[:-1]
    # As ?strsplit says, each search starts afresh on what is left of the string.
    pattern, pieces = compiled(separator, perl=perl), []
    while text and (found := pattern.search(text)):
        pieces.append(text[: found.start() if found.end() else 1])
        text = text[found.end() or 1 :]
    return [*pieces, text] if text else pieces


def _split(text: str, separator: Any, fixed: bool, perl: bool) -> Value:
    pieces = _pieces(text, separator, fixed, perl)
    return pieces[0] if len(pieces) == 1 else string_array(pieces)


@public("text")
def strsplit(x: VectorLike, split: VectorLike, fixed: bool = False, perl: bool = False) -> Value:
    """A list with the pieces of each string between matches. "" splits into characters."""
    strings = as_vector(x)
    if strings.dtype.kind != "O" or is_factor(x):
        raise RError("non-character argument")
    separators = strings_of(split) or [""]
    if len(separators) == 1:
        pieces = per_string(_split, strings, separators[0], fixed, perl, is_costly=True).tolist()
        items = [own.copy() if type(own) is np.ndarray else own for own in pieces]
    else:
        pairs = zip(strings.tolist(), itertools.cycle(separators))
        items = [_split(text, own, fixed, perl) if text == text else NA for text, own in pairs]
    names = names_of(strings)
    return new_list(items, None if names is None else names.tolist())


def _located(starts: Array, lengths: Array, is_ascii: bool) -> Value:
    located = starts.view(RArray)
    located.storage = storage_of(starts)
    located.attributes = {"match.length": lengths if located.storage else result(lengths)}
    if is_ascii:
        located.attributes |= {"index.type": "chars", "useBytes": True}
    return located


def _is_ascii(strings: Array) -> bool:
    texts = distinct_objects(np.asarray(strings).ravel("F"))[0].tolist()
    return "".join([text for text in texts if text == text]).isascii()


def _first_span(text: str, expression: Pattern) -> tuple[int, int]:
    found = expression.search(text)
    return (found.start() + 1, len(found[0])) if found else (-1, -1)


def _all_spans(text: str, expression: Pattern, is_ascii: bool) -> Value:
    found = list(expression.matches(text))
    starts = np.array([own.start() + 1 for own in found] or [-1])
    return _located(starts, np.array([len(own[0]) for own in found] or [-1]), is_ascii)


@public("bits")
def regexpr(
    pattern: str,
    text: VectorLike,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Value:
    """Where the first match starts in each string, or -1, with the attribute "match.length"."""
    expression, strings = _pattern(pattern, ignore_case, perl, fixed), as_strings(text)
    spans = per_string(_first_span, strings, expression, dtype=_PAIR, na=(NA, NA), is_costly=True)
    starts, lengths = (labelled(column.copy(), storage="integer") for column in spans.T)
    return _located(starts, lengths, _is_ascii(strings))


@public("bits")
def gregexpr(
    pattern: str,
    text: VectorLike,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Value:
    """A list with the starts of all the matches in each string, as in `regexpr`."""
    expression, strings = _pattern(pattern, ignore_case, perl, fixed), as_strings(text)
    absent = labelled(np.array([NA]), storage="integer")
    unknown = _located(absent, absent.copy(), False)
    found = per_string(
        _all_spans, strings, expression, _is_ascii(strings), na=unknown, is_costly=True
    )
    return RList(map(RArray.copy, found.tolist()))


def _matched(texts: Any, places: Any) -> Value:
    lengths = (getattr(places, "attributes", None) or {}).get("match.length")
    if lengths is None:
        raise RError("'m' must come from regexpr or gregexpr")
    spans = zip(texts, places.tolist(), as_array(lengths).tolist(), strict=False)
    if places.dtype is DOUBLE:  # Some text is NA.
        spans = ((text, int(at), int(n)) for text, at, n in spans if at > 0)  # type: ignore[assignment]
    return result(string_array([t[at - 1 : at + n - 1] for t, at, n in spans if at > 0]))


@public("text")
def regmatches(x: VectorLike, m: Any) -> Value:
    """The text of the matches that `regexpr` or `gregexpr` found in ``x``."""
    texts = _texts(x)
    if len(texts) != len(m):
        raise RError("'x' and 'm' must have the same length")
    if not is_listlike(m):
        return _matched(texts, m)
    found = [
        _matched(itertools.repeat(text), places) for text, places in zip(texts, m, strict=True)
    ]
    return new_list(found, parts(x)[1])

"""Finding, replacing and splitting by pattern."""

import functools
import itertools
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.base.elements import is_listlike, new_list, parts, strings_of
from rtwin.base.patterns import Pattern, compiled
from rtwin.base.strings import as_strings, each_string, once_each
from rtwin.core.arrays import Array, labelled, named, names_of, string_array
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.lists import RList
from rtwin.core.missing import NA
from rtwin.core.vectors import DOUBLE, Value, VectorLike, as_array, as_vector, is_factor, result


def _first(value: VectorLike, argument: str) -> Any:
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


def _holds_match(search: Callable[[str], Any], texts: list[Any]) -> Array:
    return np.array(once_each(lambda text: search(text) is not None, texts, False), np.bool_)


@public("bits")
def grepl(
    pattern: str, x: VectorLike, ignore_case: bool = False, perl: bool = False, fixed: bool = False
) -> Value:
    """Whether each string holds a match of the regular expression. NA does not."""
    search = _pattern(pattern, ignore_case, perl, fixed).expression.search
    return result(_holds_match(search, _texts(x)))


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
    search, texts = _pattern(pattern, ignore_case, perl, fixed).expression.search, _texts(x)
    found = np.flatnonzero(_holds_match(search, texts) != invert)
    if not value:
        return result(found + 1)
    names = names_of(x)
    return result(named(string_array(texts)[found], None if names is None else names[found]))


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


def _split(text: str, separator: Any, fixed: bool, perl: bool) -> list[Any]:
    if separator != separator:
        return [text]
    if not separator:
        return list(text)
    if fixed or separator == " " or re.escape(separator) == separator:
        pieces = text.split(separator)
        return pieces if pieces[-1] else pieces[:-1]
    # As ?strsplit says, each search starts afresh on what is left of the string.
    pattern, pieces = compiled(separator, perl=perl), []
    while text and (found := pattern.search(text)):
        pieces.append(text[: found.start() if found.end() else 1])
        text = text[found.end() or 1 :]
    return [*pieces, text] if text else pieces


@public("text")
def strsplit(x: VectorLike, split: VectorLike, fixed: bool = False, perl: bool = False) -> Value:
    """A list with the pieces of each string between matches. "" splits into characters."""
    strings = as_vector(x)
    if strings.dtype.kind != "O" or is_factor(x):
        raise RError("non-character argument")
    texts, separators = strings.tolist(), strings_of(split) or [""]
    if len(separators) == 1:
        pieces = once_each(lambda text: _split(text, separators[0], fixed, perl), texts, [NA])
    else:
        pairs = zip(texts, itertools.cycle(separators))
        pieces = [_split(text, own, fixed, perl) if text == text else [NA] for text, own in pairs]
    names = names_of(strings)
    items = [own[0] if len(own) == 1 else np.array(own, object) for own in pieces]
    return new_list(items, None if names is None else names.tolist())


def _located(spans: list[tuple[float, float]], is_ascii: bool) -> Value:
    starts, lengths = (
        labelled(c, storage="integer") for c in np.array(spans, DOUBLE).reshape(-1, 2).T.copy()
    )
    attributes = {"match.length": result(lengths)}
    attributes |= {"index.type": "chars", "useBytes": True} if is_ascii else {}
    return labelled(
        starts, storage="integer" if starts.dtype is DOUBLE else None, attributes=attributes
    )


def _spans(expression: Pattern, text: Any, most: int | None) -> list[tuple[float, float]]:
    if text != text:
        return [(NA, NA)]
    found = itertools.islice(expression.matches(text), most)
    return [(own.start() + 1, own.end() - own.start()) for own in found] or [(-1, -1)]


@public("bits")
def regexpr(
    pattern: str,
    text: VectorLike,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Value:
    """Where the first match starts in each string, or -1, with the attribute "match.length"."""
    expression, texts = _pattern(pattern, ignore_case, perl, fixed), _texts(text)
    is_ascii = all(t.isascii() for t in texts if t == t)
    return _located(once_each(lambda t: _spans(expression, t, 1)[0], texts, (NA, NA)), is_ascii)


@public("bits")
def gregexpr(
    pattern: str,
    text: VectorLike,
    ignore_case: bool = False,
    perl: bool = False,
    fixed: bool = False,
) -> Value:
    """A list with the starts of all the matches in each string, as in `regexpr`."""
    expression, texts = _pattern(pattern, ignore_case, perl, fixed), _texts(text)
    is_ascii = all(t.isascii() for t in texts if t == t)
    return RList(_located(_spans(expression, t, None), is_ascii and t == t) for t in texts)


def _matched(texts: Any, places: Any) -> Value:
    lengths = (getattr(places, "attributes", None) or {}).get("match.length")
    if lengths is None:
        raise RError("'m' must come from regexpr or gregexpr")
    spans = zip(texts, places.tolist(), as_array(lengths).tolist(), strict=False)
    return result(string_array([t[int(at) - 1 : int(at + n) - 1] for t, at, n in spans if at > 0]))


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

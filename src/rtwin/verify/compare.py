"""Compare R's value with Python's: kind, shape, names, then elements."""

import dataclasses

import numpy as np

from rtwin.core.exchange.objects import (
    DATA_TYPES,
    DTYPES,
    NA_INTEGER,
    RObject,
    doubles_of,
    is_na_real,
    null,
)
from rtwin.verify.abridged import Abridged, abridge
from rtwin.verify.describe import describe, element, kind_of, member, subscript
from rtwin.verify.numbers import Mismatch, compare_numbers, describe_gap
from rtwin.verify.rules import Difference, Level, Rules, Verdict, internal_fields

_MOST_DIFFERENCES = 10
_EXACT = Rules(level="bits")
_ALWAYS_COMPARED = frozenset({"names", "dim", "dimnames", "levels", "row.names", "class"})


def compare(where: str, expected: RObject, actual: RObject, rules: Rules) -> Verdict:
    """Judge `actual` against R's `expected`, which is called `where` in messages."""
    comparison = _Comparison(Verdict(), rules)
    comparison.value(where, expected, actual)
    return comparison.verdict


def needs_whole(verdict: Verdict, expected: RObject, actual: RObject, rules: Rules) -> bool:
    """Whether a value that passed would fail against R's in abridged form."""
    return not verdict.differences and bool(
        compare("", abridge(expected), actual, rules).differences
    )


@dataclasses.dataclass(frozen=True)
class _Comparison:
    verdict: Verdict
    rules: Rules
    in_frame: bool = False
    """pandas cannot keep NaN apart from NA."""

    def value(self, where: str, expected: RObject, actual: RObject) -> None:
        if len(self.verdict.differences) >= _MOST_DIFFERENCES:
            return
        if expected.type not in DATA_TYPES:
            self._not_data(where, expected, actual)
            return
        if self.rules.model is None and (len(expected.shape) > 1 or _is_record(expected, actual)):
            rules = dataclasses.replace(self.rules, model=True)
            dataclasses.replace(self, rules=rules).value(where, expected, actual)
            return
        actual = _in_form_of(expected, actual)
        if kind_of(expected) != kind_of(actual):
            self._differ(where, "the types differ", expected, actual)
        elif _is_record(expected, actual):
            self._fields(where, expected, actual)
        elif "data.frame" in expected.classes:
            self._frame(where, expected, actual)
        elif expected.shape != actual.shape:
            self._differ(where, "the shapes differ", expected, actual)
        else:
            self._labels(where, expected, actual)
            self._elements(where, expected, actual)
            if self.rules.strict:
                self._other_attributes(where, expected, actual)

    def _differ(self, where: str, reason: str, expected: RObject, actual: RObject) -> None:
        self._note(where, reason, describe(expected), describe(actual))

    def _note(self, where: str, reason: str, *values: str) -> None:
        self.verdict.differences.append(Difference(where, reason, *values))

    def _not_data(self, where: str, expected: RObject, actual: RObject) -> None:
        """A function needs a callable, and a formula its text. Of the rest, nothing is asked."""
        if expected.type == "function" and actual.type != "function":
            self._differ(where, "Python's is not callable", expected, actual)
        elif expected.type == "language" and actual.type != "function":
            text = ",".join(map(str, actual.data)) if actual.type == "character" else ""
            text = "".join(text.split())
            if not text or "".join(expected.data.split()) not in (text, f"expression({text})"):
                self._differ(where, "the expressions differ", expected, actual)
            else:
                self.verdict.met(Level.BITS)

    def _fields(self, where: str, expected: RObject, actual: RObject) -> None:
        """Each data field of a classed list, such as a test or a fit. Python may have more."""
        internal = internal_fields(expected.classes)
        given = actual.fields()
        for index, (name, field) in enumerate(expected.fields().items()):
            if name in internal or field.type not in DATA_TYPES:
                continue
            found = given.get(name, given.get(name.replace(".", "_")))
            if found is not None:
                self._for_field(expected, name).value(member(where, name, index), field, found)
            elif field.type != "NULL":
                self._note(member(where, name, index), "Python has no such field")

    def _for_field(self, record: RObject, name: str) -> "_Comparison":
        """An integral's error is the gap between two estimates of it, and has their rounding."""
        if name != "abs.error" or "integrate" not in record.classes or self.rules.level == "bits":
            return self
        gap = self.rules.tolerance * abs(float(record.fields()["value"].data[0]))
        rules = dataclasses.replace(self.rules, absolute=max(self.rules.absolute, gap))
        return dataclasses.replace(self, rules=rules)

    def _frame(self, where: str, expected: RObject, actual: RObject) -> None:
        rows = [frame.attributes.get("row.names", null()) for frame in (expected, actual)]
        sizes = [f"{len(rows[0])} x {len(expected)}", f"{len(rows[1])} x {len(actual)}"]
        if sizes[0] != sizes[1]:
            self._note(where, "the shapes differ", *sizes)
            return
        self._attribute(f"names({where})", "names", expected, actual)
        if "tbl_df" not in expected.classes:
            if rows[0].type != rows[1].type:
                rows = [_as_strings(names) for names in rows]
            self._exactly(f"rownames({where})", *rows)
        if self.rules.strict:
            self._attribute(f"class({where})", "class", expected, actual)
        dataclasses.replace(self, in_frame=True)._elements(where, expected, actual)

    def _labels(self, where: str, expected: RObject, actual: RObject) -> None:
        self._attribute(f"levels({where})", "levels", expected, actual)
        rank = len(expected.shape)
        for axis, labels in enumerate(
            zip(_axis_labels(expected), _axis_labels(actual), strict=True)
        ):
            self._exactly(
                f"names({where})" if rank == 1 else f"dimnames({where})[[{axis + 1}]]", *labels
            )
        # R takes the titles of a table's axes from the caller's code, which Python cannot see.
        titles = [_axis_titles(expected), _axis_titles(actual)]
        if self.rules.strict or all(title.type != "NULL" for title in titles):
            self._exactly(f"names(dimnames({where}))", *titles)

    def _other_attributes(self, where: str, expected: RObject, actual: RObject) -> None:
        if expected.type != actual.type:
            self._note(f"typeof({where})", "the types differ", expected.type, actual.type)
        if expected.classes[:1] != actual.classes[:1]:
            self._attribute(f"class({where})", "class", expected, actual)
        for name in sorted({*expected.attributes, *actual.attributes} - _ALWAYS_COMPARED):
            pair = [side.attributes.get(name, null()) for side in (expected, actual)]
            self.value(f'attr({where}, "{name}")', *pair)

    def _attribute(self, where: str, name: str, expected: RObject, actual: RObject) -> None:
        self._exactly(where, *(side.attributes.get(name, null()) for side in (expected, actual)))

    def _exactly(self, where: str, expected: RObject, actual: RObject) -> None:
        if len(expected) or len(actual):
            bare = RObject(expected.type, expected.data), RObject(actual.type, actual.data)
            if "NULL" in (expected.type, actual.type):
                self._differ(where, "only one side has them", *bare)
            else:
                self.verdict.differences += compare(where, *bare, _EXACT).differences

    def _elements(self, where: str, expected: RObject, actual: RObject) -> None:
        if not len(expected):
            self.verdict.met(Level.BITS)
        elif expected.type == "list":
            names = expected.strings("names")
            for index, pair in enumerate(zip(expected.data, actual.data, strict=True)):
                name = names[index] if isinstance(names, list) else None
                self.value(member(where, name, index), *pair)
        elif isinstance(expected.data, Abridged):
            self._hashes(where, expected.data, actual)
        else:
            self._vector(where, expected, actual)

    def _hashes(self, where: str, expected: Abridged, actual: RObject) -> None:
        block = expected.first_unequal_block(actual)
        if block is None:
            self.verdict.met(Level.BITS)
        else:
            self._note(
                f"{where}[{block.start + 1}:{block.stop}]",
                "not the recorded bits. A recording keeps only hashes of a long vector, "
                "so run against live R to see the values",
            )

    def _vector(self, where: str, expected: RObject, actual: RObject) -> None:
        # Counts, codes and truth values have no rounding error to forgive.
        rules = self.rules if expected.type in ("double", "complex") else _EXACT
        if expected.type == "character":
            wrong = [i for i, text in enumerate(expected.data) if text != actual.data[i]]
            found = Mismatch(wrong[0], len(wrong)) if wrong else Level.BITS
        else:
            values = doubles_of(actual)
            if expected.type in ("integer", "logical"):
                values = values + 0.0  # An integer has no negative zero.
            found = compare_numbers(doubles_of(expected), values, rules, self.in_frame)
        if isinstance(found, Level):
            self.verdict.met(found)
            return
        at, reason = found.index, "the values differ"
        if len(expected) > 1:
            reason = f"{found.count} of {len(expected)} elements differ, and this is the first"
        if expected.type in ("double", "complex"):
            reason += describe_gap(expected.data[at], doubles_of(actual)[at], rules)
        place = subscript(where, expected.shape, at)
        self._note(place, reason, element(expected, at), element(actual, at))


def _is_record(expected: RObject, actual: RObject) -> bool:
    """Whether R's value is a list of named fields, whose order and extras do not matter."""
    names = expected.strings("names")
    if kind_of(expected) != "list" or not isinstance(names, list) or not names:
        return False
    is_classed = bool(expected.classes) or actual.origin == "result"
    return is_classed and all(names) and len(set(names)) == len(names)


def _in_form_of(expected: RObject, actual: RObject) -> RObject:
    """Settle, as R has it, what Python's value leaves open."""
    is_vector = expected.type in DTYPES or expected.type == "character"
    if actual.origin == "sequence" and expected.type == "list" and actual.type != "list":
        items = [RObject(actual.type, actual.data[i : i + 1]) for i in range(len(actual))]
        return RObject("list", items)
    if actual.origin == "sequence" and is_vector and not len(actual):
        return RObject(expected.type, actual.data)
    if is_vector and kind_of(expected) != kind_of(actual) and _is_all_na(actual):
        return _missing(expected.type, actual)
    return actual


def _is_all_na(value: RObject) -> bool:
    """Python has one NA for every type."""
    if not len(value) or value.classes:
        return False
    if value.type == "character":
        return all(text is None for text in value.data)
    return value.type in ("logical", "double") and bool(is_na_real(doubles_of(value)).all())


def _missing(kind: str, like: RObject) -> RObject:
    logical = RObject("logical", np.full(len(like), NA_INTEGER, DTYPES["logical"]), like.attributes)
    if kind == "character":
        return RObject(kind, [None] * len(like), like.attributes)
    if kind in ("double", "complex"):
        return RObject(kind, doubles_of(logical).astype(DTYPES[kind]), like.attributes)
    return logical if kind == "raw" else RObject(kind, logical.data, like.attributes)


def _axis_labels(value: RObject) -> list[RObject]:
    """For each axis, its names. A table of one dimension is taken for a named vector."""
    if "dimnames" in value.attributes:
        return list(value.attributes["dimnames"].data)
    rank = len(value.shape)
    return [value.attributes.get("names", null())] if rank == 1 else [null()] * rank


def _axis_titles(value: RObject) -> RObject:
    dimnames = value.attributes.get("dimnames", null())
    return dimnames.attributes["names"] if any(dimnames.strings("names") or ()) else null()


def _as_strings(names: RObject) -> RObject:
    if names.type == "character" or isinstance(names.data, Abridged):
        return names
    return RObject("character", list(map(str, names.data)))

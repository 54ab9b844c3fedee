"""A formula applied to data: the response, design matrices and groupings, under brms's names."""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rtwin.base.collation import sort_key
from rtwin.brms.families import BrmsFamily, as_brms_family, binary_values, response_numbers
from rtwin.brms.formula import (
    BrmsFormula,
    GroupFormula,
    bf,
    refuse_unsupported,
    split_response,
    split_terms,
)
from rtwin.core.arrays import Array, Doubles, Integers, string_array
from rtwin.core.conditions import RError, warn
from rtwin.core.vectors import as_array, is_factor, is_frame
from rtwin.stats.formulas.design import build_design
from rtwin.stats.formulas.evaluation import Scope
from rtwin.stats.formulas.factors import Factor, from_categorical, from_vector
from rtwin.stats.formulas.frame import ModelFrame, as_numbers, build_frame
from rtwin.stats.formulas.syntax import Call, Formula, Name, Node, joined, variable_names
from rtwin.stats.formulas.terms import Terms, has_dot, terms_of

_RENAMING = str.maketrans(
    dict.fromkeys(" ()[],\"'?", "")
    | {"+": "P", "-": "M", "*": "MU", "/": "D", "^": "E", "=": "EQ", "$": "USD"}
)


@dataclasses.dataclass(eq=False)
class Columns:
    """A design matrix, and what is needed to make the same columns from new data."""

    frame: ModelFrame
    contrasts: dict[str, Any]
    first: int  # 1 where R's own intercept was dropped in favour of the variable `Intercept`
    names: list[str]
    labels: list[str]  # of each column's term
    matrix: Doubles
    offset: Doubles | None

    def of(self, data: Mapping[str, Any] | None) -> tuple[Doubles, Doubles | None]:
        """The matrix and the offset for new data, or for None those of the fit."""
        if data is None:
            return self.matrix, self.offset
        frame = self.frame.replay(data)
        return build_design(frame, self.contrasts).matrix[:, self.first :], frame.offset


@dataclasses.dataclass(eq=False)
class GroupTerm:
    """Effects that vary over one grouping, with their sds and perhaps correlations."""

    dpar: str
    formula: GroupFormula
    columns: Columns
    levels: tuple[str, ...]
    codes: Integers

    @property
    def group(self) -> str:
        """The name of the grouping."""
        return self.formula.group

    @property
    def has_correlations(self) -> bool:
        """Whether there are any to estimate."""
        return self.formula.is_correlated and len(self.columns.names) > 1

    @property
    def coefficients(self) -> list[str]:
        """The effects' names, led by their parameter's unless that is mu."""
        return [prefixed(self.dpar, name) for name in self.columns.names]

    def sd_names(self) -> list[str]:
        """The variables that hold the sds."""
        return [f"sd_{self.group}__{name}" for name in self.coefficients]

    def pairs(self) -> list[tuple[int, int]]:
        """The positions of each two correlated effects, in brms's order."""
        count = len(self.columns.names) if self.has_correlations else 0
        return [(first, second) for second in range(count) for first in range(second)]

    def correlation_names(self) -> list[str]:
        """The variables that hold the correlations."""
        names = self.coefficients
        return [f"cor_{self.group}__{names[a]}__{names[b]}" for a, b in self.pairs()]

    def effect_names(self) -> list[str]:
        """The variables that hold the effects: all levels of one coefficient, then the next."""
        stem = f"r_{self.group}" + ("" if self.dpar == "mu" else f"__{self.dpar}")
        levels = [re.sub(r"\s", ".", level) for level in self.levels]
        return [f"{stem}[{level},{name}]" for name in self.columns.names for level in levels]


@dataclasses.dataclass(eq=False)
class Predictor:
    """The linear predictor of one distributional parameter."""

    dpar: str
    columns: Columns
    is_centred: bool  # its first column is an intercept, whose prior is for centred predictors
    groups: list[GroupTerm]

    def variables(self) -> list[str]:
        """The variables that hold the coefficients."""
        return ["b_" + prefixed(self.dpar, name) for name in self.columns.names]


@dataclasses.dataclass(eq=False)
class Model:
    """All of a model but its priors. ``data`` holds the rows and columns that it uses."""

    formula: BrmsFormula
    family: BrmsFamily
    data: dict[str, Any]
    env: dict[str, Any]
    predictors: dict[str, Predictor]
    response: Node
    trials_term: Node | None
    binary: tuple[Any, ...]
    y: Doubles
    trials: Doubles | None

    @property
    def groups(self) -> list[GroupTerm]:
        """The group terms of all predictors."""
        return [term for predictor in self.predictors.values() for term in predictor.groups]

    @property
    def scalar_dpars(self) -> list[str]:
        """The distributional parameters that have no formula."""
        return [dpar for dpar in self.family.links if dpar not in self.predictors]

    def trials_of(self, data: Mapping[str, Any] | None) -> Doubles | None:
        """The trials in new data, or for None those of the fit."""
        return self.trials if data is None else _trials(self.trials_term, data, self.env, None)

    def response_of(self, data: Mapping[str, Any] | None) -> Doubles:
        """The response in new data, or for None that of the fit."""
        if data is None:
            return self.y
        values = _evaluated(self.response, data, self.env, None)
        return response_numbers(self.family.family, values, self.trials_of(data), self.binary)


def prefixed(dpar: str, name: str) -> str:
    """A coefficient's name, led by its parameter's unless that is mu."""
    return name if dpar == "mu" else f"{dpar}_{name}"


def data_columns(data: Any, argument: str = "data") -> dict[str, Any]:
    """The columns by name, and brms's reserved column of ones, ``Intercept``."""
    if is_frame(data):
        if data.columns.has_duplicates:
            repeated = data.columns[data.columns.duplicated()][0]
            raise RError(f"'{argument}' has more than one column named '{repeated}'")
        columns, size = {str(name): column for name, column in data.items()}, len(data)
    elif isinstance(data, Mapping):
        columns = {name: v if is_factor(v) else as_array(v) for name, v in data.items()}
        size = max(map(len, columns.values()), default=0)
        columns = {n: np.repeat(v, size) if len(v) == 1 else v for n, v in columns.items()}
    else:
        raise RError(f"'{argument}' must be a DataFrame or a dict, not {type(data).__name__}")
    if not size:
        raise RError(f"Argument '{argument}' does not contain observations.")
    return {"Intercept": np.ones(size)} | columns


def grouping(factors: tuple[str, ...], data: Mapping[str, Any]) -> Factor:
    """Each row's group. Those of an interaction are named ``a_b`` and sorted as text."""
    parts = []
    for name in factors:
        value = Scope(data).evaluate(Name(name))
        parts.append(from_categorical(value) if is_factor(value) else from_vector(as_array(value)))
    if len(parts) == 1:
        return parts[0].with_levels(parts[0].used_levels())
    labels = [np.array([*part.levels, "NA"], object)[part.codes] for part in parts]
    return from_vector(string_array(map("_".join, zip(*labels, strict=True))))


def _evaluated(node: Node, data: Mapping[str, Any], env: dict[str, Any], kept: Any) -> Any:
    formula = Formula(Call("(", (node,), span=node.span), Name("Intercept"))
    return build_frame(formula, data, env=env, subset=kept, na_action="na.pass").response


def _trials(
    node: Node | None, data: Mapping[str, Any], env: dict[str, Any], kept: Any
) -> Doubles | None:
    if node is None:
        return None
    each_row = Call("*", (node, Name("Intercept")), span=node.span)
    trials = as_numbers(_evaluated(each_row, data, env, kept), "the number of trials")
    if not ((trials >= 0) & (trials % 1 == 0)).all():
        raise RError("Number of trials must be non-negative integers.")
    return trials


class _Builder:
    """Makes the parts of a model from the rows that have no NA in any of them."""

    def __init__(self, data: dict[str, Any], env: dict[str, Any], variables: list[Node]) -> None:
        self.data, self.env = data, env
        everything = Formula(None, joined("+", [*variables, Name("Intercept")]))
        frame = build_frame(everything, data, env=env)
        if not frame.size:
            raise RError("All observations were removed, since each has an NA in some variable.")
        if frame.rows is not None:
            warn("Rows containing NAs were excluded from the model.")
        self.kept = None if frame.rows is None else frame.rows + 1
        rows = np.arange(frame.size) if frame.rows is None else frame.rows
        used = dict.fromkeys(name for node in variables for name in variable_names(node))
        self.used = {name: _rows(data[name], rows) for name in used if name in data}
        if "Intercept" in used and not (as_array(self.used.pop("Intercept")) == 1).all():
            raise RError("Variable name 'Intercept' is reserved; rename that column of the data.")

    def columns(self, terms: Terms, drop_unused_levels: bool) -> Columns:
        first = int(not terms.intercept and "Intercept" in terms.labels)
        if first:
            terms = dataclasses.replace(terms, intercept=True)
        frame = build_frame(
            terms, self.data, env=self.env, subset=self.kept, drop_unused_levels=drop_unused_levels
        )
        # New data must never fall back on the old.
        frame.env = self.env
        design = build_design(frame)
        names = [name.translate(_RENAMING) for name in design.columns[first:]]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise RError(f"Two columns of the design matrix would both be named '{repeated[0]}'.")
        matrix = design.matrix[:, first:]
        for name, column in [*zip(names, matrix.T, strict=True), ("offset", frame.offset)]:
            if column is not None and not np.isfinite(column).all():
                raise RError(f"The predictor '{name}' has infinite values.")
        labels = [("Intercept", *terms.labels)[term] for term in design.assign[first:]]
        return Columns(frame, design.contrasts, first, names, labels, matrix, frame.offset)

    def group_terms(self, dpar: str, formulas: list[GroupFormula], drop: bool) -> list[GroupTerm]:
        terms, seen = [], set()
        for formula in sorted(formulas, key=lambda f: sort_key(f.group)):
            groups, columns = (
                grouping(formula.factors, self.used),
                self.columns(formula.terms, drop),
            )
            for name in columns.names:
                if (formula.group, name) in seen:
                    raise RError(
                        "Duplicated group-level effects are not allowed: "
                        f"'{name}' of group '{formula.group}'."
                    )
                seen.add((formula.group, name))
            terms.append(GroupTerm(dpar, formula, columns, groups.levels, groups.codes))
        return terms


def _rows(column: Any, rows: Integers) -> Array:
    return getattr(column, "array", column)[rows] if is_factor(column) else as_array(column)[rows]


def _variables(fixed: Terms, groups: list[GroupFormula]) -> Iterator[Node]:
    yield from fixed.variables
    for group in groups:
        yield from group.terms.variables
        yield from map(Name, group.factors)


def _written_out(formula: BrmsFormula, columns: tuple[str, ...]) -> BrmsFormula:
    """The formula with the data's other columns in place of a dot."""
    main = formula.formula
    if has_dot(main):
        main = terms_of(main, columns).formula
    pforms = {
        dpar: Formula(f.lhs, terms_of(Formula(main.lhs, f.rhs), columns).formula.rhs)
        for dpar, f in formula.pforms.items()
    }
    return dataclasses.replace(formula, formula=main, pforms=pforms)


def _check_parts(formula: BrmsFormula, family: BrmsFamily, trials: Node | None) -> None:
    for part in (formula.formula, *formula.pforms.values()):
        refuse_unsupported(part)
    for dpar in formula.pforms:
        if dpar not in family.observation.others:
            raise RError(
                f"The parameter '{dpar}' is not a valid distributional parameter "
                f"of family '{family.family}'."
            )
    if trials is None and family.family == "binomial":
        raise RError("Specifying 'trials' is required for this model: write 'y | trials(n) ~ ...'.")
    if trials is not None and family.family != "binomial":
        raise RError(f"Argument 'trials' is not supported for family '{family.family}'.")


def build_model(
    formula: Any,
    data: Any,
    family: Any = None,
    env: Mapping[str, Any] | None = None,
    drop_unused_levels: bool = True,
) -> Model:
    """Check a formula against data and a family, and make its matrices."""
    columns, formula = data_columns(data), bf(formula)
    formula = _written_out(formula, tuple(name for name in columns if name != "Intercept"))
    family = formula.family or as_brms_family(family)
    response, trials_term = split_response(formula.formula.lhs)
    _check_parts(formula, family, trials_term)
    sides = {"mu": formula.formula} | formula.pforms
    parts = {dpar: split_terms(sides[dpar].rhs) for dpar in family.links if dpar in sides}

    variables: list[Node] = [Call("I", (response,), span=response.span)]
    if trials_term is not None:
        variables.append(Call("I", (Call("*", (trials_term, Name("Intercept"))),)))
    variables += [node for part in parts.values() for node in _variables(*part)]
    builder = _Builder(columns, dict(env or {}), variables)

    predictors = {}
    for dpar, (fixed, groups) in parts.items():
        is_centred = fixed.intercept and (formula.center or dpar != "mu")
        predictors[dpar] = Predictor(
            dpar,
            builder.columns(fixed, drop_unused_levels),
            is_centred,
            builder.group_terms(dpar, groups, drop_unused_levels),
        )
    trials = _trials(trials_term, columns, builder.env, builder.kept)
    values = _evaluated(response, columns, builder.env, builder.kept)
    binary = binary_values(values) if family.family == "bernoulli" else ()
    y = response_numbers(family.family, values, trials, binary)
    return Model(
        formula, family, builder.used, builder.env, predictors,
        response, trials_term, binary, y, trials,
    )  # fmt: skip

"""The classic data sets that come with R. ``tools/datasets.py`` writes their files."""

import functools
import json
from pathlib import Path
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, labelled, storage_of
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import Value

_FOLDER = Path(__file__).with_name("datasets")


@functools.cache
def _files() -> dict[str, Path]:
    files = sorted(_FOLDER.glob("*.json"), key=lambda file: file.stem.lower())
    return {file.stem.rstrip("_"): file for file in files}


def _record(name: str) -> Any:
    return json.loads(_files()[name].read_bytes())


def _vector(record: dict[str, Any]) -> Array:
    numbers = np.array([NA if value is None else value for value in record["values"]], np.float64)
    return labelled(numbers, storage="integer" if record["type"] == "integer" else None)


@functools.cache
def _loaded(name: str) -> Any:
    record = _record(name)
    if "columns" not in record:
        values = _vector(record)
        return labelled(
            np.asarray(values).reshape(record["shape"], order="F"),
            record["dimnames"],
            axis_names=record["axis_names"],
            r_class=record["class"],
            storage=storage_of(values),
            attributes={"tsp": np.array(record["tsp"], float)} if "tsp" in record else None,
        )
    import pandas as pd

    from rtwin.core.pandas_values import frame_of_values, make_factor

    columns = [
        make_factor(np.array(column["codes"]), column["levels"], ordered=column["ordered"])
        if "levels" in column
        else _vector(column)
        for column in record["columns"].values()
    ]
    return frame_of_values(record["columns"], columns, record["rows"] and pd.Index(record["rows"]))


@public("bits")
def data(name: str | None = None, package: str = "datasets") -> Value:
    """A fresh copy of one of R's classic data sets: ``mtcars = r.data("mtcars")``.

    Without a name, a dict of every data set's name and original source.
    """
    if package != "datasets":
        raise RError(f"only data sets of R's package 'datasets' are included, not of '{package}'")
    if name is None:
        return {known: _record(known)["credit"] for known in _files()}
    if name not in _files():
        raise RError(f"data set '{name}' not found; these are included: {', '.join(_files())}")
    return _loaded(name).copy()

"""Values as the R code that makes them."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from rtwin.base.elements import factor_codes, is_listlike, parts
from rtwin.core.arrays import Array
from rtwin.core.vectors import as_vector, coerce, is_factor, typeof

_EMPTY = {"double": "numeric(0)"}


def item_strings(x: Any) -> list[Any]:
    """A list as ``as.character`` gives it: a single value as its text, and any other as R code."""
    texts = []
    for item in parts(x)[0]:
        if item is not None and not is_listlike(item):
            vector = as_vector(factor_codes(item) if is_factor(item) else item)
            if len(vector) == 1:
                text = coerce(vector, "character")[0]
                texts.append(text if text == text or vector.dtype.kind == "O" else "NA")
                continue
        texts.append(_code(item))
    return texts


def _code(value: Any) -> str:
    if value is None:
        return "NULL"
    if is_listlike(value):
        items, names = parts(value)
        return f"list({_arguments([_code(item) for item in items], names)})"
    vector = as_vector(factor_codes(value) if is_factor(value) else value)
    kind, names = typeof(vector), parts(vector)[1]
    if len(vector) == 0:
        return _EMPTY.get(kind, f"{kind}(0)")
    if not names and len(vector) > 1 and kind == "integer" and _counts_up(vector):
        return f"{int(vector[0])}:{int(vector[-1])}"
    texts = [_literal(text, kind) for text in coerce(vector, "character").tolist()]
    return texts[0] if len(texts) == 1 and not names else f"c({_arguments(texts, names)})"


def _counts_up(vector: Array) -> bool:
    return bool((np.diff(vector) == 1).all())


def _literal(text: Any, kind: str) -> str:
    if not isinstance(text, str):
        return "NA"
    return json.dumps(text, ensure_ascii=False) if kind == "character" else text


def _arguments(texts: list[str], names: Sequence[str] | None) -> str:
    tags = [
        name if re.fullmatch(r"([^\W\d_][\w.]*)?", name) else f"`{name}`" for name in names or ()
    ]
    tags += [""] * (len(texts) - len(tags))
    return ", ".join(
        f"{tag} = {text}" if tag else text for tag, text in zip(tags, texts, strict=True)
    )

"""R's answers in Python: ``import rtwin as r``.

Functions have R's names and arguments, with ``_`` for a dot: ``r.set_seed(1)``,
``r.t_test(x, conf_level=0.9)``. Formulas are strings: ``r.lm("mpg ~ wt", r.data("mtcars"))``.
``r.print(x)`` prints any value as R does. Operators and ``[]`` are NumPy's, and count from 0;
``r.at(x, 1)`` is R's ``x[1]``.
"""

# Names load on first use. `__init__.pyi` lists them, for editors and for the loader alike.
# Loaded names such as `list` and `open` land in this module, so builtins are spelled out.
import builtins
import importlib
import os


def _read_homes() -> dict[str, str]:
    """Map each public name to its module. Splitting lines is ten times faster than `ast`."""
    with builtins.open(os.path.splitext(__file__)[0] + ".pyi", encoding="utf-8") as stub:  # noqa: PTH122, PTH123
        imports = [line.split() for line in stub if line.startswith("from rtwin.")]
    return {words[-1]: words[1] for words in imports}


_HOMES = _read_homes()
__all__ = [name for name in _HOMES if not hasattr(builtins, name)]


def __getattr__(name: str) -> object:
    if name == "lectures":
        return importlib.import_module("rtwin.lectures")
    if name not in _HOMES:
        from rtwin.core.hints import UnknownName

        raise AttributeError(UnknownName(name, _HOMES))
    value = globals()[name] = getattr(importlib.import_module(_HOMES[name]), name)
    return value


def __dir__() -> "builtins.list[str]":
    return sorted(_HOMES)

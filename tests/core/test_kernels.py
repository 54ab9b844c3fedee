import math
import subprocess
import sys

import numpy as np
import pytest

from rtwin.core import primitives
from rtwin.core.kernels import Entry

EDGES = [0.0, -0.0, 0.3, -1.0, 2.5, 710.0, -750.0, 1e308, 5e-324, math.inf, -math.inf, math.nan]


@pytest.mark.parametrize("name", ["exp", "log", "log1p", "sqrt", "floor", "sin", "acos", "cosh"])
def test_both_forms_of_a_primitive_give_rs_answer(r_oracle, name):
    function = getattr(primitives, name)
    entry = Entry(lambda x: 1.0 / function(x))
    for run in (entry.interpreted, entry.compiled()):
        ours = np.array([run(x) for x in EDGES])
        r_oracle.assert_same(f"1 / suppressWarnings({name}(x))", ours, level="bits", x=EDGES)


def loaded_by(code):
    heavy = ("numba", "scipy", "pandas", "matplotlib")
    report = f"import sys; print(*[m for m in {heavy} if m in sys.modules])"
    done = subprocess.run(
        [sys.executable, "-c", f"import rtwin as r\n{code}\n{report}"],
        capture_output=True,
        text=True,
        check=True,
    )
    return done.stdout.splitlines()[-1].split()


def test_a_short_script_loads_no_heavy_library():
    assert loaded_by("r.set_seed(1); r.print(r.summary(r.rnorm(100)))") == []


def test_large_work_is_compiled_and_then_read_from_the_cache():
    for _ in range(2):
        assert "numba" in loaded_by("assert 0.49 < r.mean(r.runif(5_000_000)) < 0.51")


def test_a_star_import_shadows_no_builtin():
    import builtins

    import rtwin

    assert "rnorm" in rtwin.__all__
    assert not set(rtwin.__all__) & set(dir(builtins))

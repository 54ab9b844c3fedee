"""Every public function is compared with R, by the very calls that the benchmarks time."""

import exports
import function_table
import pytest
from case import all_cases, prepare

import rtwin as r

CASES = [case for _, case in all_cases()]
COMPARED = [case for case in CASES if case.compare != "nothing"]


@pytest.mark.filterwarnings("ignore::rtwin.RWarning")
@pytest.mark.parametrize("case", COMPARED, ids=lambda case: case.function)
def test_a_call_gives_rs_answer(r_oracle, capsys, monkeypatch, tmp_path, case):
    monkeypatch.chdir(tmp_path)
    r_oracle.eval("setwd(.folder); pdf(NULL)", **{".folder": str(tmp_path)})
    namespace = prepare(r_oracle, case, case.sizes[0], seed=1)
    r_oracle.eval("set.seed(2)")
    r.set_seed(2)
    capsys.readouterr()
    value = eval(case.python, namespace)
    if case.compare == "text":
        ours, theirs = capsys.readouterr().out, r_oracle.text(case.r)
        assert ours.strip()
        assert list(map(str.rstrip, ours.splitlines())) == list(
            map(str.rstrip, theirs.splitlines())
        )
    else:
        level = "bits" if getattr(getattr(r, case.function), "r_level", "") == "bits" else "close"
        r_oracle.assert_same(case.r, value, **{"level": level, **case.options})
    r_oracle.assert_same(".Random.seed", r.random_seed())


def test_every_function_that_r_has_is_compared():
    # Plots are compared by the data that they draw, and brms's functions on its recorded fits.
    compared_elsewhere = ("own", "plot", "Monte Carlo")
    functions = {name: getattr(r, name) for name in dir(r)}
    due = {
        name
        for name, function in functions.items()
        if getattr(function, "r_level", "own") not in compared_elsewhere
        and not function.__module__.startswith("rtwin.brms")
    }
    assert due - {case.function for case in COMPARED} == set()


def test_the_list_of_public_names_is_current():
    assert exports.STUB.read_text(encoding="utf-8") == exports.stub_text()


def test_the_table_of_functions_is_current():
    assert function_table.PAGE.read_text(encoding="utf-8") == function_table.page_text()

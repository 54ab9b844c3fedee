"""The examples on the help pages of the functions that rtwin has, read from the installed R."""

import pytest
from support.porting import ported, python_outcome, r_outcome

import rtwin as r

# How many pages port and print as in R. Raise it when more do.
PASSING = {"base": 78, "stats": 75, "graphics": 20, "utils": 2}

EXAMPLES = r"""
pages <- tools::Rd_db(package)
has_ours <- vapply(pages, function(page) {
  is_alias <- vapply(page, attr, "", "Rd_tag") == "\\alias"
  any(unlist(page[is_alias]) %in% ours)
}, NA)
code <- vapply(pages[has_ours], function(page) {
  paste(capture.output(tools::Rd2ex(page, commentDonttest = TRUE)), collapse = "\n")
}, "")
as.list(code[nzchar(code)])
"""


def passes(r_oracle, code):
    r_oracle.reset()
    python, gaps = ported(r_oracle, code)
    if gaps:
        return False
    try:
        return python_outcome(python) == r_outcome(r_oracle, code)
    except Exception:  # whatever goes wrong, the page does not count
        return False


@pytest.mark.parametrize("package", PASSING)
def test_the_pass_count_does_not_fall(r_oracle, package, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    ours = [getattr(getattr(r, name), "r_name", name) for name in dir(r)]
    examples = r_oracle.eval(EXAMPLES, package=package, ours=ours)
    passed = [page for page, code in examples.items() if passes(r_oracle, code)]
    assert len(passed) >= PASSING[package], f"{len(passed)} of {len(examples)}: {passed}"

"""Finding pairs, and reading the settings."""

import pytest
from support.twins import write

from rtwin.verify.pairs import Pair, configured_pairs, find_pairs
from rtwin.verify.plan import make_plan
from rtwin.verify.settings import SetupError, read_settings

FILES = {
    "a/Week-1.Rmd": "",
    "a/week_1.py": "",
    "a/week-1.IPYNB": "",
    "a/both.qmd": "```{r}\n```\n```{python}\n```",
    "a/sub/q.qmd": "```{r}\nsource('../helpers.R')\n```",
    "a/sub/q-py.qmd": "```{python}\n```",
    "a/helpers.R": "",
    "a/lonely.r": "",
    "a/drafts/x.R": "",
    "a/renv/activate.R": "",
    "b/lonely.py": "",
}


@pytest.fixture
def found(tmp_path, monkeypatch):
    for name, text in FILES.items():
        write(tmp_path / name, text)
    monkeypatch.chdir(tmp_path)

    def names(table):
        write(tmp_path / "pyproject.toml", f"[tool.rtwin]\n{table}")
        pairs = configured_pairs(read_settings(tmp_path / "a"))
        return [(str(pair.r), pair.python and str(pair.python)) for pair in pairs]

    return names


def test_a_folder_pairs_by_name_and_keeps_a_document_without_a_twin(found):
    assert found('pairs = ["a"]\nexclude = ["a/drafts/*"]') == [
        ("a/Week-1.Rmd", "a/week-1.IPYNB"),
        ("a/Week-1.Rmd", "a/week_1.py"),
        ("a/both.qmd", "a/both.qmd"),
        ("a/lonely.r", None),
        ("a/sub/q.qmd", "a/sub/q-py.qmd"),
    ]


def test_twins_may_be_named_or_lie_in_another_folder(found):
    assert found('pairs = [["a/helpers.R", "b/lonely.py"]]') == [("a/helpers.R", "b/lonely.py")]
    assert ("a/lonely.r", "b/lonely.py") in found('pairs = [["a", "b"]]')


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "no folder r_reference"),
        ('pairs = ["c"]', "c: no such file"),
        ('pairs = ["b"]', "no R document"),
        ('pairs = [["b/lonely.py", "a/lonely.r"]]', "name the R document first"),
        ('pair = ["a"]', "has no setting 'pair'"),
        ("r = 4.5", r'write r = \["4.5"'),
        ("seed = 3000000000", "seed must be"),
        ("timeout = 0", "above 0"),
        ("pairs = [", "pyproject.toml"),
    ],
)
def test_bad_settings_name_the_cause(found, table, message):
    with pytest.raises(SetupError, match=message):
        found(table)


def test_the_packages_that_a_document_names(tmp_path):
    code = (
        "library(MASS); require('data.table', quietly = TRUE); stats::sd(1); knitr::kable(1)\n"
        "library(p, character.only = TRUE); cat('use lme4::lmer') # library(mgcv)"
    )
    pair = Pair(write(tmp_path / "a.R", code), write(tmp_path / "a.py", ""))
    assert make_plan(pair).packages == {"MASS", "data.table", "knitr"}
    assert find_pairs([pair.r], read_settings(tmp_path)) == [pair]

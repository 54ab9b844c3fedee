"""Reading and writing documents."""

import json
from pathlib import Path

import pytest

from rtwin.documents import (
    Chunk,
    Document,
    DocumentError,
    Prose,
    RCode,
    parse_document,
    read_document,
    render_document,
    write_document,
)

OPTIONS = {
    "eval": RCode("n > 1"),
    "error": True,
    "fig.cap": 'A "cap", with: commas',
    "fig.dim": [3, 4.5],
    "tolerance": 1e-6,
    "ignore": ["n", "no", "1"],
}


def parse(name, text):
    return parse_document(text, Path(name))


def sample(language):
    parts = (
        Prose("# Title\n\nSome `r 1 + 1` text."),
        Chunk("x = 1\n\ny = '```'", language, "first-one", OPTIONS),
        Chunk("z = 2", language),
        Prose("The end."),
        Chunk("w = 3", language, "odd, label=1"),
    )
    return Document(parts, "title: A\n\nauthor: B")


@pytest.mark.parametrize(
    ("name", "language"),
    [("a.Rmd", "r"), ("a.qmd", "r"), ("a.R", "r"), ("a.py", "python"), ("a.ipynb", "python")],
)
def test_what_is_written_is_read_back(tmp_path, name, language):
    write_document(sample(language), tmp_path / name)
    assert read_document(tmp_path / name) == sample(language)


def test_jupytext_reads_our_scripts_and_we_read_its_notebooks():
    import jupytext

    ours = render_document(sample("python"), Path("a.py"))
    notebook = parse("a.ipynb", jupytext.writes(jupytext.reads(ours, "py:percent"), "ipynb"))
    assert notebook.chunks("python") == sample("python").chunks("python")


def test_markdown_chunks_know_their_lines():
    text = (
        "Text\n\n  ```{R setup, echo=F}\n  x <- 1\n  ```\n"
        "````{r}\n#| label: b\n#| eval: !expr go\n\n'\n```\n'\n````\n"
        "```{bash}\nls\n```\n```r\nshown\n```"
    )
    first, second = parse("a.Rmd", text).chunks("r")
    assert first == Chunk("x <- 1", "r", "setup", {"echo": False})
    assert second == Chunk("'\n```\n'", "r", "b", {"eval": RCode("go")})
    assert (first.place("a"), first.place("a", 1), second.place("a", 2)) == ("a:3", "a:4", "a:11")


@pytest.mark.parametrize(
    ("header", "label", "options"),
    [
        ("r", None, {}),
        ("r, eval = FALSE", None, {"eval": False}),
        ("r 'my label'", "my label", {}),
        ("r a eval=T", "a", {"eval": True}),
        ("r label='b', x=c(1, f(2, 3))", "b", {"x": RCode("c(1, f(2, 3))")}),
    ],
)
def test_headers(header, label, options):
    assert parse("a.Rmd", f"```{{{header}}}\n```").parts == (Chunk("", "r", label, options),)


def test_markers_count_only_at_the_top_level():
    r_text = (
        "a <- '\n## ---- no\n'\nf <- function() {\n## ---- no\n}\n## ---- yes ----\n1\n# ---- no"
    )
    assert [(c.label, c.marked) for c in parse("a.R", r_text).parts] == [
        (None, False),
        ("yes", True),
    ]
    python_text = 's = """\n# %% no\n"""  # it\'s\n#%% yes tags=["x"]\n1\n  # %% no'
    assert [chunk.label for chunk in parse("a.py", python_text).parts] == [None, "yes"]


def test_code_in_a_prose_cell_is_not_lost():
    parts = parse("a.py", "# %% [markdown]\n# Words\nx = 1").parts
    assert parts == (Prose("Words"), Chunk("x = 1", "python", marked=False))


def test_notebook_cells_are_placed_by_number_and_display_magics_are_dropped():
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [cell | {"source": ""}, cell | {"source": "%matplotlib inline\nx = 1"}]
    text = json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})
    (chunk,) = parse("a.ipynb", text).parts
    assert (chunk.code, chunk.place("a", 2)) == ("# %matplotlib inline\nx = 1", "a:cell 2:2")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.Rmd", b"\n```{r a}\n1\n", r"a.Rmd:2: this chunk has no closing"),
        ("a.Rmd", b"```{r a}\n1\n```{r b}\n2\n```", r"a.Rmd:1: this chunk has no closing"),
        ("a.py", b"# %% a\n\n# %% a\n", r"a.py:3: the label 'a' is already used at .*a.py:1"),
        ("a.qmd", b"```{r}\n#| a: [1\n```", r"a.qmd:2: not valid YAML"),
        ("a.py", b"# %%\n#| bits\n", r"a.py:2: write each option as"),
        ("a.R", b"1\n# caf\xe9\n", r"a.R:2: not UTF-8"),
        ("a.ipynb", b"{", "not a Jupyter notebook"),
        ("a.txt", b"", "must end in"),
    ],
)
def test_faults_are_reported_by_line(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DocumentError, match=message):
        read_document(tmp_path / name)

"""Pairing chunks, and their options."""

import pytest
from support.twins import said, statuses

from rtwin.documents import Chunk, Document, render_document
from rtwin.verify.rules import Level

RMD = ("doc.Rmd", "doc.py")


def rmd(*chunks):
    return "".join(f"```{{r {header}}}\n{code}\n```\n" for header, code in chunks)


def test_each_variable_is_reported_at_the_strictest_level_it_meets(check):
    result = check("a <- 0.3\nb <- 0.3\nlambda <- 2L", "a = 0.3\nb = 0.1 + 0.2\nlambda_ = 2.0")
    assert dict(result.chunks[0].compared) == {
        "a": Level.BITS,
        "b": Level.CLOSE,
        "lambda": Level.BITS,
    }


@pytest.mark.parametrize(
    ("option", "twin", "without", "with_option"),
    [
        ("level: bits", "x = [0.1 + 0.2, 1e-9]", "same", "different"),
        ("tolerance: 1e-6", "x = [0.3000001, 1e-9]", "different", "same"),
        ("tolerance: 1e-6", "x = [0.30001, 1e-9]", "different", "different"),
        ("absolute: 1e-8", "x = [0.3, 0]", "different", "same"),
        ("model: true", "x = [0.3, 1.00001e-9]", "different", "same"),
        ("ignore: [x]", "x = None", "different", "unchecked"),
        ("rename: {x: y}", "y = [0.3, 1e-9]", "different", "same"),
        ("skip: [text]", "x = [0.3, 1e-9]; print(x)", "different", "same"),
    ],
)
def test_options(check, option, twin, without, with_option):
    assert check("x <- c(0.3, 1e-9)", twin).chunks[0].status == without
    chunk = check("x <- c(0.3, 1e-9)", f"#| {option}\n{twin}").chunks[0]
    assert chunk.status == with_option
    assert chunk.notes[0].startswith(option.split()[0])


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("levl: bits", "did you mean 'level'"),
        ("level: exact", "level must be"),
        ("tolerance: 2", "tolerance must be"),
        ("skip: [x]", "skip takes"),
        ("rename: x", "write renames"),
        ("random: numpy", "random is"),
    ],
)
def test_a_bad_option_is_refused_by_line(check, option, expected):
    result = check("## ---- a\nx <- 1", f"\nx = 0\n# %% a\n#| {option}\nx = 1")
    assert "doc.py:2: " in result.problem
    assert expected in result.problem


def test_front_matter_sets_options_for_every_chunk(check):
    twin = "# ---\n# rtwin:\n#   skip: [text, plots]\n# ---\n# %% a\nx = 1\nprint(x)"
    assert statuses(check("## ---- a\n(x <- 1)\nplot(x)", twin)) == {"a": "same"}


def test_unlabelled_chunks_pair_by_position_around_set_up_and_idle_chunks(check):
    r_text = rmd(("", "a <- 1"), ("mid", "b <- 2"), (", eval=FALSE", "not R ("), ("", "d <- 3"))
    twin = "# %%\nimport math\n# %%\na = 1\n# %% mid\nb = 2\n# %%\nd = math.floor(3.5)"
    assert statuses(check(r_text, twin, RMD)) == {
        "chunk-1": "same",
        "mid": "same",
        "chunk-3": "unchecked",
        "chunk-4": "same",
    }


def test_a_scripts_opening_lines_need_no_chunk_but_are_still_compared(check):
    twin = "# %%\nx = 1"
    assert statuses(check("# Title\n## ----\nx <- 1", twin)) == {
        "chunk-1": "unchecked",
        "chunk-2": "same",
    }
    assert statuses(check("y <- 1\n## ----\nx <- 1", twin))["chunk-1"] == "different"


def test_a_twin_may_split_a_chunk_or_have_no_markers(check):
    r_text = rmd(("a", "x <- 1; y <- 2"), ("b", "x <- 3"))
    split = check(r_text, "# %% a\nx = 1\n# %%\ny = 2\n# %% b\nx = 3", RMD)
    assert statuses(split) == {"a": "same", "b": "same"}
    assert statuses(check(r_text, "x, y = 3, 2", RMD)) == {"document": "same"}
    assert statuses(check(r_text, "x, y = 1, 2", RMD)) == {"document": "different"}


def test_labels_in_another_order_are_refused(check):
    result = check(rmd(("a", "x <- 1"), ("b", "y <- 1")), "# %% b\ny = 1\n# %% a\nx = 1", RMD)
    assert "doc.py:1: chunk 'b' comes before 'a'" in result.problem


def test_code_from_another_file_is_refused(check):
    assert "doc.Rmd:1: the option child" in check(rmd(("child='x.Rmd'", "")), "", RMD).problem


@pytest.mark.parametrize(
    ("twin", "status"),
    [
        ("1 / 0\nx = 1", "same"),
        ("x = 1", "different"),
        ("1 / 0\nx = 2", "different"),
        ("raise NotImplementedError\nx = 1", "error"),
        ("raise SystemExit\nx = 1", "error"),
    ],
)
def test_error_true_lets_both_sides_fail_and_go_on(check, twin, status):
    result = check(rmd(("a, error=TRUE", "stop('no')\nx <- 1")), f"# %% a\n{twin}", RMD)
    assert statuses(result) == {"a": status}


def test_errors_are_reported_by_line_and_later_chunks_still_run(check):
    r_text = rmd(("a", "x <- 1\n\nstop('boom')"), ("b", "1\n2 +* 3"), ("c", "y <- 1"))
    result = check(r_text, "# %% a\nx = 1\n[][0]\n# %% b\n\n\ndef (\n# %% c\ny = 1", RMD)
    assert statuses(result) == {"a": "error", "b": "error", "c": "same"}
    found = [
        (d.reason, (d.r_place or d.python_place).rpartition("/")[2])
        for c in result.chunks
        for d in c.differences
    ]
    assert found == [
        ("boom", "doc.Rmd:4"),
        ("IndexError: list index out of range", "doc.py:3"),
        ("syntax error: unexpected '*'", "doc.Rmd:8"),
        ("syntax error: invalid syntax", "doc.py:7"),
    ]


def test_eval_may_be_r_code_or_come_from_quartos_header(check):
    r_text = rmd(("a", "go <- FALSE"), ("b, eval=go", "stop()"), ("c, eval=!go", "x <- 1"))
    result = check(r_text, "# %% a\ngo = False\n# %% b\n1 / 0\n# %% c\nx = 1", RMD)
    assert statuses(result) == {"a": "same", "b": "unchecked", "c": "same"}
    quarto = "---\nexecute:\n  eval: false\n---\n" + rmd(
        ("a", "stop()"), ("b", "#| eval: true\nx <- 1")
    )
    result = check(quarto, "# %% a\n# %% b\nx = 1", ("doc.qmd", "doc.py"))
    assert statuses(result) == {"a": "unchecked", "b": "same"}


def test_a_left_over_loop_index_need_not_match(check):
    loop = "s <- 0\nfor (i in 1:3) s <- s + i"
    result = check(loop, "s = sum(range(4))")
    assert (result.chunks[0].status, result.chunks[0].notes) == (
        "same",
        ["loop index i not compared"],
    )
    assert check(f"{loop}\ni <- 7", "s = 6").chunks[0].status == "different"


@pytest.mark.parametrize("twin_name", ["twin.PY", "twin.ipynb", "twin.Qmd"])
@pytest.mark.parametrize("r_name", ["doc.r", "doc.RMD", "doc.qmd"])
def test_every_format_with_a_bom_and_crlf(check, tmp_path, r_name, twin_name):
    sides = {
        r_name: [Chunk("s <- 'é\nx'", "r", "a"), Chunk("cat(s)", "r", "b")],
        twin_name: [Chunk("s = '''é\nx'''", "python", "a"), Chunk("print(s)", "python", "b")],
    }
    for name, chunks in sides.items():
        text = render_document(Document(tuple(chunks)), tmp_path / name)
        (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert statuses(check(None, None, tuple(sides))) == {"a": "same", "b": "same"}


def test_both_sides_run_in_the_r_documents_folder_and_leave_nothing(check, tmp_path):
    (tmp_path / "py").mkdir()
    (tmp_path / "py" / "helper.py").write_text("def read(): return int(open('n.txt').read())")
    (tmp_path / "n.txt").write_text("7\n")
    r_text = "n <- scan('n.txt', quiet = TRUE)\nplot(n)"
    twin = "#| skip: plots\nimport helper\nn = helper.read()"
    result = check(r_text, twin, ("doc.R", "py/doc.py"))
    assert statuses(result) == {"document": "same"}, said(result)
    left = {path.name for path in tmp_path.rglob("*")}
    assert left == {"doc.R", "n.txt", "py", "doc.py", "helper.py"}


def test_a_twin_cannot_pass_on_the_file_that_r_writes_in_the_same_chunk(check):
    result = check(
        "writeLines('1', 'out.txt')\nx <- readLines('out.txt')",
        "import time\ntime.sleep(0.2)\nx = open('out.txt').read().strip()",
    )
    assert "FileNotFoundError" in said(result)


def test_a_document_may_redefine_what_the_harness_uses(check):
    r_text = "c <- list <- print <- eval <- function(...) stop('mine')\nx <- 2\nx"
    twin = "#| ignore: print\nc = list = eval = len\nx = 2\nprint('[1] 2')"
    assert statuses(check(r_text, twin)) == {"document": "same"}


def test_a_future_import_holds_for_later_chunks(check):
    twin = "from __future__ import annotations\n# %% a\ndef f(x: Unknown): ...\nx = 1"
    assert statuses(check("## ---- a\nx <- 1", twin)) == {"a": "same"}


@pytest.mark.slow
def test_a_named_package_is_installed_and_knitrs_defaults_hold(check):
    r_text = rmd(
        ("a", "knitr::opts_chunk$set(echo = TRUE)"),
        ("b", "stop('not expected')"),
        ("c", "knitr::opts_chunk$set(error = TRUE)"),
        ("d", "stop('expected')\nx <- 1"),
    )
    found = statuses(check(r_text, "# %% a\n# %% b\n1 / 0\n# %% c\n# %% d\n1 / 0\nx = 1", RMD))
    assert (found["b"], found["d"]) == ("error", "same")


def test_a_missing_package_is_named_with_its_remedy(check):
    check("x <- 1", "x = 1")  # Installs R itself, if this test is the first.
    result = check("library(notInstalled)", "", install=False)
    assert "pass `--package notInstalled`" in said(result)
    assert "rtwin r install 4.5 --package notInstalled" in result.notes[0]

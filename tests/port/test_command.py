import json
import subprocess
import sys
from pathlib import Path

import pytest

from rtwin.documents import read_document

ROOT = Path(__file__).parents[2]
LECTURE = """---
title: Coins
---

A coin is tossed `r n <- 20; n` times, or `r 10 * 2`.

```{r toss}
# A fair one
r <- sample(0:1, 20, replace = TRUE)
a.b <- 1; a_b <- 2
mean(r)
```

```{r exercise, eval=FALSE}
stop("not run")
```

```{r oops, error=TRUE}
if (NA > 1) 2
sum(r)
```
"""


def rtwin(*arguments, cwd):
    command = [sys.executable, "-c", "from rtwin.cli import main; main()", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=600)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "coins.Rmd").write_text(LECTURE)
    return tmp_path


@pytest.mark.parametrize("ending", ["py", "ipynb", "qmd"])
def test_a_document_is_ported_and_verified(folder, ending):
    done = rtwin("port", "coins.Rmd", "-o", f"out.{ending}", "--json", "report.json", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    [report] = json.loads((folder / "report.json").read_text())["documents"]
    statuses = {chunk["label"]: chunk["status"] for chunk in report["chunks"]}
    assert statuses["toss"] == statuses["oops"] == "same"
    twin = read_document(folder / f"out.{ending}")
    assert "title: Coins" in twin.front_matter
    assert "or `{python} 10 * 2`." in "".join(getattr(part, "text", "") for part in twin.parts)
    assert "inline `n <- 20; n`" in done.stdout
    assert "# A fair one\nr_ = r.sample(" in twin.chunks("python")[1].code


def test_an_existing_file_is_kept_without_force(folder):
    (folder / "coins.py").write_text("mine")
    done = rtwin("port", "coins.Rmd", cwd=folder)
    assert (done.returncode, (folder / "coins.py").read_text()) == (2, "mine")
    assert "--force" in done.stderr


def test_a_folder_with_gaps_and_a_document_that_r_fails_on(tmp_path):
    course = tmp_path / "course" / "week 1"
    course.mkdir(parents=True)
    (course / "gap.R").write_text("## ---- a\nx <- 1\ny <- nlminb(1, abs)$par\n## ---- b\nx + 1\n")
    (course / "bad.R").write_text("log('a')\n")
    done = rtwin("port", "course", "-o", "ported", cwd=tmp_path)
    assert done.returncode == 1
    assert "gap.R:3: rtwin does not have the function nlminb()" in done.stdout
    assert "R failed" in done.stdout
    assert "1 same" in done.stdout
    assert (tmp_path / "ported" / "week 1" / "gap.py").exists()


def test_timings_are_left_out_and_the_twin_says_so(tmp_path):
    code = "took <- system.time(x <- rnorm(3))\nbegan <- Sys.time()\nspent <- Sys.time() - began\n"
    (tmp_path / "timed.R").write_text(code)
    done = rtwin("port", "timed.R", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    options = read_document(tmp_path / "timed.py").chunks("python")[-1].options
    assert options["ignore"] == ["began", "spent", "took"]


@pytest.mark.parametrize(
    "path",
    [
        "r_reference/probability_review.Rmd",
        "r_reference/iid_and_graphs.Rmd",
        "r_reference/continuous_rvs.Rmd",
        pytest.param("../shared/lectures/continuous-rvs.Rmd", marks=pytest.mark.slow),
    ],
)
def test_the_lectures_port_whole(tmp_path, path):
    if not (ROOT / path).exists():
        pytest.skip("the original lecture is not in this checkout")
    done = rtwin("port", ROOT / path, "-o", "twin.py", cwd=tmp_path)
    assert done.returncode == 0, done.stdout

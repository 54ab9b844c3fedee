"""The command line and its reports."""

import json
import os
import re
import subprocess
from xml.etree import ElementTree

import pytest
from support.twins import rtwin, write

MARKUP = "<img src=x onerror=alert(1)></pre>[/red]\\x1b"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """One run over a folder with each kind of outcome."""
    folder = tmp_path_factory.mktemp("course")
    write(folder / "a.R", "x <- 1")
    write(folder / "a.py", "x = 1")
    write(
        folder / "b.Rmd",
        "```{r plot}\nplot(1:3)\nplot(3:1)\n```\n```{r idle}\nf <- sum\n```\n"
        f"```{{r <b>text}}\ncat('{MARKUP}')\n```\n```{{r fails}}\nstop('boom')\n```",
    )
    write(
        folder / "b.py",
        "import rtwin as r\n# %% plot\nr.plot([1, 2, 3])\nr.plot([3, 2, 1])\n# %% idle\nf = sum\n"
        "# %% <b>text\nprint('other')\n# %% fails\n",
    )
    reports = ["--json", "out/r.json", "--junit", "out/r.xml", "--html", "out/r.html"]
    return rtwin("verify", ".", "-j2", "--seed", 5, *reports, cwd=folder), folder / "out"


def test_the_terminal_gets_a_line_for_each_chunk(run):
    done, _ = run
    assert done.returncode == 1
    assert re.search(r"^  same +plot +bits: plots$", done.stdout, re.MULTILINE)
    assert "    R failed: boom\n      at b.Rmd:12\n" in done.stdout
    assert "\x1b" not in done.stdout
    assert done.stdout.endswith(
        "1 of 2 documents passed. Chunks: 2 same, 1 different, 1 error, 1 unchecked.\n"
    )


def test_json(run):
    first, second = json.loads((run[1] / "r.json").read_text())["documents"]
    assert (first["r"], first["python"], first["passed"], first["seed"]) == ("a.R", "a.py", True, 5)
    found = [(c["label"], c["status"], len(c["differences"])) for c in second["chunks"]]
    assert found == [
        ("plot", "same", 0),
        ("idle", "unchecked", 0),
        ("<b>text", "different", 1),
        ("fails", "error", 1),
    ]


def test_junit(run):
    root = ElementTree.parse(run[1] / "r.xml").getroot()
    assert [root.get(name) for name in ("tests", "failures", "errors", "skipped")] == list("5111")
    assert "onerror" in root.find(".//testcase[@name='<b>text']/failure").text


def test_the_page_is_escaped_and_has_differences_first(run):
    page = (run[1] / "r.html").read_text(encoding="utf-8")
    assert re.findall("<b>(.*?)</b>", page) == [
        "&lt;b&gt;text",
        "fails",
        "plot",
        "idle",
        "document",
    ]
    assert re.findall('<img alt="(.*?)" src="data:', page) == [
        f"Plot {number} by {side}" for side in ("R", "Python") for number in (1, 2)
    ]
    assert page.count("<img") == 4


@pytest.mark.slow
def test_the_page_in_a_browser(run, tmp_path):
    """The page allows no script, so a frame around it takes the measurements."""
    probe = write(
        tmp_path / "probe.html",
        f"""
        <iframe width="1200" src="{(run[1] / "r.html").as_uri()}" onload="
          const page = this.contentDocument;
          const code = [...page.querySelectorAll('.code')];
          const [r, python] = code.map(block => block.getBoundingClientRect());
          document.title = JSON.stringify([
            r.top == python.top && r.right <= python.left,
            [...page.images].filter(image => image.naturalWidth).length,
            page.querySelector('.output').textContent.startsWith('<img src=x'),
            page.documentElement.scrollWidth <= 1200])"></iframe>
        """,
    )
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    shown = subprocess.run(
        ["chromium", *flags, "--dump-dom", probe.as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    )
    assert "<title>[true,4,true,true]</title>" in shown.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["none.R"], "none.R: no such file"),
        (["a.R"], "a.R has no twin"),
        (["a.R", "b.py", "--no-install"], "Run `rtwin r install 4.5`"),
        (["a.R", "b.py", "--json", "b.py"], "name a file for the report"),
    ],
)
def test_what_cannot_start_exits_with_2(tmp_path, arguments, message):
    write(tmp_path / "a.R", "x <- 1")
    write(tmp_path / "b.py", "x = 1")
    done = rtwin("verify", *arguments, cwd=tmp_path, env={"RTWIN_CACHE": "empty"})
    assert done.returncode == 2
    assert message in done.stdout + done.stderr


def test_the_doctor_really_starts_r(run, tmp_path):
    done = rtwin("doctor", cwd=tmp_path)
    assert (done.returncode, "starts, on" in done.stdout) == (0, True)
    prefix = tmp_path / "cache" / "r-4.5-broken"
    write(prefix / "rtwin.json", '{"r": "4.5.0", "packages": []}')
    write(prefix / "bin" / "python", "#!/bin/sh\necho libR.so is missing").chmod(0o755)
    for command, status in ((["doctor"], 1), (["r", "list"], 0)):
        done = rtwin(*command, cwd=tmp_path, env={"RTWIN_CACHE": "cache"})
        assert done.returncode == status
        assert "problem: R 4.5.0\n  R did not start:\n  libR.so is missing" in done.stdout

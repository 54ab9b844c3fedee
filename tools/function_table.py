"""Write docs/functions.md from the library's own marks and docstrings."""

import collections
import csv
import inspect
from pathlib import Path

import rtwin
from rtwin.core.files import replacing

PAGE = Path(__file__).resolve().parents[1] / "docs" / "functions.md"
WAYS = Path(__file__).with_name("python_ways.tsv")
SECTIONS = {
    "base": "Vectors, matrices and strings",
    "frames": "Factors, tables, data frames and files",
    "printing": "Printing",
    "random": "The generator",
    "distributions": "Distributions",
    "stats": "Statistics and models",
    "graphics": "Plots",
    "brms": "Bayesian regression",
    "networks": "Simulators and Bayes nets",
    "core": "Values, conditions and options",
}
HEAD = """# Functions

Every name is `rtwin.NAME`. [Exactness](exactness.md) defines the levels; `plot` means that the data
drawn are R's, and `own` that there is nothing in R to compare with. `tools/function_table.py`
writes this page.
"""


def row(*cells):
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def page_text():
    sections, constants = collections.defaultdict(list), []
    for name in dir(rtwin):
        member = getattr(rtwin, name)
        if not hasattr(member, "r_level"):
            constants.append(f"`{name}`")
            continue
        purpose = " ".join(inspect.getdoc(member).split("\n\n")[0].replace("``", "`").split())
        in_r = "" if member.r_name == name or member.r_level == "own" else f"`{member.r_name}`"
        sections[member.__module__.split(".")[1]].append(
            row(f"`{name}`", in_r, member.r_level, purpose)
        )
    lines = [HEAD, f"Constants: {', '.join(constants)}."]
    for package, title in SECTIONS.items():
        lines += [
            f"\n## {title}\n",
            row("Name", "In R", "Level", "What it gives"),
            "|---" * 4 + "|",
        ]
        lines += sections.pop(package)
    assert not sections, f"no section for {list(sections)}"
    lines += ["\n## What Python does its own way\n", row("In R", "In Python"), "|---|---|"]
    with WAYS.open(encoding="utf-8", newline="") as file:
        ways = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    lines += [row(f"`{name}`", way) for name, way in ways if name != "r_name"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    with replacing(PAGE) as draft:
        draft.write_text(page_text(), encoding="utf-8")

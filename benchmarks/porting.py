"""Port R documents with no edits, and print the share of chunks `same` and the commonest causes.

python benchmarks/porting.py FOLDER_OR_DOCUMENT ... [--keep FOLDER] [-j N] [--each] [--time]
"""

import argparse
import collections
import contextlib
import io
import re
import statistics
import sys
import tempfile
from pathlib import Path
from subprocess import CalledProcessError

from processes import process_seconds, show

from rtwin.oracle import find_r
from rtwin.port.command import planned_pairs, write_twins
from rtwin.verify.pairs import Pair
from rtwin.verify.plan import make_plan
from rtwin.verify.runner import verify_pairs
from rtwin.verify.settings import Settings


def cause(difference):
    """A difference without its particulars, so that like ones are counted together."""
    line = str(difference).splitlines()[0]
    is_failure = "failed" in line
    return line[:130] if is_failure else re.sub(r"^[^:]*: |[\d.e+-]*\d|;.*", "", line)


def time_documents(documents, scratch):
    """Each whole document and its port as processes, where R takes more than a second."""
    ratios = []
    for document in documents:
        plan = make_plan(Pair(document.r, document.python))
        runtime, script = find_r(packages=plan.packages), scratch / "document.R"
        script.write_text(f"pdf(NULL)\nset.seed(1)\n{plan.r_code}\n", encoding="utf-8")
        with contextlib.chdir(document.r.parent), contextlib.suppress(CalledProcessError):
            if (theirs := process_seconds([runtime.rscript, script], 2, **runtime.variables)) > 1:
                ours = process_seconds([sys.executable, document.python], 2)
                show(document.r.name, "R", theirs, ours)
                ratios.append(theirs / ours)
    if ratios:
        print(f"geometric mean {statistics.geometric_mean(ratios):.2f}x R")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--keep", type=Path, help="write the twins here")
    parser.add_argument("--each", action="store_true", help="show each document's first difference")
    parser.add_argument("--time", action="store_true", help="time the ports beside R")
    parser.add_argument("-j", type=int, default=1)
    arguments = parser.parse_args()
    settings = Settings(jobs=arguments.j, timeout=120)
    with tempfile.TemporaryDirectory() as scratch:
        pairs = []
        for number, path in enumerate(arguments.paths):
            folder = (arguments.keep or Path(scratch)).absolute() / str(number)
            folder.mkdir(parents=True, exist_ok=True)
            pairs += planned_pairs(path, folder, ".py", settings)
        with contextlib.redirect_stdout(io.StringIO()):
            write_twins(pairs, settings, force=True)
        report = verify_pairs(pairs, settings)
        if arguments.time:
            time_documents([d for d in report.documents if not d.exit_status], Path(scratch))
    causes = collections.Counter()
    for document in report.documents:
        failing = [chunk for chunk in document.chunks if chunk.differences]
        causes.update(cause(chunk.differences[0]) for chunk in failing)
        causes.update([document.problem] if document.problem else [])
        causes.update(["nothing was compared"] * document.compared_nothing)
        if arguments.each and failing:
            print(f"{document.r}: {len(failing)} of {len(document.chunks)} chunks")
            for chunk in failing[:3]:
                first = chunk.differences[0]
                print(f"  {first.python_place}: {str(first)[:400]}")
    counts = report.counts
    judged = counts.total() - counts["unchecked"]
    whole = sum(not document.exit_status for document in report.documents)
    print(f"{counts['same']} of {judged} chunks same ({counts['same'] / judged:.1%});", end=" ")
    print(f"{counts['unchecked']} unchecked; {whole} of {len(report.documents)} documents whole")
    for text, count in causes.most_common(25):
        print(f"{count:5}  {text}")


if __name__ == "__main__":
    main()

"""Where pages go: files, pyplot, notebooks, or nowhere."""

import os
import re
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

import rtwin as r
from rtwin.graphics.devices import add_drawing


def run(code, folder, **variables):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "MPLBACKEND")
    environment = {k: v for k, v in os.environ.items() if k not in hidden} | variables
    command = [sys.executable, "-W", "error", "-c", "import sys, rtwin as r\n" + code]
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.mark.parametrize("variables", [{}, {"DISPLAY": ":unused"}])
def test_an_unwatched_script_never_loads_matplotlib(tmp_path, variables):
    code = """
import atexit
atexit.register(lambda: print("matplotlib" in sys.modules))
for i in range(300): r.plot([1, i]); r.hist([1, 2, i])
from rtwin.graphics.devices import current_device
print(len(current_device().output.pages) <= 10)
"""
    assert run(code, tmp_path, **variables) == ["True", "False"]
    assert not list(tmp_path.iterdir())


def test_pyplot_holds_the_current_plot_and_no_more(tmp_path):
    code = """
import matplotlib.pyplot as plt
for i in range(25): r.plot([1, i], main=f"run{i}")
r.lines([1, 2])
r.show()
print(len(plt.get_fignums()), plt.gca().get_title(), len(plt.gca().lines))
plt.close("all")
r.abline(h=1)
print(plt.gcf() is r.current_figure(), len(plt.gca().lines))
r.png("left-open.png")
r.plot(1)
"""
    assert run(code, tmp_path) == ["1", "run24", "1", "True", "2"]
    assert Image.open(tmp_path / "left-open.png").size == (480, 480)


def test_a_window_gets_each_page_once(tmp_path):
    code = """
import matplotlib
matplotlib.use("agg")
r.plot(1); r.plot(2)
import matplotlib.pyplot as plt
plt.show = lambda: (print(len(plt.get_fignums())), plt.close("all"))
r.show(); r.show()
r.points(1); r.show()
"""
    assert run(code, tmp_path, DISPLAY=":unused") == ["2", "1"]


def test_a_script_in_a_terminal_shows_its_last_pages_as_it_ends(tmp_path):
    (tmp_path / "counting_backend.py").write_text("""
from matplotlib._pylab_helpers import Gcf
from matplotlib.backends.backend_agg import FigureCanvasAgg as FigureCanvas
def show(**_): print(*(m.canvas.figure.axes[0].get_title() for m in Gcf.get_all_fig_managers()))
""")
    code = "sys.stdout.isatty = lambda: True\nfor i in range(15): r.plot(i, main=i)"
    backend = {"MPLBACKEND": "module://counting_backend", "DISPLAY": ":unused"}
    assert run(code, tmp_path, **backend) == [str(i) for i in range(5, 15)]


def test_notebook():
    cells = {
        "import rtwin as r\nr.plot([1, 2])\nr.lines([2, 1])\nr.abline(h=1)": 1,
        "x = 1": 0,
        "r.hist([1, 2])": 1,
        "r.curve(abs)": 1,
        "r.points(1.5, 1.5)": 1,
        "r.par(mfrow=(1, 2))\nfor i in range(4): r.plot(i)": 2,
        "r.plot(1); r.plot(2)": 2,
        "r.par(mfrow=(1, 2))": 0,
        "r.plot(3); r.plot(4)": 1,
        "r.plot(1); r.show()": 1,
        "import matplotlib.pyplot as plt\nr.par(mfrow=(1, 1))\nr.plot(1)\nplt.gca().axhline(1);": 1,
        "r.plot(1); r.plot(2); r.lines([1, 2])": 2,
        "r.plot(1); plt.show()": 1,
        "plt.plot([1, 2]);": 1,
        "assert not plt.get_fignums()": 0,
    }
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, timeout=120).execute(
        env={k: v for k, v in os.environ.items() if k != "MPLBACKEND"}
    )
    shown = [
        ["image/png" in out.get("data", {}) for out in cell.outputs] for cell in notebook.cells
    ]
    assert shown == [[True] * count for count in cells.values()]


def test_files(tmp_path):
    r.png(tmp_path / "page%02d.png", 4, 3, "in", res=50, pointsize=6)
    r.plot(1)
    add_drawing(lambda figure: figure.subplots().plot([1, 2]), size=(9, 9))
    assert repr(r.dev_off()).split() == ["null", "device", "1"]
    assert [Image.open(path).size for path in sorted(tmp_path.iterdir())] == [(200, 150)] * 2
    for device, name in ((r.pdf, "a.pdf"), (r.svg, "a.svg"), (r.jpeg, "a.jpg")):
        device(tmp_path / name)
        r.plot(1)
        r.plot(2)
    assert r.dev_cur()["jpeg"] == 4
    r.graphics_off()
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "a.pdf").read_bytes())) == 2
    assert "<svg" in (tmp_path / "a.svg").read_text()
    assert Image.open(tmp_path / "a.jpg").format == "JPEG"


def test_a_failed_drawing_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.png").write_text("old")
    r.png(path)
    add_drawing(lambda figure: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        r.dev_off()
    assert path.read_text() == "old"


def test_bad_devices(tmp_path):
    with pytest.raises(r.RError, match="cannot open file"):
        r.png(tmp_path / "absent" / "a.png")
    with pytest.raises(r.RError, match="percent sign"):
        r.png(tmp_path / "50%.png")
    with pytest.raises(r.RError, match="invalid width or height"):
        r.png(tmp_path / "a.png", 1e6)
    with pytest.raises(r.RError, match="null device"):
        r.dev_off()


def test_a_device_is_closed_by_its_number(r_oracle):
    r_oracle.eval("graphics.off(); pdf(NULL); pdf(NULL); pdf(NULL)")
    assert r.dev_list() is None
    for _ in range(3):
        r.pdf(None)
    r_oracle.assert_same("dev.off(3)", r.dev_off(3))
    r_oracle.assert_same("dev.list()", r.dev_list())


def test_a_pdf_takes_a_family(tmp_path):
    r.pdf(tmp_path / "serif.pdf", family="Times")
    assert r.par("family") == "serif"
    r.dev_off()

"""Draw beside_r.png: R's plots above, and rtwin's below. Run it from the project's root."""

import sys
import tempfile
from pathlib import Path

from PIL import Image

import rtwin as r
from rtwin.oracle import Oracle

sys.path.insert(0, "tests")
from support.plot_gallery import GALLERY, INPUTS, Names

SIDE, DPI = 280, 60
SHOWN = ("scatter", "hist", "boxplot", "plotmath")

sheet = Image.new("RGB", (SIDE * len(SHOWN), 2 * SIDE))
with Oracle() as oracle, tempfile.TemporaryDirectory() as folder:
    path, inputs = str(Path(folder, "plot.png")), oracle.eval(INPUTS)
    for column, name in enumerate(SHOWN):
        in_r, in_python = GALLERY[name]
        oracle.eval(f"png(path, {SIDE}, {SIDE}, res = {DPI})\n{in_r}\ndev.off()", path=path)
        sheet.paste(Image.open(path), (SIDE * column, 0))
        r.png(path, SIDE, SIDE, res=DPI)
        exec(in_python, {}, Names(inputs))
        r.dev_off()
        sheet.paste(Image.open(path), (SIDE * column, SIDE))
sheet.quantize(64, Image.Quantize.MAXCOVERAGE).save(
    Path(__file__).with_suffix(".png"), optimize=True
)

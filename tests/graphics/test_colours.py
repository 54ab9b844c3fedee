import numpy as np
import pytest

import rtwin as r


def test_every_way_to_name_a_colour(r_oracle):
    r_oracle.assert_same("colors()", r.colors())
    names = np.array(
        [*r.colors(), "Light Blue", "#abc", "#abcd", "#11223344", "3", "transparent"], object
    )
    r_oracle.assert_same("col2rgb(x, TRUE)", r.col2rgb(names, True), x=names)
    numbers = np.array([1, 2.9, 8, 9, 17, r.NA])
    r_oracle.assert_same("col2rgb(x, TRUE)", r.col2rgb(numbers, True), x=numbers)


@pytest.mark.parametrize(
    "name", ["rainbow", "heat_colors", "terrain_colors", "topo_colors", "gray_colors", "hcl_colors"]
)
def test_sequences(r_oracle, name):
    make = getattr(r, name)
    r_oracle.assert_same(f"lapply(0:40, {make.r_name})", r.RList(map(make, range(41))))
    r_oracle.assert_same(f"{make.r_name}(5, alpha = 0.3, rev = TRUE)", make(5, alpha=0.3, rev=True))


@pytest.mark.parametrize("name", ["Plasma", "Heat", "Terrain", "Grays", "YlOrRd"])
def test_hcl_palettes(r_oracle, name):
    r_oracle.assert_same("hcl.colors(50, name)", r.hcl_colors(50, name), name=name)


def test_colours_from_numbers(r_oracle):
    a, b, c = np.random.default_rng(1).random((3, 400)).round(2)
    r_oracle.assert_same("rgb(a, b, c, 0.5)", r.rgb(a, b, c, 0.5), a=a, b=b, c=c)
    r_oracle.assert_same(
        "rgb(a * 255, 1, 2, maxColorValue = 255)", r.rgb(a * 255, 1, 2, maxColorValue=255)
    )
    r_oracle.assert_same("rgb(cbind(a, b, c))", r.rgb(np.column_stack([a, b, c])))
    r_oracle.assert_same("gray(a, b)", r.gray(a, b))
    r_oracle.assert_same("hsv(a, b, c)", r.hsv(a, b, c))
    r_oracle.assert_same("hcl(a * 360, b * 100, c * 100)", r.hcl(a * 360, b * 100, c * 100))
    r_oracle.assert_same(
        "adjustcolor(colors(), 0.3, 1.2, 0.5)", r.adjustcolor(r.colors(), 0.3, 1.2, 0.5)
    )
    ramp = r.colorRampPalette(["navy", "white", "tomato"])
    code = "lapply(1:30, colorRampPalette(c('navy', 'white', 'tomato')))"
    r_oracle.assert_same(code, r.RList(map(ramp, range(1, 31))))


def test_palette(r_oracle):
    try:
        for value in (["red", "#123456", "#12345678", "#BEBEBE"], "R3", "Okabe-Ito", "default"):
            r.palette(value)
            r_oracle.assert_same("palette(value); palette()", r.palette(), value=value)
            r_oracle.assert_same("col2rgb(1:9)", r.col2rgb(range(1, 10)))
    finally:
        r.palette("default")

"""Write src/rtwin/frames/datasets/*.json from the data sets of the reference R."""

import json
from pathlib import Path

import numpy as np

from rtwin.core.arrays import dimnames_of
from rtwin.core.files import replacing
from rtwin.core.pandas_values import column_names, frame_columns, has_automatic_row_names
from rtwin.core.time_series import Period, is_series
from rtwin.core.vectors import is_factor, is_frame, typeof
from rtwin.oracle import Oracle

FOLDER = Path(__file__).resolve().parents[1] / "src" / "rtwin" / "frames" / "datasets"

ALMANAC = "The World Almanac and Book of Facts (1975)"
# The original sources, as R's help pages give them.
CREDITS = {
    "AirPassengers": "Box, Jenkins and Reinsel (1976), Time Series Analysis, series G",
    "airquality": "New York State Department of Conservation and National Weather Service (1973)",
    "anscombe": "Anscombe (1973), Graphs in statistical analysis, American Statistician 27",
    "attitude": "Chatterjee and Price (1977), Regression Analysis by Example",
    "cars": "Ezekiel (1930), Methods of Correlation Analysis",
    "ChickWeight": "Crowder and Hand (1990), Analysis of Repeated Measures",
    "chickwts": "Anonymous (1948), Biometrika 35, 214",
    "CO2": "Potvin, Lechowicz and Tardif (1990), Ecology 71",
    "co2": "Keeling and Whorf, Scripps Institution of Oceanography",
    "esoph": "Breslow and Day (1980), Statistical Methods in Cancer Research, volume 1",
    "faithful": "Härdle (1991), Smoothing Techniques with Implementation in S",
    "HairEyeColor": "Snee (1974), American Statistician 28; split by sex by Friendly (1992)",
    "InsectSprays": "Beall (1942), Biometrika 29",
    "iris": "Anderson (1935); Fisher (1936), Annals of Eugenics 7",
    "islands": ALMANAC,
    "LakeHuron": "Brockwell and Davis (1991), Time Series and Forecasting Methods",
    "LifeCycleSavings": "Sterling (1977), by way of Belsley, Kuh and Welsch (1980)",
    "longley": "Longley (1967), Journal of the American Statistical Association 62",
    "lynx": "Brockwell and Davis (1991), Time Series and Forecasting Methods",
    "morley": "Michelson (1882), by way of Stigler (1977), Annals of Statistics 5",
    "mtcars": "Motor Trend (1974), by way of Henderson and Velleman (1981), Biometrics 37",
    "Nile": "Durbin and Koopman (2001), Time Series Analysis by State Space Methods",
    "nottem": "Anderson (1976), Time Series Analysis and Forecasting",
    "npk": "An exercise sheet of Imperial College, London",
    "Orange": "Draper and Smith (1998), Applied Regression Analysis",
    "PlantGrowth": "Dobson (1983), An Introduction to Statistical Modelling",
    "precip": "Statistical Abstracts of the United States (1975)",
    "pressure": "Weast (1973), Handbook of Chemistry and Physics",
    "Puromycin": "Treloar (1974), by way of Bates and Watts (1988)",
    "rivers": ALMANAC,
    "sleep": "Cushny and Peebles (1905), Journal of Physiology 32; Student (1908), Biometrika 6",
    "stackloss": "Brownlee (1960), Statistical Theory and Methodology in Science and Engineering",
    "swiss": "van de Walle (1976), by way of Mosteller and Tukey (1977)",
    "Titanic": "Dawson (1995), Journal of Statistics Education 3",
    "ToothGrowth": "Bliss (1952), The Statistics of Bioassay",
    "trees": "Meyer (1953), Forest Mensuration; Ryan, Joiner and Ryan (1976)",
    "UCBAdmissions": "Bickel, Hammel and O'Connell (1975), Science 187",
    "USArrests": f"{ALMANAC}; Statistical Abstracts of the United States (1975)",
    "VADeaths": "Molyneaux, Gilliam and Florant (1947), American Sociological Review 12",
    "warpbreaks": "Tippett (1950), Technological Applications of Statistics",
    "women": ALMANAC,
}


def vector_record(values):
    if is_factor(values):
        codes, levels = values.codes.tolist(), values.categories.tolist()
        return {"levels": levels, "ordered": bool(values.ordered), "codes": codes}
    numbers = np.asarray(values).ravel("F").tolist()
    compact = [None if v != v else int(v) if v % 1 == 0 else v for v in numbers]
    return {"type": typeof(values), "values": compact}


def record(value):
    if is_frame(value):
        columns = zip(column_names(value), map(vector_record, frame_columns(value)), strict=True)
        rows = None if has_automatic_row_names(value) else value.index.tolist()
        return {"rows": rows, "columns": dict(columns)}
    return {
        "shape": value.shape,
        "dimnames": [None if axis is None else axis.tolist() for axis in dimnames_of(value)],
        "axis_names": getattr(value, "axis_names", None),
        "class": getattr(value, "r_class", None),
        **({"tsp": Period.of(value)} if is_series(value) else {}),
        **vector_record(value),
    }


if __name__ == "__main__":
    with Oracle() as reference:
        for name, credit in CREDITS.items():
            content = {"credit": credit, **record(reference.eval("get(name)", name=name))}
            # Some file systems do not tell co2 from CO2.
            stem = f"{name}_" if name.islower() and name.upper() in CREDITS else name
            with replacing(FOLDER / f"{stem}.json") as draft:
                draft.write_text(json.dumps(content, separators=(",", ":")) + "\n", "ascii")

"""Saved fits: a NumPy archive of plain arrays and a JSON header, so loading one runs no code.

Version 1 holds ``header`` (UTF-8 bytes), ``values`` [variable, chain, draw], ``statistics``
[chain, draw, which] and ``inputs`` [column, row], the numbers that the model was fitted to.
"""

import dataclasses
import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from rtwin.brms.fit import Draws
from rtwin.brms.model import Model
from rtwin.brms.priors import BrmsPrior
from rtwin.brms.settings import Settings
from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError
from rtwin.core.files import replacing

FORMAT, VERSION, SUFFIX = "rtwin brmsfit", 1, ".brmsfit"


@dataclasses.dataclass(eq=False)
class Saved:
    """A fit's draws, and all that is needed to tell whether they belong to a model."""

    description: dict[str, Any]
    inputs: Doubles
    settings: Settings
    draws: Draws

    def difference(self, model: Model, priors: BrmsPrior, sample_prior: str) -> str | None:
        """What sets that model apart from the saved one, if anything."""
        wanted, inputs = describe(model, priors), model_inputs(model)
        for part in ("formula", "family"):
            if self.description[part] != wanted[part]:
                return part
        if self.description["columns"] != wanted["columns"] or inputs.shape != self.inputs.shape:
            return "data"
        # The last bits of poly() and the like differ between processors.
        allowed = 1e-12 * np.ptp(inputs, axis=1, keepdims=True)
        if not (np.abs(inputs - self.inputs) <= allowed).all():
            return "data"
        is_same = self.description["priors"] == wanted["priors"]
        return None if is_same and self.settings.sample_prior == sample_prior else "priors"


def describe(model: Model, priors: BrmsPrior) -> dict[str, Any]:
    """A model in words that survive JSON."""
    return {
        "formula": model.formula.texts(),
        "family": [model.family.family, *model.family.links.values()],
        "columns": [p.variables() for p in model.predictors.values()]
        + [term.effect_names() for term in model.groups],
        "priors": [[*row.key, row.prior.replace(" ", ""), row.lb, row.ub] for row in priors.rows],
    }


def model_inputs(model: Model) -> Doubles:
    """Every number that the likelihood takes from the data, as [column, row]."""
    parts: list[Any] = [model.y, model.trials]
    for predictor in model.predictors.values():
        parts += [predictor.columns.matrix.T, predictor.columns.offset]
    for term in model.groups:
        parts += [term.columns.matrix.T, term.codes]
    return np.vstack([part for part in parts if part is not None], dtype=float)


def fit_path(file: Any) -> Path:
    """Where a fit is kept. R's own ``.rds`` of the same name is left alone."""
    if not isinstance(file, str | os.PathLike) or not Path(file).name:
        raise RError(f"'file' must be the name of a file, not {file!r}")
    path = Path(file).expanduser()
    stem = path.stem if path.suffix.lower() in (".rds", SUFFIX) else path.name
    if not path.parent.is_dir():
        raise RError(f"cannot save the fit: the folder '{path.parent}' does not exist")
    return path.with_name(stem + SUFFIX)


def save(path: Path, saved: Saved) -> None:
    """Write the file whole, or leave what was there."""
    header = {"format": FORMAT, "version": VERSION, "variables": saved.draws.names}
    header |= {"model": saved.description, "settings": dataclasses.asdict(saved.settings)}
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(
            file,
            header=np.frombuffer(json.dumps(header).encode(), np.uint8),
            values=saved.draws.values,
            statistics=saved.draws.statistics,
            inputs=saved.inputs,
        )


def load(path: Path) -> Saved:
    """Read a file, or say why it cannot be used."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format"] != FORMAT or header["version"] > VERSION:
                raise ValueError("it was written by a newer rtwin, or by another program")
            draws = Draws(header["variables"], archive["values"], archive["statistics"])
            return Saved(header["model"], archive["inputs"], Settings(**header["settings"]), draws)
    except (OSError, ValueError, KeyError, TypeError, zipfile.BadZipFile, zlib.error) as error:
        raise RError(
            f"'{path}' cannot be read as a saved fit ({error}); delete it or choose another 'file'"
        ) from error

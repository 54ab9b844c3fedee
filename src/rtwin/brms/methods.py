"""A fit's methods for R's generic functions. Each loads its module when it is first called."""

import importlib
from typing import Any

import numpy as np

from rtwin.brms.fit import Brmsfit
from rtwin.graphics.scatter import plot
from rtwin.stats import generics
from rtwin.stats.summary import summary


def _register(generic: Any, module: str, name: str) -> None:
    def method(object: Brmsfit, *args: Any, **named: Any) -> Any:
        return getattr(importlib.import_module(f"rtwin.brms.{module}"), name)(
            object, *args, **named
        )

    generic.register(Brmsfit, method)


_register(summary, "summary", "summarise_fit")
_register(plot, "plots", "plot_fit")
_register(generics.update, "fitting", "refit")
_register(generics.coef, "effects", "group_coefficients")
_register(generics.vcov, "effects", "coefficient_covariance")
_register(generics.fitted, "prediction", "fitted_summary")
_register(generics.predict, "prediction", "predicted_summary")
_register(generics.residuals, "prediction", "residual_summary")
generics.nobs.register(Brmsfit, lambda object: np.int64(len(object.model.y)))

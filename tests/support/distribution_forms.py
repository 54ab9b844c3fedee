"""Chooses the form in which the kernels of draws and distributions run in a test."""

import importlib
import pkgutil

import pytest

import rtwin.distributions
import rtwin.random.sampling

# `kernel_form` finds only the entries that exist when it starts.
for module in pkgutil.iter_modules(rtwin.distributions.__path__, "rtwin.distributions."):
    importlib.import_module(module.name)


def in_both_forms(cases, *, compiled_by_default, label=str):
    """Parametrize ``case`` and ``kernel_form``. Compiling is slow, so most of it is marked so."""
    parameters = [
        pytest.param(
            case,
            form,
            id=f"{label(case)}-{form}",
            marks=[pytest.mark.slow]
            if form == "compiled" and label(case) not in compiled_by_default
            else [],
        )
        for case in cases
        for form in ("interpreted", "compiled")
    ]
    return pytest.mark.parametrize(("case", "kernel_form"), parameters, indirect=["kernel_form"])

"""Bayesian regression with brms's models, priors and summaries."""

# Wherever a fit comes from, a pickle too, R's generics must know it.
from rtwin.brms import methods  # noqa: F401

"""Bayesian regression with brms's models, priors and summaries."""

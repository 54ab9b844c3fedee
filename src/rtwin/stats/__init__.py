"""Summaries, tests, formulas, linear models and optimisation."""

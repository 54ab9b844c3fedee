"""Runs an R document and its Python twin, and compares them chunk by chunk.

`runner.verify_pairs` is the way in. Every pytest run imports this package, so it stays empty.
"""

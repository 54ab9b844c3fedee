"""Vectors, matrices, strings and the apply family."""

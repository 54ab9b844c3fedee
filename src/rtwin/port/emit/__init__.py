"""Writes Python's syntax tree from R's, with one small handler for each construct."""

"""Factors, tables, data frames, data sets and files."""

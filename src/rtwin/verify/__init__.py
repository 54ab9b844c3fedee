"""Runs an R document and its Python twin, and compares them chunk by chunk."""

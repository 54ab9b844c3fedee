"""Finds out what each value can be, and so where Python's own forms mean what R's do."""

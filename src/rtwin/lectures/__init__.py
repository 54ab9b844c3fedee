"""The rain model."""

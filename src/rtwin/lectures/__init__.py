"""The rain model, and questions to it."""

from rtwin.lectures.rain import conditional_query, query, rain_sim

__all__ = ["conditional_query", "query", "rain_sim"]

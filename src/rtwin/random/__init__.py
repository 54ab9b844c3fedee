"""R's generators, their state, and sampling."""

"""The log density of every model, and the sampler that explores it. Compiled once."""

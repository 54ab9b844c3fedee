"""Console layout of R's values."""

"""R's values, conditions and options, and the compiler of numeric kernels."""

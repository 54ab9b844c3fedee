"""The code that runs inside an R environment's own Python, and the R code that it loads.

That Python may be as old as 3.9 and has neither rtwin nor NumPy, so this package uses only the
standard library and rpy2.
"""

"""The Moore-Penrose inverse."""

import math
import sys

import numpy as np

from rtwin.base.linear_algebra import real_matrix
from rtwin.core.levels import public
from rtwin.core.vectors import Value, VectorLike

_TOLERANCE = math.sqrt(sys.float_info.epsilon)


@public("close")
def ginv(X: VectorLike, tol: float = _TOLERANCE) -> Value:
    """MASS's generalized inverse: singular values below ``tol`` times the largest count as 0."""
    return np.linalg.pinv(real_matrix(X, "X", finite=True), tol)

"""Two routines in NumPy.

cvparity check --backend examples/numpy_kernels.py
"""

import numpy as np
from numpy.typing import NDArray

AXES = {"x": (1,), "y": (0,), "both": (0, 1)}


def count_non_zero(src: NDArray[np.generic], count: NDArray[np.int64]) -> None:
    count[...] = np.count_nonzero(src)


def flip(src: NDArray[np.generic], dst: NDArray[np.generic], axis: str) -> None:
    dst[...] = np.flip(src, AXES[axis])

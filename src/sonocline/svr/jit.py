"""How loops are compiled: once for each installation, and free to run on several threads."""

from numba import njit

# Division by zero gives infinity, as in numpy: a test for it would keep loops from vectorising.
compiled = njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})
# Sums and maxima vectorise only if their terms may be reordered. NaN must not reach such code.
compiled_finite = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)

"""heat.aeth's `diffuse` in Numba, on the arrays of peers.c."""

import numba
from native import Doubles


def diffuse(runs: int, n: int, band: int, u: Doubles, out: Doubles) -> None:
    """The arrays begin one cell before an aligned row, so that x = 1 is the first interior cell."""
    for _ in range(runs):
        for first in range(0, n, band):
            for z in numba.prange(n):
                for y in range(first, min(first + band, n)):
                    for x in range(n):
                        centre = u[z + 1, y + 1, x + 1]
                        around = u[z + 1, y + 1, x + 2] + u[z + 1, y + 1, x] + u[z + 1, y + 2, x + 1]
                        around += u[z + 1, y, x + 1] + u[z + 2, y + 1, x + 1] + u[z, y + 1, x + 1]
                        out[z + 1, y + 1, x + 1] = centre + 0.1 * (around - 6 * centre)


in_bands = numba.njit(error_model="numpy", fastmath=True, parallel=True)(diffuse)

"""The peers in Numba, parallel and with fastmath, each in two forms.

LLVM vectorises only innermost loops, so a loop over steps inside a loop over samples stays scalar. The tiled forms
turn that nest inside out by hand, and keep their lanes busy by sorting or refilling.
"""

# mypy: allow-untyped-decorators
from types import ModuleType

import numba
import numpy as np
from harness import Settings
from native import Doubles
from numpy.typing import NDArray

from ensembles import fehlberg

TILE, SORTED = 128, 4096
inline = numba.njit(error_model="numpy", fastmath=True, forceinline=True, cache=True)
parallel = numba.njit(error_model="numpy", fastmath=True, parallel=True, cache=True)


@inline
def rk4(x: float, v1: float, drag: float, spring: float, dt: float) -> tuple[float, float]:
    a1 = drag * v1 - spring * x
    v2 = v1 + 0.5 * dt * a1
    a2 = drag * v2 - spring * (x + 0.5 * dt * v1)
    v3 = v1 + 0.5 * dt * a2
    a3 = drag * v3 - spring * (x + 0.5 * dt * v2)
    v4 = v1 + dt * a3
    a4 = drag * v4 - spring * (x + dt * v3)
    return x + dt / 6 * (v1 + 2 * v2 + 2 * v3 + v4), v1 + dt / 6 * (a1 + 2 * a2 + 2 * a3 + a4)


@parallel
def oscillators(y: Doubles, omega: Doubles, zeta: Doubles, steps: NDArray[np.int32], dt: float) -> None:
    for i in numba.prange(len(steps)):
        x, v = y[0, i], y[1, i]
        for _ in range(steps[i]):
            x, v = rk4(x, v, -2 * zeta[i] * omega[i], omega[i] ** 2, dt)
        y[0, i], y[1, i] = x, v


@parallel
def tiled_oscillators(y: Doubles, omega: Doubles, zeta: Doubles, steps: NDArray[np.int32], dt: float) -> None:
    for chunk in numba.prange((len(steps) + SORTED - 1) // SORTED):
        order = chunk * SORTED + np.argsort(steps[chunk * SORTED : (chunk + 1) * SORTED])
        for first in range(0, len(order), TILE):
            own = order[first : first + TILE]
            x, v, last, drag, spring = y[0][own], y[1][own], steps[own], -2 * zeta[own] * omega[own], omega[own] ** 2
            for _ in range(last[0]):
                for k in range(len(own)):
                    x[k], v[k] = rk4(x[k], v[k], drag[k], spring[k], dt)
            for step in range(last[0], last[-1]):
                for k in range(len(own)):
                    new_x, new_v = rk4(x[k], v[k], drag[k], spring[k], dt)
                    x[k], v[k] = new_x if step < last[k] else x[k], new_v if step < last[k] else v[k]
            y[0][own], y[1][own] = x, v


KEPLER = f"""
from math import sqrt
import numba
import numpy as np
from ensembles.with_numba import inline, parallel

LANES, SHARE, DURATION = 32, 1024, {fehlberg.DURATION}
maximum = max

@inline
def attempt(y0, y1, y2, y3, y4, y5, h):
    ATTEMPT
    return n0, n1, n2, n3, n4, n5, ratio

@inline
def factor(ratio):
    return min(max(0.9 * ratio ** (-1 / 9 if ratio <= 1 else -1 / 8), 0.2), 5.0)

@parallel
def plain(y):
    for i in numba.prange(y.shape[1]):
        own, left, h = (y[0, i], y[1, i], y[2, i], y[3, i], y[4, i], y[5, i]), DURATION, 1.0
        while left > 0:
            h = min(h, left)
            tried = attempt(*own, h)
            if tried[6] <= 1:
                own, left = tried[:6], left - h
            h *= factor(tried[6])
        for c in range(6):
            y[c, i] = own[c]

# One flat array, with rows at constant distances, needs no checks for overlap.
@numba.njit(error_model="numpy", fastmath=True, cache=True)
def attempt_all(t):
    for k in range(LANES):
        own = t[k], t[LANES + k], t[2 * LANES + k], t[3 * LANES + k], t[4 * LANES + k], t[5 * LANES + k]
        left = t[6 * LANES + k]
        h = min(t[7 * LANES + k], left)
        n0, n1, n2, n3, n4, n5, ratio = attempt(*own, h)
        ok = ratio <= 1
        t[k], t[LANES + k] = n0 if ok else own[0], n1 if ok else own[1]
        t[2 * LANES + k], t[3 * LANES + k] = n2 if ok else own[2], n3 if ok else own[3]
        t[4 * LANES + k], t[5 * LANES + k] = n4 if ok else own[4], n5 if ok else own[5]
        t[6 * LANES + k], t[7 * LANES + k], t[8 * LANES + k] = left - h if ok else left, h, ratio

@parallel
def tiled(y):
    for share in numba.prange((y.shape[1] + SHARE - 1) // SHARE):
        flat, holder = np.ones(9 * LANES), np.full(LANES, -1)
        rows = flat.reshape(9, LANES)
        waiting, end = share * SHARE, min((share + 1) * SHARE, y.shape[1])
        unfinished = end - waiting
        while unfinished:
            for k in range(LANES):
                if holder[k] >= 0 and rows[6, k] > 0:
                    rows[7, k] *= factor(rows[8, k])
                    continue
                if holder[k] >= 0:
                    y[:, holder[k]] = rows[:6, k]
                    holder[k], unfinished = -1, unfinished - 1
                if waiting < end:
                    rows[:6, k], rows[6, k], rows[7, k] = y[:, waiting], DURATION, 1.0
                    holder[k], waiting = waiting, waiting + 1
            attempt_all(flat)
"""


def kepler(settings: Settings) -> ModuleType:
    """Has plain(y) and tiled(y)."""
    return fehlberg.load(settings.folder, "kepler_in_numba", KEPLER)

"""The orbit model in Numba, shaped like fused.c: parallel, fastmath, repeated in compiled code."""

import math

import numba
import numpy as np
from native import Doubles

from orbit.workload import AU, DT, H0, J2, MU, MU_MOON, MU_SUN, OMEGA, PRESSURE, RE, RHO0, SCALE_HEIGHT, STEPS

TILE = 80
Sky = tuple[float, ...]
inline = numba.njit(error_model="numpy", fastmath=True, forceinline=True)
serial = numba.njit(error_model="numpy", fastmath=True)
parallel = numba.njit(error_model="numpy", fastmath=True, parallel=True)


@inline
def accelerate(
    x: float, y: float, z: float, vx: float, vy: float, vz: float, bc: float, cr: float, sky: Sky
) -> tuple[float, float, float]:
    r2 = x * x + y * y + z * z
    inverse_r = 1 / math.sqrt(r2)
    inverse_r2 = inverse_r * inverse_r
    central = -MU * inverse_r * inverse_r2
    zonal = (1.5 * J2 * RE * RE) * central * inverse_r2
    gravity = central + zonal * (1 - 5 * z * z * inverse_r2)
    wx, wy = vx + OMEGA * y, vy - OMEGA * x
    density = math.exp((RE + H0 - r2 * inverse_r) * (1 / SCALE_HEIGHT))
    drag = (-0.5 * RHO0) * bc * density * math.sqrt(wx * wx + wy * wy + vz * vz)
    sx, sy, sz = sky[0] - x, sky[1] - y, sky[2] - z
    mx, my, mz = sky[3] - x, sky[4] - y, sky[5] - z
    si, mi = 1 / math.sqrt(sx * sx + sy * sy + sz * sz), 1 / math.sqrt(mx * mx + my * my + mz * mz)
    along = x * sky[9] + y * sky[10] + z * sky[11]
    light = 0.0 if (along < 0) & (r2 - along * along < RE * RE) else (PRESSURE * AU * AU) * cr
    sun, moon = (MU_SUN - light) * (si * si * si), MU_MOON * (mi * mi * mi)
    return (
        sun * sx - sky[6] + moon * mx + gravity * x + drag * wx,
        sun * sy - sky[7] + moon * my + gravity * y + drag * wy,
        sun * sz - sky[8] + moon * mz + (gravity + 2 * zonal) * z + drag * vz,
    )


@inline
def in_registers(s: Doubles) -> Sky:
    return s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7], s[8], s[9], s[10], s[11]


@parallel
def evaluate(runs: int, state: Doubles, sky: Doubles, out: Doubles) -> None:
    x, y, z, vx, vy, vz, bc, cr = state[0], state[1], state[2], state[3], state[4], state[5], state[6], state[7]
    ax, ay, az = out[0], out[1], out[2]
    held = in_registers(sky)
    for _ in range(runs):
        for i in numba.prange(len(x)):
            ax[i], ay[i], az[i] = accelerate(x[i], y[i], z[i], vx[i], vy[i], vz[i], bc[i], cr[i], held)


@serial
def propagate_tile(state: Doubles, begin: int, sky: Doubles) -> None:
    held = in_registers(sky)
    # One buffer with constant offsets lets LLVM see that the rows do not overlap.
    rows = np.empty(20 * TILE)
    total, start = 6 * TILE, 12 * TILE
    for c in range(8):
        for i in range(TILE):
            rows[start + c * TILE + i] = state[c, begin + i]
    for i in range(6 * TILE):
        rows[i] = rows[total + i] = rows[start + i]
    for _ in range(STEPS):
        for stage in range(4):
            weight, reach = DT / 3 if stage % 3 else DT / 6, DT / 2 if stage < 2 else DT
            for i in range(TILE):
                vx, vy, vz = rows[3 * TILE + i], rows[4 * TILE + i], rows[5 * TILE + i]
                bc, cr = rows[start + 6 * TILE + i], rows[start + 7 * TILE + i]
                ax, ay, az = accelerate(rows[i], rows[TILE + i], rows[2 * TILE + i], vx, vy, vz, bc, cr, held)
                slopes = vx, vy, vz, ax, ay, az
                for c in range(6):
                    rows[total + c * TILE + i] += weight * slopes[c]
                    rows[c * TILE + i] = rows[start + c * TILE + i] + reach * slopes[c]
        for i in range(6 * TILE):
            rows[i] = rows[start + i] = rows[total + i]
    for c in range(6):
        for i in range(TILE):
            state[c, begin + i] = rows[c * TILE + i]


@parallel
def propagate(runs: int, state: Doubles, sky: Doubles) -> None:
    for _ in range(runs):
        for tile in numba.prange(state.shape[1] // TILE):
            propagate_tile(state, tile * TILE, sky)

"""Seeded satellites, and the model's answers in plain NumPy. Arrays are component-major."""

import numpy as np
from native import Doubles

MU, RE, J2, OMEGA = 398600.4418, 6378.137, 1.08262668e-3, 7.292115e-5
RHO0, H0, SCALE_HEIGHT = 3.725e-9, 400.0, 58.515
MU_SUN, MU_MOON, AU, PRESSURE = 1.32712440018e11, 4902.800066, 149597870.7, 4.56e-9
SUN = np.array([[2.65e7], [-1.3275e8], [-5.755e7]])
MOON = np.array([[-2.916e5], [-2.667e5], [-7.61e4]])
DT, STEPS = 10.0, 100


def norm(v: Doubles) -> Doubles:
    lengths: Doubles = np.sqrt((v * v).sum(0))
    return lengths


def satellites(count: int) -> Doubles:
    """Rows x y z vx vy vz bc cr: nearly circular orbits, 300 to 900 km up."""
    random = np.random.default_rng(1)
    up = random.normal(size=(3, count))
    along = np.cross(up, random.normal(size=(3, count)), axis=0)
    radius = RE + random.uniform(300, 900, count)
    speed = np.sqrt(MU / radius) * random.uniform(0.998, 1.002, count)
    return np.vstack([up / norm(up) * radius, along / norm(along) * speed, random.uniform(0.005, 0.05, (2, count))])


def sky() -> Doubles:
    """What every peer is handed ready-made, as peer.h lays it out."""
    pull_on_earth = MU_SUN * SUN / norm(SUN) ** 3 + MU_MOON * MOON / norm(MOON) ** 3
    return np.vstack([SUN, MOON, pull_on_earth, SUN / norm(SUN)]).ravel()


def acceleration(state: Doubles) -> Doubles:
    pos, vel, bc, cr = state[:3], state[3:6], state[6], state[7]
    r = norm(pos)
    q = 5 * (pos[2] / r) ** 2
    wind = vel - np.cross([0, 0, OMEGA], pos, axis=0)
    along = (pos * SUN).sum(0) / norm(SUN)
    is_lit = (along >= 0) | (r**2 - along**2 >= RE**2)
    total: Doubles = -MU * pos / r**3 - 1.5 * J2 * MU * RE**2 / r**5 * pos * np.array([1 - q, 1 - q, 3 - q])
    total -= 0.5 * bc * RHO0 * np.exp((RE + H0 - r) / SCALE_HEIGHT) * norm(wind) * wind
    for gm, body in (MU_SUN, SUN), (MU_MOON, MOON):
        total += gm * ((body - pos) / norm(body - pos) ** 3 - body / norm(body) ** 3)
    total += is_lit * cr * PRESSURE * AU**2 * (pos - SUN) / norm(pos - SUN) ** 3
    return total


def propagated(state: Doubles) -> Doubles:
    def slope(at: Doubles) -> Doubles:
        return np.vstack([at[3:6], acceleration(at), np.zeros_like(at[6:])])

    for _ in range(STEPS):
        k1 = slope(state)
        k2 = slope(state + DT / 2 * k1)
        k3 = slope(state + DT / 2 * k2)
        state = state + DT / 6 * (k1 + 2 * k2 + 2 * k3 + slope(state + DT * k3))
    return state


def relative_error(found: Doubles, wanted: Doubles) -> float:
    return float((norm(found - wanted) / norm(wanted)).max())

"""Checks the orbit model against the textbook formulas in 50-digit arithmetic. Usage: reference.py SWEEP"""

import subprocess
import sys
from decimal import Decimal, getcontext

import numpy as np

getcontext().prec = 50
SAMPLES = 1000
TOLERANCE = 4e-15
MU, RE, J2, OMEGA = map(Decimal, ["398600.4418", "6378.137", "1.08262668e-3", "7.292115e-5"])
MU_SUN, MU_MOON, AU = map(Decimal, ["1.32712440018e11", "4902.800066", "149597870.7"])


def exact(values):
    return np.array([Decimal(float(value)) for value in values])


SUN, MOON = exact([2.65e7, -1.3275e8, -5.755e7]), exact([-2.916e5, -2.667e5, -7.61e4])


def length(v):
    return v.dot(v).sqrt()


def in_shadow(r):
    return r.dot(SUN) < 0 and length(np.cross(r, SUN)) / length(SUN) < RE


def drag(r, v, bc):
    wind = v - np.cross(np.array([Decimal(0), Decimal(0), OMEGA]), r)
    density = Decimal("3.725e-9") * (-(length(r) - RE - 400) / Decimal("58.515")).exp()
    return -wind * density * bc * length(wind) / 2


def acceleration(r, v, bc, cr):
    d = length(r)
    total = -r * MU / d**3 + drag(r, v, bc)
    total += r * (5 * r[2] ** 2 / d**2 - np.array([1, 1, 3])) * 3 * J2 * MU * RE**2 / (2 * d**5)
    for gm, body in (MU_SUN, SUN), (MU_MOON, MOON):
        total += ((body - r) / length(body - r) ** 3 - body / length(body) ** 3) * gm
    if not in_shadow(r):
        total += (r - SUN) * Decimal("4.56e-9") * cr * AU**2 / length(r - SUN) ** 3
    return total


def runge_kutta(y, bc, cr, h=10):
    def slope(y):
        return np.concatenate([y[3:], acceleration(y[:3], y[3:], bc, cr)])

    k1 = slope(y)
    k2 = slope(y + k1 * h / 2)
    k3 = slope(y + k2 * h / 2)
    return y + (k1 + 2 * k2 + 2 * k3 + slope(y + k3 * h)) * h / 6


def satellites():
    """Low orbits mixed with high ones, up to where the drag is subnormal and then zero."""
    random = np.random.default_rng(2)
    up, along = (v / np.linalg.norm(v, axis=0) for v in random.normal(size=(2, 3, SAMPLES)))
    bands = random.uniform([[6550], [7300], [46000]], [[7300], [46000], [50000]], (3, SAMPLES))
    radius = np.choose(np.arange(SAMPLES) % 3, bands)
    return np.vstack([up * radius, along * np.sqrt(float(MU) / radius), random.uniform(0.005, 0.05, (2, SAMPLES))])


def error(found, wanted):
    return float(length(exact(found) - wanted) / length(wanted))


def main():
    state = satellites()
    state.tofile("satellites.bin")
    subprocess.run([sys.argv[1], "record"], check=True)
    answers = np.fromfile("answers.bin").reshape(-1, SAMPLES)
    assert np.isfinite(answers).all()
    total, acc, lanes, only_drag, pos, vel = np.split(answers.T, [3, 6, 12, 15, 18], axis=1)

    errors = {name: [] for name in ("evaluate", "forces", "propagate")}
    shadowed = 0
    for i, sample in enumerate(map(exact, state.T)):
        y, bc, cr = sample[:6], sample[6], sample[7]
        wanted = acceleration(y[:3], y[3:], bc, cr)
        errors["evaluate"].append(error(total[i], wanted))
        errors["forces"].append(error(acc[i], wanted))
        y = runge_kutta(runge_kutta(y, bc, cr), bc, cr)
        errors["propagate"] += [error(pos[i], y[:3]), error(vel[i], y[3:])]
        shadowed += in_shadow(sample[:3])
        # Drag vanishes in the sum at most heights. Its exponent magnifies the radius's rounding.
        if abs(only_drag[i]).max() > 1e-300:
            assert error(only_drag[i], drag(sample[:3], sample[3:6], bc)) < 1e-12, i

    for name, found in errors.items():
        print(f"{name}: largest relative error {max(found):.2g}")
        assert max(found) <= TOLERANCE
    # Without these, the sweep could miss a lost branch, flush-to-zero or an erased two-sum.
    assert 50 < shadowed < SAMPLES - 50
    assert np.count_nonzero((only_drag != 0) & (abs(only_drag) < sys.float_info.min)) > 50
    assert np.count_nonzero(lanes[:, 3:]) > SAMPLES
    assert (lanes[:, :3] + lanes[:, 3:] == acc).all()


if __name__ == "__main__":
    main()

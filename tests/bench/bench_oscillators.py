"""Damped oscillators under RK4, for 1000 steps each or for 10 to 1000, beside hawk with eagle and Numba."""

import functools

import numpy as np
from ensembles.in_place import Judge, in_aether, in_python
from harness import HERE, Case, Comparison, Contender, Settings
from native import Doubles, Model
from numpy.typing import NDArray

SAMPLES, DT = 131_072, 0.01
LOWEST_SPREAD_RATE = 0.7
Steps = NDArray[np.int32]

random = np.random.default_rng(1)
OMEGA, ZETA = random.uniform(1, 10, SAMPLES), random.uniform(0.01, 0.2, SAMPLES)
START = random.normal(size=(2, SAMPLES))
UNIFORM, SPREAD = np.full(SAMPLES, 1000, np.int32), np.rint(10 * 100 ** random.random(SAMPLES)).astype(np.int32)


def judge(steps: Steps) -> Judge:
    """A step multiplies each mode by the exponential's series to fourth order."""
    rate = OMEGA * (-ZETA + 1j * np.sqrt(1 - ZETA**2))
    amplitude = (START[1] - rate.conj() * START[0]) / (1j * rate.imag)
    mode = amplitude * np.polyval([1 / 24, 1 / 6, 1 / 2, 1, 1], DT * rate) ** steps
    return lambda state: float(np.abs(state - [mode.real, (rate * mode).real]).max())


def ours(settings: Settings, name: str, steps: Steps) -> Contender:
    model = Model(settings, HERE / "ensembles" / "oscillators.aeth", oscillators=len(steps))
    model.write(omega=OMEGA, zeta=ZETA, steps=steps)
    model.set(dt=DT)
    return in_aether(name, model, "integrate", START, judge(steps))


def beside_peers(steps: Steps, goal: float, settings: Settings) -> Comparison:
    contenders, error = [ours(settings, "Aether", steps)], judge(steps)
    if not settings.quick:
        from ensembles import with_eagle, with_numba

        start: dict[str, Doubles] = {"y": START, "left": steps.astype(np.float64)}
        contenders.append(
            with_eagle.contender(with_eagle.oscillator, start, error, goal, omega=OMEGA, zeta=ZETA, dt=DT)
        )
        for name, form in ("Numba", with_numba.oscillators), ("Numba, tiled by hand", with_numba.tiled_oscillators):
            advance = functools.partial(form, omega=OMEGA, zeta=ZETA, steps=steps, dt=DT)
            contenders.append(in_python(name, advance, START, error, goal))
    return Comparison("ns per step", 1e-9 * int(steps.sum()), contenders, tolerance=1e-10, rounds=5)


def step_rates(settings: Settings) -> Comparison:
    spread, uniform = ours(settings, "10 to 1000 steps", SPREAD), ours(settings, "1000 steps", UNIFORM)
    uniform.goal, uniform.work = LOWEST_SPREAD_RATE, float(UNIFORM.sum() / SPREAD.sum())
    return Comparison("ns per step", 1e-9 * int(SPREAD.sum()), [spread, uniform], tolerance=1e-10)


CASES: dict[str, Case] = {
    "oscillators-uniform": functools.partial(beside_peers, UNIFORM, 2),
    "oscillators-spread": functools.partial(beside_peers, SPREAD, 3),
    "oscillators-rates": step_rates,
}

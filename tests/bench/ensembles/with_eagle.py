"""The peers in raptor-hawk, run by raptor-eagle on its OpenMP team.

Its default, automatic form was the fastest; fixed step counts and an active set, reordered or not, were slower.
"""

# ruff: noqa: E402
# mypy: disable-error-code="import-not-found"
import os
import subprocess
from collections.abc import Callable
from typing import Any

from harness import CPUS, Contender, Settings
from native import Doubles, aligned

from ensembles import fehlberg

# eagle brings a second OpenMP library, which would share out only the CPU that the first has bound us to.
os.sched_setaffinity(0, CPUS)
import eagle
import hawk
from hawk import Mutable, Param, Scalar, Terminated, Vector
from hawk.math import vec

KEPLER = """
from hawk import Mutable, Scalar, Terminated, Vector
from hawk.math import abs, clip, maximum, minimum, pow, sqrt, vec, where

def step(terminated: Terminated, y: Mutable[Vector[6]], left: Mutable[Scalar], size: Mutable[Scalar]):
    y0, y1, y2, y3, y4, y5 = y[0], y[1], y[2], y[3], y[4], y[5]
    h = minimum(size, left)
    ATTEMPT
    ok = ratio <= 1.0
    y = vec(where(ok, n0, y0), where(ok, n1, y1), where(ok, n2, y2),
            where(ok, n3, y3), where(ok, n4, y4), where(ok, n5, y5))
    left = where(ok, left - h, left)
    size = h * clip(0.9 * pow(ratio, where(ok, -1.0 / 9.0, -0.125)), 0.2, 5.0)
    terminated = left <= 0.0
"""


def oscillator(
    omega: Scalar, zeta: Scalar, dt: Param, terminated: Terminated, y: Mutable[Vector[2]], left: Mutable[Scalar]
) -> None:
    drag, spring = -2.0 * zeta * omega, omega * omega
    x, v1 = y[0], y[1]
    a1 = drag * v1 - spring * x
    v2 = v1 + 0.5 * dt * a1
    a2 = drag * v2 - spring * (x + 0.5 * dt * v1)
    v3 = v1 + 0.5 * dt * a2
    a3 = drag * v3 - spring * (x + 0.5 * dt * v2)
    v4 = v1 + dt * a3
    a4 = drag * v4 - spring * (x + dt * v3)
    sixth = dt * (1.0 / 6.0)
    y = vec(x + sixth * (v1 + 2.0 * v2 + 2.0 * v3 + v4), v1 + sixth * (a1 + 2.0 * a2 + 2.0 * a3 + a4))
    left = left - 1.0
    terminated = left <= 0.0  # noqa: F841 (hawk reads the assignment)


def kepler(settings: Settings) -> Any:
    return fehlberg.load(settings.folder, "kepler_in_hawk", KEPLER).step


def contender(
    step: Any, start: dict[str, Doubles], error: Callable[[Doubles], float], goal: float, **fixed: float | Doubles
) -> Contender:
    """`start` has what the step changes, and `error` judges its `y`."""
    state = {name: aligned(values) for name, values in start.items()}
    simulation = eagle.simulation(hawk.kernel(step), max_steps=100_000, **state, **fixed)

    def reset() -> None:
        for name, values in start.items():
            state[name][...] = values
        simulation.reset()

    version = subprocess.check_output(["g++", "-dumpversion"], text=True).split(".")[0]
    name = f"hawk and eagle, g++ {version.strip()}"
    return Contender(name, lambda _: simulation.run(), lambda: error(state["y"]), reset, goal)

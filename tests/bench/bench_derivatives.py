"""What `grad` and `jacobian` cost beside a force written by hand, and beside the function itself."""

import functools

import numpy as np
from harness import HERE, Case, Comparison, Contender, Settings
from native import Doubles, Model
from orbit.workload import acceleration, relative_error, satellites

SOURCE = HERE / "derivatives" / "derivatives.aeth"
COUNT = 4096  # which stays in the cache


def pair_force(apart: Doubles) -> Doubles:
    r2 = (apart * apart).sum(0)
    force: Doubles = (48 / r2**7 - 24 / r2**4) * apart
    return force


def lennard_jones(summed: bool, settings: Settings) -> Comparison:
    """The first contender is the gradient, so the formula's ratio must be at least 1 / 1.15."""
    random = np.random.default_rng(1)
    apart, pos = random.uniform(0.8, 1.6, (3, 256 if summed else COUNT)), random.uniform(-0.3, 0, (3, COUNT))
    model = Model(settings, SOURCE, pairs=apart.shape[1], atoms=COUNT)
    model.write(apart=apart, pos=pos)
    wanted = pair_force(pos[:, :, None] - apart[:, None]).sum(2) if summed else pair_force(apart)

    def contender(name: str, kernel: str, goal: float | None) -> Contender:
        launch, member = model.launcher("sum_" * summed + kernel), "pull" if summed else "force"
        return Contender(name, launch, lambda: relative_error(model.read(member, wanted), wanted), goal=goal)

    contenders = [contender("grad", "gradient", None), contender("by hand", "formula", 0.87)]
    return Comparison("ns per pair", 1e-9 * COUNT * (256 if summed else 1), contenders, tolerance=1e-14)


def orbit(settings: Settings) -> Comparison:
    """The first contender is the Jacobian, so one evaluation's ratio must be at least 1 / 4."""
    state = satellites(COUNT)
    model = Model(settings, SOURCE, sats=COUNT)
    model.write(state=state[:6], bc=state[6], cr=state[7])
    wanted = acceleration(state)
    # A complex step differentiates the NumPy model to rounding.
    steps = 1e-30j * np.eye(8)[:6, :, None]
    partials = np.stack([acceleration(state + step).imag * 1e30 for step in steps], 1)

    def partials_error() -> float:
        found = model.read("partials", partials)
        return max(relative_error(found[:, column], partials[:, column]) for column in range(6))

    contenders = [
        Contender("3x6 Jacobian", model.launcher("differentiate"), partials_error),
        Contender(
            "one evaluation",
            model.launcher("evaluate"),
            lambda: relative_error(model.read("acc", wanted), wanted),
            goal=0.25,
        ),
    ]
    return Comparison("ns per sample", 1e-9 * COUNT, contenders, tolerance=1e-13)


CASES: dict[str, Case] = {
    "derivatives-pair": functools.partial(lennard_jones, False),
    "derivatives-sum": functools.partial(lennard_jones, True),
    "derivatives-orbit": orbit,
}

"""Contenders that advance a state in place, which is put back before each run."""

from collections.abc import Callable

import numpy as np
from harness import Contender
from native import Doubles, Model, aligned

Judge = Callable[[Doubles], float]


def in_aether(name: str, model: Model, kernel: str, start: Doubles, error: Judge) -> Contender:
    return Contender(
        name, model.launcher(kernel), lambda: error(model.read("state", start)), lambda: model.write(state=start)
    )


def in_python(name: str, advance: Callable[[Doubles], object], start: Doubles, error: Judge, goal: float) -> Contender:
    state = aligned(start)
    return Contender(name, lambda _: advance(state), lambda: error(state), lambda: np.copyto(state, start), goal)

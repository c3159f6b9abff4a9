"""EGM2008 gravity from harmonics.aeth, beside heyoka's compiled function in batch mode."""

import functools
import importlib
import os
import shlex
from typing import Any

import numpy as np
from affinity import on_all_cores
from harness import HERE, ISA_FLAGS, Case, Comparison, Contender, Settings, best_isa
from native import INCLUDE, Model, aligned, build_aether, execute
from orbit.workload import relative_error, satellites

SOURCE = HERE / "gravity" / "gravity.aeth"
COUNT = 20_000


def evaluate(
    degree: int, forms: dict[str, dict[str, Any]], goal: float | None, settings: Settings
) -> Comparison | None:
    if settings.isa != best_isa():
        print("\ngravity: left out, since heyoka compiles only for this machine's best instruction set")
        return None
    pos = aligned(1000 * satellites(COUNT)[:3])
    pos[:, :2] = [[0, 0], [0, 0], [6.36e6, -6.36e6]]
    with on_all_cores():
        heyoka = importlib.import_module("heyoka")

        heyoka.set_nthreads(int(os.environ["OMP_NUM_THREADS"]))
        variables = heyoka.make_vars("x", "y", "z")
        formula = heyoka.model.egm2008_acc(variables, degree, degree)
        wanted = heyoka.cfunc(formula, variables, compact_mode=True)(pos)

    @on_all_cores()
    def compiled(name: str, options: dict[str, Any]) -> Contender:
        function, acc = heyoka.cfunc(formula, variables, force_avx512=True, **options), aligned(np.zeros_like(pos))
        run = on_all_cores()(lambda runs: [function(pos, outputs=acc) for _ in range(runs)])
        return Contender(name, run, lambda: relative_error(acc, wanted), goal=goal)

    rows = (degree + 1) * (degree + 2) // 2
    stokes = np.vstack([[[1, 0], [0, 0], [0, 0]], heyoka.model.get_egm2008_CS()[: rows - 3]])
    model = Model(settings, SOURCE, places=COUNT, harmonics=rows)
    model.write(stokes=stokes.T, pos=pos)
    model.set(gm=heyoka.model.get_egm2008_mu(), radius=heyoka.model.get_egm2008_a())
    model.launcher("prepare_harmonics")(1)
    own = Contender("Aether", model.launcher("evaluate"), lambda: relative_error(model.read("acc", pos), wanted))
    peers = [compiled(name, options) for name, options in forms.items()]
    return Comparison("ns per position", 1e-9 * COUNT, [own, *peers], tolerance=1e-14)


def build(settings: Settings) -> Comparison:
    folder = settings.folder / "timed"
    aethc = build_aether(settings)

    def from_source(runs: int) -> None:
        for _ in range(runs):
            execute(aethc, SOURCE, "-o", folder)
            compiler = shlex.split(f"{settings.cc} {ISA_FLAGS[settings.isa].aether} -fopenmp -fPIC")
            execute(*compiler, "-I", INCLUDE, "-c", folder / "gravity.c", "-o", folder / "gravity.o")

    contender = Contender("aethc, then C", from_source, limit=5)
    return Comparison("seconds to build, for any degree", 1, [contender], rivals=False, rounds=3)


COMPACT = {"heyoka, compact": {"compact_mode": True, "fast_math": True}}
UNROLLED = {"heyoka": {}, "heyoka, fast math": {"fast_math": True}}
CASES: dict[str, Case] = {
    "gravity-20": functools.partial(evaluate, 20, UNROLLED | COMPACT, 2),
    "gravity-70": functools.partial(evaluate, 70, COMPACT, None),
    "gravity-build": build,
}

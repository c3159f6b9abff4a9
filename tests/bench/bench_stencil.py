"""A seven-point stencil on a periodic grid that is far larger than the caches."""

import functools
import os
import statistics
import subprocess

import numpy as np
from harness import CPUS, HERE, Case, Comparison, Contender, Settings
from native import Doubles, Model, aligned, build_aether, execute, peer, repeater

N = 256
SOURCE = HERE / "stencil" / "heat.aeth"


def stencil(settings: Settings) -> Comparison:
    u = np.random.default_rng(1).random((N, N, N))
    wanted = u + 0.1 * (sum(np.roll(u, step, axis) for axis in range(3) for step in (-1, 1)) - 6 * u)

    def error(result: Doubles) -> float:
        return float(np.abs(result - wanted).max())

    def in_aether(name: str, swaps: bool) -> Contender:
        model = Model(settings, SOURCE, mesh=(N, N, N))
        model.write(u=u)
        diffuse, advance = model.launcher("diffuse"), model.launcher("advance")

        def steps(runs: int) -> None:
            for _ in range(runs):
                diffuse(1)
                advance(1)

        return Contender(name, steps if swaps else diffuse, lambda: error(model.read("u" if swaps else "next", u)))

    def rows_of(array: Doubles) -> Doubles:
        return array[7:-1].reshape(N + 2, N + 2, N + 8)

    source, target = (aligned(np.zeros((N + 2) ** 2 * (N + 8) + 8)) for _ in range(2))
    rows_of(source)[:, :, : N + 2] = np.pad(u, 1, "wrap")

    def take_result() -> float:
        found = error(rows_of(target)[1:-1, 1:-1, 1 : N + 1])
        target[:] = 0
        return found

    code = peer(settings, HERE / "stencil" / "peers.c", "-ffast-math")
    contenders = [in_aether("Aether", swaps=False), in_aether("with swap and ghosts", swaps=True)]
    for name, band in (("", N), (", in bands", 32)):
        contenders.append(
            Contender(f"C{name}", repeater(code.in_bands, N, band, source, target), take_result, goal=1.5)
        )
        if not settings.quick:
            from stencil import with_numba

            run = functools.partial(with_numba.in_bands, n=N, band=band, u=rows_of(source), out=rows_of(target))
            contenders.append(Contender(f"Numba{name}", run, take_result, goal=1.5))
    if settings.isa == "avx512":
        contenders.append(Contender("C with intrinsics", repeater(code.streamed, N, source, target), take_result))
        contenders.append(Contender("a bare copy", repeater(code.copied, N, source, target)))
    return Comparison("ns per cell", 1e-9 * N**3, contenders, tolerance=1e-14)


def ranks(settings: Settings) -> None:
    """Times whole steps of `aethc run`, in turns."""
    aethc = build_aether(settings)
    execute("cmake", "--build", aethc.parent.parent, "--parallel", "2")
    environment = os.environ | {"XDG_CACHE_HOME": str(settings.folder / "cache"), "AETH_ISA": settings.isa}
    environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}  # as in a container
    del environment["OMP_PROC_BIND"]  # or both ranks would take the first core
    on_all_cores = ["taskset", "--cpu-list", ",".join(map(str, CPUS))]  # OpenMP has pinned this thread
    ways = {"1 rank, 2 threads": ("1", "2"), "2 ranks, 1 thread each": ("2", "1")}
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(1 if settings.check_only else 3 if settings.quick else 7):
        for name, (count, threads) in ways.items():
            command = [str(aethc), "run", str(SOURCE), "diffuse", "advance", f"--size=mesh={N},{N},{N}", "--steps=40"]
            command += ["--time", "--ranks", count, "--threads", threads]
            lines = subprocess.check_output(on_all_cores + command, env=environment, text=True).splitlines()
            times[name].append(sum(float(line.split()[2]) for line in lines) / N**3)

    print("\nstencil-ranks: ns per cell, with swap and ghosts")
    if settings.check_only:
        return
    for name, taken in times.items():
        print(f"  {name:<24} {statistics.median(taken):8.4g} ({min(taken):.4g} to {max(taken):.4g})")
    threaded, spread = (statistics.median(taken) for taken in times.values())
    print(f"  ranks reach {threaded / spread:.0%}; goal 85%: {'met' if threaded / spread >= 0.85 else 'MISSED'}")


CASES: dict[str, Case] = {"stencil-256": stencil, "stencil-ranks": ranks}

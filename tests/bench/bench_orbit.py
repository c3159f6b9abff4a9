"""The orbit example beside plain C, Numba and a loop per force term; and what it costs to launch and build."""

import functools
import shlex
from pathlib import Path

import numpy as np
from harness import HERE, ISA_FLAGS, ROOT, Case, Comparison, Contender, Settings
from native import INCLUDE, Doubles, Model, aligned, build_aether, execute, peer, repeater
from orbit.workload import STEPS, acceleration, propagated, relative_error, satellites, sky

SOURCE = ROOT / "examples" / "orbit" / "orbit.aeth"
FUSED_C = "gcc -ffast-math, libmvec"


def filled_model(settings: Settings, state: Doubles, source: Path = SOURCE) -> Model:
    model = Model(settings, source, sats=state.shape[1])
    model.write(pos=state[:3], vel=state[3:6], bc=state[6], cr=state[7])
    return model


def accelerating(name: str, model: Model, kernel: str, wanted: Doubles) -> Contender:
    member = "acc" if kernel == "forces" else "total"
    return Contender(name, model.launcher(kernel), lambda: relative_error(model.read(member, wanted), wanted))


def evaluate(count: int, goal: float, settings: Settings) -> Comparison:
    state, shared = aligned(satellites(count)), sky()
    wanted = acceleration(state)
    from_c, from_numba = aligned(np.zeros_like(wanted)), aligned(np.zeros_like(wanted))
    in_c = repeater(peer(settings, HERE / "orbit" / "fused.c", "-ffast-math").evaluate, count, state, shared, from_c)
    traffic = filled_model(settings, state, HERE / "orbit" / "traffic.aeth")
    contenders = [
        accelerating("Aether", filled_model(settings, state), "evaluate", wanted),
        Contender(FUSED_C, in_c, lambda: relative_error(from_c, wanted), goal=goal),
        accelerating("its memory traffic alone", traffic, "evaluate", state[6] * state[:3] + state[7] * state[3:6]),
    ]
    if not settings.quick:
        from orbit import with_numba

        contenders.append(
            Contender(
                "Numba",
                lambda runs: with_numba.evaluate(runs, state, shared, from_numba),
                lambda: relative_error(from_numba, wanted),
                goal=2,
            )
        )
    return Comparison("ns per sample", 1e-9 * count, contenders, tolerance=1e-14)


def propagate(settings: Settings) -> Comparison:
    count = 20_000
    start, shared = satellites(count), sky()
    wanted = propagated(start)[:3]
    model, state = filled_model(settings, start), aligned(start)
    in_c = repeater(peer(settings, HERE / "orbit" / "fused.c", "-ffast-math").propagate, count, state, shared)

    def peer_error() -> float:
        return relative_error(state[:3], wanted)

    def reset_peer() -> None:
        np.copyto(state, start)

    contenders = [
        Contender(
            "Aether",
            model.launcher("propagate"),
            lambda: relative_error(model.read("pos", wanted), wanted),
            lambda: model.write(pos=start[:3], vel=start[3:6]),
        ),
        Contender(FUSED_C, in_c, peer_error, reset_peer, goal=1.2),
    ]
    if not settings.quick:
        from orbit import with_numba

        contenders.append(
            Contender("Numba", lambda runs: with_numba.propagate(runs, state, shared), peer_error, reset_peer, goal=2)
        )
    return Comparison("ns per sample and step", 1e-9 * count * STEPS, contenders, tolerance=1e-12)


def forces(settings: Settings) -> Comparison:
    count = 100_000
    state, lanes = aligned(satellites(count)), aligned(np.zeros((6, count)))
    wanted = acceleration(state)
    in_c = repeater(peer(settings, HERE / "orbit" / "atomic.c", "-fno-math-errno").forces, count, state, sky(), lanes)
    contenders = [
        accelerating("Aether", filled_model(settings, state), "forces", wanted),
        Contender("six atomic OpenMP loops", in_c, lambda: relative_error(lanes[:3] + lanes[3:], wanted), goal=30),
    ]
    return Comparison("ns per sample", 1e-9 * count, contenders, tolerance=1e-14)


def launch(settings: Settings) -> Comparison:
    state = satellites(8)
    model = filled_model(settings, state)
    contenders = [accelerating(kernel, model, kernel, acceleration(state)) for kernel in ("evaluate", "forces")]
    for contender in contenders:
        contender.limit = 200
    return Comparison("ns per launch over 8 samples", 1e-9, contenders, tolerance=1e-14, rivals=False)


def aethc(settings: Settings) -> Comparison:
    folder = settings.folder / "timed"

    def remove_outputs() -> None:
        for path in folder.glob("orbit.*"):
            path.unlink()

    command = build_aether(settings), SOURCE, "-o", folder
    contender = Contender("orbit.h, .c and .cu", lambda _: execute(*command), reset=remove_outputs, limit=20)
    return Comparison("ms for the whole process", 1e-3, [contender], rivals=False)


def cc(settings: Settings) -> Comparison:
    folder = settings.folder / "timed"
    execute(build_aether(settings), SOURCE, "-o", folder)

    def build(flags: str, runs: int) -> None:
        for _ in range(runs):
            compiler = shlex.split(f"{settings.cc} {flags} -fopenmp -fPIC")
            execute(*compiler, "-I", INCLUDE, "-c", folder / "orbit.c", "-o", folder / "orbit.o")

    contenders = [Contender(name, functools.partial(build, isa.aether), limit=3) for name, isa in ISA_FLAGS.items()]
    return Comparison("seconds to compile orbit.c", 1, contenders, rivals=False, rounds=3)


CASES: dict[str, Case] = {
    "evaluate-1e5": functools.partial(evaluate, 100_000, 1.15),
    "evaluate-4e6": functools.partial(evaluate, 4_000_000, 1.5),
    "propagate": propagate,
    "forces": forces,
    "launch": launch,
    "aethc": aethc,
    "cc": cc,
}

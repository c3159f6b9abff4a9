"""Each math function beside SLEEF's 1-ULP form and glibc's libmvec, on one thread and arrays that fit in L1.

Needs libsleef.so.3 (Debian: libsleef3), or the path of another build in $SLEEF_LIBRARY.
"""

import ctypes
import functools
import os
import shlex
import statistics
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import HERE, ISA_FLAGS, ROOT, Case, Contender, Settings, runs_to_fill, seconds_per_run
from native import aligned, peer, shared_library
from numpy.typing import NDArray

COUNT = 1024
GOAL = 2  # times SLEEF's speed, as a geometric mean; and no function slower
TOLERANCE = 5  # ULP between Aether and a peer; libmvec promises 4

RANGES: dict[str, list[tuple[float, float]]] = {
    **{name: [(-20, 20)] for name in ("exp", "exp2", "exp10", "expm1")},
    **{name: [(1e-3, 1e3)] for name in ("log", "log2", "log10", "log1p", "cbrt")},
    "pow": [(0.1, 10), (-3, 3)],
    "hypot": [(-10, 10), (-10, 10)],
    **{name: [(-10, 10)] for name in ("sin", "cos", "tan")},
    **{name: [(-1, 1)] for name in ("asin", "acos")},
    "atan": [(-4, 4)],
    "atan2": [(-1, 1), (-1, 1)],
    **{name: [(-4, 4)] for name in ("sinh", "cosh", "tanh", "asinh")},
    "acosh": [(1, 10)],
    "atanh": [(-1, 1)],
    **{name: [(-3, 3)] for name in ("erf", "erfc")},
    "fmod": [(-100, 100), (0.1, 10)],
}
ALONE = ("sqrt", "rsqrt", "rsqrt_cube", "remainder", "floor", "round", "sign", "clip")  # timed without peers
SLEEF_GRADES = {"hypot": "u05", "erfc": "u15", "fmod": ""}  # these have no u10


class Entry(ctypes.Structure):
    """math_function in tests/math/suite.h."""

    _fields_ = (("name", ctypes.c_char_p), ("arity", ctypes.c_int), ("of_type", ctypes.c_void_p * 2))


def aether_functions(settings: Settings, single: bool) -> dict[str, int]:
    templates, tests = ROOT / "templates", ROOT / "tests" / "math"
    # Two registers per value, as aethc chooses for a kernel without a loop.
    layout = "-DAETH_WAYS=4 -DAETH_MASK_BITS=32" if single else "-DAETH_WAYS=2"
    flags = f"{ISA_FLAGS[settings.isa].aether} {layout} -DAETH_GENERATED -DSUITE=math_tested"
    compiler = f"{settings.cc} {flags} -I {shlex.quote(str(templates))}"
    headers = sorted([*templates.rglob("*.h"), *tests.glob("*.h")])
    library = shared_library(settings, compiler, [tests / "on_lanes.c"], headers)
    entries = ctypes.pointer(Entry.in_dll(library, "math_tested"))
    functions: dict[str, int] = {}
    while (entry := entries[len(functions)]).name:
        functions[entry.name.decode()] = entry.of_type[single]
    return functions


def peer_functions(name: str, wide: bool, single: bool) -> dict[str, Any]:
    if name in ALONE:
        return {}
    lanes = (8 if wide else 4) * (2 if single else 1)
    sleef_name = f"Sleef_{name}{'f' if single else 'd'}{lanes}_{SLEEF_GRADES.get(name, 'u10')}"
    mvec_name = f"_ZGV{'e' if wide else 'd'}N{lanes}{'v' * len(RANGES[name])}_{name}{'f' if single else ''}"
    try:
        sleef = ctypes.CDLL(os.environ.get("SLEEF_LIBRARY", "libsleef.so.3"))
    except OSError as error:
        sys.exit(f"{error}: install libsleef3, or set SLEEF_LIBRARY")
    functions = {"SLEEF": sleef[sleef_name + ("avx512f" if wide else "avx2")]}
    if in_glibc := getattr(ctypes.CDLL("libmvec.so.1"), mvec_name, None):
        functions["libmvec"] = in_glibc
    return functions


def checked_contenders(name: str, ours: int, single: bool, settings: Settings) -> list[Contender]:
    loops = peer(settings, HERE / "functions" / "repeat.c", "")
    arguments = aligned(np.zeros((3, COUNT), np.float32 if single else np.float64))
    random = np.random.default_rng(1)
    for row, (low, high) in zip(arguments, RANGES.get(name, [(0.1, 10)] * 3), strict=False):
        row[:] = random.uniform(low, high, COUNT)
    results = aligned(arguments[0])

    def runner(loop: Callable[..., object], size: int, function: object) -> Callable[[int], object]:
        arrays = arguments.ctypes, results.ctypes
        return lambda runs: loop(ctypes.c_int64(runs), ctypes.c_size_t(size), function, *arrays)

    def result_of(contender: Contender) -> NDArray[Any]:
        results[:] = np.nan
        contender.run(1)
        return results.copy()

    contenders = [Contender("Aether", runner(loops.repeat_arrays, COUNT, ctypes.c_void_p(ours)))]
    wanted = result_of(contenders[0])
    for label, function in peer_functions(name, settings.isa == "avx512", single).items():
        contenders.append(Contender(label, runner(loops.repeat_vectors, results.nbytes, function)))
        if not np.all(abs(result_of(contenders[-1]) - wanted) <= TOLERANCE * np.spacing(abs(wanted))):
            sys.exit(f"{name}: Aether and {label} disagree")
    return contenders


def median_nanoseconds(contenders: list[Contender], rounds: int) -> dict[str, float]:
    runs = [runs_to_fill(contender, 0.005, 0) for contender in contenders]
    times = [[seconds_per_run(*pair) for pair in zip(contenders, runs, strict=True)] for _ in range(rounds)]
    return {c.name: statistics.median(row[k] for row in times) * 1e9 / COUNT for k, c in enumerate(contenders)}


def compare(single: bool, settings: Settings) -> None:
    print(f"\nmath-{'f32' if single else 'f64'}: ns per element", flush=True)
    if settings.isa == "portable":
        print("  the peers are compared on avx2 and avx512")
        return
    ours = aether_functions(settings, single)
    ratios: dict[str, list[float]] = {"SLEEF": [], "libmvec": []}
    for name in (*RANGES, *ALONE):
        contenders = checked_contenders(name, ours[name], single, settings)
        if settings.check_only:
            continue
        times = median_nanoseconds(contenders, 5 if settings.quick else 15)
        own = times.pop("Aether")
        for label, taken in times.items():
            ratios[label].append(taken / own)
        peers = "".join(f"   {label} {taken:6.3f} {taken / own:5.2f}x" for label, taken in times.items())
        print(f"  {name:<10} Aether {own:6.3f}{peers}", flush=True)
    for label, each in ratios.items():
        if each:
            mean = statistics.geometric_mean(each)
            verdict = f"; goal {GOAL}x and 1x: {'met' if mean >= GOAL and min(each) >= 1 else 'MISSED'}"
            print(f"  {label}: geometric mean {mean:.2f}x, lowest {min(each):.2f}x{verdict * (label == 'SLEEF')}")


CASES: dict[str, Case] = {"math-f64": functools.partial(compare, False), "math-f32": functools.partial(compare, True)}

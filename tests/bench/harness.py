"""Checks contenders, times them in interleaved rounds and prints their medians."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CPUS = os.sched_getaffinity(0)  # before OpenMP binds this thread to one


class Isa(NamedTuple):
    aether: str  # selects it in generated code
    cpu: str  # what a peer targets, where that is not this machine's best
    features: set[str]  # as /proc/cpuinfo names them


ISA_FLAGS = {
    "portable": Isa("-DAETH_PORTABLE", "x86-64", set()),
    "avx2": Isa("-mavx2 -mfma", "haswell", {"avx2", "fma"}),
    "avx512": Isa(
        "-mavx512f -mavx512dq -mavx512bw -mavx512vl -mfma",
        "skylake-avx512",
        {"avx512f", "avx512dq", "avx512bw", "avx512vl"},
    ),
}


@dataclass(frozen=True)
class Settings:
    folder: Path
    isa: str
    cc: str
    quick: bool
    check_only: bool


@dataclass
class Contender:
    name: str
    run: Callable[[int], object]  # does the work that many times
    error: Callable[[], float] | None = None  # of the result of one run, against a reference
    reset: Callable[[], object] | None = None  # untimed, before each run, for work done in place
    goal: float | None = None  # how many times faster than this the first contender should be
    limit: float | None = None  # the longest that this one should take, in the comparison's unit
    work: float = 1.0  # of one run, relative to the comparison's


@dataclass
class Comparison:
    unit: str
    seconds_per_unit: float  # of one run: 1e-9 * samples for "ns per sample"
    contenders: list[Contender]
    tolerance: float = 0.0
    rivals: bool = True  # they do the same work, so ratios to the first mean something
    rounds: int = 11


Case = Callable[[Settings], Comparison | None]  # None: it has printed a table of its own


def cpu_info(key: str) -> str:
    rows = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    return next((value.strip() for name, _, value in rows if name.strip() == key), "")


def best_isa() -> str:
    features = set(cpu_info("flags").split())
    return [name for name, isa in ISA_FLAGS.items() if isa.features <= features][-1]


def describe_machine() -> str:
    gcc = subprocess.check_output(["gcc", "-dumpfullversion"], text=True).strip()
    return f"{cpu_info('model name')} (family {cpu_info('cpu family')}); gcc {gcc}"


def seconds_per_run(contender: Contender, runs: int) -> float:
    total = 0.0
    for batch in [1] * runs if contender.reset else [runs]:
        if contender.reset:
            contender.reset()
        start = time.perf_counter()
        contender.run(batch)
        total += time.perf_counter() - start
    return total / runs


def runs_to_fill(contender: Contender, seconds: float, first_run: float) -> int:
    runs, each = 1, first_run if first_run > 10 * seconds else seconds_per_run(contender, 1)
    while runs * each < seconds / 4:
        runs *= 4
        each = seconds_per_run(contender, runs)
    return max(1, round(seconds / each))


def verdict(contender: Contender, median: float, ratio: float) -> str:
    if contender.goal is not None:
        return f"goal {contender.goal:g}x: {'met' if ratio >= contender.goal else 'MISSED'}"
    if contender.limit is not None:
        return f"goal under {contender.limit:g}: {'met' if median < contender.limit else 'MISSED'}"
    return ""


def measure(name: str, comparison: Comparison, settings: Settings) -> None:
    print(f"\n{name}: {comparison.unit}", flush=True)
    contenders = comparison.contenders
    first_runs, notes = [], []
    for contender in contenders:
        first_runs.append(seconds_per_run(contender, 1))
        error = contender.error() if contender.error else 0.0
        if not error <= comparison.tolerance:
            sys.exit(f"{name}: {contender.name} is wrong by {error:.2g}, above {comparison.tolerance:g}")
        notes.append(f"error {error:.1e}" if contender.error else "")
    if settings.check_only:
        print("\n".join(f"  {contender.name:<24} {note}" for contender, note in zip(contenders, notes, strict=True)))
        return

    seconds = 0.04 if settings.quick else 0.1
    runs = [runs_to_fill(contender, seconds, first) for contender, first in zip(contenders, first_runs, strict=True)]
    times: list[list[float]] = [[] for _ in contenders]
    for turn in range(comparison.rounds // 2 if settings.quick else comparison.rounds):
        for place in range(len(contenders)):
            k = (turn + place) % len(contenders)  # nobody always goes first
            times[k].append(seconds_per_run(contenders[k], runs[k]) / contenders[k].work / comparison.seconds_per_unit)

    for contender, taken, note in zip(contenders, times, notes, strict=True):
        median = statistics.median(taken)
        ratio = median / statistics.median(times[0])
        spread = f"({min(taken):.4g} to {max(taken):.4g})"
        relative = f"{ratio:.2f}x" if comparison.rivals else ""
        row = f"  {contender.name:<24} {median:8.4g} {spread:<20} {relative:>8}  {note:<14}"
        print(f"{row} {verdict(contender, median, ratio)}".rstrip(), flush=True)

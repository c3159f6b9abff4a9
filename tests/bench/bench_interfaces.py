"""What the runtime's calls cost, and what Python and `aethc run` add to a launch."""

import functools
import importlib
import os
import subprocess
import sys
import time

import numpy as np
from harness import CPUS, HERE, ROOT, Case, Comparison, Contender, Settings, runs_to_fill, seconds_per_run
from models.workloads import WORKLOADS, Array
from native import Model, build_aether, execute

COUNTS = {"10": 10, "1e5": 10**5, "1e7": 10**7}


def calls(count: int, settings: Settings) -> Comparison:
    def fresh() -> Model:
        model = Model(settings, HERE / "calls" / "calls.aeth", items=count)
        model.reserve("copies", count)
        model.launcher("add")(1)
        return model

    model, scratch = fresh(), fresh()
    contenders = [
        Contender("create and destroy", model.caller("new")),
        Contender("open a field", model.caller("open", "x")),
        Contender("deliver compensated", model.caller("open", "sum")),
        Contender("deliver reproducible", model.caller("open", "exact")),
        Contender("append and commit", model.launcher("copy", rows="copies")),
        Contender("clear compensated", scratch.caller("clear", "sum")),
        Contender("resize, 64 bytes each", scratch.caller("resize", "items")),
    ]
    return Comparison("microseconds", 1e-6, contenders, rivals=False)


def by_sample(values: Array, axes: int) -> Array:
    """From component-major to the order that Python and NumPy files have."""
    return np.moveaxis(values, 0, -1) if values.ndim > axes else values


def time_interfaces(name: str, count: int, settings: Settings) -> list[float]:
    """Seconds for a launch from C, from Python and in `aethc run`, and for a whole cached run of one step."""
    work, source = WORKLOADS[name](count), HERE / "models" / f"{name}.aeth"
    inputs = {member: by_sample(values, 2 if name == "boltzmann" else 1) for member, values in work.inputs.items()}
    in_c = Model(settings, source, **work.sizes)
    in_c.write(**work.inputs)
    in_c.set(**work.params)
    in_python = importlib.import_module("aether").load(source)
    for key, values in (inputs | work.params).items():
        in_python[key] = values

    def launch_from_python(runs: int) -> None:
        for _ in range(runs):
            in_python.launch("step")

    contenders = Contender("C", in_c.launcher("step")), Contender("Python", launch_from_python)
    runs = max(3, runs_to_fill(contenders[0], 0.02, seconds_per_run(contenders[0], 1)))
    times = [float(np.median([seconds_per_run(each, runs) for _ in range(3)])) for each in contenders]

    command = [str(build_aether(settings)), "run", str(source), "step", "--time"]
    command += [f"--set={param}={value}" for param, value in work.params.items()]
    command += [f"--out={work.output}={settings.folder / 'output.npy'}"]
    for member, values in inputs.items():
        np.save(settings.folder / f"{member}.npy", np.ascontiguousarray(values))
        command.append(f"--in={member}={settings.folder / member}.npy")
    os.sched_setaffinity(0, CPUS)
    launch = float(subprocess.check_output([*command, f"--steps={runs}"]).split()[-1]) * 1e-9
    start = time.perf_counter()
    execute(*command)
    return [*times, launch, time.perf_counter() - start]


def interfaces(count: int, settings: Settings) -> None:
    aethc = build_aether(settings)
    execute("cmake", "--build", aethc.parent.parent, "--parallel", "2")
    os.environ.update(AETHC=str(aethc), XDG_CACHE_HOME=str(settings.folder / "cache"))
    sys.path.insert(0, str(ROOT / "runtime" / "python"))
    print(f"\n{count} samples, microseconds: a launch from C, Python and aethc run; a whole run of one step")
    for name in WORKLOADS:
        times = time_interfaces(name, min(count, 10**6) if name == "sph" else count, settings)
        print(f"  {name:<12}" + "".join(f"{1e6 * seconds:12.2f}" for seconds in times), flush=True)


CASES: dict[str, Case] = {
    f"{case.__name__}-{label}": functools.partial(case, count)
    for case in (calls, interfaces)
    for label, count in COUNTS.items()
}

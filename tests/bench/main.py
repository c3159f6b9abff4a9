"""Times Aether beside its peers. Every bench_*.py in this folder contributes its CASES."""

import argparse
import importlib
import os
from pathlib import Path

from harness import CPUS, HERE, ISA_FLAGS, ROOT, Case, Settings, best_isa, describe_machine, measure


def all_cases() -> dict[str, Case]:
    modules = [importlib.import_module(path.stem) for path in sorted(HERE.glob("bench_*.py"))]
    return {name: case for module in modules for name, case in module.CASES.items()}


def main() -> None:
    cases = all_cases()
    parser = argparse.ArgumentParser(prog="tests/bench/run", description="Times Aether beside its peers.")
    parser.add_argument(
        "cases", nargs="*", help=f"names, or their beginnings (default: all): {' '.join(cases)}".replace("%", "%%")
    )
    parser.add_argument("--quick", action="store_true", help="fewer and shorter rounds, and no Numba or hawk")
    parser.add_argument("--check", action="store_true", help="build everything and check results; time nothing")
    parser.add_argument("--isa", choices=ISA_FLAGS, default=best_isa(), help="for Aether and its peers alike")
    parser.add_argument("--threads", type=int, default=len(CPUS))
    parser.add_argument("--cc", default="gcc -O2", help="builds the generated code (default: %(default)s)")
    parser.add_argument("--dir", type=Path, default=ROOT / "build-bench", help="where builds are kept")
    arguments = parser.parse_args()
    for start in arguments.cases:
        if not any(name.startswith(start) for name in cases):
            parser.error(f"no case begins with '{start}'")

    # The libraries read these as they load. All contenders but eagle share one pool of OpenMP threads.
    os.environ.update(
        AETH_ISA=arguments.isa,
        OMP_NUM_THREADS=str(arguments.threads),
        NUMBA_NUM_THREADS=str(arguments.threads),
        NUMBA_THREADING_LAYER="omp",
        NUMBA_CACHE_DIR=str(arguments.dir.resolve() / "numba"),
        HAWK_CACHE_DIR=str(arguments.dir.resolve() / "hawk"),
    )
    os.environ.setdefault("OMP_PROC_BIND", "true")
    if arguments.isa != best_isa():
        os.environ.update(NUMBA_CPU_NAME=ISA_FLAGS[arguments.isa].cpu, NUMBA_CPU_FEATURES="")

    settings = Settings(arguments.dir.resolve(), arguments.isa, arguments.cc, arguments.quick, arguments.check)
    print(f"{describe_machine()}; {arguments.isa}; {arguments.threads} threads; kernels by {arguments.cc}")
    for name, case in cases.items():
        if name.startswith(tuple(arguments.cases or [""])) and (comparison := case(settings)):
            measure(name, comparison, settings)
            del comparison  # its arrays, before the next case makes its own


if __name__ == "__main__":
    main()

"""Compares random programs, on every target, with the reference evaluator.

A failing seed's folder is kept. The environment is that of tests/conformance/replay.sh, and LIBRARY for
library.py. The script `run` sets it for a long run.
"""

import argparse
import random
import shutil
import sys
from pathlib import Path

from derivatives import Derivatives
from formulas import Formulas
from gathers import Gathers, Neighbours, Walks
from grids import Grids
from launches import record
from loops import Groups, Pairs, Uneven
from matrices import Matrices
from once import Once
from programs import Generator
from recording import replay
from syntax import blocks_of

THEMES = (Generator, Groups, Uneven, Pairs, Grids, Derivatives, Matrices, Once, Formulas, Gathers, Neighbours, Walks)


def fails(m, folder, **options):
    m.save(folder)
    return bool(m.steps) and replay(folder, **options) != 0


def shrink(seed, generator, folder):
    """Drops kernels and statements for as long as the program still compiles and still fails."""
    program = generator.program

    def still_fails():
        try:
            m = record(seed, generator)
        except (KeyError, TypeError):  # a declaration or a return was dropped
            return False
        return fails(m, folder, capture_output=True) and any((folder / "built").glob("*.c"))

    for name in reversed(list(program.functions)):
        whole = program.functions
        program.functions = {other: f for other, f in whole.items() if other != name}
        if not program.kernels() or not still_fails():
            program.functions = whole
    for function in reversed(program.functions.values()):
        for block in blocks_of(function.body):
            for k in reversed(range(len(block))):
                s = block.pop(k)
                if s.ends_a_loop or not still_fails():
                    block.insert(k, s)
    record(seed, generator).save(folder)


def main():
    themes = {theme.__name__: theme for theme in THEMES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--kernels", type=int, default=2, help="in each program")
    parser.add_argument("--themes", nargs="+", choices=themes, default=list(themes), help="which seeds take in turn")
    parser.add_argument("--shrink", action="store_true", help="make each failing program smaller")
    arguments = parser.parse_args()
    failed, programs, kernels = [], 0, 0
    for seed in range(arguments.first, arguments.first + arguments.count):
        folder = arguments.folder / str(seed)
        generator = themes[arguments.themes[seed % len(arguments.themes)]](random.Random(seed))
        generator.generate(arguments.kernels)
        m = record(seed, generator)
        programs += bool(m.steps)
        kernels += len({step for step in m.steps if step.startswith("test ")})
        if not fails(m, folder):
            shutil.rmtree(folder)
            continue
        failed.append(seed)
        if arguments.shrink:
            shrink(seed, generator, folder)
    print(f"{programs} programs, {kernels} kernels, {len(failed)} failed:", *failed)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

"""Compares random programs, on every target, with the reference evaluator.

A failing seed's folder is kept. The environment is that of tests/conformance/replay.sh.
"""

import argparse
import random
import shutil
import sys
from pathlib import Path

import numpy as np
from derivatives import Derivatives
from expressions import random_value
from grids import Grids
from jets import InexactError
from loops import Groups, Pairs, Uneven
from matrices import Matrices
from programs import Generator, needs_whole_terms
from recording import Recording, replay
from reference import Machine
from syntax import blocks_of, source_of

THEMES = (Generator, Groups, Uneven, Pairs, Grids, Derivatives, Matrices)  # seeds take them in turn


def random_shape(chance, grid, count):
    if not grid:
        return [count]
    rows = chance.choice([1, 2, 5, 9] if len(grid.periodic) == 3 else [1, 3, 8, 19, 37])
    return [rows, *(chance.randint(1, 3) for _ in grid.periodic[1:])]


def random_samples(chance, generator, name, count):
    member = generator.program.members[name]
    if name in generator.program.indexes.values():
        return chance.choice([list, sorted])(chance.randrange(6) for _ in range(count))
    if name == "g_length":
        return [chance.randrange(chance.choice([3, 100])) for _ in range(count)]
    return [random_value(chance, member.type, generator.tame or needs_whole_terms(name, member)) for _ in range(count)]


def record_launch(m, generator, kernel, chance):
    program = generator.program
    counts = dict(zip(["own", "other"], chance.choice(generator.counts), strict=True))
    shapes = {domain: random_shape(chance, program.grids.get(domain), count) for domain, count in counts.items()}
    params = {name: random_value(chance, of, generator.tame) for name, of in program.params.items()}
    machine = Machine(program, shapes, params, contracts="off" not in m.options)
    contents = {
        name: random_samples(chance, generator, name, machine.counts.get(member.domain, 0) if member.domain else 1)
        for name, member in program.members.items()
    }
    for name, samples in contents.items():
        machine.seed(name, samples)
    try:
        fault = machine.launch(kernel)
    except InexactError:
        return

    m.start(kernel)
    m.size(**shapes)
    m.set(**params)
    m.fill(**contents)
    m.reserve(
        **{member.domain: len(machine.members[name]) for name, member in program.members.items() if name[0] == "r"}
    )
    if fault:
        line, sample, cause = fault
        place = f"cell ({', '.join(map(str, sample))})" if "own" in program.grids else f"sample {sample}"
        m.step("launch", kernel, f"{m.name}.aeth:{line}: kernel '{kernel}' stopped at {place}: {cause}")
    else:
        m.launch(kernel)
    m.expect(**{name: machine.totals(name) for name in program.members})


def record(seed, generator):
    m = Recording(f"seed{seed}", source_of(generator.program), ["--fma", "off"] if seed % 5 == 0 else [])
    with np.errstate(all="ignore"):
        for function in generator.program.functions.values():
            chance = random.Random(f"{seed} {function.name}")
            for _ in range(2 if function.kind == "kernel" else 0):
                record_launch(m, generator, function.name, chance)
    return m


def fails(m, folder, **options):
    m.save(folder)
    return replay(folder, **options) != 0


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
        if not any(f.kind == "kernel" for f in program.functions.values()) or not still_fails():
            program.functions = whole
    for function in reversed(program.functions.values()):
        for block in blocks_of(function.body):
            for k in reversed(range(len(block))):
                s = block.pop(k)
                if s.ends_a_loop or not still_fails():
                    block.insert(k, s)
    record(seed, generator).save(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--kernels", type=int, default=6, help="in each program")
    parser.add_argument("--shrink", action="store_true", help="make each failing program smaller")
    arguments = parser.parse_args()
    failed = []
    for seed in range(arguments.first, arguments.first + arguments.count):
        folder = arguments.folder / str(seed)
        generator = THEMES[seed % len(THEMES)](random.Random(seed))
        generator.generate(arguments.kernels)
        if not fails(record(seed, generator), folder):
            shutil.rmtree(folder)
            continue
        failed.append(seed)
        if arguments.shrink:
            shrink(seed, generator, folder)
    print(f"{len(failed)} of {arguments.count} seeds failed:", *failed)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

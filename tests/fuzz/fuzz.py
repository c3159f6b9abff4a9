"""Compares random programs, on every target, with the reference evaluator.

A failing seed's folder is kept. The environment is that of tests/conformance/replay.sh.
"""

import argparse
import random
import shutil
import sys
from pathlib import Path

import numpy as np
from expressions import random_value
from programs import Generator, needs_whole_terms
from recording import Recording, replay
from reference import Machine, each
from syntax import source_of


def record_launch(m, program, kernel, chance):
    counts = {"own": chance.choice([3, 3, 21, 21, 37, 70, 139]), "other": chance.choice([4, 9, 150])}
    params = {name: random_value(chance, of) for name, of in program.params.items()}
    m.start(kernel)
    m.size(**counts)
    m.set(**params)

    machine = Machine(program, counts, params, contracts="off" not in m.options)
    for name, member in program.members.items():
        count = counts.get(member.domain, 0) if member.domain else 1
        samples = [random_value(chance, member.type) for _ in range(count)]
        if needs_whole_terms(name, member):
            samples = [each(lambda _: float(chance.randint(-9, 9)), sample) for sample in samples]
        m.fill(**{name: samples})
        machine.seed(name, samples)

    fault = machine.launch(kernel)
    m.reserve(
        **{member.domain: len(machine.members[name]) for name, member in program.members.items() if name[0] == "r"}
    )
    if fault:
        m.fault(kernel, *fault)
    else:
        m.launch(kernel)
    m.expect(**{name: machine.totals(name) for name in program.members})


def record(seed, program):
    chance = random.Random(seed)
    m = Recording(f"seed{seed}", source_of(program), ["--fma", "off"] if seed % 4 == 0 else [])
    with np.errstate(all="ignore"):
        for function in program.functions.values():
            for _ in range(3 if function.kind == "kernel" else 0):
                record_launch(m, program, function.name, chance)
    return m


def fails(m, folder, **options):
    m.save(folder)
    return replay(folder, **options) != 0


def blocks_of(block):
    yield block
    for s in block:
        yield from blocks_of(s.body)
        yield from blocks_of(s.otherwise)


def shrink(seed, program, folder):
    """Drops kernels and statements for as long as the program still compiles and still fails."""

    def still_fails():
        try:
            m = record(seed, program)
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
    record(seed, program).save(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int)
    parser.add_argument("--shrink", action="store_true", help="make each failing program smaller")
    arguments = parser.parse_args()
    failed = []
    for seed in range(arguments.first, arguments.first + arguments.count):
        folder = arguments.folder / str(seed)
        program = Generator(random.Random(seed)).generate()
        if not fails(record(seed, program), folder):
            shutil.rmtree(folder)
            continue
        failed.append(seed)
        if arguments.shrink:
            shrink(seed, program, folder)
    print(f"{len(failed)} of {arguments.count} seeds failed:", *failed)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

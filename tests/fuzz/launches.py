"""Records launches of a program's kernels, with what the reference evaluator expects of them."""

import random

import numpy as np
from inputs import contents, random_value
from jets import UnknownResultError
from recording import Recording
from reference import MOST_WORK, Machine
from syntax import source_of

TESTS = 2  # for each kernel


def random_shape(chance, grid, count):
    if not grid:
        return [count]
    rows = chance.choice([1, 2, 5, 9] if len(grid.periodic) == 3 else [1, 3, 8, 19, 37])
    return [rows, *(chance.randint(1, 3) for _ in grid.periodic[1:])]


def record_inputs(m, machine, generator, names, chance):
    params = {name: random_value(chance, of, generator.tame) for name, of in generator.program.params.items()}
    machine.globals |= params
    m.set(**params)
    for name in names:
        samples = contents(chance, generator, name, machine.counts)
        machine.seed(name, samples)
        m.fill(**{name: samples})


def record_launch(m, machine, kernel):
    fault = machine.launch(kernel)
    m.reserve(**machine.capacities)
    if not fault:
        m.launch(kernel.name)
        return
    line, sample, cause = fault
    place = f"cell ({', '.join(map(str, sample))})" if isinstance(sample, list) else f"sample {sample}"
    m.step("launch", kernel.name, f"{m.name}.aeth:{line}: kernel '{kernel.name}' stopped at {place}: {cause}")


def record_results(m, machine):
    totals = {name: machine.totals(name) for name in machine.members}
    m.expect(**{name: values for name, values in totals.items() if name[0] != "u"})
    for domain in machine.program.unordered():
        m.expect_rows(**{name: totals[name] for name in machine.program.members_of(domain)})


def record_test(m, generator, kernel, chance):
    """Launches may come before the kernel's, so that it meets what they and the host left behind."""
    program = generator.program
    counts = dict(zip(["own", "other"], chance.choice(generator.counts), strict=True))
    shapes = {domain: random_shape(chance, program.grids.get(domain), count) for domain, count in counts.items()}
    machine = Machine(program, shapes, contracts="off" not in m.options)
    m.start(kernel.name)
    m.size(**shapes)
    record_inputs(m, machine, generator, program.members, chance)
    another = chance.choice([f for f in program.kernels() if f is not kernel] or [kernel])
    for earlier in chance.choice([[], [another], [kernel, another]] if len(program.kernels()) > 1 else [[], [kernel]]):
        if machine.work > MOST_WORK / 10:
            break
        record_launch(m, machine, earlier)
        if chance.random() < 0.5:
            record_results(m, machine)
        changed = [name for name in program.members if name[0] == "g" and chance.random() < 0.15]
        record_inputs(m, machine, generator, changed, chance)
    record_launch(m, machine, kernel)
    record_results(m, machine)


def record(seed, generator):
    """A test whose result is unknown is tried again with other inputs, and in the end left out."""
    m = Recording(f"seed{seed}", source_of(generator.program), ["--fma", "off"] if seed % 5 == 0 else [])
    for kernel in generator.program.kernels():
        chance, done = random.Random(f"{seed} {kernel.name}"), 0
        for _ in range(3 * TESTS):
            before = len(m.steps)
            try:
                with np.errstate(all="ignore"):
                    record_test(m, generator, kernel, chance)
            except UnknownResultError:
                del m.steps[before:]
            done += len(m.steps) > before
            if done == TESTS:
                break
    return m

import functools

import numpy as np
from policies import Plane

MANY = 9001  # several windows of waiting samples on a CPU


@functools.cache
def orbit(n):
    """The Collatz values after n, down to 1."""
    values = []
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        values.append(n)
    return values


def seed(m, n):
    seeds = m.random.integers(-20, 900, n).tolist()
    m.size(d=n, bins=7)
    m.fill(seed=seeds, limit=[-1] * n)
    return seeds


def test_counted(m, n):
    limits = np.rint(200 ** m.random.random(n)).astype(int) - 2
    x, odd = m.random.normal(size=n), m.random.integers(2, size=n)
    m.size(d=n)
    m.fill(limit=limits, x=x, narrow=np.arange(n), odd=odd)
    m.launch("counted")
    ends, sums = [], []
    for i, (y, limit) in enumerate(zip(x.tolist(), limits.tolist(), strict=True)):
        terms = []
        for k in range(limit):
            y = 0.5 * y + (k + i)
            terms += [y] * int((odd[i] + k) % 2)
        ends.append(y)
        sums.append(Plane("compensated", "f64").total(terms))
    trips = np.maximum(limits, 0)
    m.expect(x=ends - (x + 1), narrow=np.arange(n) + trips / 4, odd=(odd + trips) % 2, sum=sums)


def check_until_one(m, seeds, limits):
    paths = [orbit(n)[:limit] if limit >= 0 else orbit(n) for n, limit in zip(seeds, limits, strict=True)]
    stopped = [i for i, path in enumerate(paths) if len(path) < len(orbit(seeds[i]))]
    steps = np.array([len(path) if n else -1 for n, path in zip(seeds, paths, strict=True)])
    steps[stopped] = -1
    m.fill(limit=limits, longest=-1)
    if stopped:
        m.fault("until_one", "// runs out", stopped[0], "assertion failed")
    else:
        m.launch("until_one")
    visits = np.bincount([value % 7 for path in paths for value in path], minlength=7)
    m.expect(steps=steps, longest=steps.max(), visits=visits)


def test_until_one(m, n):
    check_until_one(m, seed(m, n), [-1] * n)


def test_the_lowest_sample_faults_last(m):
    seeds, limits = seed(m, MANY), [-1] * MANY
    for i in 70, 71, 95, 4000, MANY - 1:
        seeds[i], limits[i] = 871, 170 if i == 70 else 3
    m.fill(seed=seeds)
    check_until_one(m, seeds, limits)


def check_rows(m, n, room):
    rows = [(i, len(orbit(start))) for i, start in enumerate(seed(m, n)) if len(orbit(start)) % 3]
    m.reserve(rows=room)
    if room < len(rows):
        m.overflow("rows_afterwards", "rows", len(rows))
    else:
        m.launch("rows_afterwards")
    m.expect(who=[i for i, _ in rows[:room]], took=[took for _, took in rows[:room]])


def test_rows_keep_their_order(m, n):
    check_rows(m, n, n)


def test_overflow_keeps_the_first_rows(m):
    check_rows(m, MANY, MANY // 2)


def test_with_memory(m, n):
    seeds, steps = seed(m, n), []
    m.fill(steps=[-1] * n)
    m.launch("with_memory")
    for start in seeds:
        seen = [value % 12 for value in [start, *orbit(start)] if value % 2 and start > 1]
        steps.append(-1 if seen.count(7) >= 5 else 100 * seen.count(7) + seen.count(start % 12))
    m.expect(steps=steps)

"""Random values, and contents for members. Fast paths need whole vectors of a kind, so each member draws a pattern."""

import functools
import math

import scalars
from scalars import FORMATS, fit
from syntax import Type

edges = functools.cache(scalars.edges)


def random_value(random, of, tame=False):
    """Mostly small, so that comparisons go both ways. Tame ones are all small and whole."""
    if of.length:
        return [random_value(random, Type(of.scalar), tame) for _ in range(of.length)]
    if tame and of.scalar != "bool":
        return fit(of.scalar, random.randint(-3, 3))
    if of.scalar == "bool" or random.random() < 0.06:
        return random.choice(edges(of.scalar))
    if of.scalar in FORMATS and random.random() < 0.7:
        return fit(of.scalar, random.uniform(-5, 5))
    return fit(of.scalar, random.randint(0 if of.scalar[0] == "u" else -3, 6))


def hard_float(random, of, powers):
    """Any digits, or those that make quotients and roots land on or beside a tie."""
    digits = FORMATS[of][0]
    root = random.getrandbits(digits // 2) | 1 << (digits // 2 - 1)
    near = random.choice([2**digits, root * root << random.randint(0, 1), random.getrandbits(digits) | 1])
    fraction, _ = math.frexp(near + random.randint(-1, 1))
    return fit(of, math.ldexp(fraction, random.randint(*powers)))


def floats(random, of, count):
    digits, smallest, overflow = FORMATS[of]
    centre = random.choice([0, 0, smallest + digits, smallest // 2, overflow // 2, overflow - 3, 31, 63])
    powers = random.choice([(centre - 3, centre + 3), (-30, 30), (smallest, overflow)])
    signs, oddity = random.choice([[1], [1, -1]]), random.choice([0, 0.01, 0.2])
    return [
        random.choice(edges(of)) if random.random() < oddity else random.choice(signs) * hard_float(random, of, powers)
        for _ in range(count)
    ]


def links(random, of, count, extent):
    """Indices below `extent`, except perhaps for a few."""
    start, run = random.choice([0, 0, 1, random.randrange(extent + 1)]), random.choice([2, 5, 16, 40])
    pattern = random.choice(
        [lambda k: start + k] * 4
        + [lambda k: start, lambda k: start + k // run, lambda k: start - k, lambda k: start + 2 * k]
        + [lambda k: start + k % run, lambda k: start + k + k // run, lambda k: random.randrange(extent + 1)]
    )
    wraps = extent and random.random() < 0.85
    found = [pattern(k) % extent if wraps else pattern(k) for k in range(count)]
    for _ in range(random.choice([0, 0, 1, 1, 4]) if count else 0):
        k = random.randrange(count)
        if random.random() < 0.7:  # the ends of a vector may still look consecutive
            found[k], found[k - 1] = found[k - 1], found[k]
        else:
            found[k] = random.choice([-1, extent, found[k] + 2**32, found[k] - 2**31, found[k] - 2**63])
    return [fit(of, index) for index in found]


def keys(random, count):
    buckets = random.choice([6, 6, count // 12 + 1, count // 4 + 1])
    found = random.choice([list, sorted, sorted])(random.randrange(buckets) for _ in range(count))
    for _ in range(random.choice([0, 0, 2]) if count else 0):
        found[random.randrange(count)] = random.choice([random.randrange(buckets), 2**31 - 1])
    return found


def contents(random, generator, name, counts):
    """A member's samples. programs.py says what its name means."""
    member = generator.program.members[name]
    count, of = counts[member.domain], member.type
    tame = generator.tame or member.needs_whole_terms(name)

    def component():
        if "key" in name:
            return keys(random, count)
        if "link" in name:
            return links(random, of.scalar, count, counts[name.split("_")[-1]])
        if name == "g_length":
            return [random.randrange(random.choice([3, 100])) for _ in range(count)]
        if of.scalar in FORMATS and not member.policy and not tame and random.random() < generator.wildness:
            return floats(random, of.scalar, count)
        return [random_value(random, Type(of.scalar), tame) for _ in range(count)]

    return list(map(list, zip(*(component() for _ in range(of.length)), strict=True))) if of.length else component()

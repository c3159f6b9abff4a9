"""Derivatives as truncated Taylor series in whole numbers, which any order of evaluation gets exactly."""

import itertools
import math

ORDER = 3
LARGEST = 2**16
serial = itertools.count()


class UnknownResultError(Exception):
    """The result would depend on an order that the compiler may choose, or would take too long to find."""


class Jet(float):
    """`terms` maps sorted tuples of seeds to coefficients. Those of up to `order` seeds are right."""

    def __new__(cls, value, terms, order, seed=None):
        jet = super().__new__(cls, value)
        jet.terms = {seeds: factor for seeds, factor in terms.items() if factor and 0 < len(seeds) <= order}
        jet.order = order if all(abs(factor) < LARGEST for factor in [value, *jet.terms.values()]) else 0
        jet.seed = seed
        return jet


def detached(x):
    return float(x) if isinstance(x, Jet) else x


def series(x):
    return {(): float(x)} | getattr(x, "terms", {})


def order_of(x):
    return getattr(x, "order", ORDER if abs(x) < LARGEST else 0)


def seeded(x):
    seed = next(serial)
    return Jet(x, series(x) | {(seed,): 1}, order_of(x), seed)


def plus(a, b, sign=1):
    return a | {seeds: a.get(seeds, 0) + sign * factor for seeds, factor in b.items()}


def times(a, b):
    product = {}
    for (left, x), (right, y) in itertools.product(a.items(), b.items()):
        if len(left) + len(right) <= ORDER:
            seeds = tuple(sorted(left + right))
            product[seeds] = product.get(seeds, 0) + x * y
    return product


def negated(x):
    return chain("-", [x], -x)


def chain(op, values, result):
    """Gives the result of an operation its derivatives."""
    if Jet not in map(type, values):
        return result
    if not math.isfinite(result):
        raise UnknownResultError
    a, *others = map(series, values)
    match op:
        case "+" | "-":
            terms = plus(a, others[0], 1 if op == "+" else -1) if others else plus({}, a, -1)
        case "*":
            terms = times(a, others[0])
        case "fma":
            terms = plus(times(a, others[0]), others[1])
        case "abs":
            terms = plus({}, a, (values[0] > 0) - (values[0] < 0))
        case "min" | "max":
            terms = a if values[0] == result else others[0]
        case "cast":
            terms = a
        case _:
            raise UnknownResultError
    return Jet(result, terms, min(map(order_of, values)))


def derivative(y, x):
    if not order_of(y):
        raise UnknownResultError
    terms = {}
    for seeds, factor in series(y).items():
        if x.seed in seeds:
            k = seeds.index(x.seed)
            terms[seeds[:k] + seeds[k + 1 :]] = factor * seeds.count(x.seed)
    return Jet(terms.get((), 0), terms, order_of(y) - 1)

"""What the language's scalar operations mean, in plain Python. An f32 is a float that binary32 holds exactly."""

import itertools
import math
from fractions import Fraction

import numpy as np

INF, NAN = math.inf, math.nan
RANGES = {"i32": (-(2**31), 2**31 - 1), "i64": (-(2**63), 2**63 - 1), "u32": (0, 2**32 - 1), "u64": (0, 2**64 - 1)}
FORMATS = {"f32": (24, -149, 128), "f64": (53, -1074, 1024)}  # digits, smallest power of two, overflow


def width(of):
    return int(of[1:])


def wrap(of, value):
    low, high = RANGES[of]
    return (value - low) % (high - low + 1) + low


def nearest(of, exact):
    """Rounds an integer or Fraction once, to nearest even."""
    digits, smallest, overflow = FORMATS[of]
    size = abs(Fraction(exact))
    power = size.numerator.bit_length() - size.denominator.bit_length()
    power -= size < Fraction(2) ** power
    last = max(power - digits + 1, smallest)
    whole = round(size / Fraction(2) ** last)
    result = INF if whole.bit_length() + last > overflow else math.ldexp(whole, last)
    return -result if exact < 0 else result


def fit(of, value):
    """The result of + - * / or sqrt, given exactly or as f64. Rounding those twice is harmless for f32."""
    if of in RANGES:
        return wrap(of, value)
    return float(np.float32(value) if of == "f32" else value)


def cast(to, value):
    if to == "bool":
        return value != 0
    if not isinstance(value, float):
        return wrap(to, int(value)) if to in RANGES else nearest(to, int(value))
    if to in FORMATS:
        return fit(to, value)
    low, high = RANGES[to]
    return 0 if math.isnan(value) else int(max(low, min(high, value)))


def divide(of, a, b):
    return fit(of, np.float64(a) / b)


def sqrt(of, a):
    return fit(of, np.sqrt(a))


def fma(of, a, b, c):
    if not (math.isfinite(a) and math.isfinite(b)) or a == 0 or b == 0:
        return a * b + c
    return nearest(of, Fraction(a) * Fraction(b) + Fraction(c)) if math.isfinite(c) else c


def extremum(pick, a, b):
    numbers = [x for x in (a, b) if x == x] or [a]
    return pick(numbers, key=lambda x: (x, math.copysign(1, x)))


def shl(of, a, count):
    return wrap(of, a << count) if 0 <= count < width(of) else 0


def shr(of, a, count):
    return a >> (count if 0 <= count < width(of) else 64)


def philox(seed, sample, draw):
    """The low and high 64 bits."""
    word = 2**32
    (k1, k0), (c3, c2), (c1, c0) = (divmod(wrap("u64", value), word) for value in (seed, sample, draw))
    for _ in range(10):
        (high0, low0), (high1, low1) = divmod(0xD2511F53 * c0, word), divmod(0xCD9E8D57 * c2, word)
        c0, c1, c2, c3 = high1 ^ c1 ^ k0, low1, high0 ^ c3 ^ k1, low0
        k0, k1 = (k0 + 0x9E3779B9) % word, (k1 + 0xBB67AE85) % word
    return c0 + c1 * word, c2 + c3 * word


def random_uniform(of, *arguments):
    digits = FORMATS[of][0]
    return (philox(*arguments)[0] >> (64 - digits) | 1) / 2**digits


def edges(of):
    """Values at which operations on the type change their behaviour."""
    if of == "bool":
        return [False, True]
    if of in RANGES:
        sizes = [0, 1, 2, 3, 7, 31, 32, 33, 63, 64, 256, 2**24 + 1, 2**31 - 1, 2**31, 2**32, 2**32 + 1, 2**53 + 1]
        sizes += [2**60 + 2**36 + 1, 2**63 - 1, 2**63, 2**63 + 2**39 + 1, 2**63 + 2**10 + 1, 0x123456789ABCDEF1]
        return sorted({wrap(of, sign * size) for size in sizes for sign in (1, -1)})
    digits, smallest, overflow = FORMATS[of]
    sizes = [0.0, 0.1, 0.5, 1.0, 1.5, 3.0, 1 + 2.0 ** (1 - digits), 2.0**smallest, 2.0 ** (smallest + digits - 1), INF]
    sizes += [math.ldexp(1 - 2.0**-digits, overflow), 2.0**-149 * 1.5, 2.0**31 + 1, 2.0**31 - 0.5, 1 + 2.0**-24]
    sizes += [2.0**power * part for power in (31, 32, 63, 64) for part in (1, 1 - 2.0**-digits)]
    return [sign * size for size in sorted({fit(of, size) for size in sizes}) for sign in (1, -1)] + [NAN]


def edge_pairs(of):
    """Two columns."""
    return tuple(zip(*itertools.product(edges(of), repeat=2), strict=True))


def some_edges(random, of, count):
    values = edges(of)
    return [values[k] for k in random.integers(len(values), size=count)]

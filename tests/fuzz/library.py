"""The built-ins on scalars, each a function of the result's type and the arguments.

Only Aether can give the bits of a function that is not exact, so ROUNDED ones come from library.c, built as $LIBRARY.
For them the targets are compared with each other, and tests/math checks the error.
"""

import ctypes
import functools
import math
import os

import numpy as np
import scalars
from scalars import NAN, cast, divide, extremum, fit, philox, sqrt

ROUNDED = dict.fromkeys(["exp", "exp2", "exp10", "expm1", "log", "log2", "log10", "log1p", "rsqrt_cube", "cbrt"], 1)
ROUNDED |= dict.fromkeys(["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh"], 1)
ROUNDED |= {"atanh": 1, "erf": 1, "erfc": 1, "pow": 2, "hypot": 2, "atan2": 2}  # how many arguments


@functools.cache
def compiled(name, of):
    real = {"f32": ctypes.c_float, "f64": ctypes.c_double}[of]
    address = ctypes.c_void_p.in_dll(ctypes.CDLL(os.environ["LIBRARY"]), f"{name}_for_{of}")
    return ctypes.CFUNCTYPE(real, *[real] * ROUNDED[name])(address.value)


def rounded(name):
    return lambda of, *values: compiled(name, of)(*values)


def exact(function):
    return lambda of, *values: fit(of, function(*values))


def clip(x, low, high):
    return extremum(min, extremum(max, x, low), high) if all(v == v for v in (x, low, high)) else NAN


def round_away(x):
    return math.copysign(np.trunc(x) + np.sign(x) * (abs(x - np.trunc(x)) >= 0.5), x)


def random_normal(of, seed, sample, draw):
    low, high = philox(seed, sample, draw + 2**63)
    radius = sqrt(of, -2 * compiled("log", of)(cast(of, low >> 1 | 1) * 2.0**-63))
    angle = fit(of, cast(of, cast("i64", high)) * fit(of, math.pi * 2.0**-64))
    return fit(of, radius * compiled("sin", of)(angle))


BUILT_INS = {name: rounded(name) for name in ROUNDED}
BUILT_INS |= {name: exact(getattr(np, name)) for name in ("floor", "ceil", "trunc", "rint", "fmod", "remainder")}
BUILT_INS |= {name: getattr(scalars, name) for name in ("sqrt", "fma", "shl", "shr", "random_uniform")}
BUILT_INS |= {
    "/": divide,
    "rsqrt": lambda of, x: divide(of, 1, sqrt(of, x)),
    "min": lambda _, a, b: extremum(min, a, b),
    "max": lambda _, a, b: extremum(max, a, b),
    "clip": exact(clip),
    "round": exact(round_away),
    "copysign": exact(math.copysign),
    "sign": exact(lambda x: (x > 0) - (x < 0)),
    "fdim": exact(lambda a, b: 0 if a <= b else a - b),
    "random_normal": random_normal,
}

import math

import numpy as np
from scalars import INF, edge_pairs

OPTIONS = [[], ["--real", "f32"]]


def real(m):
    return ("f32", np.float32) if "f32" in m.options else ("f64", np.float64)


def test_smooth(m):
    dtype = real(m)[1]
    x, y = m.random.uniform(-1, 1, 45).astype(dtype), m.random.uniform(1, 9, 45).astype(dtype)
    m.size(d=len(x))
    m.fill(x=x, y=y)
    m.launch("smooth_ones")
    a, b = x.astype(np.longdouble), y.astype(np.longdouble)
    columns = [2**a, 10**a, np.expm1(a), np.log(b), np.log2(b), np.log10(b), np.log1p(a), b**a, b**a, 2**a, np.cbrt(a)]
    columns += [np.hypot(a, b), *[np.sin(a), np.cos(a)] * 2, np.tan(a), np.arcsin(a), np.arccos(a), np.arctan(a)]
    columns += [np.arctan2(a, b), np.sinh(a), np.cosh(a), np.tanh(a), np.arcsinh(a), np.arccosh(b), np.arctanh(a)]
    columns += [[*map(math.erf, x)], [*map(math.erfc, x)]]
    m.expect(3, smooth=np.stack(columns, 1).astype(dtype))


def test_exact(m):
    of, dtype = real(m)
    a, b = (np.array(column, dtype) for column in edge_pairs(of))
    high = m.random.choice([-2.5, 2.5, INF, np.nan], len(a)).astype(dtype)
    m.size(d=len(a))
    m.fill(x=a, y=b, z=high)
    m.launch("exact_ones")
    rounded = np.copysign(np.trunc(a) + np.where(abs(a - np.trunc(a)) >= 0.5, np.sign(a), 0), a)
    raised = np.where((a == 0) & (b == 0), a + b, np.maximum(a, b))  # max orders -0 below +0
    columns = [np.floor(a), np.ceil(a), np.trunc(a), rounded, np.rint(a), np.copysign(a, np.where(abs(b) > 0, b, -1))]
    columns += [np.where(a <= b, 0, a - b), (a > 0) * 1 - (a < 0), np.minimum(raised, high), np.fmod(a, b)]
    m.expect(exact=np.stack([*columns, np.remainder(a, b), np.isnan(a), np.isinf(a), np.isfinite(a)], 1))


def test_folded(m):
    m.size(once=1)
    m.launch("constants")
    m.expect(1, folded=[math.sin(1e22), math.log(10), math.sqrt(10), -3 * math.pi / 4, -3, INF])

import math
from fractions import Fraction

import numpy as np
from scalars import INF, NAN

OPTIONS = [["--real", "band"]]
UNDERFLOW = "*ran to the end, but a result underflowed*"
OVERFLOW = "a result overflowed; *"


def each(function, *arrays):
    """The function's exact value, rounded once."""
    return np.array([float(function(*map(Fraction, row))) for row in zip(*(a.tolist() for a in arrays), strict=True)])


def test_constants_and_params(m, n):
    pick = m.random.integers(3, size=n)
    m.size(d=n)
    m.fill(pick=pick)
    m.set(shift=[1e-9, 700.5])
    m.launch("constants")
    square = Fraction(0.1) ** 2
    first = each(lambda w: w * Fraction(1 / 3) + square * Fraction(1e-9), np.array([0.1, -2.5, 1e20])[pick])
    m.expect(1, out=np.stack([first, np.full(n, math.sqrt(2) + float(square * Fraction(700.5)))], 1))


def test_casts(m, n):
    x = m.random.normal(size=n) * 10.0 ** m.random.integers(-3, 18, n)
    whole, narrow = m.random.integers(-(2**40), 2**40, n), m.random.integers(-999, 999, n).astype(np.float32) / 8
    m.size(d=n)
    m.fill(x=x, whole=whole, narrow=narrow, wide=np.full(n, 2.0**-10))
    m.launch("casts")
    m.expect(y=whole + narrow.astype(float) + 2.0**-10, wide=x, narrow=x.astype(np.float32), whole=x.astype(np.int64))


def test_loops_gathers_and_a_cancelling_fma(m, n):
    v = m.random.uniform(0.75, 1, n)
    y = np.where(np.arange(n) % 2, v[0] * v[0], 1.25)
    v = np.where(v > y, v / 2, v)
    v[v > y] /= 2
    pick = np.full(n, min(n - 1, 1))
    m.size(d=n)
    m.fill(x=np.where(2 * v > y, v * 2.0 ** m.random.integers(30, size=n), v), y=y, pick=pick)
    m.launch("halve")
    m.expect(1, out=np.stack([v, each(lambda a, c: a * a - c, v, y[pick])], 1))


def test_early_returns(m):
    m.size(d=4)
    m.fill(x=[-2, 2, 0.1, 7], y=[5] * 4, pick=[1, 1, 1, 0])
    m.launch("returns")
    m.expect(y=[1, 0, 0.1, 5])


def test_functions(m):
    m.size(d=4)
    m.fill(x=[0, 1e22, INF, -2], y=[INF, 0.25, 0, 3])
    m.launch("functions")
    m.expect(1, out=[[1, 0], [0.5232147853951389, 2], [NAN, INF], [-0.4161468365471424, 0.5773502691896257]])


def test_infinities_and_zeros_are_in_range(m):
    m.size(d=7)
    m.fill(x=[1, INF, 0, -1, 0, 1e30, 1e-20], y=[0, 2, 5, INF, 0, 1e-20, 1e30], pick=[1, 1, 1, 1, 1, 0, 0])
    m.launch("quotient")
    m.expect(out=[[INF, 0], [INF, 0], [0, 0], [-0.0, 0], [NAN, 0], [0, 0], [0, 0]])


def test_overflow_is_a_fault(m, n):
    m.size(d=n)
    m.fill(x=np.where(np.arange(n) < n // 2, 1, 1e30), y=np.full(n, 1e-20), pick=np.ones(n, int))
    m.fault("quotient", "// divides", n // 2, OVERFLOW)
    m.fill(wide=np.where(np.arange(n) == n - 1, 1e300, 1))
    m.fault("casts", "// widens", n - 1, OVERFLOW)


def test_underflow_is_gradual_and_reported(m):
    m.size(d=3)
    m.fill(x=[3 * 2.0**-70, 6, 2.0**-90], y=[2.0**70, 3, 2.0**90], pick=[1, 1, 1])
    m.step("launch", "quotient", UNDERFLOW)
    m.expect(out=[[3 * 2.0**-140, 0], [2, 0], [0, 0]])
    m.fill(pick=[0, 1, 0])
    m.launch("quotient")


def test_gravity_at_neptune_in_metres(m):
    mu, r = np.full(2, 1.32712440018e20), np.array([1.496e11, 4.5e12])
    m.size(d=2)
    m.fill(x=mu, y=r)
    m.launch("neptune")
    m.expect(1, out=np.stack([each(lambda a, b: a / b**3, mu, r), np.zeros(2)], 1))
    m.fill(y=[1, 1e13])
    m.fault("neptune", "// cubes", 1, OVERFLOW)


def test_own_planes_fused_and_apart(m, n):
    x, y = m.random.normal(size=n) * 1e20, m.random.integers(1, 1000, n) / 8
    m.size(d=n)
    m.fill(x=x, y=y)
    m.launch("first", "second")
    m.expect(own=y, own_bins=y, own_near=y)
    m.launch("both")
    m.expect(own=y, own_bins=y, own_near=y, out=np.stack([y, y], 1))


def test_scatters_totals_and_rows(m, n):
    """Sums of x need more than 56 bits. Those of y are exact in any order."""
    x, y = m.random.normal(size=n) * 2.0 ** m.random.integers(-9, 9, n), m.random.integers(-999, 999, n) / 8
    pick = m.random.integers(5, size=n)
    m.size(d=n, slots=5)
    m.reserve(rows=n)
    m.fill(x=x, y=y, pick=pick)
    m.launch("spread", "look")
    sums, plain = (np.array([math.fsum(terms[pick == k]) for k in range(5)]) for terms in (x, y))
    m.expect(binned=sums, plain=plain, least=[y[pick == k].min(initial=INF) for k in range(5)])
    m.expect(total=math.fsum(x), rough=y.sum(), most=x.max(), value=x[y > 0])
    m.expect(1, seen=math.fsum(x) - sums, summed=np.stack([sums, plain, np.bincount(pick, minlength=5)], 1))


def test_a_global_total_is_exact(m):
    x = m.random.normal(size=150) * 2.0 ** m.random.integers(-80, 120, 150)
    x = m.random.permutation([*x, *-x, 2.0**-94, 8e37, 8e37, 8e37, -8e37, -8e37, -8e37])
    m.size(d=len(x), slots=1)
    m.fill(x=x)
    m.launch("spread")
    m.expect(total=2.0**-94)
    x[3] = -INF
    m.fill(x=x)
    m.launch("spread")
    m.expect(total=-INF, binned=-INF)


def test_whoever_reads_a_sum_that_overflowed_faults(m):
    """The terms that follow the overflow must not bring the sum back into range."""
    pick = np.arange(300) % 2
    m.size(d=300, slots=2)
    m.fill(x=pick * np.where(np.arange(300) < 200, 8e37, -8e37), y=pick * -8e37, pick=pick)
    m.launch("spread")
    m.fault("resume", "// adds to a sum", 1, OVERFLOW)
    m.fault("peek", "// reads a sum", 1, OVERFLOW)
    m.fault("look", "// reads bins", 0, OVERFLOW)
    m.clear("total")
    m.fault("look", "// reads bins", 1, OVERFLOW)


def test_derivatives(m):
    m.size(d=2)
    m.fill(x=[3, 5e5], y=[4, 12e5])
    m.launch("slopes")
    m.expect(1, out=[[-9 / 125, -12 / 125], [-15 / 2197e10, -36 / 2197e10]])
    m.fill(x=[1e20, 1e-10], y=[0, 1e-10])
    m.fault("slopes", "// pulls", 0, OVERFLOW)
    m.fill(x=[1e19, 1e-11], y=[0, 1e-11])
    m.fault("slopes", "// differentiates", 1, OVERFLOW)

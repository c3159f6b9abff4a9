import math

import numpy as np
from scalars import INF, NAN, nearest


def test_literals(m):
    m.size(d=2)
    m.fill(flag=[True, False], n=[65537, -3])
    m.launch("literals")
    reals = [1, 0.0025, 1, 0.5, 12, 255, 1000, 100, 5e-324, 1.5, 1 / 3, math.pi, -INF, NAN, -0.0]
    reals += [-4, 512, 0.25, 1, -4, 2 + 5 + 2 / 3, math.sqrt(2)]
    wholes = [42, 10, 2**53 + 1, -(2**63), -(2**63), -4, 1, -1, -2, 2**63 - 1, 0, 2**62, 2**40, 1000, -(2**31), 46]
    last = [-28, 2, -(2**63), 0]
    m.expect(reals=[reals] * 2, wholes=[[*wholes, 65536, 65538, *last], [*wholes, -3 * 65536, -1, *last]])
    m.expect(unsigned=[[2**64 - 1, 2**64 - 2, 2**64 - 1, 2**32 - 1]] * 2, truths=[[1, 1, 1, 1, 0, 1, 1]] * 2)


def test_rounding(m, n):
    f32 = np.float32
    x, flag = m.random.normal(size=n).astype(f32), m.random.integers(2, size=n)
    m.size(d=n)
    m.fill(x=x, flag=flag)
    m.launch("rounding")
    columns = [0.1 + 0.2, 2**25 + 4, 1, x * f32(0.1), np.where(flag, 0.1, 1e-45), f32(0.1) * f32(3), 1e20]
    columns += [x * f32(0.7), nearest("f32", 0x1000001000000001)]
    m.expect(singles=np.stack(np.broadcast_arrays(*columns), 1).astype(f32))


def test_folding_equals_running(m):
    m.size(e=1)
    m.fill(given=[0.1, 0.7, -0.07], wide=[1] * 9, narrow=[1] * 9)
    m.launch("folded_minus_run")
    m.expect(wide=[0] * 9, narrow=[0] * 9)


def test_masks_fit_unsigned_types(m):
    m.size(words=1)
    m.fill(word=[0xFFFFFFFF])
    m.launch("masks")
    m.expect(masked=[[0xFFFFFFF8, 0x7FFFFFFF, 0xFFFFFFF0, 0xFFFFFFF9]], long=[2**64 - 8])

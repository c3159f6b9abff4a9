import numpy as np


def test_narrow_types_beside_wide_ones(m, n):
    wide, single = m.random.integers(9, size=(n, 24)), m.random.integers(50, size=n)
    small, flag = m.random.integers(n, size=n), m.random.random(n) < 0.5
    m.size(d=n)
    m.reserve(chosen=n)
    m.fill(wide=wide, single=single, small=small, flag=flag)
    m.launch("step")
    whole = wide.sum(axis=1)
    single = np.where(flag, single + whole, small)
    flag = single > 100
    m.expect(wide=(whole[:, None] - wide) * (wide + 1) * (wide + 2) * (wide + 3))
    m.expect(single=single, flag=flag, largest=single.max())
    m.expect(votes=np.bincount(small, whole, n).astype(int), rank=small[flag], size=single[flag])

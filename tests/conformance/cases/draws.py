import functools

import numpy as np
from scalars import philox, random_uniform

OPTIONS = [[], ["--real", "f32"]]


def test_draws(m, n):
    dtype = np.float32 if "f32" in m.options else np.float64
    uniform = functools.partial(random_uniform, "f32" if "f32" in m.options else "f64")

    def normal(seed, sample, draw):
        low, high = np.array(philox(seed, sample, draw + 2**63), np.uint64)
        u = (low >> np.uint64(1) | np.uint64(1)).astype(dtype) * dtype(2**-63)
        angle = high.astype(np.int64).astype(dtype) * dtype(np.pi * 2**-64)
        return dtype(np.sqrt(-2 * np.log(np.longdouble(u))) * np.sin(np.longdouble(angle)))

    seed = 0xFEDCBA9876543210
    keys, draws = m.random.integers(-(2**63), 2**63, n).tolist(), m.random.integers(-(2**31), 2**31, n).tolist()
    m.size(d=n)
    m.set(seed=seed)
    m.fill(key=keys, draw=draws)
    m.launch("draws")
    m.expect(uniform=[[uniform(seed, i, 0), uniform(keys[i], -i, draws[i]), uniform(7, 8, 9)] for i in range(n)])
    m.expect(4, normal=[normal(seed, *pair) for pair in zip(keys, draws, strict=True)])

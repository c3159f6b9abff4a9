import numpy as np

OPTIONS = [[], ["--real", "f32"]]
WORD, WIDE = 2**32, 2**64


def philox(seed, sample, draw):
    """The low and high 64 bits."""
    (k1, k0), (c3, c2), (c1, c0) = (divmod(value % WIDE, WORD) for value in (seed, sample, draw))
    for _ in range(10):
        (high0, low0), (high1, low1) = divmod(0xD2511F53 * c0, WORD), divmod(0xCD9E8D57 * c2, WORD)
        c0, c1, c2, c3 = high1 ^ c1 ^ k0, low1, high0 ^ c3 ^ k1, low0
        k0, k1 = (k0 + 0x9E3779B9) % WORD, (k1 + 0xBB67AE85) % WORD
    return c0 + c1 * WORD, c2 + c3 * WORD


def test_draws(m, n):
    dtype = np.float32 if "f32" in m.options else np.float64
    bits = np.finfo(dtype).nmant + 1

    def uniform(*arguments):
        return (philox(*arguments)[0] >> (64 - bits) | 1) / 2**bits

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

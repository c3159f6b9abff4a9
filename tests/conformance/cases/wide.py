import numpy as np

PRIMES = np.array([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37])


def fill(m, n):
    """Small whole numbers, so that every result is exact."""
    (a, b), (wave, spare) = m.random.integers(-9, 9, (2, n, 10, 10)), m.random.integers(-9, 9, (2, n, 70))
    k = m.random.integers(4, size=n)
    m.size(d=n)
    m.fill(a=a, b=b, wave=wave, spare=spare, k=k)
    return a, b, wave, spare, k


def test_rolled(m, n):
    a, b, wave, spare, k = fill(m, n)
    m.launch("square", "powers", "exchange")
    m.expect(b=np.where(k[:, None, None] != 1, a @ b @ a, b), wave=spare)
    m.expect(spare=np.where(k[:, None] > 0, 2.0**wave, spare))


def test_passed(m, n):
    a, _, _, spare, k = fill(m, n)
    m.set(weights=np.arange(12) / 4)
    m.launch("pick")
    own = np.arange(n)
    m.expect(picked=np.stack([PRIMES[k + 1], k / 4, spare[own, 5 + k], a[own, 2, k]], 1), bits=2**k + PRIMES[k] // 2)

import math

import numpy as np


def collatz(n):
    return 0 if n == 1 else 1 + collatz(3 * n + 1 if n % 2 else n // 2)


def skipping(n):
    total = 0
    for k in range(n - 5, 2 * n):
        if k % 3 and total <= 60:
            total += k
    return total


def unrolled(n):
    total = 0
    for k in range(4):
        if n in (k + 4, k + 8):
            return total if n == k + 4 else -total
        if k != n:
            total = 5 * total + k + 1
    return total


def everything(n):
    ladder = 10 if n < 3 else 30 if n >= 9 else 20 if n % 2 else -1
    factors = next((100 * a + b for a in range(2, n) for b in range(2, a + 1) if a * b == n), 0)
    fibonacci = round(((1 + 5**0.5) / 2) ** n / 5**0.5)
    scopes, near_the_top = 2 * n + 2 if n > 4 else n, n + 100 * max(4 - n, 0)
    return [ladder, collatz(n + 1), skipping(n), unrolled(n), factors, math.isqrt(n), fibonacci, scopes, near_the_top]


def test_per_sample(m, n):
    given = m.random.integers(30, size=n).tolist()
    m.size(d=n)
    m.fill(n=given)
    m.launch("per_sample")
    m.expect(results=[everything(value) for value in given])


def test_uniform(m):
    m.size(d=3)
    for shared in range(30):
        m.set(shared=shared)
        m.launch("uniform")
        m.expect(results=[everything(shared)] * 3)


def test_leaving_a_kernel(m, n):
    given = m.random.integers(12, size=n)
    m.size(d=n)
    m.fill(n=given, marks=np.full((n, 3), 50))
    m.set(shared=3)
    m.launch("leaving")
    m.expect(marks=[[1, 50, 50] if k < 3 else [1, 50 + min(k, 8), 1 if k < 8 else 50] for k in given])


def test_untaken(m, n):
    x = m.random.integers(-2, 9, n) * 1.0
    m.size(d=n)
    m.fill(x=x)
    m.launch("untaken")
    m.expect(x=np.where(x >= 0, np.sqrt(x), np.where(x < -1, -0.0, 5)))

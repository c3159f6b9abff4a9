"""Expected values are closed forms. They are exact, and one ULP only allows a zero either sign."""

import numpy as np


def launched(m, kernel, count):
    x, n = m.random.choice([-4, -0.25, 0, 0.25, 1, 16], count), m.random.integers(6, size=count)
    m.size(d=count)
    m.fill(at=x, n=n)
    m.launch(kernel)
    return x, n


def columns(*values):
    return np.stack(np.broadcast_arrays(*values), 1).astype(float)


def test_names(m, n):
    x, _ = launched(m, "names", n)
    m.expect(1, named=columns(x * x, x * x, 12 * x, 18, 3 * x * x, x))


def test_an_untaken_branch_leaves_no_nan(m, n):
    x, _ = launched(m, "branches", n)
    root, up, down = np.sqrt(abs(x)), x > 0, x < 0
    scalars = np.where(up, 0.5 / root, 5), np.select([up, down], [-0.5 / root**3, 2 * x - 0.5 / root]), 1
    chosen = np.where(up, 0.5 / root, 0), np.where(down, -0.25 / x**2, 0), np.select([up, down], [root, 0.5 / x], 1)
    m.expect(1, branched=columns(*scalars, *chosen, np.where(up, 0.5 / root, 3), np.where(up, 0.5 / root, 3), 0.5))


def test_loops(m, n):
    x, k = launched(m, "loops", n)
    doublings = np.maximum(np.floor(np.log2(100 / (x * x + 1))) + 1, 0)
    power = k * x ** np.maximum(k - 1, 0)
    m.expect(1, looped=columns(power, 7 * (k >= 3), 2 * x * 2**doublings, 10 * x * (k > 0), 2 * (n * x - x.sum())))


def test_arrays(m, n):
    x, k = launched(m, "arrays", n)
    table = np.select([k == 1, k == 2], [3, 4 * (k + 100) * x], 2 * (k + 100) * x + 3)
    total = np.choose(k % 3, [4 * x, 1 + 3 * x * x, 5 + 2 * x])
    m.expect(1, indexed=columns(table, np.choose(k % 3, [2 * x, 0, 1]), total))


def test_derivatives_of_derivatives(m, n):
    x, k = launched(m, "again", n)
    m.expect(1, nested=columns(6 * x, 60 * x * x, 1, k * (k - 1) * x ** np.maximum(k - 2, 0), 2 * x))
    m.expect(1, hessian=columns(24 * x, 12 * x * x, 12 * x * x, 2 * x**3))

"""Expected values are mpmath's numerical derivatives of the functions themselves."""

import mpmath as mp
import numpy as np

OPTIONS = [[], ["--real", "f32"]]
mp.mp.dps = 60

OF_X, OF_Y = 0, 1
UNARY = [(mp.exp, OF_X), (lambda x: 2**x, OF_X), (lambda x: 10**x, OF_X), (mp.expm1, OF_X), (mp.log, OF_Y)]
UNARY += [(lambda y: mp.log(y, 2), OF_Y), (mp.log10, OF_Y), (mp.log1p, OF_X), (mp.sqrt, OF_Y)]
UNARY += [(lambda y: y**-0.5, OF_Y), (lambda y: y**-1.5, OF_Y), (lambda x: mp.sign(x) * mp.cbrt(abs(x)), OF_X)]
UNARY += [(f, OF_X) for f in (mp.sin, mp.cos, mp.tan, mp.asin, mp.acos, mp.atan, mp.sinh, mp.cosh, mp.tanh, mp.asinh)]
UNARY += [(mp.acosh, OF_Y), (mp.atanh, OF_X), (mp.erf, OF_X), (mp.erfc, OF_X)]
BINARY = [lambda x, y: y**x, mp.hypot, mp.atan2, lambda x, y: x / y**3, lambda x, y: 135 * x / y**3]


def trunc(x):
    return mp.mpf(int(x))


def piecewise(x, y):
    values = [-x, x - y, x * y - y * y, y - x * y, x * y + x, abs(x), min(x, y), max(x, y), abs(x) * mp.sign(y)]
    values += [max(x - y, 0), min(max(x, -1), y), max(y, x), x - y * trunc(x / y), x % y]
    return [*values, mp.floor(x) + mp.ceil(x) + trunc(y), mp.nint(x) + mp.nint(y), mp.sign(x) * y, trunc(y) * x, x]


def slopes(function, at):
    """A row for each of the function's values."""
    at, step = np.array([mp.mpf(float(x)) for x in at]), mp.mpf(2) ** -60
    columns = [np.subtract(function(*at + axis), function(*at - axis)) / (2 * step) for axis in step * np.eye(len(at))]
    return np.array(columns, float).T


def dtype(m):
    return np.float32 if "f32" in m.options else np.float64


def test_smooth(m):
    given = m.random.uniform([-1, 1], [1, 9], (21, 2))
    given[:3] = [1 - 1e-6, 1 + 1e-6], [-1 + 1e-6, 50], [1e-6, 1.5]  # where careless formulas cancel
    given = given.astype(dtype(m))
    m.size(d=len(given))
    m.fill(given=given)
    m.launch("smooth")
    unary = [[slopes(function, [row[argument]])[0] for function, argument in UNARY] for row in given]
    m.expect(6, unary=np.array(unary, dtype(m)))
    m.expect(6, binary=np.array([[slopes(function, row) for function in BINARY] for row in given], dtype(m)))


def test_piecewise(m):
    given = [[x, y] for x in (-7.375, -0.625, 0.375, 5.125) for y in (-2.25, 0.75, 3.25)]
    m.size(d=len(given))
    m.fill(given=given)
    m.launch("exact")
    m.expect(1, piecewise=[slopes(piecewise, row) for row in given])


def of_vector(v, w):
    length, q = mp.sqrt(v @ v), 27 / (v @ v) ** 3
    return [v @ w[0], v @ v, v.sum(), length, *np.cross(v, w[0]), *w @ v, v[1] / length, v[0] * v[2], q**2 - q]


def of_matrix(*entries):
    w = mp.matrix(np.reshape(entries, (3, 3)).tolist())
    return [sum(entries[::4]), mp.det(w), w.T[0, 1], (w * w)[0, 1], (w**-1)[0, 1]]


def test_vectors(m):
    vectors = [[2.0, 3.0, 6.0], [-1.5, 0.25, 4.0]]
    matrices = np.array([[[4, 1, -2], [3, 7, 1], [2, -1, 5]], [[1, 2, 3], [-4, 5, 6], [7, -8, 9]]], float)
    m.size(d=2)
    m.fill(u=vectors, w=matrices)
    m.launch("vectors")
    by_vector = [slopes(lambda *v, w=w: of_vector(np.array(v), w), v) for v, w in zip(vectors, matrices, strict=True)]
    m.expect(6, of_vectors=np.array(by_vector, dtype(m)))
    by_matrix = [slopes(of_matrix, w.ravel()) for w in matrices]
    m.expect(32, of_matrices=np.array(by_matrix, dtype(m)))  # the quotient rule cancels a few bits of the inverse

import numpy as np
from scalars import FORMATS, INF, NAN, divide, edge_pairs, extremum, fit, fma, some_edges, sqrt


def results(of, x, y, z):
    low, high = extremum(min, x, y), extremum(max, x, y)
    exact = [x + y, x - y, x * y, divide(of, x, y), -x, abs(x), low, high, low, high, sqrt(of, x), fma(of, x, y, z)]
    return [fit(of, value) for value in [*exact, x * x, divide(of, 1, x)]]


def trivial(of, x):
    exact = [x + 0, x - 0, 0 - x, x * 0, x, x / 3, x / 4, x - x, divide(of, x, x)]
    return [fit(of, value) for value in [*exact, extremum(max, x, 0.0), extremum(min, 1.0, x), 1.0]]


def test_operations(m):
    for of in FORMATS:
        a, b = edge_pairs(of)
        c = some_edges(m.random, of, len(a))
        c[::3] = [fit(of, -x * y) for x, y in zip(a[::3], b[::3], strict=True)]  # leaves the product's error
        rows = list(zip(a, b, c, strict=True))
        m.size(**{f"{of}s": len(a)})
        m.fill(**{f"{of}s.a": a, f"{of}s.b": b, f"{of}s.c": c})
        m.launch(f"on_{of}")
        order = [[x == y, x != y, x < y, x <= y, x > y, x >= y, x == x, not x < y] for x, y, _ in rows]
        m.expect(**{f"{of}s.results": [results(of, *row) for row in rows], f"{of}s.order": order})
        m.expect(**{f"{of}s.trivial": [trivial(of, x) for x in a]})


def test_functions(m):
    """Only that each is the function meant: tests/math has the error bounds."""
    for of, dtype in ("f32", np.float32), ("f64", np.float64):
        a = np.array([0, -INF, INF, NAN, -1000, 1000, *m.random.uniform(-80, 80, 95)], dtype)
        b = np.array([0, -1, INF, NAN, 4, 1, *10 ** m.random.uniform(-20, 20, 95)], dtype)
        m.size(**{f"{of}s": len(a)})
        m.fill(**{f"{of}s.a": a, f"{of}s.b": b})
        m.launch(f"functions_{of}")
        x, y = a.astype(np.longdouble), b.astype(np.longdouble)
        m.expect(
            3, **{f"{of}s.functions": np.stack([np.exp(x), 1 / np.sqrt(y), 1 / (y * np.sqrt(y))], 1).astype(dtype)}
        )


def test_logic(m, n):
    p, q = m.random.integers(2, size=(2, n)).astype(bool)
    m.size(bools=n)
    m.fill(p=p * m.random.choice([1, 2, 128, 255], n), q=q)  # any byte but 0 is true
    m.launch("on_bool")
    m.expect(logic=np.stack([p & q, p | q, ~p, p == q, p != q, q | ~p, p], 1))

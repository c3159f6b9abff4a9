import numpy as np
from policies import Plane
from scalars import INF, NAN, fit, wrap

HARD = [[1e16, 1, -1e16, 1], [INF, 1, 2, 3], [INF, -INF, 1, 1], [1, NAN, 1, 1], [1e308, 1e308, 1, 1], [5e-324] * 4]


def total(of, terms):
    return Plane("compensated", of).total(terms)


def fill(m, n):
    x = (m.random.normal(size=(n, 4)) * 10.0 ** m.random.integers(-9, 9, (n, 4))).tolist()
    x[: len(HARD)] = [[float(value) for value in row] for row in HARD[:n]]
    m.size(d=n, steps=4)
    m.fill(x=x)
    return x


def expect_sums(m, x):
    events = [sum(not value < 0 for value in row) for row in x]
    three = [[total("f32", [fit("f32", -fit("f32", value) * k) for value in row]) for k in (1, 2, 4)] for row in x]
    m.expect(one=[total("f64", row) for row in x], many=[[0] * 64 + [total("f64", row)] for row in x], three=three)
    m.expect(square=[[0, 0] + [Plane("serialized", "f64").total(row)] * 2 for row in x])
    m.expect(events=events, flags=[[wrap("u64", -k), wrap("u64", -2 * k)] for k in events])


def test_terms_alone_then_fused(m, n):
    x = fill(m, n)
    m.launch("first", "rest")
    expect_sums(m, x)
    m.launch("fused")
    expect_sums(m, [row * 2 for row in x])
    for plane in "one", "three", "square", "many", "events", "flags":
        m.clear(plane)
    m.launch("fused")
    expect_sums(m, x)


def test_seeding_reading_and_clearing(m, n):
    m.size(d=n, steps=2)
    m.fill(x=[[1, -1e16, 0, 0]] * n, one=[1e16] * n, three=[[3, 3, 3]] * n, events=[7] * n)
    m.launch("fused", "restart")
    odd = np.arange(n) % 2
    big = fit("f32", 1e16)
    m.expect(seen=[[1, k, k + 1] for k in odd], one=odd + 1, events=8 * odd)
    m.expect(three=[[big, 2 * big * k, 4 * big] for k in odd], many=[[0] * 64 + [-1e16 if k else 0] for k in odd])

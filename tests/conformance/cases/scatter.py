"""The inputs make every total independent of the order of its terms."""

from collections import namedtuple

from policies import Plane
from scalars import INF, NAN, fit, wrap

Row = namedtuple("Row", "to x n")
EXACT = Plane("reproducible", "f64")


def fill(m, count, slots, in_order=False, specials=()):
    to = m.random.integers(slots, size=count).tolist()
    x = (m.random.uniform(1, 2, count) * m.random.choice([-1e6, -1, 1e-3, 1, 1e6], count)).tolist()
    x[: len(specials)] = specials[:count]
    rows = [*map(Row, sorted(to) if in_order else to, x, m.random.integers(-2, 10, count).tolist())]
    m.size(d=count, slots=slots)
    m.fill(to=[r.to for r in rows], x=x, n=[r.n for r in rows], big=2.0**60 * m.random.integers(-9, 9, count))
    return rows


def expect_slots(m, rows, slots):
    groups = [[] for _ in range(slots)]
    for r in rows:
        groups[r.to] += [r] * (r.n != 0)

    def totals(policy, scalar, term):
        return [Plane(policy, scalar).total(map(term, group)) for group in groups]

    m.expect(careful=[[k * sum(r.n for r in group) for k in (1, 2, 3)] for group in groups])
    m.expect(exact=totals("reproducible", "f64", lambda r: r.x), low=totals("min", "f64", lambda r: r.x))
    halves = [totals("reproducible", "f32", lambda r, k=k: -fit("f32", r.x) if r.n % 2 == k else 0.0) for k in (0, 1)]
    m.expect(exact32=list(zip(*halves, strict=True)), plain=totals("atomic", "f32", lambda r: r.n % 3 / 2))
    m.expect(hits=[*map(len, groups)], bits=[wrap("u64", -sum(r.n for r in rows))] * 2 + [0] * (2 * slots - 2))
    m.expect(high=totals("max", "i32", lambda r: r.n), seen=totals("any", "bool", lambda r: r.n > 7))
    m.expect(closest=totals("min_abs", "f32", lambda r: fit("f32", r.x)))


def test_scatter(m, n):
    """From one crowded slot to many that are mostly missed."""
    for slots, in_order in (1, False), (7, False), (7, True), (700, False):
        m.size(slots=0)
        rows = fill(m, n, slots, in_order)
        m.launch("spread")
        expect_slots(m, rows, slots)
        m.launch("spread")
        expect_slots(m, rows * 2, slots)


def test_many_samples(m):
    rows = fill(m, 3001, 2000)
    m.launch("spread")
    expect_slots(m, rows, 2000)


def test_infinities_and_nans(m):
    rows = fill(m, 40, 5, specials=[INF, -INF, NAN, INF, -0.0, 0.0, INF])
    m.launch("spread")
    expect_slots(m, rows, 5)


def test_a_stopped_sample_adds_no_more(m, n):
    rows = fill(m, n, 7)
    bad = n // 2
    m.fill(to=[7 if i == bad else r.to for i, r in enumerate(rows)], n=[r.n or 1 for r in rows])
    m.fault("spread", "// first at the slot", bad, "index 7 is outside 'slots' (0 to 6)")
    expect_slots(m, [r._replace(n=r.n or 1) for i, r in enumerate(rows) if i != bad], 7)


def test_globals(m, n):
    m.launch("reduce")
    m.expect(all_exact=0, all_low=2**32 - 1, all_high=[-INF] * 2, all_seen=False)
    rows = fill(m, n, 1, specials=[1e300, 1e-300, -1e300])
    m.fill(all_careful=5, all_exact=0.1)
    m.launch("reduce")
    x, whole = [r.x for r in rows], [r.n for r in rows]
    m.expect(all_careful=5 + sum(whole), all_exact=EXACT.total(x, 0.1), all_hits=[0, *map(whole.count, range(1, 12))])
    m.expect(all_low=min(k % 2**32 for k in whole), all_high=[fit("f32", max(x)), fit("f32", -min(x))])
    m.expect(all_seen=max(whole) > 7)


def test_kernels_read_and_clear(m):
    m.size(d=2, slots=2)
    m.fill(to=[0, 1], x=[3, -0.5], n=[8, 9], closest=[-9, -0.25], exact=[1, 1], low=[2, 2])
    m.launch("spread", "reduce", "deliver")
    m.expect(copy=[[16, 4, 2, -3, 2.5], [18, 0.5, -0.5, -0.25, 2.5]])
    m.expect(exact=[0, 0.5], low=[INF, -0.5], high=[-(2**31), 9], closest=[INF, -0.25], seen=[False, True])


def test_own_sample(m, n):
    rows = fill(m, n, 1)
    m.fill(own_closest=[-1.5] * n)
    m.launch("own")
    groups = [[rows[(i + k) % n] for k in range(3)] for i in range(n)]
    m.expect(own_exact=[EXACT.total(r.x for r in group) for group in groups])
    m.expect(
        own_low=[min(r.n for r in group) for group in groups], own_high=[max(r.x for r in group) for group in groups]
    )
    m.expect(own_closest=[-min(1.5, *(abs(r.x) for r in group)) for group in groups])
    m.expect(own_seen=[[a.n > 7 or c.n > 7, b.n > 7] for a, b, c in groups])

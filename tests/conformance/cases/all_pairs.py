import numpy as np

OPTIONS = [["--fma", "off"]]
EDGES = (0, 1, 2, 3, 4, 5, 255, 256, 257, 513)  # of the stages that run ahead, and of tiles


def in_order(terms, shape):
    return sum(terms, np.zeros(shape))


def fill(m, probes, sources):
    at, place = m.random.normal(size=(probes, 2)), m.random.normal(size=(sources, 2))
    mass = m.random.random(sources)
    m.size(probes=probes, sources=sources)
    m.fill(at=at, place=place, mass=mass, found=[-1] * probes)
    return at, place, mass


def squared(d):
    return d[:, 0] * d[:, 0] + d[:, 1] * d[:, 1]


def test_gravity(m, n):
    for sources in EDGES:
        at, place, mass = fill(m, n, sources)
        pulls = []
        for d, weight in zip(place[:, None] - at, mass, strict=True):
            r2 = squared(d) + 0.25
            pulls.append((weight * (1 / (r2 * np.sqrt(r2))))[:, None] * d)
        m.clear("pull")
        m.launch("gravity")
        m.expect(pull=in_order(pulls, (n, 2)))


def test_a_sample_leaves_itself_out(m):
    for n in EDGES:
        at, _, _ = fill(m, n, 0)
        reach = m.random.random(n)
        m.fill(reach=reach)
        m.launch("among_themselves")
        terms = (np.where(np.arange(n) == j, 0, reach[j] / np.sqrt(squared(at[j] - at))) for j in range(n))
        m.expect(found=in_order(terms, n))


def test_ranges_and_extreme_roots(m, n):
    for sources, first in [*((count, 0) for count in EDGES), (0, 7), (6, 5), (6, 6), (6, 2**40), (300, 41)]:
        _, _, mass = fill(m, n, sources)
        links = m.random.permutation(sources)
        reach = m.random.choice([-1, 1, 3, 1e-310, 1e300, np.inf], n, p=[0.2, 0.37, 0.4, 0.01, 0.01, 0.01])
        m.fill(next=links, reach=reach)
        m.set(first=first)
        m.launch("from_first")
        factors = [*mass[links[first:]], *range(first, sources)]
        m.expect(found=np.where(reach > 0, in_order((np.sqrt(factor * reach) for factor in factors), n), -1))


def test_a_fault_in_a_late_iteration(m, n):
    fill(m, n, 300)
    m.fill(next=[0] * 299 + [300], reach=np.arange(n) >= n // 2)
    m.set(first=0)
    m.fault("from_first", "// follows a link", n // 2, "index 300 is outside 'sources' (0 to 299)")
    m.expect(found=[-1] * n)


def test_leaving_early(m, n):
    _, _, mass = fill(m, n, 700)
    reach, totals = m.random.uniform(0, 400, n), np.cumsum(mass)
    m.fill(reach=reach)
    m.launch("until_full")
    m.expect(found=totals[np.minimum(np.searchsorted(totals, reach, "right"), 699)])

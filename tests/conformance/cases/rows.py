from scalars import INF


def fill(m, count):
    n = m.random.integers(6, size=count).tolist()
    n[-1] = 5
    m.size(d=count)
    m.fill(n=n)
    return n


def hits_of(n, times=1):
    return [(i, k) for i, k in enumerate(n) if k > 2 for _ in range(times)]


def pairs_of(n, before=0):
    return [(i, k) for i, count in enumerate(n) for k in [before, *(k for k in range(min(count, 40)) if k != 2)]]


def expect_hits(m, hits):
    m.expect(who=[i for i, _ in hits], place=[[k, 0.5] for _, k in hits], odd=[k % 2 for _, k in hits])


def expect_pairs(m, pairs):
    m.expect(a=[a for a, _ in pairs], b=[b for _, b in pairs], nearest=[INF] * len(pairs))


def test_order(m, n):
    given = fill(m, n)
    m.reserve(hits=3 * n, pairs=12 * n)
    m.launch("single", "several", "both")
    expect_hits(m, hits_of(given) + hits_of(given, 2))
    expect_pairs(m, pairs_of(given) + pairs_of(given, len(pairs_of(given))))


def test_many_samples(m):
    given = fill(m, 20_011)
    m.reserve(hits=40_022, pairs=100_055)
    m.launch("both")
    m.expect(who=[i for i, _ in hits_of(given, 2)], b=[b for _, b in pairs_of(given)])


def test_overflow_keeps_the_first_rows(m, n):
    given = fill(m, n)
    hits, pairs = hits_of(given), pairs_of(given)
    m.reserve(hits=len(hits), pairs=len(pairs) // 2)
    m.launch("single")
    m.overflow("single", "hits", 2 * len(hits))
    m.overflow("several", "pairs", len(pairs))
    expect_hits(m, hits)
    expect_pairs(m, pairs[: len(pairs) // 2])


def test_a_stopped_sample_keeps_its_earlier_rows(m, n):
    given = fill(m, n)
    given[n // 2] = 50
    m.fill(n=given)
    m.reserve(pairs=6 * n + 50)
    m.fault("several", "// too many", n // 2, "assertion failed")
    expect_pairs(m, pairs_of(given))


def test_appending_to_the_launchs_own_domain(m, n):
    pairs = list(enumerate(m.random.integers(3, size=n).tolist()))
    m.size(pairs=n)
    m.reserve(pairs=2 * n)
    m.fill(a=[a for a, _ in pairs], b=[b for _, b in pairs])
    m.launch("split")
    expect_pairs(m, [(a, b + 100) for a, b in pairs] + [(-a, 1) for a, b in pairs if b == 1])


def test_unordered_rows_all_arrive(m, n):
    given = fill(m, n)
    m.reserve(bag=sum(given))
    m.launch("toss", "tally")
    m.expect(found=[k * (k + 1) // 2 for k in given])


def test_unordered_rows_from_divergent_branches_reach_their_own_domains(m, n):
    dealt = [(i, k) for i, count in enumerate(fill(m, n)) for k in range(count)]
    bag = [(i, k) for i, k in dealt if (i + k) % 3 == 0]
    m.reserve(bag=len(dealt), sack=len(dealt))
    m.launch("deal")
    m.expect_rows(owner=[i for i, _ in bag], weight=[k for _, k in bag])
    m.expect_rows(ticket=[10 * i + k for i, k in dealt if (i + k) % 3])

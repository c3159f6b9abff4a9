import math


def test_each_way_to_change_something(m, n):
    trips = m.random.integers(9, size=n).tolist()
    m.size(d=n)
    m.fill(n=trips)
    m.launch("through_terms", "through_loops", "only_cleared", "differentiated")
    passed = [[k for k in range(t) if k != 2] for t in trips]
    m.expect(
        called=[sum(ks) for ks in passed],
        top=[[max((k * (5 - k) for k in ks if k % 2 == odd), default=-(2**63)) for odd in (0, 1)] for ks in passed],
        seen=[[1 + math.comb(t, 2), math.comb(t, 3), 2**t - 1] for t in trips],
        cleared=[int(t < 4) for t in trips],
        slope=[(t - 1) * 2**t + 1 for t in trips],
    )

import numpy as np


def numbered(m, n):
    m.size(d=n)
    m.fill(u=np.arange(n), v=[-1] * n)
    return np.arange(n)


def test_clamping(m, n):
    i = numbered(m, n)
    m.launch("clamped")
    m.expect(v=np.maximum(i - 2, 0) + 1000 * np.minimum(i + 3, n - 1))


def test_distances_of_any_size(m, n):
    numbered(m, n)
    for far in 0, 1, -40, n // 2, n - 1, n, -n, 3 * n + 2, 2**61, 2**63 - 100, -(2**63):
        sums = [(i + far + 2**63) % 2**64 - 2**63 for i in range(n)]
        m.set(far=far)
        m.launch("wrapped")
        m.expect(v=[(i - 1) % n + 1000 * (sums[i] % n) for i in range(n)])
        m.launch("marked")
        m.expect(v=[1 if i == 5 else 2 if sums[i] <= 3 else 3 if sums[i] == n else 4 for i in range(n)])


def test_each_inner_sample_runs_once(m, n):
    i = numbered(m, n)
    m.launch("inner")
    inner = (i >= 1) & (i < n - 2)
    m.expect(v=np.where(inner, i - 1 + 1000 * (i + 2), -1), runs=inner)


def test_reading_past_either_end(m):
    for far, lowest, index in (1, 202, 203), (70, 133, 203), (-1, 0, -1), (2**63 - 1, 0, 2**63 - 1):
        i = numbered(m, 203)
        m.set(far=far)
        m.fault("shifted", "// shifts", lowest, f"index {index} is outside 'd' (0 to 202)")
        m.expect(v=[k + far if 0 <= k + far < 203 else -1 for k in i.tolist()])


def test_a_shorter_domain(m):
    i = numbered(m, 203)
    m.size(shorter=101)
    m.fill(w=np.arange(101))
    m.fault("across", "// crosses", 101, "index 101 is outside 'shorter' (0 to 100)")
    m.expect(v=np.where(i < 101, i, -1))


def test_a_total_is_read_before_it_is_cleared(m, n):
    m.size(points=n)
    m.launch("press", "drain")
    m.expect(seen=[2] * n, load=[0] * n)


def test_no_stale_packed_copy(m):
    at, place = m.random.integers(203, size=203), m.random.integers(99, size=(203, 3))
    at[0] = 0
    m.size(points=203)
    m.fill(at=at, place=place)
    m.launch(*["together"] * 40, "move", "apart")  # often enough to pay for a copy
    m.expect(seen=place[at, 0] + place[at, 1] + 2)

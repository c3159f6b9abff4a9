import math

import numpy as np
from policies import Plane

LENGTHS = [2100, 0, 1, 2, 7, 31, 32, 33, 64, 129, 257, 1024, 1025]
BINS = 5


def shared(size, terms, of=np.float64):
    """Lane g sums terms g, g + size, ...; then the upper half of the lanes is added to the lower, again and again."""
    shares = np.zeros(size, of)
    for first in range(0, len(terms), size):
        row = terms[first : first + size]
        shares[: len(row)] += row.astype(of)
    while len(shares) > 1:
        shares = shares[: len(shares) // 2] + shares[len(shares) // 2 :]
    return shares[0]


def fill(m, lengths, terms):
    x = m.random.normal(size=len(lengths))
    w, slot = m.random.normal(size=terms) * 10.0 ** m.random.integers(-2, 3, terms), m.random.integers(BINS, size=terms)
    m.size(d=len(lengths), terms=terms, bins=BINS)
    m.fill(n=lengths, x=x, w=w, slot=slot)
    return x, w, slot


def test_small_groups(m, n):
    lengths = m.random.integers(-2, 70, n)
    x, w, _ = fill(m, lengths, 77)
    m.launch("small")
    parts = [w[: max(length, 0)] for length in lengths]
    sums = [
        [shared(2, part), shared(8, -part[3:]), shared(32, np.where(w > own, 0, w))]
        for part, own in zip(parts, x, strict=True)
    ]
    m.expect(found=x[:, None] + sums, narrow=[np.float32(1) + shared(8, part[3:], np.float32) for part in parts])


def test_large_groups(m):
    x, w, _ = fill(m, LENGTHS, max(LENGTHS))
    m.launch("large")
    m.expect(found=x[:, None] + [[shared(size, w[:length]) for size in (128, 256, 1024)] for length in LENGTHS])


def test_every_policy(m, n):
    lengths = m.random.integers(50, size=n)
    x, w, slot = fill(m, lengths, 50)
    m.fill(paired=x, plain=x, events=[3] * n, nearest=[-1] * n)
    m.launch("policies")
    parts = [w[:length].tolist() for length in lengths]
    totals = [math.fsum([own, *part]) for part, own in zip(parts, x, strict=True)]
    m.expect(paired=totals, plain=x + [shared(16, w[:length]) for length in lengths])
    m.expect(events=[3 + slot[:length].sum() for length in lengths])
    m.expect(low=[Plane("min", "f64").total(part) for part in parts])
    m.expect(high=[Plane("max", "i64").total(slot[:length].tolist()) for length in lengths])
    m.expect(nearest=[Plane("min_abs", "f64").total(part, -1.0) for part in parts])
    m.expect(hit=[any(term > own for term in part) for part, own in zip(parts, x, strict=True)])


def rows_of(lengths, slot, stopped=()):
    """An iteration with a slot out of range does nothing, and its sample stops after the loop."""
    rows = []
    for i, length in enumerate(lengths):
        rows += [(i, -1), *((i, 10 * j + copy) for j in range(length) if slot[j] < BINS for copy in range(slot[j] % 3))]
        rows += [(i, -2)] * (i not in stopped)
    return rows


def expect_rows(m, rows):
    m.expect(who=[who for who, _ in rows], which=[which for _, which in rows])


def test_scatters(m, n):
    lengths = m.random.integers(140, size=n)
    x, w, slot = fill(m, lengths, 140)
    visits = np.concatenate([np.arange(length) for length in lengths])
    m.reserve(bag=len(visits))
    m.launch("scatters", "count_bag")
    m.expect(tally=[11] * n, overall=math.fsum([*x, *w[visits]]), filled=np.bincount(slot[visits], minlength=BINS))
    m.expect(mass=[math.fsum(w[visits][slot[visits] == k]) for k in range(BINS)])
    m.expect(events=[np.count_nonzero(slot[:length] == 0) for length in lengths])


def test_rows_in_order(m, n):
    lengths = m.random.integers(140, size=n)
    _, w, slot = fill(m, lengths, 140)
    rows = rows_of(lengths, slot)
    m.reserve(rows=len(rows))
    m.launch("in_order")
    expect_rows(m, rows)
    m.expect(tally=[11] * n, exact=[math.fsum(w[:length]) for length in lengths])


def test_overflow_keeps_the_first_rows(m):
    _, _, slot = fill(m, [140] * 5, 140)
    rows = rows_of([140] * 5, slot)
    m.reserve(rows=len(rows) // 2)
    m.overflow("in_order", "rows", len(rows))
    expect_rows(m, rows[: len(rows) // 2])


def test_a_fault_is_the_lowest_lanes_first(m):
    lengths = [20, 39, 200, 5, 41, 30]
    _, _, slot = fill(m, lengths, 200)
    slot[[40, 64 + 9, 128 + 9]] = 100, 101, 102
    m.fill(slot=slot)
    rows = rows_of(lengths, slot, stopped={2, 4})
    m.reserve(rows=len(rows), bag=sum(lengths))
    for kernel, line in ("scatters", "// among threads"), ("in_order", "// among rows"):
        m.fault(kernel, line, 2, f"index 101 is outside 'bins' (0 to {BINS - 1})")
    expect_rows(m, rows)
    slots = np.concatenate([slot[:length] for length in lengths])
    m.expect(tally=[22, 22, 2, 22, 2, 22], filled=2 * np.bincount(slots)[:BINS])


def test_under_branches_in_loops_and_in_functions(m, n):
    lengths = m.random.integers(200, size=n)
    x, w, _ = fill(m, lengths, 200)
    m.launch("nested")
    found = []
    for end, own in zip(lengths, x, strict=True):
        found.append([shared(64, w[:end]) if own > 0 else 0, 0, 1])
        while end > 0 and found[-1][2]:
            found[-1][1] += shared(64, w[end // 3 : end])
            found[-1][2], end = int(found[-1][1] <= own), end // 3
    m.expect(found=found)

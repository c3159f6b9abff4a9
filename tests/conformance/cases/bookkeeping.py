def test_own_and_other_slots(m, n):
    m.size(d=n)
    m.launch("opposite")
    m.expect(force=[[-1, -2, -3]] * n)


def test_rows_before_stores(m, n):
    m.size(d=n)
    m.reserve(events=2 * n)
    m.launch("record", "record")
    m.expect(who=list(range(n)), y=[25] * n)


def test_rows_after_stores(m, n):
    m.size(d=n)
    m.reserve(events=9 * n)
    m.launch("react", "react")
    who = [i for launches in (1, 2) for i in range(n) for _ in range(launches * (i % 3 + i % 2))]
    m.expect(who=who, y=[2 * (i % 3 + 10 * (i % 2)) for i in range(n)])


def test_clear_with_no_samples(m):
    m.fill(energy=[5])
    m.launch("forget")
    m.expect(energy=[0])

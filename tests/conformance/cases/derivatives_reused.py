def check(m, n, kernel, expected):
    samples = [(i % 5 + 2, i % 4) for i in range(n)]
    m.size(d=n)
    m.fill(at=[x for x, _ in samples], n=[trips for _, trips in samples])
    m.launch(kernel)
    m.expect(total=[expected(x, trips) for x, trips in samples])


def with_one_slope(x, k):
    return 45 * x * x + (k + 1) * (2 * x - x * x)


def test_declared_inside(m, n):
    check(m, n, "declared_inside", lambda x, trips: sum(with_one_slope(x, k) for k in range(trips)))


def test_assigned_whole(m, n):
    check(m, n, "assigned_whole", lambda x, trips: with_one_slope(x, trips - 1) if trips else 0)


def test_as_an_argument(m, n):
    check(m, n, "as_an_argument", lambda x, trips: sum(6 * x * (k + 1) ** 2 for k in range(trips)))


def test_assigned_in_a_branch(m, n):
    check(m, n, "assigned_in_a_branch", lambda x, trips: 2 * x if trips > 1 else trips + 1)

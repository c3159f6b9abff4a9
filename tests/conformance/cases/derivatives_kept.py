def filled(m, n):
    m.size(d=n)
    m.fill(p=[[3, 5]] * n, at=[i % 3 for i in range(n)])


def test_beside_a_branch(m, n):
    filled(m, n)
    m.launch("beside_a_branch")
    m.expect(slope=[[(i + 2) * min(n, 2) * (i % 3 % 2 == k) for k in (0, 1)] for i in range(n)])


def test_stored_again(m, n):
    filled(m, n)
    m.launch("stored_again")
    slopes = [[6 if i % 3 == 1 else 1, i % 3 + 1] for i in range(n)]
    m.expect(slope=slopes, later=[second**2 + first for first, second in slopes])


def test_a_tie_with_a_constant_follows_the_first_argument(m):
    filled(m, 1)
    m.launch("tied")
    m.expect(slope=[[1, 1]])


def test_a_derivative_that_a_constant_rules_out(m, n):
    m.size(d=n)
    m.fill(p=[[k, 3] for k in range(n)])
    m.launch("ruled_out")
    m.expect(later=[3 * k for k in range(n)], slope=[[0, 0]] * n)

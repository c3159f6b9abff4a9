def filled(m, n):
    m.size(d=n)
    m.fill(p=[[3, 5]] * n, at=[i % 3 for i in range(n)])


def test_beside_a_branch(m, n):
    filled(m, n)
    m.launch("beside_a_branch")
    m.expect(slope=[[5, 3] if i % 3 == 1 else [i + 2] * 2 for i in range(n)])


def test_stored_again(m, n):
    filled(m, n)
    m.launch("stored_again")
    slopes = [[6 if i % 3 == 1 else 1, i % 3 + 1] for i in range(n)]
    m.expect(slope=slopes, later=[second**2 + first for first, second in slopes])

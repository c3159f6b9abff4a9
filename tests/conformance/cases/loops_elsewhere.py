def test_a_total_is_read_after_the_groups_additions(m, n):
    m.size(d=n)
    m.fill(x=[4] * n)
    m.launch("once")
    m.expect(totals=[2, 2 + 4 * n])


def test_ghosts(m):
    def u(ghost, x, y):
        return 1 + x + 3 * (y % 2) if 0 <= x < 3 else ghost(x, y % 2)

    m.size(g=[3, 2])
    m.set(top=5)
    m.fill(u=[1, 2, 3, 4, 5, 6])
    for wall, ghost in [
        ("shared_wall", lambda x, y: 5 * u(None, min(max(x, 0), 2), y)),
        ("uneven_wall", lambda x, y: 9 + abs(x) + y),
    ]:
        m.launch(wall, "look")
        m.expect(seen=[u(ghost, x - 2, y + 1) + u(ghost, x + 2, y - 2) for y in range(2) for x in range(3)])


def test_counters_do_not_overflow(m):
    m.size(d=3)
    m.set(top=2**31 - 1, last=2**63 - 1)
    m.launch("at_the_top")
    m.expect(trips=[6 + 6 + 40] * 3)

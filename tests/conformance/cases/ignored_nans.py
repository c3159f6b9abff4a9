from scalars import NAN


def test_slots_with_one_term_and_with_several(m):
    m.size(d=5)
    m.fill(x=[NAN, NAN, NAN, NAN, 2], slot=[0, 1, 1, 2, 2], low=[NAN] * 5, nearest=[NAN] * 5)
    m.launch("spread")
    m.expect(low=[NAN, NAN, 2, NAN, NAN], nearest=[NAN, NAN, 2, NAN, NAN])

from scalars import INF, NAN


def test_the_identity_is_a_term_like_any_other(m):
    m.size(d=4)
    m.fill(x=[INF, INF, NAN, NAN], slot=[0, 1, 1, 2], low=[NAN] * 4, nearest=[NAN] * 4, own=[NAN] * 4)
    m.fill(lowest=NAN, highest=NAN, unreached=NAN)
    m.launch("spread")
    m.expect(low=[INF, INF, NAN, NAN], nearest=[INF, INF, NAN, NAN], own=[INF, INF, NAN, NAN])
    m.expect(lowest=INF, highest=-INF, unreached=NAN)

from scalars import INF


def test_launches_do_nothing(m):
    for shape in [0, 0], [3, 0], [0, 3]:
        m.size(flat=shape)
        m.launch("over_none", "grouped", "uneven", "over_flat", "reset", "drop", "visit", "visit_as_group")
        m.expect(least=INF, total=0, x=[], load=[], exact=[], u=[], found=[])


def test_loops_have_no_trips(m, n):
    m.size(some=n)
    m.fill(found=[7] * n)
    m.launch("visit", "visit_as_group")
    m.expect(found=[7] * n)


def test_any_index_is_a_fault(m, n):
    m.size(some=n)
    m.fault("read_none", "kernel read_none", 0, "index 0 is outside 'none', which is empty")
    m.fault("add_to_none", "term add_to_none", 0, "index 0 is outside 'none', which is empty")
    m.fault("read_flat", "kernel read_flat", 0, "* is outside 'flat', which is empty")
    m.expect(found=[0] * n)


def test_a_domain_that_was_emptied(m, n):
    m.size(none=n)
    m.reserve(some=n)
    m.launch("over_none", "over_none", "visit")
    m.expect(x=[], total=n, found=[1] * n)

def test_a_stopped_thread_still_loads_tiles(m):
    m.size(d=3)
    m.set(turns=5)
    m.fill(x=[1, 2, 4])
    m.fault("then_tiled", "// stops", 1, "assertion failed")
    m.expect(y=[7, 0, 7])


def test_a_pipelined_loop_reads_no_entry_of_an_empty_bucket(m, n):
    m.size(d=n)
    m.set(turns=0)
    m.launch("empty_bucket")
    m.expect(y=[0] * n)

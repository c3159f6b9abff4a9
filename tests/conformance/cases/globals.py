from scalars import INF


def test_a_step(m, n):
    x = m.random.integers(-4, 4, n) * 1.0
    m.size(d=n)
    m.set(dt=0.5)
    m.fill(x=x, clock=10, steps=1)
    m.launch("measure", "tick", "relax")
    m.expect(clock=10.5, steps=2, history=[0, x.sum() + n] + [0] * 9 + [x.argmax()])
    m.expect(x=x - x.sum() + 10.5, total=0, worst=x.max())

    x[-1] = -2000
    m.fill(x=x)
    m.launch("relax")
    m.expect(worst=-INF)
    m.launch("measure", "restart")
    m.expect(clock=0, total=0, worst=-INF)


def test_a_fault_in_a_kernel_that_runs_once(m):
    m.set(dt=1)
    m.fill(steps=12)
    m.fault("tick", "// keeps the history", 0, "index 12 is outside 0 to 11")
    m.expect(clock=1, steps=12)

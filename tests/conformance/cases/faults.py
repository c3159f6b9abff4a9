import numpy as np

KINDS = [
    ("gather", "// gathers", 4, "index 4 is outside 'others' (0 to 3)"),
    ("gather", "// gathers", -(2**63), f"index {-(2**63)} is outside 'others' (0 to 3)"),
    ("gather", "// gathers", 2**32 + 1, f"index {2**32 + 1} is outside 'others' (0 to 3)"),
    ("unsigned", "// unsigned index", -1, f"index {2**64 - 1} is outside 'others' (0 to 3)"),
    ("of_param", "// in a param", 3, "index 3 is outside 0 to 2"),
    ("narrow", "// narrow local", -1, "index -1 is outside 0 to 2"),
    ("broad", "// broad local", 9, "index 9 is outside 0 to 8"),
    ("divide", "// divides", 0, "integer division by zero"),
    ("remainder", "// takes a remainder", 0, "integer division by zero"),
    ("power", "// raises", -2, "integer raised to the negative power -2"),
    ("claim", "// claims", 0, "assertion failed"),
    ("unused", "// result unused", 0, "integer division by zero"),
    ("table", "// in a table", 2**40, f"index {2**40} is outside 0 to 2"),
]


def some_stop(m, n):
    """Which samples stop, and the lowest of them."""
    stops = (m.random.random(n) < 0.2) & (np.arange(n) > m.random.integers(n))
    stops[-1] = True
    m.size(d=n)
    return stops, int(stops.argmax())


def test_each_kind(m, n):
    m.size(others=4)
    m.fill(weight=[1] * 4)
    for kernel, line, bad, cause in KINDS:
        stops, lowest = some_stop(m, n)
        m.fill(at=np.where(stops, bad, 1), before=[0] * n, after=[-5] * n)
        m.fault(kernel, line, lowest, cause)
        m.expect(before=[1] * n, after=np.where(stops, -5, 2 if kernel == "table" else 1))
        m.fill(at=[1] * n)
        m.launch(kernel)


def test_the_value_is_the_lowest_samples(m, n):
    stops, lowest = some_stop(m, n)
    m.fill(at=np.where(stops, 1000 - np.arange(n), 1))
    m.fault("member", "// in a member", lowest, f"index {1000 - lowest} is outside 0 to 69")
    m.expect(wide=[[1] + [0] * 69 if stopped else [1, 5] + [0] * 67 + [2] for stopped in stops])


def test_all_samples_or_none(m, n):
    m.set(given=0)
    m.launch("everyone")
    m.size(d=n)
    m.fault("everyone", "// same for all", 0, "index 0 is outside 'others', which is empty")
    m.expect(before=[1] * n, after=[0] * n)


def test_inside_calls_and_loops(m, n):
    stops, lowest = some_stop(m, n)
    at = np.where(stops, m.random.integers(100, size=n), 501)
    m.fill(at=at)
    m.fault("looping", "// deep inside", lowest, "assertion failed")
    m.expect(tally=np.minimum(at, 100), after=~stops)

    at[0] = 500  # stops last, but is the lowest
    m.fill(at=at)
    m.fault("looping", "// later in the kernel", 0, "integer division by zero")


def test_a_fault_ends_a_loop(m, n):
    stops, lowest = some_stop(m, n)
    m.fill(at=~stops)
    m.fault("endless", "// ends the loop", lowest, "assertion failed")
    m.expect(before=3 * ~stops)

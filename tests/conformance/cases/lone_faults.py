import numpy as np

N = 700
STOPS = [], [0], [N - 1], [N - 9], [97, 98, 400]


def start(m, stops):
    m.size(d=N)
    x, at = m.random.integers(100, size=N).astype(float), m.random.integers(N, size=N)
    stopped = np.isin(np.arange(N), stops)
    m.fill(x=x, y=[3] * N, runs=[0] * N, at=np.where(stopped, N, at))
    m.clear("total")
    return x, at, stopped


def launch(m, kernel, line, stops):
    if stops:
        m.fault(kernel, line, stops[0], f"index {N} is outside 'd' (0 to {N - 1})")
    else:
        m.launch(kernel)


def three_steps(t):
    for _ in range(3):
        t = np.sqrt(t + 2) / (t + 3)
    return t


def test_between_stages(m):
    for stops in STOPS:
        x, at, stopped = start(m, stops)
        launch(m, "chain", "// in a long chain", stops)
        m.expect(y=np.where(stopped, 3, three_steps(three_steps(0.25) + x[at])), runs=~stopped)


def test_after_an_effect(m):
    for stops in STOPS:
        x, at, stopped = start(m, stops)
        launch(m, "late", "// after an effect", stops)
        m.expect(y=np.where(stopped, 3, x[at]), total=N)


def test_rows_of_a_sparse_matrix(m):
    for stops in STOPS:
        x, _, stopped = start(m, stops)
        ends = np.cumsum(m.random.integers(5, size=N) + stopped)
        starts = np.append(0, ends[:-1])
        column, weight = m.random.integers(N, size=ends[-1]), m.random.integers(9, size=ends[-1])
        sums = np.array([weight[a:b] @ x[column[a:b]] for a, b in zip(starts, ends, strict=True)])
        column[ends[stopped] - 1] = N
        m.size(entries=ends[-1])
        m.fill(first=starts, last=ends, column=column, weight=weight)
        launch(m, "product", "// in a row", stops)
        m.expect(y=np.where(stopped, 3, 3 + sums), total=N - len(stops))

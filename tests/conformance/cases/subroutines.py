WORD = 2**32


def stir(w):
    for turn in range(8):
        w = [((x * 0x9E3779B1 ^ x >> 15) + w[(turn + 1) % 8]) % WORD for x in w]
    return w


def churn(x, limit):
    v = stir([(x + k) % WORD for k in range(8)])
    for _ in range(limit):
        if v[0] % 4 == 0:
            return v[1]
        v = stir(v)
    return v[x % 8]


def results(x):
    """The seeds 12 and 33 stop part way."""
    first = (churn(churn(1, 3), 0) + churn(x + 100, 1)) % WORD
    if x == 12:
        return [first, 0, 0, 0]
    second = 0 if x % 2 else (churn(x + 1, 3) - churn(x + 2, x)) % WORD
    third = 0
    for _ in range(x % 3):
        third = (third + churn((third + x + 20) % WORD, 2)) % WORD
    return [first, second, third, 0 if x == 33 else churn(x - 20, 1) if x > 20 else churn(x + 14, 0)]


def test_calls(m, n):
    seeds = [*m.random.integers(40, size=n - 1).tolist(), 33]
    m.size(d=n)
    m.fill(seed=seeds)
    m.set(rounds=3)
    done = [x not in (12, 33) for x in seeds]
    m.fault("mix", "// unlucky", done.index(False), "assertion failed")
    m.expect(results=[results(x) for x in seeds], done=done)


def test_lanes_without_a_sample(m, n):
    m.size(d=n)
    m.fill(seed=[1] * n)
    m.launch("lucky")
    m.expect(results=[[(churn(14 + k, 0) + churn(51, 1)) % WORD for k in range(4)]] * n)


def test_a_call_in_a_dead_branch(m, n):
    m.size(d=n)
    m.launch("never")
    m.expect(done=[True] * n, results=[[0] * 4] * n)

from scalars import RANGES, edge_pairs, shl, shr, some_edges, wrap


def results(of, x, y):
    exact = [x + y, x - y, x * y, -x, abs(x), min(x, y), max(x, y), y and x // y, y and x % y, x & y, x | y, x ^ y]
    exact += [~x, shl(of, x, y), shr(of, x, y), x**3, x ** (y & 127), x // 8, x % 7, x >> 5]
    return [wrap(of, value) for value in exact]


def test_operations(m):
    for of in RANGES:
        a, b = edge_pairs(of)
        pairs = list(zip(a, b, strict=True))
        m.size(**{f"{of}s": len(a)})
        m.fill(**{f"{of}s.a": a, f"{of}s.b": b})
        m.launch(f"on_{of}")
        m.expect(**{f"{of}s.results": [results(of, x, y) for x, y in pairs]})
        m.expect(**{f"{of}s.order": [[x == y, x != y, x < y, x <= y, x > y, x >= y] for x, y in pairs]})


def test_quotients_next_to_whole_numbers(m):
    m.size(divided=192)
    for limit in 2**31, 2**50, 2**51, 2**53:
        sizes = [int(limit ** m.random.random()) for _ in range(186)] + [3, 7, 1000, 65537, 2**30 + 1, 2**31 - 1]
        for sign in 1, -1:
            bottom = [size * int(m.random.choice([1, -1])) for size in sizes]
            top = [sign * ((limit - 2) // size * size + int(m.random.integers(-1, 2))) for size in sizes]
            m.fill(top=top, bottom=bottom)
            m.launch("dividing")
            m.expect(exact=[divmod(x, y) for x, y in zip(top, bottom, strict=True)])
            narrow = [wrap("i32", x) for x in top]
            m.expect(fixed=[[x // 3, x // 7, x % 1000, x // 65537, x % (2**30 + 1), x // (2**31 - 1)] for x in narrow])


def test_params(m):
    def expected(of, x, y):
        exact = [x * y - x, y and x // y, y and x % y, shl(of, x, y), shr(of, x, y), abs(min(x, y))]
        return [wrap(of, value) for value in exact]

    m.size(once=1)
    values = [-(2**63), -7, -1, 0, 2, 32, 64, 2**63 - 1]
    for p in values:
        for q in values:
            m.set(p=p, q=q)
            m.launch("on_params")
            m.expect(wide=expected("i64", p, q), narrow=expected("u32", p % 2**32, q % 2**32))


def test_widening(m, n):
    small, natural, large, huge = (some_edges(m.random, of, n) for of in ("i32", "u32", "i64", "u64"))
    m.size(mixed=n)
    m.fill(small=small, natural=natural, large=large, huge=huge)
    m.launch("widening")
    rows = [
        [wrap("i64", s + k), wrap("i64", u * k), s - u, wrap("i32", s * s), shl("i32", s, k), (s < u) + i]
        for i, (s, u, k) in enumerate(zip(small, natural, large, strict=True))
    ]
    m.expect(widened=rows, huge=[wrap("u64", h + u) for h, u in zip(huge, natural, strict=True)])

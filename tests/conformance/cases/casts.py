from scalars import NAN, cast, edges

TYPES = ["bool", "i32", "i64", "u32", "u64", "f32", "f64"]
ROWS = [[edges(of)[k % len(edges(of))] for of in TYPES] for k in range(67)]


def expect_casts(m, rows):
    m.expect(**{f"to_{to}": [[cast(to, value) for value in row] for row in rows] for to in TYPES})


def test_per_sample(m):
    m.size(d=len(ROWS))
    m.fill(**{f"from_{of}": [row[k] for row in ROWS] for k, of in enumerate(TYPES)})
    m.launch("per_sample")
    expect_casts(m, ROWS)


def test_from_params(m):
    m.size(d=2)
    for row in ROWS:
        m.set(**{f"one_{of}": value for of, value in zip(TYPES, row, strict=True)})
        m.launch("from_params")
        expect_casts(m, [row, row])


def test_folded(m):
    m.size(d=1)
    m.launch("folded")
    expect_casts(m, [[True, -(2**31), 0x1000001000000001, 2**32 - 1, 0x8000008000000001, NAN, -1e19]])

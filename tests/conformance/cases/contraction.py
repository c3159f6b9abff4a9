from scalars import fit, fma

OPTIONS = [[], ["--fma", "off"], ["--real", "f32"]]


def test_contraction(m, n):
    of = "f32" if "f32" in m.options else "f64"

    def times(a, b):
        return fit(of, a * b)

    def unfused(a, b, c):
        return fit(of, times(a, b) + c)

    def may_fuse(a, b, c):
        return unfused(a, b, c) if "off" in m.options else fma(of, a, b, c)

    rows = [[fit(of, x) for x in row] for row in m.random.normal(size=(n, 4))]
    m.size(d=n)
    m.fill(v=rows, plain=[row[2] for row in rows])
    m.launch("contract")

    fused, apart = [], []
    for a, b, c, e in rows:
        up, down, difference = may_fuse(a, b, c), may_fuse(-a, b, c), unfused(a, b, -times(c, e))
        fused += [up, up, may_fuse(a, b, -c), down, down, up, may_fuse(a, a, c), may_fuse(c, e, times(a, b))]
        fused += [up, down, up]
        apart += [unfused(a, b, c)] * 4 + [difference, -difference, difference, 0, 0, 0, 0, fma(of, a, b, c)]
    m.expect(fused=fused, apart=apart, plain=[unfused(a, b, c) for a, b, c, _ in rows])
    m.expect(total=[fit(of, fit(of, fit(of, a + b) + c) + e) for a, b, c, e in rows])

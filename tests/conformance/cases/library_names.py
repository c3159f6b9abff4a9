import math


def test_each_sees_its_own(m):
    m.size(d=1, harmonics=1)
    m.fill(**{"INF": [7], "d.harmonic_rows": [8], "harmonics.harmonic_rows": [9]})
    m.launch("k")
    m.expect(own=sum(range(3, 10)))
    m.expect(2, elements=[1, 0, 0, 0, 0, 1.5 * math.pi])

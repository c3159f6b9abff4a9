import numpy as np


def test_names(m, n):
    i = np.arange(n)
    m.size(struct=n, domain=1)
    m.fill(threadIdx=i % 3, norm=[[3, 4]] * n, norm_x=[10] * n, **{"struct.class": i})
    m.launch("operator", "module_body", "module", "create")
    m.expect(time=(((i + 1) * (2 + i % 3) + 7) * 3 + 10 + 101) ** 2, count=n + 15 + 2 * (i % 2), field=[5] * n)
    m.expect(data=[5] * n, AETH_WAYS=2 + i % 2, _=[17] * n, plane=[2] * n, plane_residual=[6] * n)

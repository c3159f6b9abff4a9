import itertools

import numpy as np

BOXES = (1, 1, 1), (2, 3, 1), (37, 3, 5)


def shifted(u, dx, dy, dz):
    """u[c + [dx, dy, dz]], with zeros beyond the walls in y."""
    padded = np.pad(np.roll(u, (-dz, -dx), (0, 2)), ((0, 0), (2, 2), (0, 0)))
    return padded[:, 2 + dy : 2 + dy + u.shape[1]]


def fill_box(m, shape):
    u = m.random.integers(-50, 50, shape[::-1]) * 1.0
    m.size(box=shape)
    m.fill(u=u)
    return u


def test_stencils(m):
    for shape in BOXES:
        u = fill_box(m, shape)
        for _ in range(2):
            near = itertools.product((-1, 0, 1), repeat=3)
            weighed = sum((2 + x + 3 * y + 9 * z) * shifted(u, x, y, z) for x, y, z in near)
            u = weighed + shifted(u, -2, 0, 0) + shifted(u, 0, 0, 2) + 0.0
            m.launch("weigh", "exchange")
            m.expect(u=u)
        z, y, x = np.indices(u.shape)
        wind = m.random.integers(-12, 12, u.shape)
        m.fill(wind=wind)
        m.launch("upwind", "add_up")
        behind = np.where(wind > 0, shifted(u, -1, 0, 0), shifted(u, 1, 0, 0))
        m.expect(next=behind + 100 * u[(z + wind) % shape[2], y, x], total=((x + 10 * y + 100 * z) * u).sum() + 0.0)


def test_particles(m, n):
    u = fill_box(m, (5, 4, 3))
    at = np.stack([m.random.integers(-40, 40, n), m.random.integers(4, size=n), m.random.integers(-4, 7, n)], 1)
    cells = at[:, 2] % 3, at[:, 1], at[:, 0] % 5
    dust = np.zeros(u.shape, int)
    np.add.at(dust, cells, np.arange(n))
    m.size(motes=n)
    m.fill(at=at)
    m.launch("visit", "sweep", "visit")
    m.expect(seen=u[cells], dust=dust)
    at[-1, 1] = 6
    m.fill(at=at)
    m.fault("visit", "kernel visit", n - 1, "*6*")


def test_walls(m, n):
    t = m.random.integers(50, size=(3, n)) * 1.0
    m.size(plate=(n, 3))
    m.reserve(spots=3 * n)
    m.fill(t=t)
    m.launch("mirror", "diagonals")
    wide = np.pad(t, 1, "edge")
    m.expect(around=wide[2:, 2:] + 2 * wide[:-2, 2:] + 4 * wide[2:, :-2] + 8 * wide[:-2, :-2])
    m.expect(where=np.argwhere(t > 40)[:, ::-1])
    if n > 1:
        m.step("launch", "copy_along", "grids.aeth:*: kernel 'copy_along' stopped at *0, -1*")


def test_a_ring(m, n):
    r = m.random.integers(99, size=n)
    m.size(ring=[n])
    m.fill(r=r)
    m.launch("slope")
    m.expect(rise=np.roll(r, -1) - np.roll(r, 1) + r[0])

import numpy as np


def fill(m, links, nodes):
    mass, label, key = m.random.integers(1, 999, (3, nodes))
    is_open = m.random.integers(2, size=nodes)
    m.size(links=links, nodes=nodes)
    m.fill(label=label, key=key, open=is_open, **{"nodes.mass": mass})
    return mass, label, key, is_open


def test_follow(m, n):
    mass, label, key, is_open = fill(m, n, 37)
    a, b, c, e = m.random.integers(37, size=(4, n))
    place, onward, own = m.random.normal(size=(37, 2)).astype("f4"), m.random.permutation(37), m.random.normal(size=n)
    key = key.astype("u8") << np.uint64(54) | np.uint64(1)
    m.fill(a=a, b=b, c=c, e=e, place=place, next=onward, key=key, load=[1e16] * 37, **{"links.mass": own})
    m.set(hub=36)
    m.launch("press", "press", "follow")  # the two additions are in the residual
    columns = [
        mass[a],
        place[b, 1],
        label[c],
        is_open[e],
        mass[onward[onward[a]]],
        mass[36],
        np.roll(own, -1),
        2,
        mass[0],
    ]
    m.expect(found=np.stack(np.broadcast_arrays(*columns), 1), keys=key[e])


def test_visit(m, n):
    for nodes in 0, 21:
        mass, _, _, is_open = fill(m, n, nodes)
        c = m.random.integers(25, size=n)
        m.fill(c=c)
        m.launch("visit")
        m.expect(**{"links.mass": ((np.arange(nodes) != c[:, None]) * mass * is_open).sum(1)})


def test_guarded(m, n):
    for nodes in 0, 5:
        mass, label, key, is_open = fill(m, n, nodes)
        c = m.random.choice([0, 1, 4, 5, -1, 2**32, 2**40, -(2**63), 2**63 - 1], n).tolist()
        m.fill(c=c, found=np.zeros((n, 9)))
        m.set(hub=2**50)
        m.launch("guarded")
        found = np.zeros((n, 9))
        for i, j in enumerate(c):
            found[i, :3] = [-1, 0, 1]
            if 0 <= j < nodes:
                found[i] = [mass[j], is_open[j], is_open[j], label[j], 0, mass[j], 0, key[j], 0]
        found[:nodes, 6] = mass[:n]
        m.expect(found=found)

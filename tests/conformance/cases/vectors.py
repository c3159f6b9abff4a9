import numpy as np


def fill(m, n):
    def nonzero(*shape):
        return m.random.integers(1, 10, (n, *shape)) * m.random.choice([-1.0, 1.0], (n, *shape))

    given = {"u": nonzero(3), "v": nonzero(3), "w": nonzero(6), "a": nonzero(3, 3), "b": nonzero(3, 2)}
    given["k"] = m.random.integers(-9, 10, (n, 3))
    m.size(d=n)
    m.fill(**given)
    return given.values()


def determinant(a):
    return np.rint(np.linalg.det(a)) + 0


def test_built_ins(m, n):
    u, v, w, a, b, k = fill(m, n)
    m.launch("built_ins")
    scalars = [(u * v).sum(1), np.sqrt((w * w).sum(1)), (u * u).sum(1), w.sum(1), a.sum((1, 2))]
    scalars += [
        np.einsum("ikk->i", a),
        determinant(a),
        determinant(a[:, :2, 1:]),
        np.sqrt((a * a).sum((1, 2))),
        w[:, 3],
    ]
    applied = np.einsum("irc,ic->ir", a, u)
    vectors = [np.cross(u, v), u / np.sqrt((u * u).sum(1))[:, None], applied, np.einsum("ir,irc->ic", u, a), 2 - u]
    vectors += [u / v, np.maximum(u, 1), np.where(u < v, u, -1), np.where(u[:, :1] > 0, v, w[:, 3:]), u * u * u, k]
    m.expect(scalars=np.stack(scalars, 1), vectors=np.stack(vectors, 1))
    m.expect(products=a @ b + u[:, :, None] * v[:, None, :2], flipped=b.transpose(0, 2, 1))
    sums = np.stack([(u * k).sum(1), u.sum(1), determinant(a)], 1)
    m.expect(wholes=np.stack([np.cross(u, k), k % 4, k * [1, 2, 4], applied, sums], 1).astype(int))
    less = u < v
    m.expect(truths=np.stack([~less, less & (k != 0), np.stack([less.any(1), less.all(1), np.ones(n, bool)], 1)], 1))


def test_inverse(m):
    m.size(d=1)
    m.fill(a=[[3, 1, 2], [4, 2, 7], [1, 5, 20]])  # the determinants are -22 and 2
    m.launch("built_ins")
    m.expect(inverse3=np.array([[5, -10, 3], [-73, 58, -13], [18, -14, 2]]) / -22, inverse2=[[1, -0.5], [-2, 1.5]])


def test_parts(m, n):
    u, v, w, a, b, k = fill(m, n)
    m.launch("parts")
    u = u[:, [1, 0, 2]]
    a = a.transpose(0, 2, 1).copy()
    a[:, 1] += a[:, :, 2].copy()
    a[:, :2, 0] = 7
    a[:, 2, 2] /= 4
    copy = b[:, [2, 1, 2]]
    copy[:, 2, 1] -= b[:, 1, 0]
    m.expect(w=w[:, [5, 0, 1, 2, 3, 5]] * [1, 1, 1, 1, 1, 2], u=u, v=np.cross(v, u), a=a)
    m.expect(b=copy + b[:, :1, :1] * b[:, :1, 1:], k=k[:, ::-1] * [0, 0, 1])

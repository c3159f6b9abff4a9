import numpy as np

OPTIONS = [["-D", "W=2"], ["-D", "W=9"]]


def fill(m, n):
    width = int(m.options[1][2:])
    j, k = m.random.integers(width, size=(2, n))
    row, square = m.random.integers(1, 99, (n, width)) * 1.0, m.random.integers(99, size=(n, 3, width))
    m.size(d=n)
    m.fill(j=j, k=k, row=row, square=square)
    m.set(chosen=width - 1)
    return np.arange(n), j, k, row, square


def test_reading(m, n):
    i, j, k, row, square = fill(m, n)
    weights, other, bits = np.arange(row.shape[1]) + 0.5, m.random.integers(n, size=n), row > 50
    m.fill(other=other, bits=bits)
    m.set(weights=weights)
    m.launch("reading")
    columns = [row[i, j], 2 * row[i, k], row[i, j] + 1, 2 * row[i, j], weights[j], row[:, -1], weights[-1] + 0 * i]
    columns += [10 * (j % 3 + 1) + k % 3, square[i, k % 3, j], row[other, k], bits[i, j] & (k % 3 != 1)]
    m.expect(read=np.stack([*columns, square[i, 0, j] + square[i, 1, j]], 1))


def test_writing(m, n):
    i, j, k, row, square = fill(m, n)
    m.launch("writing")
    row[i, j] = -1
    row[i, k] += 100 * (i % 3 != 0)
    row[:, -1] *= 2
    row[i, k] += row[i, j]
    square[i, :2, j] = square[i, 1:, k]
    square[i, i % 3, :2] += 1
    only = np.eye(row.shape[1], dtype=bool)
    m.expect(row=row, square=square, bits=only[j] ^ only[k], bins=only[k])


def test_sorting(m, n):
    row = fill(m, n)[3]
    m.launch("sorting")
    m.expect(row=np.sort(row))

"""Quaternions against their representation as complex 2x2 matrices, and rotations against matrix exponentials."""

import mpmath as mp
import numpy as np
from support import LibraryTest, floats, vector


def spinor(x, y, z, w=0):
    return mp.matrix([[mp.mpc(w, x), mp.mpc(y, z)], [mp.mpc(-y, z), mp.mpc(w, -x)]])


def parts(m):
    return [m[0, 0].imag, m[0, 1].real, m[0, 1].imag, m[0, 0].real]


class Quaternions(LibraryTest):
    def test_algebra(self):
        firsts, seconds = self.directions(20, 4), self.directions(20, 4)
        seconds[:2] = firsts[0], -firsts[1]
        for a, b, v, t, found in self.rows("compose", firsts, seconds, self.directions(20), np.linspace(0, 1, 20)):
            self.near(found[:4], parts(spinor(*a) * spinor(*b)), 2)
            self.near(found[4:8], parts(spinor(*a) ** -1), 2)
            self.near(found[8:12], parts(spinor(*a) * spinor(*v) / 2), 2)
            self.near(found[12:15], parts(spinor(*a) * spinor(*v) * spinor(*a) ** -1)[:3], 6)
            b *= mp.sign(mp.fdot(a, b))
            arc = max(2 * mp.asin(mp.norm(a - b) / 2), 1e-30)
            self.near(found[15:19], (mp.sin((1 - t) * arc) * a + mp.sin(t * arc) * b) / mp.sin(arc), 4)

    def test_conversions(self):
        angles = np.array([0, 1e-9, 1e-4, 1.9e-3, 2.1e-3, 3.1e-3, 3.2e-3, 0.1, 1, 2, 3, 4, 6])[:, None]
        turns = np.vstack([angles * self.directions(len(angles)), 3.14 * (0.99 * np.eye(3) + 0.01)])
        for v, found in self.rows("convert", turns):
            x, y, z = v
            q = vector(parts(mp.expm(spinor(*v / 2))))
            short = v if mp.norm(v) < mp.pi else v * (1 - 2 * mp.pi / mp.norm(v))
            self.near(found[:3], q[:3], 4, mp.norm(v) / 2)
            self.near(found[:4], q, 4)
            self.near(found[4:8], q * mp.sign(q[3]), 4)
            self.near(found[8:14], np.tile(floats(short), 2), 4, mp.norm(v))
            if mp.norm(v) < mp.pi:
                self.near(found[23], 1, 8)  # the slope of the round trip, at zero too
            self.near(found[14:23], mp.expm(mp.matrix([[0, -z, y], [z, 0, -x], [-y, x, 0]])), 6)

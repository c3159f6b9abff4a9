"""aethc run --real band, whose files and params hold doubles."""

import unittest

import numpy as np
from support import AethcTest

MODEL = """
param gain: real = 2;
domain d { field x: real; field tiny: real; field steps: i32; }
kernel scale(i: d) { x[i] *= gain; }
kernel shrink(i: d) { tiny[i] = x[i] * x[i]; steps[i] += 1; }
"""
RUN = "run", "m.aeth", "--real", "band", "--in", "x=x.npy"


class Band(AethcTest):
    def setUp(self):
        super().setUp()
        self.write("m.aeth", MODEL)

    def test_doubles_in_and_out(self):
        x = np.array([np.pi, -1e9 / 7, 0])
        np.save("x.npy", x)
        out = self.succeeds(*RUN, "scale", "--set", "gain=0.1", "--out", "x=x.npy", "--print", "x")
        self.assertEqual(np.load("x.npy").dtype, np.float64)
        np.testing.assert_allclose(np.load("x.npy"), 0.1 * x, rtol=1e-13)
        self.assertEqual([float(word) for word in out.split()], list(np.load("x.npy")))

    def test_an_underflow_warns_once_and_the_run_goes_on(self):
        np.save("x.npy", [1e-20 / 3])
        out, err = self.aethc(*RUN, "shrink", "--steps", "3", "--print", "steps")
        self.assertEqual(out, "3\n")
        self.assertRegex(err, r"\Aaethc: warning: .*\n\Z")


if __name__ == "__main__":
    unittest.main()

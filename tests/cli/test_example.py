"""The Lennard-Jones example's model through aethc run, against NumPy."""

import unittest
from pathlib import Path

import numpy as np
from support import AethcTest

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "lennard_jones"


class Example(AethcTest):
    def run_example(self, *options):
        self.pos = np.loadtxt(EXAMPLE / "nist-lj-1.txt")[:200]
        np.save("pos.npy", self.pos)
        line = "find_pairs interact --in pos=pos.npy --set box=10 --set cutoff=3 --capacity pairs=5000"
        outputs = [f"--out={name}={name}.npy" for name in ("first", "second", "force", "energy", "virial")]
        self.succeeds("run", EXAMPLE / "lennard_jones.aeth", *line.split(), *outputs, *options)

    def check_results(self):
        d = (self.pos[:, None] - self.pos + 5) % 10 - 5
        r = np.linalg.norm(d, axis=2)
        r[(r == 0) | (r >= 3)] = np.inf
        np.testing.assert_array_equal([np.load("first.npy"), np.load("second.npy")], np.nonzero(np.triu(r < 3)))
        virials = 48 / r**12 - 24 / r**6
        np.testing.assert_allclose(np.load("force.npy"), ((virials / r**2)[..., None] * d).sum(1), rtol=0, atol=1e-10)
        np.testing.assert_allclose(np.load("energy.npy"), (2 / r**12 - 2 / r**6).sum(), rtol=1e-12)
        np.testing.assert_allclose(np.load("virial.npy"), virials.sum() / 2, rtol=1e-12)


class Cpu(Example):
    def test_results(self):
        self.run_example("--threads", "3")
        self.check_results()


# These two need $AETHC to be linked to the stand-in for CUDA's runtime.


class Shim(Example):
    def test_results(self):
        self.run_example("--target", "cuda")
        self.check_results()


class Nvcc(Example):
    def test_builds_and_loads(self):
        self.run_example("--target", "cuda", "--steps", "0")
        (library,) = Path(self.environment["XDG_CACHE_HOME"]).glob("aether/*.so")
        self.assertIn(b".nv_fatbin", library.read_bytes())


if __name__ == "__main__":
    unittest.main(defaultTest="Cpu")

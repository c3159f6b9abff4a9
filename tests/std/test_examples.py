"""Short runs of the examples, through their own scripts, against plain NumPy."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
SIZES = {"ATOMS": "1008", "FRAGMENTS": "600", "FLEET": "4000"}
GM, RADIUS, J2 = 398600.4418, 6378.137, 1.08262668355e-3


def run(example, options, *members):
    """The members at the end. The options replace the script's own."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = [f"--out={member}=saved-{member}.npy" for member in members]
        command = [EXAMPLES / example / "run", *options.split(), *outputs]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, env=os.environ | SIZES)
        return [np.load(Path(folder, f"saved-{member}.npy")) for member in members]


class Melt(unittest.TestCase):
    BOX = np.array([6, 6, 7]) * (4 / 0.8442) ** (1 / 3)
    SMALL = "--set lattice=6,6,7"

    def test_energy_is_conserved_with_the_same_bits_on_any_threads(self):
        one, two = (run("melt", f"{self.SMALL} --steps 6 --threads {n}", "energies", "pos", "vel") for n in (1, 2))
        for a, b in zip(one, two, strict=True):
            self.assertEqual(a.tobytes(), b.tobytes())
        energies = one[0]
        self.assertLess(energies[-1, 0], 0.6 * energies[0, 0])
        self.assertLess(np.ptp(energies.sum(1)), 1e-3)

    def test_energies_are_those_of_every_pair(self):
        (pos,), (energies,) = (run("melt", f"{self.SMALL} --steps {n}", x) for n, x in [(2, "pos"), (3, "energies")])
        apart = pos[:, None] - pos
        r2 = ((apart - self.BOX * np.rint(apart / self.BOX)) ** 2).sum(2)[np.triu_indices(len(pos), 1)]
        r2 = r2[r2 < 2.5**2]
        wanted = 4 * (r2**-6 - r2**-3 - 2.5**-12 + 2.5**-6).sum() / len(pos)
        self.assertAlmostEqual(energies[2, 1], wanted, delta=1e-12)


class Debris(unittest.TestCase):
    def test_reentries_leave_and_cells_find_every_close_pass(self):
        options = "--steps 200 --set threshold=150 --set dispersion=0.1"
        members = "name", "fragments.state", "fleet.state", "reentries.when", "conjunctions.when", "satellite"
        names, fragments, fleet, reentries, when, satellite, fragment = run("debris", options, *members, "fragment")
        self.assertTrue(20 < len(reentries) < 400)
        self.assertEqual(len(names) + len(reentries), 600)
        self.assertTrue((np.diff(names) > 0).all())
        self.assertGreater(np.linalg.norm(fragments[:, :3], axis=1).min(), RADIUS + 120)

        r, v = np.split(fragments - fleet[:, None], 2, axis=2)
        wait = -(r * v).sum(2) / (v * v).sum(2)
        rows, columns = np.nonzero((abs(wait) < 5) & (np.linalg.norm(r + wait[..., None] * v, axis=2) < 150))
        self.assertGreater(len(rows), 10)
        last = when >= 1995
        self.assertCountEqual(zip(satellite[last], fragment[last], strict=True), zip(rows, names[columns], strict=True))


def rate(s):
    r2 = (s[:3] ** 2).sum(0)
    flattening = 1.5 * J2 * RADIUS**2 / r2 * (np.array([[1], [1], [3]]) - 5 * s[2] ** 2 / r2)
    return np.vstack([s[3:], -GM / r2**1.5 * (1 + flattening) * s[:3]])


class Transition(unittest.TestCase):
    def test_the_matrix_is_that_of_a_complex_step(self):
        ((start,),) = run("transition", "--steps 1 --set interval=0", "state")
        ((matrix,),) = run("transition", "--steps 30", "transition")
        s = start[:, None] + 1e-30j * np.eye(6)
        for _ in range(360):
            k1 = rate(s)
            k2 = rate(s + 5 * k1)
            k3 = rate(s + 5 * k2)
            s = s + 10 / 6 * (k1 + 2 * k2 + 2 * k3 + rate(s + 10 * k3))
        np.testing.assert_allclose(matrix, 1e30 * s.imag, rtol=1e-10)

"""Energies against their definitions, and forces against differences of those."""

import itertools

import mpmath as mp
import numpy as np
from support import LibraryTest, floats, gradient

ENERGIES = [
    (lambda r: 3 * ((1.25 / r) ** 12 - (1.25 / r) ** 6), 40),
    (lambda r: -3 / r, 4),
    (lambda r: 2.5 * (r - 1.5) ** 2, 16),
]


class Pairs(LibraryTest):
    def test_energies_and_forces(self):
        distances = np.repeat([0.5, 1, 1.15, 1.8, 2.5, 40], 4)[:, None]
        for d, found in self.rows("pairs", distances * self.directions(len(distances))):
            for part, (energy, epsilons) in zip(found.reshape(-1, 4), ENERGIES, strict=False):
                self.near(part[:3], -gradient(lambda at, energy=energy: energy(mp.norm(at)), d), epsilons)
                self.near(part[3], energy(mp.norm(d)), epsilons)

    def test_minimum_image_and_a_bond_of_length_zero(self):
        shifts = np.array(list(itertools.product(range(-4, 5), repeat=3))) * [3, 5, 7]
        for d, found in self.rows("images", np.vstack([self.random.uniform(-12, 12, (40, 3)), [0, 0, 0]])):
            self.near(found[:3], min(floats(d) + shifts, key=np.linalg.norm), 1)
            self.near(found[3:6], -5 * d, 1)

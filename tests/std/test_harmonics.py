"""Spherical harmonics against Rodrigues's formula in whole numbers, differenced in 90 digits."""

from math import comb, factorial, perm

import mpmath as mp
import numpy as np
from support import LibraryTest, gradient

GM, RADIUS = 2**48, 6378137
FIRST = "--first", "prepare_harmonics"


def rows_of(degree):
    return [(n, m) for n in range(degree + 1) for m in range(n + 1)]


def potential_of(degree, stokes):
    """Gathers the terms by powers of the sine of the latitude and of 1 / r."""
    terms = []
    for (n, m), (c, s) in zip(rows_of(degree), stokes, strict=True):
        scale = mp.sqrt(mp.mpf((2 if m else 1) * (2 * n + 1) * factorial(n - m)) / factorial(n + m)) / 2**n
        ks = range((n - m) // 2 + 1)
        factors = [mp.mpf((-1) ** k * comb(n, k) * comb(2 * n - 2 * k, n) * perm(n - 2 * k, m)) for k in ks]
        terms.append((n, m, scale * c, scale * s, factors))

    def potential(at):
        r, longitude = mp.norm(at), mp.atan2(at[1], at[0])
        sines, cosines, ratios = (
            [x**k for k in range(degree + 1)] for x in (at[2] / r, mp.hypot(*at[:2]) / r, RADIUS / r)
        )
        waves = [mp.cos_sin(m * longitude) for m in range(degree + 1)]
        return (GM / r) * mp.fsum(
            ratios[n] * cosines[m] * mp.fdot(factors, sines[n - m :: -2]) * mp.fdot((c, s), waves[m])
            for n, m, c, s, factors in terms
        )

    return potential


class Harmonics(LibraryTest):
    def compare(self, degree, stokes, places, epsilons):
        with mp.workdps(90):
            potential = potential_of(degree, stokes)
            for r, found in self.rows("geoid", places, options=FIRST, stokes=stokes):
                wanted = gradient(potential, r)
                self.near(found[:3], wanted, epsilons)
                self.near(found[4:7], wanted, 2 * epsilons)
                self.near(found[3], potential(r), epsilons, max(abs(potential(r)), np.abs(stokes).max() * GM / RADIUS))

    def earthlike(self, degree):
        """Kaula's rule, without the point mass, which would hide the other terms' errors."""
        sizes = np.array([[1e-5 / n**2 if n > 1 else 0] for n, _ in rows_of(degree)])
        return sizes * self.random.normal(size=(len(sizes), 2))

    def test_low_degrees_with_every_term_as_large_as_the_point_mass(self):
        places = RADIUS * 1.1 * np.vstack([self.directions(3), np.eye(3), -np.eye(3)])
        for degree in 0, 1, 2, 5:
            self.compare(degree, self.random.normal(size=(len(rows_of(degree)), 2)), places, 32)

    def test_degree_70_at_the_surface_and_the_poles(self):
        places = RADIUS * np.array([[0, 0, 1], [1e-4, 2e-4, -1], [0.48, -0.64, 0.6], [0.6, 0.8, 0]])
        self.compare(70, self.earthlike(70), places, 70**2 / 8)  # at a pole, P(n) has a slope of n^2 / 2

    def test_coefficients_that_are_missing_or_unprepared_are_a_fault(self):
        given = np.ones((1, 12))
        self.assertIn("assertion failed", self.launch("geoid", given=given, status=1))
        self.assertIn("assertion failed", self.launch("geoid", given=given, stokes=np.ones((6, 2)), status=1))
        error = self.launch("geoid", options=FIRST, given=given, stokes=np.ones((5, 2)), status=1)
        self.assertIn("'prepare_harmonics' stopped", error)

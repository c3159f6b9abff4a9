"""Forces against differences of their potentials, and orbits against the textbook's formulas, in 50 digits."""

import mpmath as mp
import numpy as np
from support import EPSILON, LibraryTest, cross, dot, floats, gradient

GM, RADIUS, AU, SUN_RADIUS = mp.mpf(2**48), 6378137, 149597870700, 695700e3
ZONAL = {0: -1, 2: 1.08262668355e-3, 3: -2.53265648533e-6, 4: -1.61962159137e-6}


def turn(axis, angle):
    a, b, matrix = (axis + 1) % 3, (axis + 2) % 3, mp.eye(3)
    matrix[a, a], matrix[a, b], matrix[b, a], matrix[b, b] = mp.cos(angle), -mp.sin(angle), mp.sin(angle), mp.cos(angle)
    return matrix


def state_of(a, e, inclination, node, periapsis, anomaly):
    frame, p = turn(2, node) * turn(0, inclination) * turn(2, periapsis), a * (1 - e**2)
    r = frame * mp.matrix([mp.cos(anomaly), mp.sin(anomaly), 0]) * p / (1 + e * mp.cos(anomaly))
    return [*r, *(frame * mp.matrix([-mp.sin(anomaly), e + mp.cos(anomaly), 0]) * mp.sqrt(GM / p))]


def mean_of(e, anomaly):
    tangent = mp.sqrt(abs(1 - e) / (1 + e)) * mp.tan(anomaly / 2)
    x = 2 * (mp.atan(tangent) if e < 1 else mp.atanh(tangent))
    return x - e * mp.sin(x) if e < 1 else e * mp.sinh(x) - x


def visible_fraction(a, b, c):
    """Integrates over rings about the centre of the Sun, whose radius is a."""

    def lit_arc(ring):
        return 2 * ring * (mp.pi - mp.acos(max(-1, min(1, (ring**2 + c**2 - b**2) / (2 * ring * c)))))

    return mp.quad(lit_arc, sorted({0, min(abs(c - b), a), min(c + b, a), a}), maxdegree=5) / (mp.pi * a**2)


class Forces(LibraryTest):
    def positions(self, count):
        up = np.vstack([self.directions(count - 3), [[0, 0, 1], [0, 0, -1], [1, 0, 0]]])
        return up * RADIUS * self.random.uniform(1, 7, (count, 1))

    def test_zonal_terms(self):
        for r, found in self.rows("zonal", self.positions(20)):
            for part, (n, j) in zip(found.reshape(-1, 3), ZONAL.items(), strict=False):

                def potential(at, n=n, j=j):
                    return -GM / mp.norm(at) * j * (RADIUS / mp.norm(at)) ** n * mp.legendre(n, at[2] / mp.norm(at))

                self.near(part, gradient(potential, r), 4 + 8 * n)

    def test_third_body_keeps_its_digits_however_far_it_is(self):
        bodies = self.directions(40) * np.geomspace(1e7, 30 * AU, 40)[:, None]
        for body, r, found in self.rows("tide", bodies, self.positions(40)):
            self.near(found[:3], 2**66 * ((body - r) / mp.norm(body - r) ** 3 - body / mp.norm(body) ** 3), 10)

    def test_drag(self):
        heights = np.linspace(100e3, 900e3, 20)
        for r, v, height, found in self.rows("drag", self.positions(20), 7500 * self.directions(20), heights):
            density = mp.exp((400e3 - height) / 58515) / 2**38
            airspeed = v - cross([0, 0, 7.292115e-5], r)
            self.near(found[3], density, 12)
            self.near(found[:3], -density / 64 * mp.norm(airspeed) * airspeed, 16)

    def test_sunlight_through_penumbra_umbra_and_annular_eclipse(self):
        places = []
        for distance in 7e6, 4.2e7, 3e9:
            a, b = SUN_RADIUS / AU, np.arcsin(RADIUS / distance)
            angles = [0, 3, np.pi, abs(a - b) / 2, *(max(a, b) + min(a, b) * np.linspace(-1.2, 1.2, 9))]
            places += [distance * np.array([-np.cos(c), 0.6 * np.sin(c), 0.8 * np.sin(c)]) for c in angles]
        fractions = []
        for sun, r, found in self.rows("light", [[AU, 0, 0]] * len(places), places):
            d = sun - r
            self.near(found[:3], -mp.mpf(1361) / 299792458 * AU**2 * d / mp.norm(d) ** 3, 6)
            a, b = mp.asin(SUN_RADIUS / mp.norm(d)), mp.asin(RADIUS / mp.norm(r))
            c = max(mp.atan2(mp.norm(cross(r, d)), -dot(r, d)), 1e-30)
            self.near(found[3], visible_fraction(a, b, c), 8, 1 + b / a)  # one rounding of b moves it by b / a
            fractions.append(found[3])
        self.assertEqual((min(fractions), max(fractions)), (0, 1))
        self.assertGreater(sum(0 < fraction < 1 for fraction in fractions), 20)


class Orbits(LibraryTest):
    def elements(self):
        e = np.concatenate([self.random.uniform(0.1, 0.8, 20), self.random.uniform(1.3, 3, 10)])
        angles = self.random.uniform(0.1, [3, 6.2, 6.2, 6.2], (30, 4))
        angles[20:, 3] = self.random.uniform(-1.5, 1.5, 10) % (2 * np.pi)
        return np.column_stack([7e6 / (1 - e), e, angles])

    def near_state(self, found, wanted, epsilons):
        self.near(found[:3], wanted[:3], epsilons)
        self.near(found[3:6], wanted[3:6], epsilons)

    def test_state_from_elements(self):
        for elements, found in self.rows("to_state", self.elements()):
            self.near_state(found, state_of(*elements), 10)

    def test_elements_from_state(self):
        elements = self.elements()
        states = [floats(state_of(*map(mp.mpf, row))) for row in elements]
        for wanted, (_, found) in zip(elements, self.rows("to_elements", states), strict=True):
            self.near(found[0], wanted[0], 30)
            self.near(found[1:6], wanted[1:], 30, 1)

    def test_circular_and_equatorial_orbits_come_back(self):
        r, v = 2**24, 2**12
        states = [[0, r, 0, -v, 0, 0], [0, r, 0, v, 0, 0], [0, 0, r, 0, v, 0], [0, r, 0, -1.1 * v, 99, 0]]
        states += [floats(state_of(r, e, i, 1, 2, 3)) for e in (0, EPSILON) for i in (0, EPSILON, 1, mp.pi)]
        results = list(self.rows("to_elements", np.round(states, 25)))  # tinier values would not fit a band
        for state, found in results:
            self.near_state(found[6:], state, 16)
        self.near(results[0][1][1:6], [0, 0, 0, 0, np.pi / 2], 1)
        self.near(results[1][1][1:6], [0, np.pi, 0, 0, 3 * np.pi / 2], 1)

    def test_keplers_equation(self):
        means = [0, 1e-9, -1e-3, 0.5, -2, 3.14, 5, -40]
        cases = [(e, mean) for e in (0, 1e-8, 0.3, 0.9, 0.999, 1.001, 1.5, 50) for mean in means]
        for e, mean, found in self.rows("to_true", *zip(*cases, strict=True)):
            reduced = mean - 2 * mp.pi * mp.nint(mean / (2 * mp.pi)) if e < 1 else mean
            anomaly = mp.mpf(found[0])
            slope = abs(1 - e**2) ** 1.5 / (1 + e * mp.cos(anomaly)) ** 2
            wanted = anomaly - (mean_of(e, anomaly) - reduced) / slope
            self.near(found[0], wanted, 4, abs(wanted) + abs(mean / slope / (1 - e)))
            self.near(found[1], (1 + e * mp.cos(wanted)) ** 2 / abs(1 - e**2) ** 1.5, 64 * (1 + abs(mean)) / abs(1 - e))

    def test_mean_anomaly(self):
        cases = [(e, anomaly) for e in (0, 0.3, 0.9, 1.5, 50) for anomaly in (0, 1e-5, 0.7, -1.4, 5)]
        for e, anomaly, found in self.rows("to_mean", *zip(*[*cases, (0.5, 3), (0.5, -3)], strict=True)):
            self.near(found[0], mean_of(e, anomaly), 8 + 4 / abs(1 - e))

    def test_a_parabola_is_a_fault(self):
        for kernel in "to_true", "to_mean":
            self.assertIn("assertion failed", self.launch(kernel, given=np.ones((1, 12)), status=1))

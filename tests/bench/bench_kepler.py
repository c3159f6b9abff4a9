"""The adaptive Kepler example beside hawk with eagle and Numba. Errors are against Kepler's equation."""

import numpy as np
from ensembles.fehlberg import DURATION
from ensembles.in_place import in_aether, in_python
from harness import ROOT, Case, Comparison, Settings
from native import Doubles, Model

ORBITS, GOAL = 16_384, 3


def kepler(settings: Settings) -> Comparison:
    random = np.random.default_rng(1)
    e = random.uniform(0, 0.9, ORBITS)
    axes, upper = np.linalg.qr(random.normal(size=(ORBITS, 3, 2)))
    to_periapsis, ahead = (axes * np.sign(upper.diagonal(axis1=1, axis2=2))[:, None]).T
    start = np.concatenate([(1 - e) * to_periapsis, np.sqrt((1 + e) / (1 - e)) * ahead])
    anomaly = np.full(ORBITS, np.pi)
    for _ in range(20):
        anomaly -= (anomaly - e * np.sin(anomaly) - DURATION % (2 * np.pi)) / (1 - e * np.cos(anomaly))
    exact = (np.cos(anomaly) - e) * to_periapsis + np.sqrt(1 - e * e) * np.sin(anomaly) * ahead

    def error(state: Doubles) -> float:
        return float(np.linalg.norm(state[:3] - exact, axis=0).max())

    model = Model(settings, ROOT / "examples" / "kepler" / "kepler.aeth", orbits=ORBITS)
    contenders = [in_aether("Aether", model, "propagate", start, error)]
    if not settings.quick:
        from ensembles import with_eagle, with_numba

        changing = {"y": start, "left": np.full(ORBITS, DURATION), "size": np.ones(ORBITS)}
        forms = with_numba.kepler(settings)
        contenders += [
            with_eagle.contender(with_eagle.kepler(settings), changing, error, GOAL),
            in_python("Numba", forms.plain, start, error, GOAL),
            in_python("Numba, tiled by hand", forms.tiled, start, error, GOAL),
        ]
    return Comparison("us per orbit", 1e-6 * ORBITS, contenders, tolerance=4e-7, rounds=5)


CASES: dict[str, Case] = {"kepler": kepler}

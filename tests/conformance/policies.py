"""What one component of a plane holds and delivers under each policy."""

import functools
import math
from fractions import Fraction
from typing import NamedTuple

from scalars import INF, NAN, RANGES, cast, extremum, fit, nearest


class Plane(NamedTuple):
    """A compensated cell is (value, residual), a reproducible one all its terms, and any other its value.

    Reproducible totals are exact here, which a domain's plane matches if its terms span at most 44 binades.
    """

    policy: str
    scalar: str

    def seeded(self, value):
        return {"compensated": (value, 0.0), "reproducible": (value,)}.get(self.policy, value)

    def cleared(self):
        low, high = RANGES.get(self.scalar, (-INF, INF))
        return self.seeded({"min": high, "min_abs": high, "max": low}.get(self.policy, cast(self.scalar, 0)))

    def added(self, cell, term):
        match self.policy:
            case "compensated":
                total = fit(self.scalar, cell[0] + term)
                error = float(Fraction(cell[0]) + Fraction(term) - Fraction(total)) if math.isfinite(total) else NAN
                return total, fit(self.scalar, cell[1] + error)
            case "reproducible":
                return (*cell, term)
            case "min" | "max":
                return extremum(min if self.policy == "min" else max, cell, term)
            case "min_abs":
                return math.copysign(extremum(min, abs(cell), abs(term)), cell)
            case "any":
                return cell or term
        return fit(self.scalar, cell + term)

    def delivered(self, cell):
        if self.policy == "compensated":
            return fit(self.scalar, cell[0] + cell[1]) if math.isfinite(cell[0]) else cell[0]
        if self.policy == "reproducible":
            special = [term for term in cell if not math.isfinite(term)]
            return sum(special) if special else nearest(self.scalar, sum(map(Fraction, cell)))
        return cell

    def total(self, terms, seed=None):
        start = self.cleared() if seed is None else self.seeded(seed)
        return self.delivered(functools.reduce(self.added, terms, start))

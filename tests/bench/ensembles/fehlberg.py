"""One attempted step of the Kepler example as straight-line Python, which is the form that both peers compile best."""

import importlib.util
import sys
from fractions import Fraction
from pathlib import Path
from types import ModuleType

DURATION, TOLERANCE = 64.0, 1e-10
COUPLING = """2/27
1/36 1/12
1/24 0 1/8
5/12 0 -25/16 25/16
1/20 0 0 1/4 1/5
-25/108 0 0 125/108 -65/27 125/54
31/300 0 0 0 61/225 -2/9 13/900
2 0 0 -53/6 704/45 -107/9 67/90 3
-91/108 0 0 23/108 -976/135 311/54 -19/60 17/6 -1/12
2383/4100 0 0 -341/164 4496/1025 -301/82 2133/4100 45/82 45/164 18/41
3/205 0 0 0 0 -6/41 -3/205 -3/41 3/41 6/41
-1777/4100 0 0 -341/164 4496/1025 -289/82 2193/4100 51/82 33/164 12/41 0 1"""
EIGHTH_ORDER = "0 0 0 0 0 34/105 9/35 9/35 9/280 9/280 0 41/840 41/840"


def advanced(weights: str, c: int) -> str:
    terms = [f"{float(Fraction(weight))!r} * k{s}_{c}" for s, weight in enumerate(weights.split()) if weight != "0"]
    return f"y{c} + h * ({' + '.join(terms)})" if terms else f"y{c}"


def attempt() -> list[str]:
    """From y0 to y5 and h, computes n0 to n5 and `ratio`. Needs sqrt, abs and maximum."""
    lines = []
    for s, weights in enumerate(["", *COUPLING.splitlines()]):
        lines += [f"p{c} = {advanced(weights, c)}" for c in range(3)]
        lines += [f"k{s}_{c} = {advanced(weights, c + 3)}" for c in range(3)]
        lines += ["r2 = p0 * p0 + p1 * p1 + p2 * p2", "pull = -1.0 / (r2 * sqrt(r2))"]
        lines += [f"k{s}_{c + 3} = pull * p{c}" for c in range(3)]
    for c in range(6):
        error = f"abs(k0_{c} + k10_{c} - k11_{c} - k12_{c}) / (1.0 + maximum(abs(y{c}), abs(n{c})))"
        lines += [
            f"n{c} = {advanced(EIGHTH_ORDER, c)}",
            f"ratio = maximum(ratio, {error})" if c else f"ratio = {error}",
        ]
    return [*lines, f"ratio = ratio * h * {41 / 840 / TOLERANCE!r}"]


def load(folder: Path, name: str, template: str) -> ModuleType:
    """Imports the template with its line ATTEMPT filled in. Both peers need their source in a file."""
    text, path = template.replace("ATTEMPT", "\n    ".join(attempt())), folder / f"{name}.py"
    if not path.exists() or path.read_text() != text:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module

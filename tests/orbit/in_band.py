"""Checks the orbit model under --real band against reference.py's formulas. Usage: in_band.py AETHC MODEL"""

import subprocess
import sys

import numpy as np
from reference import TOLERANCE, acceleration, error, exact, runge_kutta, satellites

state = satellites().T
command = [sys.argv[1], "run", sys.argv[2], "evaluate", "forces", "propagate", "--real", "band", "--set", "steps=2"]
for name, values in {"pos": state[:, :3], "vel": state[:, 3:6], "bc": state[:, 6], "cr": state[:, 7]}.items():
    np.save(f"band_in_{name}.npy", values)
    command += ["--in", f"{name}=band_in_{name}.npy"]
outputs = ("total", "acc", "pos", "vel")
for name in outputs:
    command += ["--out", f"{name}=band_out_{name}.npy"]

# High up, the density of air is far below a band's range.
result = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
assert result.returncode == 0 and "underflow" in result.stderr, result.stderr

found = {name: np.load(f"band_out_{name}.npy") for name in outputs}
worst = dict.fromkeys(outputs, 0.0)
for i, sample in enumerate(map(exact, state)):
    y, bc, cr = sample[:6], sample[6], sample[7]
    pull, later = acceleration(y[:3], y[3:], bc, cr), runge_kutta(runge_kutta(y, bc, cr), bc, cr)
    for name, wanted in zip(outputs, (pull, pull, later[:3], later[3:]), strict=True):
        distance = error(found[name][i], wanted)
        assert distance <= TOLERANCE, (name, i, distance)
        worst[name] = max(worst[name], distance)
print("largest relative errors:", ", ".join(f"{name} {distance:.2g}" for name, distance in worst.items()))

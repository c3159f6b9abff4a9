"""Draws melt.png from what `run` wrote in the current folder."""

import matplotlib.pyplot as plt
import numpy as np

kinetic, potential = np.load("energies.npy").T
total = kinetic + potential
time = 20 * 0.005 * np.arange(len(total))

figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3), layout="constrained")
for name, energy in ("kinetic", kinetic), ("total", total), ("potential", potential):
    left.plot(time, energy, label=name)
left.set(xlabel="time", ylabel="energy per atom")
left.legend(frameon=False)
right.plot(time, 1e4 * (total - total[0]), color="C1")
right.set(xlabel="time", ylabel="change in the total, $10^{-4}$")
figure.savefig("melt.png", dpi=80)

"""Draws transition.png from what `run` wrote in the current folder."""

import matplotlib.pyplot as plt
import numpy as np

predicted, actual = np.load("predicted.npy"), np.load("actual.npy")
hours = (np.arange(len(actual)) + 1) / 30

figure, axes = plt.subplots(figsize=(6, 3), layout="constrained")
axes.semilogy(hours, np.linalg.norm(actual, axis=1), label="distance between the two orbits")
axes.semilogy(hours, np.linalg.norm(predicted - actual, axis=1), label="error of the matrix's prediction")
axes.set(xlabel="hours", ylabel="km")
axes.legend(frameon=False)
figure.savefig("transition.png", dpi=80)

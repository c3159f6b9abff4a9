"""Draws debris.png from what `run` wrote in the current folder."""

import matplotlib.pyplot as plt
import numpy as np

reentries = np.load("reentries.npy") / 3600

figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3), layout="constrained")
left.plot(reentries, np.arange(len(reentries)) + 1)
left.set(xlabel="hours after the break-up", ylabel="fragments that have re-entered")
right.hist(np.load("miss.npy"), bins=20, range=(0, 5), color="C3", rwidth=0.9)
right.set(xlabel="miss distance, km", ylabel="close passes")
figure.savefig("debris.png", dpi=80)

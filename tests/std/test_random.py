"""The distributions of the draws. Each bound is about five standard errors."""

import math

import numpy as np
from support import LibraryTest

COUNT = 50_000


class Draws(LibraryTest):
    def test_distributions_and_independence(self):
        draws = self.launch("draws", ["--size", f"cases={COUNT}"])[:, :5]
        normal = draws[:, 2:4].ravel()
        for power, mean, variance in (1, 0, 1), (2, 1, 2), (4, 3, 96):
            self.assertLess(abs((normal**power).mean() - mean), 5 * math.sqrt(variance / len(normal)))

        draws[:, 2:4] = np.vectorize(math.erfc)(draws[:, 2:4] / math.sqrt(2)) / 2  # now all should be uniform
        self.assertTrue(((draws > 0) & (draws < 1)).all())
        ranks = (np.arange(COUNT)[:, None] + 0.5) / COUNT
        self.assertLess(np.abs(np.sort(draws, axis=0) - ranks).max(), 2.7 / math.sqrt(COUNT))  # Kolmogorov's test

        # Across draws, kinds, seeds and neighbouring samples, in value and in size.
        columns = np.hstack([draws[1:], draws[:-1]])
        correlations = np.corrcoef(np.hstack([columns, np.abs(columns - 0.5)]).T) - np.eye(20)
        self.assertLess(np.abs(correlations).max(), 5 / math.sqrt(COUNT))

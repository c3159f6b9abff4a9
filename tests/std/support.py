"""Runs a kernel of library.aeth on arrays, at the precision in REAL, and compares results with mpmath's."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import mpmath as mp
import numpy as np

REAL = os.environ.get("REAL", "f64")
DTYPE = np.float32 if REAL == "f32" else np.float64
EPSILON = float(np.finfo(DTYPE).eps)
mp.mp.dps = 50


def vector(values):
    return mp.matrix([mp.mpf(float(value)) for value in values])


def floats(values):
    return np.array([float(value) for value in values])


def dot(a, b):
    return mp.fdot(a, b)


def cross(a, b):
    return mp.matrix([a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3] for k in range(3)])


def gradient(function, at):
    step, axes = mp.norm(at) * mp.mpf(10) ** -15, mp.eye(3)
    return mp.matrix([function(at + step * axes[:, k]) - function(at - step * axes[:, k]) for k in range(3)]) / step / 2


class LibraryTest(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(1)

    def directions(self, count, width=3):
        values = self.random.normal(size=(count, width))
        return values / np.linalg.norm(values, axis=1, keepdims=True)

    def launch(self, kernel, options=(), status=0, **members):
        """Returns `result`, or the error."""
        with tempfile.TemporaryDirectory() as folder:
            command = [os.environ["AETHC"], "run", Path(__file__).with_name("library.aeth"), kernel, "--real", REAL]
            for name, values in members.items():
                np.save(Path(folder, name), values)
                command += ["--in", f"{name}={name}.npy"]
            command += ["--out", "result=result.npy", *options]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            self.assertEqual(done.returncode, status, done.stderr)
            return done.stderr if status else np.load(Path(folder, "result.npy")).astype(np.float64)

    def rows(self, kernel, *columns, **options):
        """Pairs each sample's arguments, as the kernel saw them, with its results."""
        columns = [np.asarray(column, DTYPE).reshape(len(column), -1) for column in columns]
        given = np.hstack(columns)
        result = self.launch(kernel, given=np.pad(given, [(0, 0), (0, 12 - given.shape[1])]), **options)
        for *arguments, found in zip(*columns, result, strict=True):
            yield *(vector(a) if len(a) > 1 else vector(a)[0] for a in arguments), found

    def near(self, found, wanted, epsilons, scale=None):
        """By length, relative to `scale` or else to what is wanted."""
        wanted = floats(wanted) if np.ndim(found) else float(wanted)
        scale = np.linalg.norm(wanted) if scale is None else float(scale)
        self.assertLessEqual(np.linalg.norm(found - wanted), epsilons * EPSILON * scale, f"{found} is not {wanted}")

"""aethc run --ranks, against the same run in one process."""

import signal
import unittest
from pathlib import Path

import numpy as np
from support import AethcTest

MODEL = """
param limit: real = 0.5;
plane total: real;
grid sheet(2) halo 1 periodic { field u: real; field next: real; }
domain dust { field pos: vec3; }
domain high { field who: i64; }
kernel blur(c: sheet) { next[c] = u[c + [1, 1]] - u[c - [0, 1]]; total += u[c]; }
kernel lift(i: dust) {
    assert(pos[i].x < 100);
    pos[i].z += 0.125;
    if pos[i].z > limit { append high(who = i); }
}
"""
RUN = "run", "m.aeth", "blur", "lift", "--in=u=u.npy", "--in=pos=pos.npy", "--print=total"
SAVED = "next", "pos", "who"


class Ranks(AethcTest):
    def setUp(self):
        super().setUp()
        self.write("m.aeth", MODEL)
        random = np.random.default_rng(1)
        np.save("u.npy", random.random((7, 9)))
        np.save("pos.npy", random.random((201, 3)))

    def results(self, ranks, capacity, status):
        outputs = [word for name in SAVED for word in ("--out", f"{name}={name} {ranks}.npy")]
        printed = self.aethc(
            *RUN, *outputs, "--steps=2", f"--capacity=high={capacity}", f"--ranks={ranks}", status=status
        )
        return printed, [Path(f"{name} {ranks}.npy").read_bytes() for name in SAVED]

    def test_the_same_files_and_text(self):
        self.assertEqual(self.results(3, 500, 0), self.results(1, 500, 0))
        self.assertEqual(len(np.load("who 3.npy")), sum((np.load("pos.npy")[:, 2] > z).sum() for z in (0.375, 0.25)))

    def test_an_overflow_keeps_the_same_rows(self):
        self.assertEqual(self.results(2, 70, 1), self.results(1, 70, 1))

    def test_a_failure_is_reported_once_and_keeps_the_old_output(self):
        np.save("pos.npy", np.arange(201 * 3).reshape(201, 3) / 5)
        kept = self.write("kept.npy", "old")
        for mistake in [], ["--print", "totl"], ["--in", "next=absent.npy"]:
            line = [*RUN, "--capacity=high=500", "--out=u=kept.npy", *mistake]
            self.assertEqual(self.aethc(*line, "--ranks=2", status=1), self.aethc(*line, status=1))
        self.assertEqual(kept.read_text(), "old")

    def test_the_launcher_takes_none_of_our_words(self):
        line = [*RUN, "--capacity=high=500", "-I", ":", "-I", "--mca", "--out", "u=$(touch made) 'x'.npy"]
        self.assertEqual(self.succeeds(*line, "--ranks=2"), self.succeeds(*line))
        self.assertFalse(Path("made").exists())

    def test_a_full_standard_output_is_an_error(self):
        line = [*RUN, "--capacity=high=500", "--print=pos", "--out=u=kept.npy", "--ranks=2"]
        with open("/dev/full", "w") as full:
            _, err = self.aethc(*line, status=1, stdout=full)
        self.assertEqual(err, "aethc: error: cannot write to standard output: No space left on device\n")
        np.testing.assert_array_equal(np.load("kept.npy"), np.load("u.npy"))

    def test_the_launcher_ends_with_aethc(self):
        self.write("launcher", "echo started\nexec sleep 100\n")
        self.environment["MPIEXEC"] = "sh launcher"
        for number in signal.SIGTERM, signal.SIGKILL:
            process = self.start(*RUN, "--ranks=2")
            self.assertEqual(process.stdout.readline(), "started\n")
            process.send_signal(number)
            process.communicate(timeout=30)  # the launcher holds stderr open while it lives
            self.assertEqual(process.returncode, -number)

    def test_a_missing_launcher(self):
        self.environment["MPIEXEC"] = "./absent"
        self.fails(*RUN, "--ranks=2", saying=["cannot run './absent'", "$MPIEXEC"])


if __name__ == "__main__":
    unittest.main()

"""Replaying notices each kind of wrong result."""

import math
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from recording import Recording, replay

SOURCE = "domain d { field x: f64; field n: i32; }\nkernel k(i: d) { assert(n[i] == 0); x[i] += 1; }\n"


class ReplayTest(unittest.TestCase):
    def test_only_the_right_steps_pass(self):
        os.environ["TARGETS"] = "portable"
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            m = Recording("small", SOURCE)
            m.start("small")
            m.size(d=2)
            m.launch("k")
            m.expect(x=[1, 1], n=[0, 0])
            m.fill(x=[1, 2], n=[3, 4])
            m.expect_rows(x=[2, 1], n=[4, 3])
            m.fill(x=[1, 1], n=[0, 0])
            m.save(folder)
            self.assertEqual(replay(folder), 0)

            for step, saying in [
                (f"expect x 0 1 {math.nextafter(1, 2)!r}", "x[1][0] is 1 "),
                ("expect x 4 nan 1", "expected nan"),
                ("fill x 0 0\nexpect x 0 0 -0", "expected -0"),
                ("expect n 0 0 -1", "n[1][0] is 0, expected -1"),
                ("expect n 0 0", "too few"),
                ("expect n 0 0 0 0", "too many"),
                ("fill x 1 2\nfill n 3 4\nexpect_rows x 2 1 n 3 4", "other rows"),
                ("fill n 0 1\nlaunch k", "assertion failed"),
                ("launch k assertion failed", 'the launch says ""'),
            ]:
                (folder / "wrong").write_text("\n".join([*m.steps, step]))
                command = [os.environ["REPLAY"], folder / "built/module.so", "small_module", folder / "wrong"]
                run = subprocess.run(command, capture_output=True, text=True, check=False)
                self.assertNotEqual(run.returncode, 0, step)
                self.assertIn(saying, run.stdout)

            m.source += "not a declaration"
            m.save(folder)
            self.assertEqual(replay(folder), 1)


if __name__ == "__main__":
    unittest.main()

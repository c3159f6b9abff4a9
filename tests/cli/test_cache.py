"""How aethc run builds a model, and when it builds again."""

import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from support import AETHC, AethcTest

MODEL = 'import "part.aeth";\ndomain d { field x: real; }\nkernel k(i: d) { x[i] = VALUE; }\n'
RUN = "k", "--size", "d=1", "--print", "x"


class Cache(AethcTest):
    def setUp(self):
        super().setUp()
        self.write("m.aeth", MODEL)
        self.write("part.aeth", "const VALUE = 1;\n")
        self.log = self.write("log", "")
        self.set_compiler('echo "$@" >> log\nexec cc "$@"')
        self.cache = self.folder / "my cache" / "aether"
        self.environment.update(XDG_CACHE_HOME=str(self.cache.parent), CC="'./my cc' -O0", TMPDIR=str(self.folder))

    def set_compiler(self, script):
        self.write("my cc", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def expect(self, printed, builds, *options):
        self.log.write_text("")
        self.assertEqual(self.succeeds("run", "m.aeth", *RUN, *options), f"{printed}\n")
        self.assertEqual(len(self.log.read_text().splitlines()), builds)

    def test_builds_again_only_after_a_change(self):
        self.expect(1, 1)
        self.expect(1, 0, "--threads", "1")
        self.write("part.aeth", "const VALUE = 2;\n")
        self.expect(2, 1)
        self.expect(3, 1, "-D", "VALUE=3")
        self.expect(2, 0)
        self.environment["CC"] += " -g"
        self.expect(2, 1)
        self.assertNotIn("-O2", self.log.read_text())
        self.set_compiler('echo upgraded >> log\nexec cc "$@"')
        self.expect(2, 1)
        self.assertEqual(self.cache.stat().st_mode & 0o777, 0o700)
        self.assertEqual({path.suffix for path in self.cache.iterdir()}, {".so"})

    def test_default_compiler_and_instruction_set_with_no_files_beside_aethc(self):
        del self.environment["CC"], self.environment["AETH_ISA"], self.environment["XDG_CACHE_HOME"]
        self.environment["HOME"] = str(self.folder)
        moved = shutil.copy(AETHC, self.folder)
        self.assertEqual(subprocess.check_output([moved, "run", "m.aeth", *RUN], env=self.environment), b"1\n")
        self.assertEqual(len(os.listdir(".cache/aether")), 1)
        self.environment["AETH_ISA"] = "sse9"
        self.fails("run", "m.aeth", *RUN, saying="sse9")

    def test_ranks_without_mpi(self):
        moved = shutil.copy(AETHC, self.folder)
        done = subprocess.run([moved, "run", "m.aeth", *RUN, "--ranks=2"], env=self.environment, capture_output=True)
        self.assertEqual((done.returncode, done.stdout), (1, b""))
        self.assertIn(b"only where CMake finds MPI", done.stderr)
        self.assertNotIn(b"libmpi", subprocess.check_output(["ldd", AETHC]))

    def test_build_shares_the_cache_or_does_without(self):
        self.succeeds("build", "m.aeth", "one.so")
        self.expect(1, 0)
        self.assertEqual(Path("one.so").read_bytes(), next(self.cache.iterdir()).read_bytes())
        self.cache.chmod(0o777)
        self.aethc("build", "m.aeth", "two.so")
        self.assertEqual(Path("two.so").read_bytes()[:4], b"\x7fELF")
        self.fails("build", "m.aeth", "part.aeth", saying="it is a source")

    def test_a_build_trims_what_was_used_longest_ago(self):
        def age(path, days):
            os.utime(path, (time.time() - days * 86400,) * 2)

        self.expect(1, 1)
        age(next(self.cache.iterdir()), 9)
        names = [f"{k:032x}.so" for k in range(4)]
        for days, name in enumerate([*names, "notes.txt"], 1):
            os.truncate(self.write(self.cache / name, ""), 100 << 20)
            age(self.cache / name, days)
        for name, days in ("aethc-killed", 2), ("aethc-active", 0):
            age(self.write(self.cache / name / "model.c", "").parent, days)
        before = set(os.listdir(self.cache))
        self.expect(1, 0)
        self.expect(2, 1, "-D", "VALUE=2")
        self.assertEqual(before - set(os.listdir(self.cache)), {*names[2:], "aethc-killed"})

    def test_a_damaged_entry_is_rebuilt(self):
        self.expect(1, 1)
        next(self.cache.iterdir()).write_text("")
        self.expect(1, 1)
        self.expect(1, 0)

    def test_concurrent_runs(self):
        runs = [(value, self.start("run", "m.aeth", *RUN, "-D", f"VALUE={value}")) for value in (5, 5, 5, 6)]
        for value, process in runs:
            self.assertEqual((*process.communicate(), process.returncode), (f"{value}\n", "", 0))
        self.assertEqual(len(os.listdir(self.cache)), 2)

    def test_a_cache_that_others_can_write_is_not_used(self):
        self.expect(1, 1)
        self.cache.chmod(0o777)
        before = self.files()
        out, err = self.aethc("run", "m.aeth", *RUN)
        self.assertEqual((out, len(self.log.read_text().splitlines()), self.files()), ("1\n", 2, before))
        self.assertIn("other users", err)

    def test_works_without_a_home(self):
        del self.environment["XDG_CACHE_HOME"]
        self.environment.pop("HOME", None)
        self.expect(1, 1)
        self.assertEqual(self.files(), ["log", "m.aeth", "my cc", "part.aeth"])

    def test_a_failed_build_leaves_nothing(self):
        self.set_compiler("echo out of order\nexit 3")
        self.fails("run", "m.aeth", *RUN, saying=["out of order", "status 3"])
        self.environment["CC"] = "./absent"
        self.fails("run", "m.aeth", *RUN, saying=["cannot run './absent'", "$CC"])
        self.assertEqual(os.listdir(self.cache), [])

    def test_an_interrupted_build_leaves_nothing(self):
        self.set_compiler("echo started >> log\nexec sleep 100")
        process = self.start("run", "m.aeth", *RUN, start_new_session=True)
        while not self.log.read_text() and process.poll() is None:
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGTERM)
        process.communicate()
        self.assertEqual((process.returncode, os.listdir(self.cache)), (-signal.SIGTERM, []))

    def test_no_shell_sees_names_or_flags(self):
        name = "2 $(touch made); 'x'.aeth"
        self.write(name, MODEL)
        self.assertEqual(self.succeeds("run", name, *RUN), "1\n")
        for compiler in "cc; touch made", "cc $(touch made)":
            self.environment["CC"] = compiler
            self.fails("run", "m.aeth", *RUN, saying="without shell commands")
        self.assertFalse(Path("made").exists())

    def test_clang_may_be_given_fast_math(self):
        self.environment["CC"] = "clang-22 -O1 -ffast-math"
        self.assertEqual(self.succeeds("run", "m.aeth", *RUN, "-D", "VALUE=3"), "3\n")

    def test_fast_math_in_cc_does_not_flush_subnormals(self):
        self.environment["CC"] = "cc -O1 -ffast-math"
        out = self.succeeds("run", "m.aeth", *RUN, "-D", "VALUE=0x1p-140", "--real", "f32")
        self.assertAlmostEqual(float(out) * 2.0**140, 1, 4)


if __name__ == "__main__":
    unittest.main()

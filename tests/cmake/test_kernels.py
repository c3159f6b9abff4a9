"""add_aether_kernels() in a user's project that sets no build type and has spaces in its paths."""

import json
import os
import platform
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
CMAKE, CTEST = os.environ["CMAKE"], os.environ["CTEST"]
HAS_CUDA = os.environ["AETHER_CUDA"].upper() in ("ON", "TRUE", "1")
ISAS = ["portable", "avx2", "avx512"] if platform.machine() == "x86_64" else ["portable"]
NO_TOOLKIT = "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON"
# Building aethc and the runtime is most of these tests' time.
QUICKLY = "-DCMAKE_C_FLAGS=-O0"


class Project(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="my projects ")
        self.addCleanup(folder.cleanup)
        self.source, self.binary = Path(folder.name, "the source"), Path(folder.name, "the build")
        shutil.copytree(HERE / "consumer", self.source)
        self.aether = Path(folder.name, "aether checkout")
        self.aether.symlink_to(HERE.parent.parent)

    def call(self, *command, succeeds=True):
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(done.returncode == 0, succeeds, done.stdout)
        return done.stdout

    def configure(self, *options, kernel_options="", succeeds=True):
        paths = "-S", self.source, "-B", self.binary, f"-DAETHER_SOURCE={self.aether}"
        return self.call(CMAKE, *paths, f"-DKERNEL_OPTIONS={kernel_options}", *options, succeeds=succeeds)

    def build(self, *options):
        return self.call(CMAKE, "--build", self.binary, "--parallel", "2", *options)

    def built_output(self):
        self.build()
        return self.call(self.binary / "app").split()

    def edit_import(self, text):
        (self.source / "parts" / "factor.aeth").write_text(text)

    def stamps(self):
        products = [self.binary / "app", *self.binary.rglob("*.o"), *self.binary.glob("kernels.aether/include/*")]
        return {path: path.stat().st_mtime_ns for path in products}

    def assert_build_does_nothing(self):
        before = self.stamps()
        self.assertNotRegex(self.build(), "Compiling|Building|Linking")
        self.assertEqual(self.stamps(), before)

    def check_incremental_builds(self):
        self.assertEqual(self.built_output(), ["20", "f64", *ISAS])
        self.assertEqual(self.call(self.binary / "by_hand"), "2.71828182845905 3 f64\n")
        self.assert_build_does_nothing()
        self.edit_import("const FACTOR = 3;\n")
        self.assertEqual(self.built_output()[0], "30")
        self.assert_build_does_nothing()

        before = self.stamps()
        self.edit_import("const FACTOR = 3; // only a comment\n")
        self.assertIn("with aethc", self.build())
        self.assertEqual(self.stamps(), before)
        self.assert_build_does_nothing()

        self.configure(kernel_options="REAL;f32;DEFINES;FACTOR=5;OFFSETS=[1, 0.5]")
        self.assertEqual(self.built_output()[:2], ["50.5", "f32"])

        # The depfile still names the old place.
        (self.source / "parts" / "factor.aeth").rename(self.source / "factor.aeth")
        self.assertIn("with aethc", self.build())


class Ninja(Project):
    def test_without_a_cuda_toolkit(self):
        self.configure("-GNinja", NO_TOOLKIT, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        commands = json.loads((self.binary / "compile_commands.json").read_text())
        flags = {Path(row["file"]).name: row["command"] for row in commands if "aether checkout" not in row["file"]}
        for isa in ISAS:
            self.assertIn(" -O2 ", flags[f"scale.{isa}.c"])
        self.assertNotRegex(flags["main.c"], " -(O|W|m|f|std)")
        self.assertNotIn("/templates", flags["by_hand.c"])

        for options, message in {"BACKENDS;opencl": "cpu or cuda", "REAL": "needs a value"}.items():
            self.assertIn(message, self.configure(kernel_options=options, succeeds=False))
        self.assertIn("CPU only", self.configure(QUICKLY, kernel_options="BACKENDS;cpu;cuda"))
        self.check_incremental_builds()


class Make(Project):
    def test_with_cuda_and_without(self):
        self.configure("-GUnix Makefiles", QUICKLY, f"-DAETHER_CUDA={HAS_CUDA}", "-DCMAKE_CUDA_ARCHITECTURES=80-real")
        self.configure(kernel_options="BACKENDS;cpu;cuda")
        self.assertEqual(self.built_output(), ["20", "f64", *ISAS, *["cuda"] * HAS_CUDA])
        self.assert_build_does_nothing()
        self.configure()
        self.check_incremental_builds()


class CheckedIn(Project):
    def test_regenerate_and_drift(self):
        options = "-GNinja", NO_TOOLKIT, f"{QUICKLY} -ffast-math"
        self.assertIn("kernels_regenerate", self.configure(*options, kernel_options="CHECKED_IN;kept/"))
        self.build("--target", "kernels_regenerate")
        self.assertEqual(sorted(os.listdir(self.source / "kept")), ["scale.c", "scale.h"])
        self.assertEqual(self.built_output()[0], "20")
        self.call(CTEST, "--test-dir", self.binary, "--no-tests=error")

        self.edit_import("const FACTOR = 3;\n")
        self.assertEqual(self.built_output()[0], "20")
        self.assertIn("out of date", self.call(CTEST, "--test-dir", self.binary, "--output-on-failure", succeeds=False))
        self.build("--target", "kernels_regenerate")
        self.call(CTEST, "--test-dir", self.binary, "--no-tests=error")

        aethc = self.binary / "aether" / "bin" / "aethc"
        (self.source / "edge.aeth").write_text("param p: f64[2] = [0x1p-1074 * 2, INF];")
        self.call(aethc, self.source / "edge.aeth", "-o", self.source)
        self.assertRegex((self.source / "edge.c").read_text(), r"9\.88\d*e-324, __builtin_inf\(\)")

        aethc.unlink()
        self.build("--target", "app")
        self.assertEqual((self.call(self.binary / "app").split()[0], aethc.exists()), ("30", False))
        self.build("--target", "clean")
        self.assertEqual(sorted(os.listdir(self.source / "kept")), ["scale.c", "scale.h"])


if __name__ == "__main__":
    unittest.main()

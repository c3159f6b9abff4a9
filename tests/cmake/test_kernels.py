"""add_aether_kernels() in a user's project."""

import json
import os
import unittest
from pathlib import Path

from project import BUILD, CC, CPU_ONLY, CTEST, HAS_CUDA, ISAS, QUICKLY, Project


def stamps(paths):
    return {path: path.stat().st_mtime_ns for path in paths}


class Edited(Project):
    def edit_import(self, text):
        (self.source / "parts" / "factor.aeth").write_text(text)

    def products(self):
        return stamps([self.binary / "app", *self.binary.rglob("*.o"), *self.binary.glob("kernels.aether/include/*")])

    def assert_build_does_nothing(self):
        before = self.products()
        self.assertNotRegex(self.build(), "Compiling|Building|Linking")
        self.assertEqual(self.products(), before)

    def check_incremental_builds(self):
        self.assertEqual(self.built_output(), ["20", "f64", *ISAS])
        self.assertEqual(self.call(self.binary / "by_hand"), "2.71828182845905 3 f64\n")
        self.assert_build_does_nothing()
        self.edit_import("const FACTOR = 3;\n")
        self.assertEqual(self.built_output()[0], "30")
        self.assert_build_does_nothing()

        before = self.products()
        self.edit_import("const FACTOR = 3; // only a comment\n")
        self.assertIn("with aethc", self.build())
        self.assertEqual(self.products(), before)
        self.assert_build_does_nothing()

        self.configure(kernel_options="REAL;f32;FMA;OFF;DEFINES;FACTOR=5;OFFSETS=[1, 0.5]")
        self.assertEqual(self.built_output()[:2], ["50.5", "f32"])

        # The depfile still names the old place.
        (self.source / "parts" / "factor.aeth").rename(self.source / "factor.aeth")
        self.assertIn("with aethc", self.build())
        (self.source / "factor.aeth").rename(self.source / "parts" / "factor.aeth")


class Subdirectory(Edited):
    def test_with_ninja_and_no_cuda_toolkit(self):
        self.configure("-GNinja", self.as_subdirectory(), *CPU_ONLY, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        commands = json.loads((self.binary / "compile_commands.json").read_text())
        flags = {Path(row["file"]).name: row["command"] for row in commands if "aether checkout" not in row["file"]}
        for isa in ISAS:
            self.assertIn(" -O2 ", flags[f"scale.{isa}.c"])
        self.assertNotRegex(flags["main.c"], " -(O|W|m|f|std)")
        self.assertNotIn("/templates", flags["by_hand.c"])

        errors = {"BACKENDS;opencl": "cpu or cuda", "REAL": "needs a value", "MODULE;a-b": "C identifier"}
        for options, message in errors.items():
            self.assertIn(message, self.configure(kernel_options=options, succeeds=False))
        self.assertIn("CPU only", self.configure(f"{QUICKLY} -ffast-math", kernel_options="BACKENDS;cpu;cuda"))
        self.check_incremental_builds()
        self.check_drift()

        aethc = self.binary / "aether" / "bin" / "aethc"
        (self.source / "edge.aeth").write_text("param p: f64[2] = [0x1p-1074 * 2, INF];")
        self.call(aethc, self.source / "edge.aeth", "-o", self.source)
        self.assertRegex((self.source / "edge.c").read_text(), r"9\.88\d*e-324, __builtin_inf\(\)")

    def check_drift(self):
        drift_test = CTEST, "--test-dir", self.binary, "--no-tests=error", "--output-on-failure"
        self.assertIn("kernels_regenerate", self.configure(kernel_options="CHECKED_IN;kept/"))
        self.build("--target", "kernels_regenerate")
        self.call(*drift_test)

        self.edit_import("const FACTOR = 4;\n")
        self.assertEqual(self.built_output()[0], "30")
        self.assertIn("out of date", self.call(*drift_test, succeeds=False))
        self.build("--target", "kernels_regenerate")
        self.call(*drift_test)
        self.assertEqual(self.built_output()[0], "40")


class Make(Edited):
    def test_with_cuda_and_without(self):
        package = f"-DCMAKE_PREFIX_PATH={self.moved_install()}"
        # ld leaves spaces unescaped in its depfile, so make would link any program in these folders every time.
        relinks = "-DCMAKE_LINK_DEPENDS_USE_LINKER=OFF"
        self.configure("-GUnix Makefiles", package, QUICKLY, relinks, "-DCMAKE_CUDA_ARCHITECTURES=80-real")
        self.configure(kernel_options="BACKENDS;cpu;cuda")
        self.assertEqual(self.built_output(), ["20", "f64", *ISAS, *["cuda"] * HAS_CUDA])
        self.assert_build_does_nothing()
        self.configure()
        self.check_incremental_builds()

    def test_clang_may_be_given_fast_math(self):
        package = f"-DCMAKE_PREFIX_PATH={self.moved_install()}"
        self.configure(package, "-DCMAKE_C_COMPILER=clang-22", f"{QUICKLY} -ffast-math")
        self.build("--target", "kernels")


class Several(Project):
    def test_modules_in_one_program_from_a_read_only_tree(self):
        # Permissions do not stop root, so the tree is also compared.
        self.call("chmod", "-R", "a-w", self.source)
        before = stamps([self.source, *self.source.rglob("*")])
        prefix = self.moved_install()
        options = "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", QUICKLY
        self.assertIn("AETHER_MODULE_scale", self.configure(*options, "-DSEVERAL=DEFINES;FACTOR=0.1", succeeds=False))
        self.configure("-DSEVERAL=DEFINES;FACTOR=0.1;MODULE;scale32")
        self.build("--target", "several")
        self.assertEqual(self.call(self.binary / "several"), "6 0.100000001 time ring 2\n")
        self.assertEqual(stamps([self.source, *self.source.rglob("*")]), before)

        includes = [f"-I{prefix}/include", *(f"-iquote{folder}" for folder in self.binary.glob("*.aether/include"))]
        for language in ["-std=c11"], ["-xc++", "-std=c++17"]:
            strictly = "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only"
            self.call(CC, *language, *strictly, *includes, self.source / "several.c")


class WithoutAethc(Project):
    def test_checked_in_sources(self):
        kept = self.source / "kept"
        self.call(BUILD / "bin/aethc", self.source / "scale.aeth", "-I", self.source / "parts", "-o", kept)
        options = "-GNinja", self.as_subdirectory(), "-DAETHER_BUILD_AETHC=OFF", *CPU_ONLY, QUICKLY
        self.assertIn("there is no aethc", self.configure(*options, succeeds=False))
        self.configure(kernel_options="CHECKED_IN;kept")
        self.assertEqual(self.built_output(), ["20", "f64", *ISAS])
        self.assertEqual(list(self.binary.rglob("aethc")), [])
        self.build("--target", "clean")
        self.assertEqual(sorted(os.listdir(kept)), ["scale.c", "scale.cu", "scale.h"])


if __name__ == "__main__":
    unittest.main()

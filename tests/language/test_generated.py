"""Generated files are reproducible and give no warnings; the checked-in parser is current."""

import os
import shutil
import subprocess
import unittest
from pathlib import Path

from support import AethcTest

ROOT = Path(__file__).resolve().parents[2]
MODELS = sorted((ROOT / "tests/conformance/cases").glob("*.aeth"))
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fsyntax-only", f"-I{ROOT}/runtime/include"]


class GeneratedTest(AethcTest):
    def generate(self, folder):
        for model in [*MODELS, ROOT / "tests/language/cases/accepted.aeth", self.write("NULL.aeth", "")]:
            self.succeeds(model, "-o", folder)
        return {path.name: path.read_text(encoding="utf-8") for path in Path(folder).iterdir()}

    def compiles(self, *command):
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual((run.returncode, run.stderr[:2000]), (0, ""))

    def test_runs_give_the_same_text_without_paths(self):
        first = self.generate("first")
        self.environment["MALLOC_PERTURB_"] = "165"
        self.assertTrue(first == self.generate("second"))
        self.assertEqual([name for name, text in first.items() if str(ROOT) in text or str(self.folder) in text], [])

    def test_the_cases_for_quick_forms_get_them(self):
        sources = self.generate("out")
        self.assertIn("#define AETH_WAYS 1\n", sources["crowded.c"])
        for kernel in "clamped", "wrapped", "inner", "marked", "shifted", "across":
            self.assertRegex(sources["ends.c"], rf"AETH_QUICKLY\(k_{kernel}_, \S+, args->")
        self.assertRegex(sources["lone_faults.c"], r"AETH_QUICKLY\(k_chain_, .*, AETH_STAGED, false\)")
        self.assertRegex(sources["lone_faults.c"], r"AETH_QUICKLY\(k_product_, .*, 1, 1, false\)")

    def test_all_headers_compile_together_as_c_and_cpp(self):
        headers = [name for name in self.generate("out") if name.endswith(".h")]
        self.write("all.c", "".join(f'#include "out/{name}"\n' for name in headers * 2))
        for compiler in "gcc", "clang-22":
            for language, standard in ("c", "c11"), ("c", "c23"), ("c++", "c++17"), ("c++", "c++23"):
                self.compiles(compiler, "-x", language, f"-std={standard}", *STRICT, "all.c")

    def test_sources_give_no_warnings(self):
        """The conformance suite adds the vector targets and CUDA, under the build's own compiler."""
        sources = [f"out/{name}" for name in self.generate("out") if name.endswith(".c")]
        for compiler in "gcc", "clang-22":
            self.compiles(compiler, *STRICT, "-DAETH_PORTABLE", *sources)

    def test_clang_refuses_to_assume_finite_values(self):
        self.succeeds(MODELS[0].with_name("floats.aeth"), "-o", "out")
        for flag in "-ffast-math", "-fno-honor-nans", "-fno-honor-infinities":
            command = "clang-22", *STRICT, "-Wno-error", "-DAETH_PORTABLE", "out/floats.c", flag
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertNotEqual(run.returncode, 0)
            self.assertIn("-fno-finite-math-only", run.stderr)
            self.compiles(*command, "-fno-finite-math-only")


class ParserTest(AethcTest):
    def stale(self, root):
        command = [os.environ["CMAKE"], "-P", root / "cmake/Parser.cmake"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        return run.returncode and " ".join(run.stderr.split())

    def test_the_checked_in_parser_is_current(self):
        self.assertEqual(self.stale(ROOT), 0)

    def test_an_edit_is_noticed(self):
        for edited, output in ("lexer.re", "lexer.c"), ("grammar.y", "grammar.c"):
            copy = self.folder / edited
            for folder in "cmake", "dsl":
                shutil.copytree(ROOT / folder, copy / folder)
            with open(copy / "dsl" / edited, "a") as file:
                file.write("\n")
            self.assertIn(f"{output} is stale", self.stale(copy))


if __name__ == "__main__":
    unittest.main()

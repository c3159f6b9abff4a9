"""The first form: options, exit codes and the files that it writes."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from support import AethcTest, limit_file_size

MODEL = "const GAIN = 2;\ndomain d { field x: real; }\nkernel k(i: d) { x[i] = GAIN * x[i] * x[i] + 1; }\n"


class Generate(AethcTest):
    def setUp(self):
        super().setUp()
        self.write("m.aeth", MODEL)

    def contents(self):
        return {name: Path(name).read_bytes() for name in self.files()}

    def test_help_and_version(self):
        self.assertEqual(self.succeeds("--version"), f"aethc {os.environ['AETHC_VERSION']}\n")
        manual = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text()
        options = re.findall(r"^  (?:-h, )?(--?\w+)", self.succeeds("--help"), re.MULTILINE)
        self.assertIn("--depfile", options)
        for option in options:
            self.assertIn(f"`{option}", manual)

    def test_usage_errors(self):
        for line, message in {
            "": "no source file",
            "m.aeth n.aeth": "one source file",
            "m.aeth --frobnicate": "unknown option '--frobnicate'",
            "m.aeth -x": "unknown option '-x'",
            "m.aeth -o": "-o needs a value",
            "m.aeth --emit c,": "c or cuda",
            "m.aeth --real f16": "'f16'",
            "m.aeth --fma maybe": "'maybe'",
            "m.aeth -D GAIN": "NAME=VALUE",
            "m.aeth --steps 2": "--steps is an option of 'aethc run'",
            "run": "no source file",
            "run m.aeth": "name a kernel",
            "run m.aeth k --steps -1": "at least 0",
            "run m.aeth k --steps 1.5": "whole number",
            "run m.aeth k --threads 0": "at least 1",
            "run m.aeth k --threads 4294967297": "at most",
            "run m.aeth k --size d=99999999999999999999": "whole number",
            "run m.aeth k --size d=3x": "whole number",
            "run m.aeth k --in x.npy": "NAME=FILE.npy",
            "run m.aeth k --target tpu": "cpu or cuda",
            "run m.aeth k --size d=1,2,3,4": "at most 3 sizes",
            "run m.aeth k --ranks 0": "at least 1",
            "build m.aeth": "name one library",
            "build m.aeth m.so --steps 2 --target cpu": "--steps is an option of 'aethc run'",
        }.items():
            with self.subTest(line):
                self.fails(*line.split(), saying=message, status=2)
        self.assertEqual(self.files(), ["m.aeth"])

    def test_emit(self):
        for emit, names in {"c": "m.c m.h", "cuda": "m.cu m.h", "cuda,c": "m.c m.cu m.h"}.items():
            self.succeeds("m.aeth", "--emit", emit, "-o", f"new/{emit}")
            self.assertEqual(sorted(os.listdir(f"new/{emit}")), names.split())
        self.assertEqual(self.succeeds("m.aeth"), "")
        for name in "m.h", "m.c", "m.cu":
            self.assertEqual(Path(name).read_text(), Path("new/cuda,c", name).read_text())
        for name in "m.h", "m.c":
            self.assertEqual(Path(name).read_text(), Path("new/c", name).read_text())

    def test_options_reach_the_compiler(self):
        variants = [], ["-DGAIN=3"], ["--real=f32"], ["--fma", "off"]
        texts = set()
        for options in variants:
            self.succeeds(*options, "m.aeth")
            texts.add(Path("m.c").read_text())
        self.assertEqual(len(texts), len(variants))
        self.assertRegex(self.succeeds("m.aeth", "--report"), r"(?s)\bk\b.*bytes")

    def test_output_does_not_depend_on_the_path(self):
        self.succeeds("m.aeth")
        self.succeeds(self.folder / "m.aeth", "--check")

    def test_only_changed_files_are_replaced(self):
        self.succeeds("m.aeth")
        for name in self.files():
            os.utime(name, (1, 1))
        os.chmod("m.c", 0o640)
        self.succeeds("m.aeth")
        self.assertEqual({os.stat(name).st_mtime for name in self.files()}, {1})
        self.succeeds("m.aeth", "-D", "GAIN=3")
        self.assertEqual([os.stat(name).st_mtime > 1 for name in ("m.h", "m.c", "m.cu")], [False, True, True])
        self.assertEqual(os.stat("m.c").st_mode & 0o777, 0o640)

    def test_check(self):
        self.fails("m.aeth", "--check", "-o", "out", "--depfile", "m.d", saying="out/m.h is missing")
        self.assertEqual(os.listdir(), ["m.aeth"])
        self.succeeds("m.aeth")
        Path("m.h").write_bytes(Path("m.h").read_bytes().replace(b"\n", b"\r\n"))
        self.succeeds("m.aeth", "--check")
        self.write("m.cu", Path("m.cu").read_text() + "\n")
        before = self.contents()
        self.fails("m.aeth", "--check", saying="m.cu is out of date")
        self.assertEqual(self.contents(), before)

    def test_a_failure_keeps_the_old_files(self):
        self.succeeds("m.aeth")
        self.write("bad/m.aeth", MODEL + "kernel broken(")
        before = self.contents()
        self.fails("bad/m.aeth", saying=["bad/m.aeth:4:", "error: "])
        self.fails("missing.aeth", saying=["missing.aeth", "No such file"])
        self.fails("m.aeth", "-D", "GAIN=3", saying="cannot write m.c: File too large", preexec_fn=limit_file_size)
        self.fails("m.aeth", "-D", "GAIN=3", "--depfile", "nowhere/m.d", saying="cannot write nowhere/m.d")
        self.fails("m.aeth", "-o", "m.c/out", saying="Not a directory")
        self.fails("m.aeth", "--depfile", "./m.aeth", saying="it is a source")
        self.assertEqual(self.contents(), before)

    def test_keeps_a_hand_written_file_of_the_same_name(self):
        self.write("m.c", "int main(void) { return 0; }\n")
        before = self.contents()
        self.fails("m.aeth", saying="will not overwrite m.c")
        self.assertEqual(self.contents(), before)

    def test_writes_through_a_link(self):
        self.succeeds("m.aeth", "-o", "kept")
        os.symlink("kept/m.c", "m.c")
        self.succeeds("m.aeth", "-D", "GAIN=3")
        self.assertTrue(os.path.islink("m.c"))
        self.fails("m.aeth", "-o", "kept", "--check", saying="kept/m.c is out of date")

    def test_make_and_ninja_read_the_depfile(self):
        folder = "a b#c$d:é"
        imported = self.write(f"{folder}/part.aeth", "const EXTRA = 1;\n")
        self.write("m.aeth", 'import "part.aeth";\n' + MODEL)
        self.succeeds("m.aeth", "-I", folder, "-o", "o ut", "--emit", "c", "--depfile", "m.d")
        self.write("Makefile", "o\\ ut/m.h:\n\ttrue\ninclude m.d\n")
        self.write(
            "build.ninja", "rule r\n command = true\n depfile = m.d\n generator = 1\nbuild o$ ut/m.h o$ ut/m.c: r\n"
        )

        def is_current():
            ninja = subprocess.run(["ninja", "-n"], capture_output=True, text=True, check=True)
            return subprocess.run(["make", "-q"]).returncode == 0, "no work to do" in ninja.stdout

        self.assertEqual(is_current(), (True, True))
        os.utime(imported, (os.stat("m.d").st_mtime + 1,) * 2)
        self.assertEqual(is_current(), (False, False))


if __name__ == "__main__":
    unittest.main()

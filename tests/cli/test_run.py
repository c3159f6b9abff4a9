"""aethc run: names, params, order of launches and what it prints."""

import contextlib
import os
import pty
import select
import subprocess
import unittest
from pathlib import Path

import numpy as np
from support import AethcTest, limit_file_size

MODEL = """
param gain: real;
param shift: vec3 = [1, 2, 3];
param small: f32 = 0;
param big: u64 = 0;
param index: i32 = 0;
param flag: bool = false;
domain left { field x: real; field v: vec3; plane sum: real compensated; }
domain right { field x: i64; field s: f32; field b: u64; field f: bool; }
kernel number(i: left) { x[i] = real(i); }
kernel add(i: left) { x[i] += 1; }
kernel scale(i: left) { x[i] *= gain; }
kernel move(i: left) { v[i] += shift; }
term gather(i: left) { sum[i] += x[i]; }
kernel copy(i: right) { s[i] = small; b[i] = big; f[i] = flag; }
kernel peek(i: right) { s[i] = f32(left.x[index]); }
"""
FOREVER = "--steps 1e18 --size left=1"


class Run(AethcTest):
    def setUp(self):
        super().setUp()
        self.write("m.aeth", MODEL)

    def run_model(self, line, **options):
        return self.succeeds("run", "m.aeth", *line.split(), **options)

    def test_first_then_the_kernels_in_order(self):
        line = "add scale --first number --set gain=10 --size left=3 --print left.x"
        self.assertEqual(self.run_model(line + " --steps 2"), "110\n210\n310\n")
        self.assertEqual(self.run_model(line + " --steps 0 --ranks 1"), "0\n1\n2\n")
        self.assertEqual(self.files(), ["m.aeth"])

    def test_defaults_and_several_prints(self):
        self.assertEqual(self.run_model("move --size left=2 --print v --print s"), "# v\n1 2 3\n1 2 3\n# s\n")

    def test_output_to_a_redirected_stdout_keeps_what_was_there(self):
        log = self.write("log.txt", "earlier\n")
        with log.open("a") as appended:
            self.run_model("move --size left=1 --out v=/dev/stdout --print v", stdout=appended)
        self.assertTrue(log.read_bytes().startswith(b"earlier\n"))
        self.assertIn(b"NUMPY", log.read_bytes())
        self.assertIn(b"1 2 3\n", log.read_bytes())

    def test_set_and_print_keep_every_bit(self):
        line = "move --size left=1 --print v --set shift="
        self.assertEqual(
            self.run_model(line + "0.1,-0x1p-1074,0.30000000000000004").split()[::2], ["0.1", str(0.1 + 0.2)]
        )
        self.assertEqual(self.run_model(line + "-inf,nan,1e300"), "-inf nan 1e+300\n")
        out = self.run_model(
            "copy --size right=1 --set small=0.1 --set big=18446744073709551615 --set flag=true"
            " --print s --print b --print f"
        )
        self.assertEqual(out, "# s\n0.1\n# b\n18446744073709551615\n# f\n1\n")

    def test_printed_floats_read_back(self):
        random = np.random.default_rng(3)
        for member, dtype in ("left.x", np.float64), ("s", np.float32):
            values = np.frombuffer(random.bytes(16000), dtype)
            values = np.append(values[np.isfinite(values)], dtype([-0.0, np.finfo(dtype).smallest_subnormal]))
            np.save("in.npy", values)
            printed = self.run_model(f"add --steps 0 --in {member}=in.npy --print {member}").split()
            self.assertEqual(np.array([float(word) for word in printed], dtype).tobytes(), values.tobytes())

    def test_planes_are_seeded_and_delivered(self):
        np.save("sum.npy", [1.0])
        np.save("x.npy", [2.0**-54])
        self.run_model("gather --in sum=sum.npy --in left.x=x.npy --steps 4 --out sum=sum.npy")
        self.assertEqual(np.load("sum.npy").tolist(), [1 + 2.0**-52])

    def test_threads_and_capacity_change_no_result(self):
        for options in "--threads 1", "--threads 5", "--capacity left=5000":
            self.run_model(f"number add --size left=1e3 --out left.x=x.npy {options}")
            np.testing.assert_array_equal(np.load("x.npy"), np.arange(1, 1001))

    def test_time(self):
        out = self.run_model("add move add --first number --size left=1 --steps 70000 --time --print left.x")
        self.assertRegex(out, r"\A140000\ntime add [1-9]\d*\ntime move [1-9]\d*\n\Z")

    def test_takes_the_first_forms_options(self):
        out = self.run_model("add scale --real f32 --set gain=16777217 --size left=1 --print left.x -o out --emit c")
        self.assertEqual(float(out), 16777216)
        self.assertEqual(self.files(), ["m.aeth", "out/m.c", "out/m.h"])

    def test_mistakes_are_found_before_the_first_launch(self):
        np.save("two.npy", np.zeros(2))
        np.save("one.npy", np.zeros(1))
        for line, message in {
            "scal": "did you mean 'scale'?",
            "--first qqqqqq": "the model has ",
            "--print summ": "did you mean 'sum'?",
            "--print lefft.x": "did you mean 'left.x'?",
            "--print x": "write 'left.x' or 'right.x'",
            "--set gian=1": "did you mean 'gain'?",
            "--size rigt=1": "did you mean 'right'?",
            "--size right=2,2": "'right' is not a grid",
            "--capacity left=0": "room for 0 samples",
            "scale": "--set gain=VALUE",
            "--set shift=1,2": "takes 3 values, not 2",
            "--set gain=1,5": "takes 1 value, not 2",
            "--set gain=1x": "'1x' is not a value of type f64",
            "--set gain=1e999": "'1e999'",
            "--set small=1e39": "'1e39' is not a value of type f32",
            "--set index=1.5": "'1.5' is not a value of type i32",
            "--set index=2147483648": "'2147483648'",
            "--set big=-1": "'-1'",
            "--set big=18446744073709551616": "'18446744073709551616'",
            "--set flag=2": "'2'",
            "--in left.x=two.npy": "two.npy gives 'left' 2 samples, but --size gives it 1",
            "--in s=one.npy --in right.s=one.npy": "has two inputs",
            "--out v=nowhere/v.npy": "cannot write nowhere/v.npy: No such file",
            "--out v=.": "it is a folder",
            "--out v=m.aeth": "it is a source",
            "--out v=a.npy --out s=./a.npy": "both be saved as",
            "--size right=4e18 --time": "error: ",
        }.items():
            with self.subTest(line):
                self.fails("run", "m.aeth", "add", *f"{FOREVER} {line}".split(), saying=message)
        self.assertEqual(self.files(), ["m.aeth", "one.npy", "two.npy"])

    def test_a_fault_keeps_the_old_output(self):
        self.write("s.npy", "yesterday's result")
        line = "run m.aeth peek --size left=4 --size right=1 --set index=77 --out s=s.npy --print s"
        self.fails(*line.split(), saying=["peek", "77"])
        self.assertEqual(Path("s.npy").read_text(), "yesterday's result")
        self.assertEqual(self.files(), ["m.aeth", "s.npy"])

    def test_progress_is_shown_only_on_a_terminal(self):
        self.run_model("add")
        self.environment["TERM"] = "xterm"
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        self.aethc("run", "m.aeth", "add", "--steps", "9", stderr=terminal)
        self.assertEqual(select.select([screen], [], [], 0)[0], [])

        Path("x.npy").write_text("old")
        line = "run", "m.aeth", "add", *FOREVER.split(), "--out", "left.x=x.npy"
        piped, shown = self.start(*line), self.start(*line, stderr=terminal)
        text = b""
        while b"left" not in text and select.select([screen], [], [], 60)[0]:
            text += os.read(screen, 999)
        for process in piped, shown:
            process.kill()
            self.assertFalse(any(process.communicate()))
        self.assertRegex(text, rb"\A\r\x1b\[Kstep \d+ of 1000000000000000000 \(0%\), \d+ h left")
        self.assertEqual((self.files(), Path("x.npy").read_text()), (["m.aeth", "x.npy"], "old"))

    def test_a_decimal_comma_locale_changes_nothing(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./comma"], check=True)
        self.environment.update(LOCPATH=str(self.folder), LC_ALL="comma")
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env=self.environment), b",\n")
        self.write("m.aeth", MODEL.replace("+= shift", "+= 0.25 + shift"))
        self.assertEqual(self.run_model("move --size left=1 --set shift=0.5,1,1e-1 --print v"), "0.75 1.25 0.35\n")

    def test_one_failed_output_does_not_cost_the_others(self):
        self.run_model("add --size left=1 --out v=v.npy")
        line = "run m.aeth add --size left=100 --out v=v.npy --out left.x=x.npy"
        self.fails(*line.split(), saying="cannot write v.npy: File too large", preexec_fn=limit_file_size)
        self.assertEqual(np.load("v.npy").shape, (1, 3))
        self.assertEqual(self.files(), ["m.aeth", "v.npy", "x.npy"])
        self.assertEqual(np.load("x.npy").tolist(), [1] * 100)

    def test_an_interrupted_save_leaves_only_whole_files(self):
        process = self.start("run", "m.aeth", "add", "--size", "left=4e6", "--out", "v=v.npy")
        # Checking the path makes an empty file, so wait for one that has contents.
        while process.poll() is None:
            with contextlib.suppress(FileNotFoundError):
                if any(path.stat().st_size for path in self.folder.glob(".aethc-*")):
                    process.terminate()
                    break
        process.communicate()
        self.assertEqual(self.files(), ["m.aeth", "v.npy"])
        self.assertEqual(np.load("v.npy").shape, (4_000_000, 3))

    def test_a_full_standard_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            line = "run m.aeth add --size left=2 --print v"
            self.fails(*line.split(), saying="standard output", stdout=full)


if __name__ == "__main__":
    unittest.main()

"""Other CPUs, emulated by qemu-user, give the bits that this one does."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE, BIN = Path(__file__).resolve().parent, Path(os.environ["BIN"])


class Emulated(unittest.TestCase):
    def lines(self, *command, isa="", status=0):
        environment = {**os.environ, "AETH_ISA": isa, "OMP_WAIT_POLICY": "passive"}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return (done.stderr if status else done.stdout).splitlines()

    def setUp(self):
        self.hashes = self.lines(BIN / "platform_digest")[1:]
        self.assertEqual(len(self.hashes), 16)


class AArch64(Emulated):
    def test_cross_compiled_with_the_hosts_aethc(self):
        with tempfile.TemporaryDirectory() as folder:
            options = "--toolchain", HERE / "aarch64.cmake", f"-DAETHER_AETHC={BIN}/aethc"
            flags = "-DCMAKE_C_FLAGS=-O1 -Wall -Wextra -Werror"
            self.lines(os.environ["CMAKE"], "-GNinja", "-S", HERE / "cross", "-B", folder, *options, flags)
            self.lines(os.environ["CMAKE"], "--build", folder, "--parallel", "2")

            qemu = "qemu-aarch64", "-cpu", "cortex-a53", "-L", "/usr/aarch64-linux-gnu"
            digest = *qemu, f"{folder}/digest"
            self.assertEqual(self.lines(*digest), ["neon", *self.hashes])
            self.assertEqual(self.lines(*digest, isa="portable"), ["portable", *self.hashes])
            self.assertIn("best is neon", self.lines(*digest, isa="avx2", status=1)[-1])
            self.assertEqual(self.lines(*qemu, f"{folder}/math_bits"), self.lines(BIN / "math_bits"))


class OlderX86(Emulated):
    def test_the_same_binary(self):
        for cpu, isa in ("Nehalem", "portable"), ("SandyBridge", "portable"), ("Haswell", "avx2"):
            self.assertEqual(self.lines("qemu-x86_64", "-cpu", cpu, BIN / "platform_digest"), [isa, *self.hashes])
        refusal = self.lines("qemu-x86_64", "-cpu", "Nehalem", BIN / "platform_digest", isa="avx2", status=1)
        self.assertIn("best is portable", refusal[-1])


if __name__ == "__main__":
    unittest.main()

"""What `cmake --install` leaves is enough to build with, given only the prefix's folders."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CONSUMER = Path(__file__).resolve().parent / "consumer"


def call(*command):
    return subprocess.check_output(command, text=True)


class Install(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="my prefix ")
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        # Naming the component spares the manifest of a real installation.
        call(os.environ["CMAKE"], "--install", os.environ["BUILD"], "--component", "Unspecified", "--prefix", "prefix")

    def output_of(self, *sources):
        (runtime,) = Path("prefix").rglob("libaether.a")
        libraries = [runtime, *filter(None, [os.environ["CUDART"]]), "-lm", "-ldl", "-lrt"]
        flags = "-Wall", "-Wextra", "-Werror", "-fopenmp", "-Iprefix/include"
        call(os.environ["CC"], *sources, *flags, *libraries, "-o", "app")
        return call("./app").split()

    def test_only_our_own_names_are_taken(self):
        self.assertEqual(
            sorted(os.listdir("prefix/include")), ["aether", "aether.h", "aether_math.h", "aether_planes.h"]
        )
        self.assertEqual(os.listdir("prefix/bin"), ["aethc"])

    def test_a_generated_kernel(self):
        call("prefix/bin/aethc", CONSUMER / "scale.aeth", "-I", CONSUMER / "parts")
        self.assertEqual(self.output_of("-I.", CONSUMER / "main.c", "scale.c")[:2], ["20", "f64"])

    def test_a_hand_written_kernel_beside_headers_with_the_templates_names(self):
        shutil.copytree("prefix/include/aether/templates", "mine")
        for header in Path("mine").rglob("*.h"):
            header.write_text("#error not a template\n")
        self.assertEqual(self.output_of("-Imine", CONSUMER / "by_hand.c"), ["2.71828182845905", "3", "f64"])


if __name__ == "__main__":
    unittest.main()

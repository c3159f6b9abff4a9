"""A copy of the consumer, which sets no build type, outside the checkout and with spaces in every path."""

import os
import platform
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CMAKE, BUILD, CC = Path(os.environ["CMAKE"]), Path(os.environ["BUILD"]), os.environ["CC"]
CTEST, CPACK = CMAKE.with_name("ctest"), CMAKE.with_name("cpack")
HAS_CUDA, HAS_MPI = os.environ["HAS_CUDA"] == "1", os.environ["HAS_MPI"] == "1"
ISAS = ["portable", *{"x86_64": ["avx2", "avx512"], "aarch64": ["neon"]}.get(platform.machine(), [])]
CPU_ONLY = "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON"
QUICKLY = "-DCMAKE_C_FLAGS=-O0"


class Project(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="my projects ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.source, self.binary = self.folder / "the source", self.folder / "the build"
        shutil.copytree(ROOT / "tests/cmake/consumer", self.source)

    def call(self, *command, succeeds=True, **environment):
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache"), **environment}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(command, cwd=self.folder, env=environment, check=False, **options)
        self.assertEqual(done.returncode == 0, succeeds, done.stdout)
        return done.stdout

    def configure(self, *options, kernel_options="", succeeds=True):
        paths = "-S", self.source, "-B", self.binary
        return self.call(CMAKE, *paths, f"-DKERNEL_OPTIONS={kernel_options}", *options, succeeds=succeeds)

    def build(self, *options, succeeds=True):
        return self.call(CMAKE, "--build", self.binary, "--parallel", "2", *options, succeeds=succeeds)

    def built_output(self):
        self.build()
        return self.call(self.binary / "app").split()

    def as_subdirectory(self):
        link = self.folder / "aether checkout"
        link.symlink_to(ROOT)
        return f"-DAETHER_SOURCE={link}"

    def moved_install(self, build=BUILD):
        # Naming the component spares the manifest of a real installation.
        self.call(CMAKE, "--install", build, "--component", "Unspecified", "--prefix", self.folder / "at first")
        return (self.folder / "at first").rename(self.folder / "my prefix")

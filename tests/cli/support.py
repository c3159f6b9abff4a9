"""Runs aethc in a fresh folder for each test, with one cache for each test file."""

import atexit
import os
import resource
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

AETHC = os.environ["AETHC"]
SHARED_CACHE = tempfile.mkdtemp()
atexit.register(shutil.rmtree, SHARED_CACHE)


def limit_file_size():
    """As a child's preexec_fn, stands in for a full disk."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048))


class AethcTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        os.chdir(self.folder)
        # The portable kernels at -O0 are the quickest to build.
        self.environment = {**os.environ, "XDG_CACHE_HOME": SHARED_CACHE, "CC": "cc -O0", "AETH_ISA": "portable"}

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def files(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*") if path.is_file())

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
        return subprocess.Popen([AETHC, *arguments], env=self.environment, **options)

    def aethc(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate()
        self.assertEqual(process.returncode, status, err)
        return out, err

    def succeeds(self, *arguments, **options):
        out, err = self.aethc(*arguments, **options)
        self.assertEqual(err, "")
        return out

    def fails(self, *arguments, saying, status=1, **options):
        out, err = self.aethc(*arguments, status=status, **options)
        self.assertFalse(out)
        for part in [saying] if isinstance(saying, str) else saying:
            self.assertIn(part, err)

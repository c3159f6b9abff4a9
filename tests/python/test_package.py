"""The package agrees with the C headers, and installs with pip."""

import ctypes
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from importlib.util import find_spec
from pathlib import Path

from aether import _abi

HERE = Path(__file__).parent
RUNTIME = HERE.parents[1] / "runtime"


def claims():
    for name, value in vars(_abi).items():
        if isinstance(value, int):
            yield f"AETH_{name} == {value}"
        elif isinstance(value, type) and ctypes.Structure in value.__bases__:
            struct = "aeth" + re.sub("([A-Z])", r"_\1", name).lower()
            yield f"sizeof({struct}) == {ctypes.sizeof(value)}"
            for field, kind in value._fields_:
                yield f"offsetof({struct}, {field}) == {getattr(value, field).offset}"
                yield f"sizeof((({struct} *)0)->{field}) == {ctypes.sizeof(kind)}"


def installer():
    """Offline, pip needs the build tools beside it, which a private build of Python may lack."""
    return sys.executable if all(map(find_spec, ["setuptools", "wheel", "pip"])) else "/usr/bin/python3"


class Package(unittest.TestCase):
    def test_layouts_and_constants(self):
        checks = [f'_Static_assert({claim}, "{claim}");' for claim in claims()]
        self.assertGreater(len(checks), 100)
        source = "\n".join(["#include <aether.h>", *checks])
        subprocess.run(["cc", "-fsyntax-only", f"-I{RUNTIME}/include", "-xc", "-"], input=source, text=True, check=True)

    def test_pip_install(self):
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(RUNTIME / "python", f"{folder}/checkout")
            offline = "--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir"
            subprocess.run([installer(), "-m", "pip", "install", *offline, "--target", folder, copy], check=True)
            self.assertTrue(Path(folder, "aether", "py.typed").exists())
            version = subprocess.check_output([os.environ["AETHC"], "--version"], text=True).split()[1]
            self.assertTrue(Path(folder, f"aether-{version}.dist-info").exists())

            script = "import aether, sys; print(aether.__file__, aether.load(sys.argv[1])['shift'])"
            environment = {**os.environ, "PYTHONPATH": folder}
            environment["PATH"] = f"{Path(environment.pop('AETHC')).parent}:{environment['PATH']}"
            out = subprocess.check_output([sys.executable, "-c", script, HERE / "zoo.aeth"], env=environment, text=True)
            self.assertEqual(out, f"{folder}/aether/__init__.py [1. 2. 3.]\n")


if __name__ == "__main__":
    unittest.main()

"""Has aethc build a model, through its cache, and loads that and the runtime."""

import ctypes
import functools
import os
import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

from . import _abi
from .errors import CompileError, Error


def find_aethc() -> Path:
    wanted = os.environ.get("AETHC") or "aethc"
    found = shutil.which(wanted)
    if not found:
        raise Error(f"cannot find {wanted}: put Aether's bin folder on $PATH, or set $AETHC to the program")
    return Path(found).resolve()


@functools.cache
def load_runtime(aethc: Path) -> ctypes.CDLL:
    """Arguments are passed untyped, which halves the cost of a call: 64-bit ones must be ctypes objects."""
    try:
        runtime = ctypes.CDLL(str(aethc.parent.parent / "lib" / "aether" / "python.so"))
    except OSError as error:
        raise Error(f"cannot load the runtime that belongs beside {aethc}: {error}") from None
    runtime.aeth_last_error.restype = ctypes.c_char_p
    runtime.aeth_last_fault.restype = ctypes.POINTER(_abi.FaultReport)
    for query in (runtime.aeth_count, runtime.aeth_capacity, runtime.aeth_needed_capacity):
        query.restype = ctypes.c_int64
    return runtime


def build_module(aethc: Path, source: str, options: Sequence[str]) -> _abi.Module:
    """The module stays loaded until the process ends."""
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "model.so")
        command = [str(aethc), "build", *options, "--", source, path]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        diagnostics = done.stderr.decode(errors="replace").rstrip()
        if done.returncode != 0:
            raise CompileError(diagnostics or f"aethc ended with status {done.returncode}")
        if diagnostics:
            warnings.warn(diagnostics, stacklevel=3)
        library = ctypes.CDLL(path)
    module = ctypes.POINTER(_abi.Module).in_dll(library, "aeth_built_descriptor").contents
    if module.abi_version != _abi.ABI_VERSION:
        raise Error(f"this package needs ABI version {_abi.ABI_VERSION}, but {aethc} has {module.abi_version}")
    return module

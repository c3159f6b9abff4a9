"""Builds Aether, models and C peers, and calls them through ctypes."""

import ctypes
import functools
import hashlib
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from harness import HERE, ISA_FLAGS, ROOT, Settings, best_isa
from numpy.typing import NDArray

Doubles = NDArray[np.float64]
INCLUDE = ROOT / "runtime" / "include"


def execute(*command: str | Path) -> None:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(map(str, command))}\n{done.stdout}")


def aligned(values: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts on a cache line."""
    raw = np.empty(values.nbytes + 64, np.uint8)
    start = -raw.ctypes.data % 64
    copy = raw[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    copy[...] = values
    return copy


@functools.cache
def build_aether(settings: Settings) -> Path:
    """Returns aethc, brought up to date along with the runtime."""
    build = settings.folder / "aether"
    if not (build / "CMakeCache.txt").exists():
        execute(
            "cmake", "-S", ROOT, "-B", build, "-DCMAKE_C_COMPILER=gcc", "-DAETHER_EXAMPLES=OFF", "-DAETHER_CUDA=OFF"
        )
    execute("cmake", "--build", build, "--parallel", "2", "--target", "aethc")
    return build / "bin" / "aethc"


def shared_library(settings: Settings, compiler: str, sources: list[Path], headers: list[Path]) -> ctypes.CDLL:
    """Rebuilds only when a flag or the text of a file has changed."""
    key = hashlib.sha256(b"".join([compiler.encode(), *(path.read_bytes() for path in sources + headers)]))
    library = settings.folder / f"{sources[0].stem}-{key.hexdigest()[:16]}.so"
    if not library.exists():
        settings.folder.mkdir(parents=True, exist_ok=True)
        first = library.with_suffix(".o")
        execute(*shlex.split(compiler), "-fopenmp", "-fPIC", "-I", INCLUDE, "-c", sources[0], "-o", first)
        # Linked without the compiler's flags: -ffast-math would switch on flush-to-zero for everyone.
        execute(shlex.split(compiler)[0], "-fopenmp", "-shared", first, *sources[1:], "-lm", "-o", library)
    return ctypes.CDLL(str(library))


def peer(settings: Settings, source: Path, flags: str) -> ctypes.CDLL:
    """Plain C at its best: tuned for this CPU, with the widest vectors that the instruction set has."""
    target = "-march=native"
    if settings.isa != best_isa():
        target = f"-march={ISA_FLAGS[settings.isa].cpu} -mtune=native"
    if settings.isa == "avx512":
        target += " -mprefer-vector-width=512"
    return shared_library(settings, f"gcc -O3 {target} {flags}", [source], sorted(source.parent.glob("*.h")))


def to_c(value: float | NDArray[Any]) -> object:
    if isinstance(value, np.ndarray):
        return value.ctypes.data_as(ctypes.c_void_p)  # which keeps the array alive
    return ctypes.c_int64(value) if isinstance(value, int) else ctypes.c_double(value)


def repeater(function: Callable[..., object], *arguments: float | NDArray[Any]) -> Callable[[int], object]:
    """Wraps `void function(int64_t runs, ...)`, whose other arguments are int64_t, double or pointers."""
    converted = [to_c(value) for value in arguments]
    return lambda runs: function(ctypes.c_int64(runs), *converted)


def edited(settings: Settings, source: Path, old: str, new: str) -> Path:
    """A copy of a model with one phrase replaced."""
    before, after = source.read_text().split(old)
    copy = settings.folder / "edited" / source.name
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(before + new + after)
    return copy


@functools.cache
def driver(settings: Settings) -> ctypes.CDLL:
    runtime = next(build_aether(settings).parent.parent.rglob("libaether.a"))
    library = shared_library(settings, "gcc -O2", [HERE / "driver.c", runtime], [])
    library.aeth_last_error.restype = ctypes.c_char_p
    library.bench_count.restype = ctypes.c_int64
    return library


class Model:
    """An instance of a .aeth file, with the runtime's default options. Arrays are component-major."""

    def __init__(self, settings: Settings, source: Path, **counts: int | tuple[int, ...]) -> None:
        generated = settings.folder / "generated"
        execute(build_aether(settings), source, "--emit", "c", "-o", generated)
        compiler = f"{settings.cc} {ISA_FLAGS[settings.isa].aether}"
        code = shared_library(settings, compiler, [generated / f"{source.stem}.c"], sorted(INCLUDE.rglob("*.h")))
        self._driver = driver(settings)
        self._handle = ctypes.c_void_p()
        module = ctypes.c_int.in_dll(code, f"{source.stem}_module")
        self._check(self._driver.bench_create(ctypes.byref(module), ctypes.byref(self._handle)))
        for domain, count in counts.items():
            self.resize(domain, count)

    def __del__(self) -> None:
        if getattr(self, "_handle", None):
            self._driver.bench_destroy(self._handle)

    def _check(self, status: int) -> None:
        if status:
            sys.exit(self._driver.aeth_last_error().decode())

    def _copy(self, member: str, array: NDArray[Any], writes: bool) -> None:
        data, size = ctypes.c_void_p(array.ctypes.data), ctypes.c_size_t(array.nbytes)
        self._check(self._driver.bench_copy(self._handle, member.encode(), data, size, writes))

    def write(self, **members: NDArray[Any]) -> None:
        for member, values in members.items():
            self._copy(member, np.ascontiguousarray(values), writes=True)

    def read(self, member: str, like: NDArray[Any]) -> NDArray[Any]:
        values = np.empty(like.shape, like.dtype)
        self._copy(member, values, writes=False)
        return values

    def set(self, **params: float | Doubles) -> None:
        for param, value in params.items():
            self._check(self._driver.bench_set(self._handle, param.encode(), to_c(np.array(value, np.float64))))

    def resize(self, domain: str, count: int | tuple[int, ...]) -> None:
        self._check(self._driver.bench_resize(self._handle, domain.encode(), to_c(np.array(count, np.int64))))

    def reserve(self, domain: str, capacity: int) -> None:
        self._check(self._driver.bench_reserve(self._handle, domain.encode(), to_c(capacity)))

    def count(self, domain: str) -> int:
        return int(self._driver.bench_count(self._handle, domain.encode()))

    def launcher(self, kernel: str, plane: str = "", rows: str = "") -> Callable[[int], None]:
        """Each run first empties the domain `rows`, and clears and then delivers `plane`."""
        launch, afresh = self._driver.bench_launch, (plane.encode(), rows.encode())
        return lambda runs: self._check(launch(self._handle, kernel.encode(), to_c(runs), *afresh))

    def caller(self, verb: str, name: str = "") -> Callable[[int], None]:
        """See bench_call in driver.c."""
        return lambda runs: self._check(self._driver.bench_call(self._handle, verb.encode(), name.encode(), to_c(runs)))

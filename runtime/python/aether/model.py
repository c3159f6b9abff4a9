"""A model that is built, loaded and ready to run."""

import math
import operator
import os
from collections.abc import Iterable, Mapping
from ctypes import byref, c_int64, c_void_p
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _abi, _build
from ._descriptor import Array, Descriptor, Domain, Member, Param
from ._instance import Instance
from .errors import Error

PathLike = str | os.PathLike[str]


def as_size(size: int) -> int:
    """ctypes would wrap a size that does not fit."""
    if not 0 <= operator.index(size) < 2**63:
        raise ValueError(f"{size} is not a possible size")
    return int(size)


class Model:
    """One instance of a module: its arrays and its params. Made by load()."""

    def __init__(self, instance: Instance, descriptor: Descriptor) -> None:
        self._instance, self._descriptor = instance, descriptor
        self._runtime = instance.runtime
        self._params = {param: param.initial for param in descriptor.params}

    def launch(self, kernel: str) -> None:
        """Runs a kernel or a term. Other Python threads run meanwhile."""
        found, instance = self._descriptor.kernels[kernel], self._instance
        if not (instance.loans or found.moves):
            status = self._runtime.aeth_launch(instance.handle, found.number)
            if not status:
                return
            if status != _abi.ERROR_BUSY:  # which would mean that another thread has just taken an array
                instance.check(status)
                return
        instance.call(self._runtime.aeth_launch, found.number, action=f"launch '{kernel}'", moves=found.moves)

    def synchronize(self) -> None:
        """Waits for a GPU, and raises any fault that it has found."""
        self._instance.call(self._runtime.aeth_synchronize, action="synchronize")

    def __contains__(self, name: object) -> bool:
        return name in self._descriptor.values

    def __getitem__(self, name: str) -> Array:
        """A member, without a copy; planes and bands are read-only. Or a param's value, read-only too."""
        value = self._descriptor.values[name]
        if isinstance(value, Member):
            return self._instance.lend(value, writable=value.is_shown_as_stored, ghosts=False)
        current = self._params[value]
        if current is None:
            raise Error(f"param '{name}' has no default and is not set")
        return current

    def __setitem__(self, name: str, given: ArrayLike) -> None:
        """Sets a param, fills a field or seeds a plane. An array with all its axes sizes an empty domain."""
        value = self._descriptor.values[name]
        array = value.convert(given)
        with self._instance.lock:
            if isinstance(value, Member):
                self._fill(value, array)
            else:
                self._set(value, array)

    def view(self, member: str, *, writable: bool = False, ghosts: bool = False) -> Array:
        """A member without a copy, perhaps with the ghosts beyond its grid's non-periodic edges."""
        return self._instance.lend(self._member(member), writable=writable, ghosts=ghosts)

    def clear(self, member: str) -> None:
        """Sets a field to zero, or a plane to its policy's identity."""
        self._instance.call(self._runtime.aeth_clear, self._member(member).number, action=f"clear '{member}'")

    def resize(self, domain: str, *sizes: int) -> None:
        """Takes a count, or a grid's cells along each axis, x first. Contents are kept."""
        found = self._descriptor.domains[domain]
        if len(sizes) != found.axes:
            raise TypeError(f"'{domain}' takes {found.axes} size{'s' * (found.axes > 1)}, not {len(sizes)}")
        shape = _abi.Axes(*map(as_size, sizes))
        if found.is_grid:
            self._reallocate(found, "resize_grid", shape)
        else:
            self._reallocate(found, "resize", c_int64(shape[0]))

    def reserve(self, domain: str, capacity: int) -> None:
        """Lets append grow the domain to that many samples."""
        self._reallocate(self._descriptor.domains[domain], "reserve", c_int64(as_size(capacity)))

    def count(self, domain: str) -> int:
        return self._ask("count", self._descriptor.domains[domain])

    def capacity(self, domain: str) -> int:
        return self._ask("capacity", self._descriptor.domains[domain])

    def needed_capacity(self, domain: str) -> int:
        """What the latest launch that appends to the domain needed, whether or not it fitted."""
        return self._ask("needed_capacity", self._descriptor.domains[domain])

    def shape(self, domain: str) -> tuple[int, ...]:
        """The sizes that resize() takes."""
        return self._shape(self._descriptor.domains[domain])

    def _ask(self, question: str, domain: Domain) -> int:
        return int(getattr(self._runtime, f"aeth_{question}")(self._instance.handle, domain.number))

    def _shape(self, domain: Domain) -> tuple[int, ...]:
        shape = _abi.Axes(self._ask("count", domain))
        if domain.is_grid:
            self._instance.check(self._runtime.aeth_shape(self._instance.handle, domain.number, shape))
        return tuple(shape[: domain.axes])

    def _member(self, name: str) -> Member:
        value = self._descriptor.values[name]
        if not isinstance(value, Member):
            raise KeyError(f"'{name}' is a param, not a field or plane")
        return value

    def _reallocate(self, domain: Domain, how: str, size: object) -> None:
        members = [member for member in self._descriptor.members if member.domain is domain]
        function = getattr(self._runtime, f"aeth_{how}")
        self._instance.call(function, domain.number, size, action=f"resize '{domain.name}'", moves=members)

    def _set(self, param: Param, array: Array) -> None:
        value = param.spread(array, param.shape).copy()
        value.flags.writeable = False
        self._instance.check(
            self._runtime.aeth_set_param(self._instance.handle, param.number, c_void_p(value.ctypes.data))
        )
        self._params[param] = value

    def _fill(self, member: Member, array: Array) -> None:
        domain = member.domain
        shape = self._shape(domain)[::-1]
        if math.prod(shape) == 0 and array.ndim == domain.axes + len(member.shape):
            shape = array.shape[: domain.axes]
        whole = member.spread(array, shape + member.shape)
        if shape != self._shape(domain)[::-1]:
            self.resize(domain.name, *shape[::-1])
        # While the member is on loan, `array` may be a view of it.
        whole = np.array(whole, order="C") if member in self._instance.loans else np.ascontiguousarray(whole)
        size, width = member.dtype.itemsize, math.prod(member.shape)
        memory = _abi.Memory(whole.ctypes.data, _abi.HOST, member.scalar, math.prod(shape), width, width * size, size)
        self._instance.call(
            self._runtime.aeth_distribute, member.number, 0, byref(memory), action=f"set '{member.name}'"
        )


def load(
    source: PathLike,
    *,
    real: Literal["f64", "f32", "band"] = "f64",
    defines: Mapping[str, object] | None = None,
    include_dirs: PathLike | Iterable[PathLike] = (),
    fma: bool = True,
    target: Literal["cpu", "cuda"] = "cpu",
    threads: int = 0,
    device: int = 0,
) -> Model:
    """Builds a .aeth file, unless aethc has it cached, and makes an instance with empty domains.

    The options are those of `aethc run`. With threads=0, a launch takes as many as its work is worth.
    """
    options = [f"--real={real}", f"--fma={'on' if fma else 'off'}", f"--target={target}"]
    for folder in [include_dirs] if isinstance(include_dirs, str | os.PathLike) else include_dirs:
        options += ["-I", os.fspath(folder)]
    for name, value in (defines or {}).items():
        options += ["-D", f"{name}={str(value).lower() if isinstance(value, bool | np.bool_) else value}"]
    aethc = _build.find_aethc()
    runtime = _build.load_runtime(aethc)
    module = _build.build_module(aethc, os.fspath(source), options)
    settings = _abi.Options(_abi.CUDA if target == "cuda" else _abi.CPU, threads, threads > 0, device)
    return Model(Instance(runtime, module, settings), Descriptor(module))

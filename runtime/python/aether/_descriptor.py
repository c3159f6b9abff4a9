"""A module's domains, members, params and kernels, by name."""

import ctypes
import difflib
from collections import Counter
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _abi

Array = NDArray[Any]
Named = TypeVar("Named")

DTYPES = {
    _abi.BOOL: "?",
    _abi.I32: "i4",
    _abi.I64: "i8",
    _abi.U32: "u4",
    _abi.U64: "u8",
    _abi.F32: "f4",
    _abi.F64: "f8",
}
RESIZING_SINKS = (_abi.SINK_ROWS, _abi.SINK_TAGGED_ROWS, _abi.SINK_UNORDERED_ROWS, _abi.SINK_REMOVAL, _abi.SINK_EMPTY)


class Names(dict[str, Named]):
    """Answers an unknown name with the likeliest known ones."""

    def __init__(self, noun: str, known: dict[str, Named]) -> None:
        super().__init__(known)
        self.noun = noun

    def __missing__(self, name: str) -> NoReturn:
        close = [known for known in self if known.endswith(f".{name}")] or difflib.get_close_matches(str(name), self, 1)
        hint = f"did you mean {' or '.join(map(repr, close))}?" if close else f"the model has {list(self) or 'none'}"
        raise KeyError(f"no {self.noun} named {name!r}; {hint}")


@dataclass(frozen=True)
class Domain:
    name: str
    number: int
    axes: int  # none for the globals
    is_grid: bool


class Value:
    """A member or a param. The runtime shows and takes a band as doubles."""

    def __init__(self, number: int, info: _abi.MemberInfo | _abi.ParamInfo) -> None:
        self.name: str = info.name.decode()
        self.number = number
        self.scalar: int = _abi.F64 if info.type.scalar == _abi.BAND else info.type.scalar
        self.dtype = np.dtype(DTYPES[self.scalar])
        self.shape: tuple[int, ...] = tuple(info.type.extent[: info.type.rank])

    def convert(self, given: ArrayLike) -> Array:
        """Numbers round to a float type. Any other type must hold them exactly."""
        array = np.asarray(given)
        if array.dtype == self.dtype or array.size == 0:
            return array.astype(self.dtype, copy=False)
        if array.dtype.kind not in ("biuf" if self.dtype.kind == "f" else "biu"):
            raise TypeError(f"'{self.name}' is {self.dtype}, and cannot take {array.dtype}; convert it with astype")
        with np.errstate(over="ignore"):
            result = array.astype(self.dtype)
        kept = np.isinf(result) == np.isinf(array) if self.dtype.kind == "f" else result == array
        if not kept.all():
            raise ValueError(f"'{self.name}' is {self.dtype}, which cannot hold {array[~kept].flat[0]}")
        return result

    def spread(self, array: Array, shape: tuple[int, ...]) -> Array:
        try:
            return np.broadcast_to(array, shape)
        except ValueError:
            raise ValueError(f"'{self.name}' has shape {shape}, and cannot take {array.shape}") from None


class Member(Value):
    def __init__(self, number: int, info: _abi.MemberInfo, domain: Domain) -> None:
        super().__init__(number, info)
        self.domain = domain
        self.is_shown_as_stored: bool = info.policy == _abi.FIELD and info.type.scalar != _abi.BAND


class Param(Value):
    def __init__(self, number: int, info: _abi.ParamInfo) -> None:
        super().__init__(number, info)
        self.initial: Array | None = None
        if info.initial:
            size = self.dtype.itemsize * info.type.extent[0] * info.type.extent[1]
            self.initial = np.frombuffer(ctypes.string_at(info.initial, size), self.dtype).reshape(self.shape)


class Kernel:
    def __init__(self, number: int, info: _abi.KernelInfo, members: list[Member]) -> None:
        self.name: str = info.name.decode()
        self.number = number
        sinks = [info.sinks[k] for k in range(info.sink_count)]
        resized = {sink.target for sink in sinks if sink.kind in RESIZING_SINKS}
        swapped = {side for sink in sinks if sink.kind == _abi.SINK_SWAP for side in (sink.target, sink.other)}
        self.moves = {member for member in members if member.domain.number in resized or member.number in swapped}


class Descriptor:
    def __init__(self, module: _abi.Module) -> None:
        named = module.domain_count - module.has_globals
        ranks = [module.grids[k].rank if module.grids else 0 for k in range(module.domain_count)]
        domains = [
            Domain(module.domains[k].decode(), k, rank or int(k < named), rank > 0) for k, rank in enumerate(ranks)
        ]
        infos = [module.members[k] for k in range(module.member_count)]
        self.members = [Member(k, info, domains[info.domain]) for k, info in enumerate(infos)]
        self.params = [Param(k, module.params[k]) for k in range(module.param_count)]
        kernels = [Kernel(k, module.kernels[k], self.members) for k in range(module.kernel_count)]

        uses = Counter(value.name for value in [*self.members, *self.params])
        values: dict[str, Member | Param] = {}
        for member in self.members:
            if uses[member.name] == 1 or not member.domain.name:
                values[member.name] = member
            if member.domain.name:
                values[f"{member.domain.name}.{member.name}"] = member
        self.values = Names("field, plane or param", values | {param.name: param for param in self.params})
        self.domains = Names("domain", {domain.name: domain for domain in domains[:named]})
        self.kernels = Names("launchable kernel or term", {kernel.name: kernel for kernel in kernels})

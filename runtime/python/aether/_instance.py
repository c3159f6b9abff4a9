"""A runtime instance, and the memory that it lends to arrays.

An array's base is a Lease. While one lives, its member's view stays open and the instance cannot be freed.
A call that leaves the member where it is closes the view only for its own duration; any other is refused.
"""

import ctypes
import math
import threading
import warnings
import weakref
from collections.abc import Callable, Collection
from ctypes import byref
from types import EllipsisType

import numpy as np

from . import _abi
from ._descriptor import Array, Member
from .errors import BusyError, CapacityError, Error, FaultError, UnderflowWarning

EXCEPTIONS: dict[int, type[Exception]] = {
    _abi.ERROR_MEMORY: MemoryError,
    _abi.ERROR_BUSY: BusyError,
    _abi.ERROR_FAULT: FaultError,
    _abi.ERROR_OVERFLOW: CapacityError,
}


class Lease:
    """Shows NumPy a view with its ghosts."""

    def __init__(self, instance: "Instance", member: Member, view: _abi.View) -> None:
        self.instance = instance
        size, axes = member.dtype.itemsize, range(member.domain.axes)[::-1]
        ghosts = sum((view.begin[axis] - view.low[axis]) * view.stride[axis] for axis in axes)
        components = [math.prod(member.shape[axis + 1 :]) for axis in range(len(member.shape))]
        strides = [view.stride[axis] for axis in axes] + [step * view.component_stride for step in components]
        inside = [slice(view.begin[axis] - view.low[axis], view.end[axis] - view.low[axis]) for axis in axes]
        self.interior: tuple[slice | EllipsisType, ...] = (*inside, ...)  # which keeps a global an array
        self.__array_interface__ = {
            "version": 3,
            "typestr": member.dtype.str,
            "data": (view.data - ghosts * size, False),
            "shape": (*(view.high[axis] - view.low[axis] for axis in axes), *member.shape),
            "strides": tuple(stride * size for stride in strides),
        }


class Loan:
    def __init__(self, view: _abi.View, access: int, lease: "weakref.ref[Lease]") -> None:
        self.view, self.access, self.lease = view, access, lease

    def is_open(self) -> bool:
        return bool(self.view.loan[0])


class Instance:
    def __init__(self, runtime: ctypes.CDLL, module: _abi.Module, options: _abi.Options) -> None:
        self.runtime = runtime
        self.context, self.handle = ctypes.c_void_p(), ctypes.c_void_p()
        self.loans: dict[Member, Loan] = {}
        self.lock = threading.RLock()  # held while the loans, or the memory that they show, may change
        self.check(runtime.aeth_context_create(byref(options), byref(self.context)))
        self.check(runtime.aeth_create(self.context, byref(module), byref(self.handle)))

    def __del__(self) -> None:
        if self.handle:
            self.runtime.aeth_destroy(self.handle)
        self.runtime.aeth_context_destroy(self.context)

    def check(self, status: int) -> None:
        if not status:
            return
        message = self.runtime.aeth_last_error().decode(errors="replace")
        if status == _abi.ERROR_UNDERFLOW:
            warnings.warn(message, UnderflowWarning, stacklevel=3)
            return
        error = EXCEPTIONS.get(status, Error)(message)
        if isinstance(error, FaultError):
            report = self.runtime.aeth_last_fault().contents
            site = report.site.contents
            error.kernel = report.kernel.contents.name.decode()
            error.file, error.line, error.sample = site.file.decode(errors="replace"), site.line, report.sample
            error.value = report.value % 2**64 if site.is_unsigned else report.value
        raise error

    def _open(self, member: Member, access: int, view: _abi.View) -> None:
        self.check(self.runtime.aeth_open(self.handle, member.number, access, byref(view)))

    def _end_loan(self, member: Member) -> None:
        with self.lock:
            loan = self.loans.get(member)
            if loan and loan.lease() is None:
                del self.loans[member]
                self.check(self.runtime.aeth_close(byref(loan.view)))

    def _lease(self, member: Member, access: int) -> Lease:
        loan = self.loans.get(member)
        lease = loan.lease() if loan else None
        if loan and lease:
            if access > loan.access:
                self.check(self.runtime.aeth_close(byref(loan.view)))
                loan.access = access
            if not loan.is_open():
                self._open(member, loan.access, loan.view)
            return lease
        self._end_loan(member)
        view = _abi.View()
        self._open(member, access, view)
        lease = Lease(self, member, view)
        self.loans[member] = Loan(view, access, weakref.ref(lease, lambda _: self._end_loan(member)))
        return lease

    def lend(self, member: Member, *, writable: bool, ghosts: bool) -> Array:
        with self.lock:
            lease = self._lease(member, _abi.HOST_READ_WRITE if writable else _abi.HOST_READ)
        whole = np.asarray(lease)
        if not writable:
            whole.flags.writeable = False
        return whole if ghosts else whole[lease.interior]

    def call(
        self, function: Callable[..., int], *arguments: object, action: str, moves: Collection[Member] = ()
    ) -> None:
        """Calls function(handle, *arguments), after which the arrays show what it did."""
        with self.lock:
            for member in list(self.loans):
                self._end_loan(member)
            loans = list(self.loans.items())
            for member, _ in loans:
                if member in moves:
                    raise BusyError(
                        f"cannot {action}: that moves '{member.name}', which an array still shows; "
                        "delete the array, or keep a copy() instead"
                    )
            try:
                for _, loan in loans:
                    self.check(self.runtime.aeth_close(byref(loan.view)))
                self.check(function(self.handle, *arguments))
                if loans:  # a GPU's fault must not be left for the views to find
                    self.check(self.runtime.aeth_synchronize(self.handle))
            finally:
                for member, loan in loans:
                    if not loan.is_open() and self.loans.get(member) is loan:
                        self._open(member, loan.access, loan.view)

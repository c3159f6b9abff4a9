"""aether.h and aether/module.h in ctypes. A test compares every layout and constant with the headers."""

from ctypes import POINTER, Structure, c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p

ABI_VERSION = 1
BOOL, I32, I64, U32, U64, F32, F64, BAND = range(8)
FIELD = 0
CPU, CUDA = range(2)
HOST = 0
HOST_READ, HOST_READ_WRITE = range(2)
SINK_ROWS, SINK_TAGGED_ROWS, SINK_UNORDERED_ROWS, SINK_REMOVAL, SINK_EMPTY, SINK_SWAP = 1, 2, 3, 4, 6, 7
ERROR_MEMORY, ERROR_BUSY, ERROR_FAULT, ERROR_OVERFLOW, ERROR_UNDERFLOW = 2, 3, 8, 9, 11
ISA_COUNT = 4

Axes = c_int64 * 3


class Type(Structure):
    _fields_ = (("scalar", c_int), ("rank", c_int), ("extent", c_int * 2))


class MemberInfo(Structure):
    _fields_ = (("name", c_char_p), ("domain", c_int), ("type", Type), ("policy", c_int))


class ParamInfo(Structure):
    _fields_ = (("name", c_char_p), ("type", Type), ("initial", c_void_p))


class GridInfo(Structure):
    _fields_ = (("rank", c_int), ("halo", c_int), ("periodic", c_bool * 3))


class SinkInfo(Structure):
    _fields_ = (("kind", c_int), ("target", c_int), ("other", c_int), ("if_asked", c_bool))


class KernelInfo(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("domain", c_int),
        ("uses", c_void_p),
        ("use_count", c_int),
        ("params", c_void_p),
        ("param_count", c_int),
        ("sites", c_void_p),
        ("site_count", c_int),
        ("bytes", c_int64),
        ("cost", c_int64),
        ("sinks", POINTER(SinkInfo)),
        ("sink_count", c_int),
        ("indexes", c_void_p),
        ("index_count", c_int),
        ("group", c_int),
        ("is_uneven", c_bool),
        ("on_ghosts", c_bool),
    )


class Module(Structure):
    _fields_ = (
        ("abi_version", c_int),
        ("name", c_char_p),
        ("domains", POINTER(c_char_p)),
        ("domain_count", c_int),
        ("members", POINTER(MemberInfo)),
        ("member_count", c_int),
        ("params", POINTER(ParamInfo)),
        ("param_count", c_int),
        ("kernels", POINTER(KernelInfo)),
        ("kernel_count", c_int),
        ("entries", c_void_p * ISA_COUNT),
        ("cuda_entries", c_void_p),
        ("has_globals", c_bool),
        ("grids", POINTER(GridInfo)),
        ("indexes", c_void_p),
        ("index_count", c_int),
        ("cuda_services", c_void_p),
    )


class FaultSite(Structure):
    _fields_ = (
        ("kind", c_int),
        ("file", c_char_p),
        ("line", c_int),
        ("subject", c_int),
        ("is_unsigned", c_bool),
        ("axis", c_int),
    )


class FaultReport(Structure):
    _fields_ = (
        ("kernel", POINTER(KernelInfo)),
        ("site", POINTER(FaultSite)),
        ("sample", c_int64),
        ("value", c_int64),
        ("limit", c_int64),
        ("cell", Axes),
    )


class Options(Structure):
    _fields_ = (
        ("target", c_int),
        ("threads", c_int),
        ("exact_threads", c_bool),
        ("device", c_int),
        ("stream", c_void_p),
        ("unified", c_bool),
    )


class View(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("type", Type),
        ("scalar", c_int),
        ("components", c_int),
        ("count", c_int64),
        ("sample_stride", c_int64),
        ("component_stride", c_int64),
        ("begin", Axes),
        ("end", Axes),
        ("low", Axes),
        ("high", Axes),
        ("stride", Axes),
        ("loan", c_void_p * 3),
    )


class Memory(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("space", c_int),
        ("scalar", c_int),
        ("count", c_int64),
        ("components", c_int),
        ("sample_stride", c_size_t),
        ("component_stride", c_size_t),
    )

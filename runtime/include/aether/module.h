/* The contract between generated code and the runtime.
 *
 * A generated module is one constant aeth_module. Generated code calls nothing
 * in the runtime; the runtime knows no syntax and no kernel.
 */
#ifndef AETHER_MODULE_H
#define AETHER_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Raised by every released change to a layout or meaning in this file. */
#define AETH_ABI_VERSION 1

/* A bool is stored as one byte; any value but 0 is true. */
typedef enum { AETH_BOOL, AETH_I32, AETH_I64, AETH_U32, AETH_U64, AETH_F32, AETH_F64 } aeth_scalar;

/* A scalar (rank 0), vector (1) or row-major matrix (2). Unused extents are 1. */
typedef struct {
    aeth_scalar scalar;
    int rank;
    int extent[2];
} aeth_type;

/* A compensated plane of width W stores 2W components: W values, then W
 * residuals. Every other member stores W. All are cleared to zero bytes. */
typedef enum { AETH_FIELD, AETH_COMPENSATED, AETH_SERIALIZED, AETH_ATOMIC } aeth_policy;

typedef struct {
    const char *name;
    int domain;
    aeth_type type;
    aeth_policy policy;
} aeth_member_info;

typedef struct {
    const char *name;
    aeth_type type;
    const void *initial; /* NULL: the host must set it */
} aeth_param_info;

enum {
    AETH_USE_READ = 1,   /* needs the old contents; set too when only a part is written */
    AETH_USE_WRITE = 2,  /* without READ: every stored component of every sample */
    AETH_USE_GATHER = 4, /* with READ: at other indices than the sample's own */
};

typedef struct {
    int member;
    int flags;
} aeth_use;

typedef enum {
    AETH_FAULT_SAMPLE_INDEX, /* subject: the domain */
    AETH_FAULT_ARRAY_INDEX,  /* subject: the extent */
    AETH_FAULT_DIVISION,
    AETH_FAULT_ASSERT,
    AETH_FAULT_NEGATIVE_POWER, /* of an integer; the value is the exponent */
} aeth_fault_kind;

/* A place in the source where a sample can stop. */
typedef struct {
    aeth_fault_kind kind;
    const char *file;
    int line;
    int subject;
    bool is_unsigned; /* how to print aeth_fault.value */
} aeth_fault_site;

typedef struct {
    const char *name;
    int domain;
    const aeth_use *uses;
    int use_count;
    const int *params; /* those that it reads */
    int param_count;
    const aeth_fault_site *sites; /* none: it cannot fault */
    int site_count;
    int64_t bytes; /* read and written per sample */
    int64_t cost;  /* estimated simple operations per sample, loops included */
} aeth_kernel_info;

/* The lowest faulting sample of the earliest faulting launch. All zero means
 * none; launches never reset it. */
typedef struct {
    uint64_t ticket; /* of the launch */
    int64_t sample;
    int64_t value;
    int32_t kernel;
    int32_t site;
    int32_t lock; /* taken by device threads while they write */
} aeth_fault;

/* Component c of sample i is element c * pitch + i. Needs only the element's
 * own alignment, and nothing past the domain's count is touched. */
typedef struct {
    void *data;
    int64_t pitch;
} aeth_array;

typedef struct aeth_launch_info aeth_launch_info;

/* Enqueues the kernel on launch->stream. Returns a cudaError_t. */
typedef int aeth_cuda_entry(const aeth_launch_info *launch, const void *args);

/* Computes what all samples share, then runs the samples itself, or hands
 * them to launch->cuda and returns its result. Never called with no samples. */
typedef int aeth_entry(const aeth_launch_info *launch);

struct aeth_launch_info {
    const aeth_array *arrays;  /* by member, in the memory where the kernel runs */
    const int64_t *counts;     /* by domain */
    const void *const *params; /* by param, in host memory, components adjacent */
    aeth_fault *fault;         /* in the memory where the kernel runs */
    uint64_t ticket;           /* tells launches apart; never 0 */
    int threads;               /* CPU: at least 1 */
    bool streaming;            /* CPU: the data exceeds the caches, so write past them */
    aeth_cuda_entry *cuda;     /* NULL on the CPU */
    void *stream;
};

/* Within one architecture, later is faster. */
typedef enum { AETH_ISA_PORTABLE, AETH_ISA_AVX2, AETH_ISA_AVX512, AETH_ISA_COUNT } aeth_isa;

typedef struct {
    int abi_version; /* first in every version */
    const char *name;
    const char *const *domains;
    int domain_count;
    const aeth_member_info *members;
    int member_count;
    const aeth_param_info *params;
    int param_count;
    const aeth_kernel_info *kernels;
    int kernel_count;
    aeth_entry *const *entries[AETH_ISA_COUNT]; /* by kernel; NULL where not built */
    aeth_cuda_entry *const *cuda_entries;       /* likewise */
} aeth_module;

/* The first sample of thread `share` out of `shares`; share == shares gives
 * count. Kernels and first touch must agree on it. Cuts fall on multiples of
 * 64 samples, so no two threads write one cache line of an aligned array. */
static inline int64_t aeth_share_begin(int64_t count, int share, int shares)
{
    const int64_t blocks = count / 64 + (count % 64 != 0);
    const int64_t block = blocks / shares * share + blocks % shares * share / shares;
    return block == blocks ? count : block * 64;
}

#endif

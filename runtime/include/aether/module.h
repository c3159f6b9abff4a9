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

/* Each component of a member is a cell of one or more words. In a member of
 * width W, word k of component c is stored as component k * W + c. */
typedef enum {
    AETH_FIELD,
    AETH_COMPENSATED, /* a value, then a residual */
    AETH_SERIALIZED,
    AETH_ATOMIC,
    AETH_BINNED, /* `reproducible` floats of a domain, as u64 words */
    AETH_EXACT,  /* `reproducible` global floats, as u64 words */
    AETH_MIN,
    AETH_MAX,
    AETH_MIN_ABS,
    AETH_ANY,
} aeth_policy;

enum { AETH_BINNED_WORDS = 5, AETH_EXACT_WORDS = 69 };

#define AETH_POLICY_WORDS(policy) \
    ((policy) == AETH_EXACT    ? AETH_EXACT_WORDS \
     : (policy) == AETH_BINNED ? AETH_BINNED_WORDS \
                               : 1 + ((policy) == AETH_COMPENSATED))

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
    AETH_USE_PACKED = 8, /* with GATHER, of 3 or 4 f64 components: faster if given a packed copy */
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
    AETH_FAULT_HEADROOM,       /* subject: the member that was read; the value is the slot */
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

/* What a kernel produces besides its own samples' members. The members that it
 * adds to or fills are among the kernel's uses too, as READ and WRITE. */
typedef enum {
    AETH_SINK_PLANE,          /* additions to any slot of a member */
    AETH_SINK_ROWS,           /* rows for a domain, at most one from each sample */
    AETH_SINK_TAGGED_ROWS,    /* any number from each sample */
    AETH_SINK_UNORDERED_ROWS, /* likewise, in any order */
    AETH_SINK_CLEAR,          /* a global plane to clear when the launch ends */
    AETH_SINK_CLEAR_IF_ASKED, /* likewise, if some sample asks */
} aeth_sink_kind;

typedef struct {
    aeth_sink_kind kind;
    int target; /* the member, or the domain */
} aeth_sink_info;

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
    const aeth_sink_info *sinks;
    int sink_count;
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

/* One CPU thread's end of a sink. It starts with no room.
 *
 * A plane's additions go into `cells` once that is set: a private, cleared copy
 * with word k of component c of slot s at (s * words + k) * padded + c, where
 * padded is AETH_PADDED_WIDTH. Until then `log` takes aeth_addition records.
 *
 * Rows go into `log` as columns, one for each component of the domain's fields
 * in order, and for tagged rows a last one with the sample as an i64. Column j
 * starts at byte 8 * j * capacity, and holds adjacent elements of its own type.
 * Tagged rows of a block of 64 samples are adjacent, and each sample's in order.
 *
 * A clear is asked for by setting `count`.
 */
typedef struct aeth_sink {
    void *cells;
    void *log;
    int64_t count, capacity; /* of the log, in records or rows */
    /* Sets `cells`, or leaves room for AETH_SINK_ROOM more. May change all four. */
    void (*make_room)(struct aeth_sink *sink);
} aeth_sink;

enum { AETH_SINK_ROOM = 64 };
#define AETH_PADDED_WIDTH(width) ((width) == 3 ? 4 : (width))

typedef struct {
    int64_t cell;  /* slot * width + component */
    uint64_t bits; /* the addend, in its first bytes */
} aeth_addition;

/* Some of a launch's samples, for one CPU thread. */
typedef struct {
    int64_t begin, end; /* begin is a multiple of 64 */
    aeth_sink *const *sinks;
} aeth_work;

/* A GPU launch's tallies start at zero. First comes one for each sink: the rows
 * claimed, or whether a clear was asked for. The rest are the kernel's own. */
enum { AETH_TALLY_SAMPLES = 256 };
#define AETH_TALLY_COUNT(samples, sinks) (1 + (int64_t)(sinks) * ((samples) / AETH_TALLY_SAMPLES + 2))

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

    /* Only for kernels with sinks. */
    const int64_t *capacities; /* by domain */
    uint64_t *tallies;         /* GPU; only with rows or AETH_SINK_CLEAR_IF_ASKED */
    /* CPU: each of `threads` workers calls this until it returns false, with *work
     * zeroed at first. It takes in what the finished work produced, and gives more. */
    bool (*next_work)(const aeth_launch_info *launch, int worker, aeth_work *work);
    void *dispatcher; /* next_work's own */

    /* CPU: NULL, or by member: NULL, or its packed copy, with component c of sample i at 4 * i + c. */
    const double *const *packed;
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
    bool has_globals; /* as members of the last domain, which is named "" and has one sample */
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

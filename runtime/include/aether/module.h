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

/* A bool is stored as one byte; any value but 0 is true. A band is stored as one 8-byte cell. */
typedef enum { AETH_BOOL, AETH_I32, AETH_I64, AETH_U32, AETH_U64, AETH_F32, AETH_F64, AETH_BAND } aeth_scalar;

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
    const void *initial; /* NULL: the host must set it. Of a band, doubles */
} aeth_param_info;

/* Axes count from x. Those past the rank have one cell and no ghosts. */
typedef struct {
    int rank; /* 0: the domain is not a grid */
    int halo;
    bool periodic[3];
} aeth_grid_info;

typedef struct {
    const char *name;
    int key; /* an integer field */
} aeth_index_info;

enum {
    AETH_USE_READ = 1,   /* needs the old contents; set too when only a part is written */
    AETH_USE_WRITE = 2,  /* without READ: every stored component of every sample */
    AETH_USE_GATHER = 4, /* with READ: at indices that may be anywhere */
    AETH_USE_PACKED = 8, /* with GATHER, of 3 or 4 f64 components: faster if given a packed copy */
};

typedef struct {
    int member;
    int flags;
    /* Of a grid's kernel: the ghosts that it reads, up to `depth` layers deep. The face, edge or corner in
     * direction (x, y, z) is bit 9 * (z + 1) + 3 * (y + 1) + (x + 1). An edge or corner brings the faces and
     * edges beside it. */
    uint32_t neighbours;
    int depth;
} aeth_use;

typedef enum {
    AETH_FAULT_SAMPLE_INDEX, /* subject: the domain */
    AETH_FAULT_ARRAY_INDEX,  /* subject: the extent */
    AETH_FAULT_DIVISION,
    AETH_FAULT_ASSERT,
    AETH_FAULT_HEADROOM,       /* subject: the member that was read; the value is the slot */
    AETH_FAULT_NEGATIVE_POWER, /* of an integer; the value is the exponent */
    AETH_FAULT_CELL_INDEX,     /* subject: the grid; the value is the coordinate along `axis` */
    AETH_FAULT_GHOST_ORDER,    /* subject: the member, read at a ghost that may not have been set yet */
    AETH_FAULT_OVERFLOW,       /* of a band */
} aeth_fault_kind;

/* A place in the source where a sample can stop. */
typedef struct {
    aeth_fault_kind kind;
    const char *file;
    int line;
    int subject;
    bool is_unsigned; /* how to print aeth_fault.value */
    int axis;
} aeth_fault_site;

/* What a kernel produces besides its own samples' members. The members that it
 * adds to or fills are among the kernel's uses too, as READ and WRITE. */
typedef enum {
    AETH_SINK_PLANE,          /* additions to any slot of a member */
    AETH_SINK_ROWS,           /* rows for a domain, at most one from each sample */
    AETH_SINK_TAGGED_ROWS,    /* any number from each sample */
    AETH_SINK_UNORDERED_ROWS, /* likewise, in any order */
    AETH_SINK_REMOVAL,        /* rows of its own domain to drop: see aeth_launch_info.removed */
    /* The rest are requests, which the runtime carries out in order when the launch ends. */
    AETH_SINK_CLEAR, /* a whole plane */
    AETH_SINK_EMPTY, /* a domain's count becomes 0 */
    AETH_SINK_SWAP,  /* two fields of one domain and type */
} aeth_sink_kind;

typedef struct {
    aeth_sink_kind kind;
    int target;    /* the member, or the domain */
    int other;     /* of a swap */
    bool if_asked; /* a request that holds only if some sample makes it */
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
    const int *indexes; /* those that it reads */
    int index_count;
    int group;      /* the lanes of its widest group, or 1. With groups, work can be cut at any sample */
    bool is_uneven; /* samples may differ greatly in cost */
    /* It runs over the ghosts beyond non-periodic edges: first all faces, then edges, then corners. */
    bool on_ghosts;
} aeth_kernel_info;

/* The lowest faulting sample of the earliest faulting launch. All zero means
 * none; launches never reset it. */
typedef struct {
    uint64_t ticket; /* of the launch */
    /* sample * group + lane. A cell's number is row-major in the whole grid; for a kernel
     * on ghosts, in the whole grid with its halo on every axis. */
    int64_t sample;
    int64_t value;
    int32_t kernel;
    int32_t site;
    int32_t lock;        /* taken by device threads while they write */
    int32_t underflowed; /* set, with or without a fault, when a band loses bits at the low end */
} aeth_fault;

/* Component c of sample i is element c * pitch + i. Needs only the element's
 * own alignment, and nothing past the domain's count is touched. */
typedef struct {
    void *data;
    int64_t pitch;
} aeth_array;

/* Where a grid's members keep their cells: (x, y, z) is sample zero + x + y * stride[1] + z * stride[2].
 * The halo round a launch's box is stored too. A kernel on ghosts, or one that indexes the grid freely,
 * reaches low[k] <= coordinate < low[k] + span[k]; on a periodic axis it first wraps to the shape[k]
 * coordinates from low[k] on. */
typedef struct {
    int64_t shape[3], stride[3], zero;
    int64_t low[3], span[3];
} aeth_grid;

typedef struct {
    int64_t begin[3], extent[3];
} aeth_box;

/* Group g is order[starts[g]] up to order[starts[g + 1]]. Its key is keys[g], ascending, or g if keys is
 * NULL. starts has groups + 1 entries. */
typedef struct {
    const int64_t *starts, *order, *keys;
    int64_t groups;
} aeth_index;

/* One CPU thread's end of a sink. It starts with no room.
 *
 * A plane's additions go into `cells` once that is set: memory that no other thread writes,
 * with word k of component c of slot s at (s * words + k) * padded + c, where
 * padded is AETH_PADDED_WIDTH. Until then `log` takes aeth_addition records; a global plane has no log.
 *
 * Rows go into `log` as columns, one for each component of the domain's fields
 * in order, and for tagged rows a last one of i64 tags. Column j
 * starts at byte 8 * j * capacity, and holds adjacent elements of its own type.
 * A stable sort of each run of tags that differ only in their low six bits puts the rows in order.
 *
 * A request is made, or a removal announced, by setting `count`.
 */
typedef struct aeth_sink {
    void *cells;
    void *log;
    int64_t count, capacity; /* of the log, in records or rows */
    /* Sets `cells`, or leaves room for AETH_SINK_ROOM more. May change all four. */
    void (*make_room)(struct aeth_sink *sink);
    bool is_alone; /* the thread may also add to the plane itself */
} aeth_sink;

enum { AETH_SINK_ROOM = 64 };
#define AETH_PADDED_WIDTH(width) ((width) == 3 ? 4 : (width))

typedef struct {
    int64_t cell;  /* slot * width + component */
    uint64_t bits; /* the addend, in its first bytes */
} aeth_addition;

/* Some of a launch's samples, for one CPU thread. */
typedef struct {
    int64_t begin, end; /* as the launch numbers them */
    aeth_sink *const *sinks;
} aeth_work;

/* A GPU launch's tallies start at zero. First comes one for each sink: the rows
 * claimed, or whether a request or removal was made. The rest are the kernel's own. */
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
    const int64_t *counts;     /* by domain, over all ranks; of a grid, its cells */
    const void *const *params; /* by param, in host memory, components adjacent; bands as cells */
    aeth_fault *fault;         /* in the memory where the kernel runs */
    uint64_t ticket;           /* tells launches apart; never 0 */
    int threads;               /* CPU: at least 1 */
    bool streaming;            /* CPU: the data exceeds the caches, so write past them */
    aeth_cuda_entry *cuda;     /* NULL on the CPU */
    void *stream;

    /* Only for kernels with sinks. */
    /* GPU, by domain: appended rows are the samples from next_rows on, and those below capacities fit. */
    const int64_t *next_rows, *capacities;
    uint64_t *tallies; /* GPU; only with rows, a removal or if_asked */
    /* CPU: each of `threads` workers calls this until it returns false, with *work
     * zeroed at first. It takes in what the finished work produced, and gives more. */
    bool (*next_work)(const aeth_launch_info *launch, int worker, aeth_work *work);
    void *dispatcher; /* next_work's own */

    /* CPU, by member with AETH_USE_PACKED: NULL, or its packed copy, with component c of sample i at 4 * i +
     * c. */
    const double *const *packed;

    /* The samples to run, which may be a part of the domain. Of a grid: cells of `box`, numbered row-major.
     */
    int64_t begin, end;
    aeth_box box;
    const aeth_grid *grids;    /* by domain */
    const aeth_index *indexes; /* by index; their arrays are in the memory where the kernel runs */
    uint8_t *removed;          /* likewise; by sample, zero at first. The kernel sets those that it drops */
};

/* Within one architecture, later is faster. */
typedef enum { AETH_ISA_PORTABLE, AETH_ISA_AVX2, AETH_ISA_AVX512, AETH_ISA_NEON, AETH_ISA_COUNT } aeth_isa;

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
    bool has_globals;            /* as members of the last domain, which is named "" and has one sample */
    const aeth_grid_info *grids; /* by domain; NULL if there is no grid */
    const aeth_index_info *indexes;
    int index_count;
    /* GPU code that works on whole arrays for the runtime; NULL without CUDA, or if the module needs none. */
    const struct aeth_cuda_services *cuda_services;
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

/* The Aether runtime: owns a module's arrays, keeps host and device copies
 * current, and launches kernels. docs/c-api.md is the manual.
 *
 * A call that fails returns a status, leaves a message for aeth_last_error(),
 * and keeps the instance usable. It changes no data, except that a launch which
 * faults, overflows or runs out of memory midway has run. Any thread may call;
 * calls on one instance take turns.
 */
#ifndef AETHER_H
#define AETHER_H

#include <assert.h>

#include <aether/module.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Errors */

typedef enum {
    AETH_OK,
    AETH_ERROR_ARGUMENT,
    AETH_ERROR_MEMORY,      /* out of memory, or a size that overflows */
    AETH_ERROR_BUSY,        /* a view, binding, graph or instance is in the way */
    AETH_ERROR_UNSET,       /* a param without a value */
    AETH_ERROR_VERSION,     /* a module from another ABI version */
    AETH_ERROR_UNAVAILABLE, /* no driver, no device, or not built for the target */
    AETH_ERROR_DEVICE,      /* any other CUDA failure */
    AETH_ERROR_FAULT,       /* a sample stopped: see aeth_last_fault() */
    AETH_ERROR_OVERFLOW,    /* appended rows did not all fit: see aeth_needed_capacity() */
    AETH_ERROR_HEADROOM,    /* a reproducible sum has more terms than it can hold */
    AETH_ERROR_UNDERFLOW,   /* the launch is complete, but a band lost bits at the low end of its range */
    AETH_ERROR_NETWORK,     /* MPI failed */
} aeth_status;

typedef struct {
    const aeth_kernel_info *kernel;
    const aeth_fault_site *site; /* kind, file and line */
    int64_t sample;              /* the lowest that stopped; cells count row-major */
    int64_t value;               /* the offending index or exponent */
    int64_t limit;               /* valid indices were 0 to limit - 1 */
    int64_t cell[3];             /* of a grid's kernel: the sample's coordinates */
} aeth_fault_report;

/* Both describe the calling thread's latest failure, and last until its next. */
const char *aeth_last_error(void);
const aeth_fault_report *aeth_last_fault(void); /* NULL unless that was a fault */

/* Types and instruction sets */

size_t aeth_scalar_size(aeth_scalar scalar);
const char *aeth_scalar_name(aeth_scalar scalar); /* "f64" */

static inline int aeth_type_width(aeth_type type)
{
    return type.extent[0] * type.extent[1];
}

/* The instruction set that $AETH_ISA names, else this CPU's best. */
aeth_status aeth_wanted_isa(aeth_isa *isa);
const char *aeth_isa_name(aeth_isa isa); /* "avx2" */

/* Contexts: a target with its memory pools and streams */

typedef enum { AETH_CPU, AETH_CUDA } aeth_target;

typedef struct {
    aeth_target target;
    int threads;        /* the most that a CPU launch uses; 0: OpenMP's default */
    bool exact_threads; /* use that many even where fewer would be faster */
    int device;         /* CUDA: the device number */
    void *stream;       /* CUDA: the caller's cudaStream_t; NULL: the context makes one */
    bool unified;       /* CUDA: Unified Memory instead of mirrors */
} aeth_options;

typedef struct aeth_context aeth_context;

/* NULL or zeroed options mean the CPU with all threads. */
aeth_status aeth_context_create(const aeth_options *options, aeth_context **context);
aeth_status aeth_context_destroy(aeth_context *context); /* after its instances */
aeth_status aeth_context_trim(aeth_context *context);    /* frees what the pools hold spare */
void *aeth_context_stream(const aeth_context *context);  /* where launches go; NULL on the CPU */

/* 0 and 1, unless the context is from aether_mpi.h. */
int aeth_rank(const aeth_context *context);
int aeth_rank_count(const aeth_context *context);

/* Instances: one module's arrays and params */

typedef struct aeth_instance aeth_instance;

aeth_status aeth_create(aeth_context *context, const aeth_module *module, aeth_instance **instance);

/* Synchronises first. The instance survives only AETH_ERROR_BUSY. */
aeth_status aeth_destroy(aeth_instance *instance);

/* Resizing keeps contents and clears new samples. A member is allocated at its
 * first use, or by aeth_reserve(). An unknown domain has count and capacity -1. */
aeth_status aeth_resize(aeth_instance *instance, int domain, int64_t count);
aeth_status aeth_reserve(aeth_instance *instance, int domain, int64_t capacity);
int64_t aeth_count(const aeth_instance *instance, int domain);
int64_t aeth_capacity(const aeth_instance *instance, int domain);

/* A shape has one entry for each of the grid's axes, x first, without ghosts. Cells that both
 * shapes have keep their contents; the others, and all ghosts, are cleared. A grid's count is its cells. */
aeth_status aeth_resize_grid(aeth_instance *instance, int domain, const int64_t shape[]);
aeth_status aeth_shape(aeth_instance *instance, int domain, int64_t shape[]);

/* What the latest launch that appends to the domain needed, whether or not it fitted. */
int64_t aeth_needed_capacity(const aeth_instance *instance, int domain);

/* `value` has the param's type, with its components adjacent. A band is given as doubles. */
aeth_status aeth_set_param(aeth_instance *instance, int param, const void *value);

/* On a GPU these four only enqueue work, except for a launch that appends.
 * On the CPU the transfers do nothing. */
aeth_status aeth_launch(aeth_instance *instance, int kernel);
aeth_status aeth_clear(aeth_instance *instance, int member);
aeth_status aeth_upload(aeth_instance *instance, int member);
aeth_status aeth_download(aeth_instance *instance, int member);

/* Waits for the instance's work, updates bound memory and reports any fault. */
aeth_status aeth_synchronize(aeth_instance *instance);

/* Between these two, launches and clears may be captured in CUDA graphs, and
 * the graphs replayed on the context's stream. Domains cannot be resized. */
aeth_status aeth_begin_graphs(aeth_instance *instance);
aeth_status aeth_end_graphs(aeth_instance *instance);

/* Views: a member lent to the caller */

typedef enum { AETH_HOST, AETH_DEVICE } aeth_space;

/* OVERWRITE copies nothing in: write every element. A device view is for work
 * that the caller enqueues on the context's stream before closing it. */
typedef enum {
    AETH_HOST_READ,
    AETH_HOST_READ_WRITE,
    AETH_HOST_OVERWRITE,
    AETH_DEVICE_READ,
    AETH_DEVICE_READ_WRITE,
    AETH_DEVICE_OVERWRITE,
} aeth_access;

/* Shows this rank's samples or cells: on a single process, all of them.
 * Strides count elements. A matrix's components are in row-major order. */
typedef struct {
    void *data;         /* the first sample, which is cell `begin` */
    aeth_type type;     /* the member's */
    aeth_scalar scalar; /* of the elements shown */
    int components;
    int64_t count;
    int64_t sample_stride; /* 1, or 0 for a grid of several axes, whose rows are not adjacent */
    int64_t component_stride;

    /* By axis, x first, in the whole domain's coordinates. Other domains than grids have only x. */
    int64_t begin[3], end[3];
    int64_t low[3], high[3]; /* the same, widened by the ghosts beyond non-periodic edges */
    int64_t stride[3];
    struct {
        aeth_instance *instance;
        int member;
        aeth_access access;
        bool of_totals;
    } loan; /* the runtime's */
} aeth_view;

/* A member has one writer or any number of readers. A plane reads as
 * its delivered totals, and writing seeds it. A band shows as doubles. Failure leaves *view as it was. */
aeth_status aeth_open(aeth_instance *instance, int member, aeth_access access, aeth_view *view);

/* The stored words instead, as module.h lays them out. */
aeth_status aeth_open_lanes(aeth_instance *instance, int member, aeth_access access, aeth_view *view);

/* Zeroes *view. Closing a zeroed view does nothing. */
aeth_status aeth_close(aeth_view *view);

/* Declares a view that closes itself, however its block is left. */
#ifdef __cplusplus
#define AETH_SCOPED_VIEW(name) aeth_view name __attribute__((cleanup(aeth_close), unused)) = {}
#else
#define AETH_SCOPED_VIEW(name) aeth_view name __attribute__((cleanup(aeth_close), unused)) = {0}
#endif

static inline void *aeth_element(const aeth_view *view, size_t size, int64_t sample, int component)
{
    assert(size == aeth_scalar_size(view->scalar));
    assert(sample >= 0 && sample < view->count && component >= 0 && component < view->components);
    if (view->sample_stride == 0) {
        const int64_t width = view->end[0] - view->begin[0], height = view->end[1] - view->begin[1];
        const int64_t row = sample / width;
        sample = sample % width + row % height * view->stride[1] + row / height * view->stride[2];
    }
    return (char *)view->data + (size_t)(component * view->component_stride + sample) * size;
}

static inline void *aeth_cell(const aeth_view *view, size_t size, int64_t x, int64_t y, int64_t z,
                              int component)
{
    assert(size == aeth_scalar_size(view->scalar) && component >= 0 && component < view->components);
    assert(x >= view->low[0] && x < view->high[0] && y >= view->low[1] && y < view->high[1] &&
           z >= view->low[2] && z < view->high[2]);
    const int64_t cell =
        x - view->begin[0] + (y - view->begin[1]) * view->stride[1] + (z - view->begin[2]) * view->stride[2];
    return (char *)view->data + (component * view->component_stride + cell) * (int64_t)size;
}

/* One element of a host view, by coordinates from low to high: AETH_CELL(double, u, -1, y, 0, 0) = 300; */
#define AETH_CELL(type, view, x, y, z, component) \
    (*(type *)aeth_cell(&(view), sizeof(type), x, y, z, component))

/* Likewise by sample, from 0 to count - 1, with cells in row-major order: AETH_AT(double, pos, i, 2) = 7000;
 */
#define AETH_AT(type, view, sample, component) \
    (*(type *)aeth_element(&(view), sizeof(type), sample, component))

/* Binding and sharing */

/* The caller's array. Strides count bytes, and any alignment will do. */
typedef struct {
    void *data;
    aeth_space space;
    aeth_scalar scalar;
    int64_t count;  /* must be that of a view */
    int components; /* as stored, like the scalar: see aeth_open_lanes() */
    size_t sample_stride;
    size_t component_stride;
} aeth_memory;

/* These copy a whole member, as aeth_open() shows it, to or from host memory with the domain's count: a
 * grid's cells in row-major order, without ghosts. All ranks call; only the root's `memory` is looked at. */
aeth_status aeth_collect(aeth_instance *instance, int member, int root, const aeth_memory *memory);
aeth_status aeth_distribute(aeth_instance *instance, int member, int root, const aeth_memory *memory);

/* Makes the caller's memory the member's contents, with no copy if its samples
 * are adjacent and aligned to their size. The caller may use it between calls,
 * device memory in stream order. The exception is host memory under a GPU,
 * which is the instance's from its first use until aeth_synchronize(). */
aeth_status aeth_bind(aeth_instance *instance, int member, const aeth_memory *memory);

/* Makes the member another name for a member of `source`, in the same context. */
aeth_status aeth_share(aeth_instance *instance, int member, aeth_instance *source, int source_member);

/* Gives a bound or shared member its own copy, so that it can be resized again. */
aeth_status aeth_unbind(aeth_instance *instance, int member);

#ifdef __cplusplus
}
#endif

#endif

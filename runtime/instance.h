#ifndef AETH_INSTANCE_H
#define AETH_INSTANCE_H

#include "buffer.h"
#include "error.h"
#include "exchange.h"

/* What one launch of a kernel leaves for the next. */
typedef struct {
    aeth_launch_info launch;
    uint64_t ready_at; /* until instance->changes passes this, it can launch at once */
    bool needs_dispatch, may_pack;
} aeth_kernel_state;

struct aeth_instance {
    aeth_lock lock; /* held during every call */
    aeth_context *context;
    const aeth_module *module;
    aeth_isa isa; /* of the runtime's own loops */
    aeth_entry *const *entries;
    uint64_t tickets;
    uint64_t changes;     /* calls that may have moved, resized, lent or staled an array */
    aeth_buffer *faults;  /* one aeth_fault; NULL on the CPU, or if no kernel can fault */
    aeth_buffer *tallies; /* NULL until a GPU launch needs them */
    bool shares;          /* has shared an array, so its calls take the context's lock too */
    bool in_graphs;
    void *tables; /* holds every array below */

    aeth_kernel_state *kernel_states;

    /* By member. */
    aeth_buffer **buffers;
    aeth_buffer **incoming; /* during a move */
    aeth_array *arrays;     /* what the latest launch was given */
    const double **packed;  /* during a CPU launch */
    int64_t *stale;         /* what a launch must fetch; it has room for most_votes */

    /* By domain. */
    aeth_layout *layouts;
    aeth_grid *grids;             /* their storage, side by side for kernels */
    int64_t *counts, *capacities; /* over all ranks */
    int64_t *needed;              /* the capacity that the latest append needed */
    int64_t *next_rows, *row_limits;

    /* By sink of the running launch: rows claimed, or whether a request was made. */
    int64_t *produced, *produced_in_box;
    int64_t *produced_anywhere; /* only zero or not; for a single process, `produced` itself */

    const void **params; /* NULL until set */
    char *param_values;
    aeth_index *indexes;
    struct aeth_index_state *index_states;

    aeth_network *network; /* NULL for a single process */
    aeth_exchange exchange;
    int most_votes;
    int64_t *ballot;
    int64_t (*row_counts)[2]; /* by rank: kept and appended */
};

#define FOR_EACH(member, instance, in_domain) \
    for (int(member) = 0; (member) < (instance)->module->member_count; (member)++) \
        if ((instance)->module->members[member].domain == (in_domain))

/* What a public call holds while it runs. */
typedef struct {
    aeth_instance *instance;
    bool capturing;
    int previous_device;
} aeth_call;

aeth_status aeth_select_device(aeth_call *call, bool capturable);

static inline aeth_status aeth_begin_call(aeth_call *call, aeth_instance *instance, bool capturable)
{
    *call = (aeth_call){.instance = instance};
    aeth_take_lock(&instance->lock);
    instance->changes++;
    if (instance->shares)
        aeth_take_lock(&instance->context->sharing);
    return instance->context->gpu ? aeth_select_device(call, capturable) : AETH_OK;
}

static inline void aeth_end_call(aeth_call *call)
{
    aeth_context *context = call->instance->context;
    if (context->gpu)
        context->gpu->deselect(context->device, call->previous_device);
    if (call->instance->shares)
        aeth_release_lock(&context->sharing);
    aeth_release_lock(&call->instance->lock);
}

/* Until the function returns, holds the locks and the device that the instance
 * needs. Only a `capturable` call may go on while its stream is being captured. */
#define ENTER(instance, capturable) \
    REQUIRE(instance); \
    aeth_call call __attribute__((cleanup(aeth_end_call))); \
    TRY(aeth_begin_call(&call, instance, capturable))

static inline aeth_status aeth_check_index(const aeth_instance *instance, const char *kind, int index,
                                           int count)
{
    if (index >= 0 && index < count)
        return AETH_OK;
    return FAIL(AETH_ERROR_ARGUMENT, "module '%s' has no %s %d", instance->module->name, kind, index);
}

static inline aeth_status aeth_check_member(const aeth_instance *instance, int member)
{
    return aeth_check_index(instance, "member", member, instance->module->member_count);
}

static inline bool aeth_conflicts_with_views(const aeth_buffer *buffer, int use)
{
    return buffer->has_writer || (buffer->readers > 0 && use & AETH_USE_WRITE);
}

/* Fails with "cannot <action> ..." if an open view rules out `use`. */
aeth_status aeth_check_views(const aeth_instance *instance, int member, int use, const char *action);
aeth_status aeth_check_nothing_open(const aeth_instance *instance, const char *action);

static inline aeth_status aeth_check_launchable(const aeth_instance *instance, const aeth_kernel_info *kernel,
                                                int member, int use)
{
    const aeth_buffer *buffer = instance->buffers[member];
    if (!aeth_conflicts_with_views(buffer, use))
        return AETH_OK;
    return FAIL(AETH_ERROR_BUSY, "cannot launch '%s': '%s' is open for %s", kernel->name,
                instance->module->members[member].name, buffer->has_writer ? "writing" : "reading");
}

static inline const aeth_layout *aeth_layout_of(const aeth_instance *instance, int member)
{
    return &instance->layouts[instance->module->members[member].domain];
}

static inline aeth_region aeth_member_region(const aeth_instance *instance, int member, aeth_space space,
                                             aeth_box box)
{
    return aeth_region_in(aeth_buffer_memory(instance->buffers[member], space),
                          &aeth_layout_of(instance, member)->storage, box);
}

/* Whoever overwrites a grid's cells leaves its walls, so those must be current. */
static inline int aeth_sparing_walls(const aeth_instance *instance, int member, int use)
{
    return aeth_layout_of(instance, member)->has_walls ? use | AETH_USE_READ : use;
}

static inline aeth_scalar aeth_shown_scalar(aeth_scalar scalar)
{
    return scalar == AETH_BAND ? AETH_F64 : scalar;
}

aeth_buffer_spec aeth_member_spec(const aeth_instance *instance, int member);

/* Moves a member's contents to new storage of its own. */
aeth_status aeth_move_member(aeth_instance *instance, int member, int64_t capacity);

/* These fail with "cannot <action> ...". The last two ensure that rows can be written past those stored and
 * then adopted: the first of them by a launch, the second by a single process alone. */
aeth_status aeth_check_resizable(const aeth_instance *instance, int domain, const char *action);
aeth_status aeth_make_spare_rows(aeth_instance *instance, int domain, const char *action);
aeth_status aeth_prepare_spare_rows(aeth_instance *instance, int domain, const char *action);

/* Within the capacity. They clear new samples, though not of fields if `keep_fields`. No sample
 * changes its rank, so with several the count can only become 0. */
aeth_status aeth_set_count(aeth_instance *instance, int domain, int64_t count, bool keep_fields);
aeth_status aeth_set_stored(aeth_instance *instance, int domain, int64_t stored, bool keep_fields);
void aeth_set_layout(aeth_instance *instance, int domain, const aeth_layout *layout);

/* Between a member and its buffer's totals, both acquired on the host. A refusal leaves the member alone. */
aeth_status aeth_deliver_totals(const aeth_instance *instance, int member);
aeth_status aeth_check_totals(const aeth_instance *instance, int member, bool was_read);
aeth_status aeth_seed_from_totals(const aeth_instance *instance, int member, bool was_read);

/* Checks of the caller's memory. The second gives a stride that is never stepped its plainest value. */
aeth_status aeth_check_like(const aeth_instance *instance, int member, const aeth_memory *wanted,
                            const aeth_memory *given);
aeth_status aeth_normalise_strides(const char *name, const char *action, aeth_memory *memory);

/* Gives all ranks one status, and the bitwise or of their votes. It fails if their subjects differ.
 * A single process just gets `status` back. */
aeth_status aeth_agree(aeth_instance *instance, aeth_status status, uint64_t subject, int64_t *votes,
                       int count);
enum { AETH_AGREE_ON_OUTCOME, AETH_AGREE_ON_KERNEL /* plus its number */ };
enum { AETH_BALLOT_HEAD = 3 };

/* A subject for a call with these arguments: their FNV-1a hash, by words. */
static inline uint64_t aeth_subject(const int64_t *arguments, int count)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (int k = 0; k < count; k++)
        hash = (hash ^ (uint64_t)arguments[k]) * 0x100000001b3;
    return hash;
}

/* Some rank must have a fault. All get the lowest. */
aeth_status aeth_share_fault(aeth_network *network, int kernel, aeth_fault *fault);

/* Gives up a member's buffer for `replacement`, which may be NULL. */
void aeth_replace_buffer(aeth_instance *instance, int member, aeth_buffer *replacement);

/* Fails if a bound buffer overlaps another, so that writing it would change both. */
aeth_status aeth_check_alone(const aeth_buffer *buffer);

/* Goes on past a failure. Does nothing unless graphs have begun. */
aeth_status aeth_release_from_graphs(aeth_instance *instance);

/* Sets instance->packed for a CPU launch whose members are acquired. */
void aeth_pack_gathers(aeth_instance *instance, const aeth_kernel_info *kernel);

aeth_status aeth_report_fault(const aeth_instance *instance, const aeth_fault *fault);
aeth_status aeth_report_underflow(const aeth_instance *instance,
                                  const aeth_kernel_info *kernel); /* or NULL */
aeth_status aeth_reset_faults(aeth_instance *instance);

static inline aeth_status aeth_report(const aeth_instance *instance, const aeth_kernel_info *kernel,
                                      const aeth_fault *fault)
{
    return fault->ticket        ? aeth_report_fault(instance, fault)
           : fault->underflowed ? aeth_report_underflow(instance, kernel)
                                : AETH_OK;
}

/* These wait for the GPU's launches that can fault, and give or report the first that did, once. */
aeth_status aeth_take_fault(aeth_instance *instance, aeth_fault *fault);
aeth_status aeth_collect_faults(aeth_instance *instance);

/* Starts a member's download, if it is stale, with a look at the faults so far. */
aeth_status aeth_start_download(aeth_instance *instance, aeth_buffer *buffer);

/* Reports a fault that the latest aeth_start_download() saw, without waiting for later launches. */
aeth_status aeth_poll_faults(aeth_instance *instance);

#endif

#ifndef AETH_INSTANCE_H
#define AETH_INSTANCE_H

#include "buffer.h"
#include "error.h"

struct aeth_instance {
    pthread_mutex_t lock; /* held during every call */
    aeth_context *context;
    const aeth_module *module;
    aeth_entry *const *entries;
    aeth_buffer **buffers;        /* by member */
    aeth_array *arrays;           /* by member: what the latest launch was given */
    const double **packed;        /* by member, during a CPU launch */
    aeth_block *packed_blocks;    /* likewise */
    int64_t *counts, *capacities; /* by domain */
    int64_t *needed;              /* by domain: the capacity that the latest append to it needed */
    int64_t *produced;   /* by sink of the running launch: rows claimed, or whether a clear was asked for */
    const void **params; /* NULL until set */
    char *param_values;
    uint64_t tickets;
    aeth_buffer *faults;  /* one aeth_fault; NULL on the CPU, or if no kernel can fault */
    aeth_buffer *tallies; /* NULL until a GPU launch needs them */
    bool shares;          /* has shared an array, so its calls take the context's lock too */
    bool in_graphs;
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

aeth_status aeth_begin_call(aeth_call *call, aeth_instance *instance, bool capturable);
void aeth_end_call(aeth_call *call);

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

aeth_buffer_spec aeth_member_spec(const aeth_instance *instance, int member);

/* Moves a member's contents to new storage of its own. */
aeth_status aeth_move_member(aeth_instance *instance, int member, int64_t capacity);

/* Fails with "cannot <action> ..." unless rows can be written past the domain's count and then adopted. */
aeth_status aeth_prepare_spare_rows(aeth_instance *instance, int domain, const char *action);

/* Within the capacity. Clears new samples, though not of fields if `keep_fields`. */
aeth_status aeth_set_count(aeth_instance *instance, int domain, int64_t count, bool keep_fields);

/* Gives up a member's buffer for `replacement`, which may be NULL. */
void aeth_replace_buffer(aeth_instance *instance, int member, aeth_buffer *replacement);

/* Fails if a bound buffer overlaps another, so that writing it would change both. */
aeth_status aeth_check_alone(const aeth_buffer *buffer);

/* Around a CPU launch whose members are acquired: sets and clears instance->packed. */
void aeth_pack_gathers(aeth_instance *instance, const aeth_kernel_info *kernel);
void aeth_drop_packed(aeth_instance *instance, const aeth_kernel_info *kernel);

aeth_status aeth_report_fault(const aeth_instance *instance, const aeth_fault *fault); /* if it is one */
aeth_status aeth_reset_faults(aeth_instance *instance);

/* Waits for the launches that can fault, and reports the first that did, once. */
aeth_status aeth_collect_faults(aeth_instance *instance);

/* Starts a member's download, if it is stale, with a look at the faults so far. */
aeth_status aeth_start_download(aeth_instance *instance, aeth_buffer *buffer);

/* Reports a fault that the latest aeth_start_download() saw, without waiting for later launches. */
aeth_status aeth_poll_faults(aeth_instance *instance);

#endif

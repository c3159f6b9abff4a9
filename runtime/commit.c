/* What takes effect when a launch ends: appended rows, then removals, then requests. */
#include <inttypes.h>

#include "launch.h"
#include "move.h"

/* Also allocates, so that the request cannot fail once the kernel has run. */
static aeth_status prepare_target(const aeth_run *run, int member)
{
    aeth_instance *instance = run->instance;
    TRY(aeth_check_launchable(instance, run->kernel, member, AETH_USE_WRITE));
    return aeth_buffer_allocate(instance->buffers[member], instance->context->space);
}

static aeth_status prepare_sink(aeth_run *run, const aeth_sink_info *sink)
{
    aeth_instance *instance = run->instance;
    const int target = sink->target;
    switch (sink->kind) {
    case AETH_SINK_PLANE: return AETH_OK;
    case AETH_SINK_CLEAR: return prepare_target(run, target);
    case AETH_SINK_EMPTY: return aeth_check_resizable(instance, target, "clear a domain");
    case AETH_SINK_SWAP: TRY(prepare_target(run, target)); return prepare_target(run, sink->other);
    case AETH_SINK_REMOVAL:
        TRY(aeth_check_resizable(instance, target, "remove rows"));
        return aeth_begin_removal(instance, target, instance->layouts[target].own.extent[0], &run->removal);
    default: break;
    }
    TRY(aeth_make_spare_rows(instance, target, "append"));
    const aeth_layout *layout = &instance->layouts[target];
    instance->needed[target] = instance->counts[target];
    instance->next_rows[target] = layout->stored - layout->storage.zero;
    instance->row_limits[target] =
        instance->next_rows[target] + instance->capacities[target] - instance->counts[target];
    return AETH_OK;
}

aeth_status aeth_prepare_sinks(aeth_run *run, bool capturing)
{
    const aeth_kernel_info *kernel = run->kernel;
    if (capturing && aeth_has_tallies(kernel))
        return FAIL(
            AETH_ERROR_BUSY,
            "cannot capture '%s': it appends, removes, or clears or swaps on a condition, so the host "
            "must wait for it",
            kernel->name);
    for (int s = 0; s < kernel->sink_count; s++) {
        run->instance->produced[s] = run->instance->produced_anywhere[s] = 0;
        TRY(prepare_sink(run, &kernel->sinks[s]));
    }
    return AETH_OK;
}

/* In these two `sink` is -1 if no rows were appended. */
static aeth_status change_rows_alone(const aeth_run *run, int domain, int sink, bool removes,
                                     int64_t *appended)
{
    aeth_instance *instance = run->instance;
    *appended = sink < 0 ? 0 : instance->produced[sink];
    int64_t count = aeth_min(instance->counts[domain] + *appended, instance->capacities[domain]);
    TRY(aeth_set_count(instance, domain, count, true));
    if (!removes)
        return AETH_OK;
    TRY(aeth_remove_rows(instance, domain, &run->removal, 0, &count));
    return aeth_set_count(instance, domain, count, true);
}

/* The rows that the ranks keep come first, then those that they append. All are dealt out in new blocks. */
static aeth_status change_rows_together(const aeth_run *run, int domain, int sink, bool removes,
                                        int64_t *appended)
{
    aeth_instance *instance = run->instance;
    aeth_network *network = instance->network;
    aeth_layout next = instance->layouts[domain];
    const int64_t capacity = instance->capacities[domain], spare = capacity - instance->counts[domain];
    const int64_t room =
        next.is_replicated ? capacity : capacity / next.ranks + 1 + (next.takes_rows ? spare : 0);
    TRY(aeth_prepare_move(instance, domain, room, true, AETH_OK));

    const int64_t starts[2] = {aeth_stored_at(&next.storage, next.own.begin), next.stored};
    int64_t own[2] = {next.own.extent[0], sink < 0 ? 0 : instance->produced[sink]}, kept = 0;
    aeth_status status = AETH_OK;
    if (removes) {
        (void)aeth_set_stored(instance, domain, starts[0] + own[0], true); /* only shrinks */
        status = aeth_remove_rows(instance, domain, &run->removal, starts[0], &kept);
        own[0] = status == AETH_OK ? kept : own[0];
    }
    status =
        first_failure(status, aeth_set_stored(instance, domain, starts[1] + aeth_min(own[1], spare), true));
    status = first_failure(status, network->ops->gather(network, own, 2, instance->row_counts[0]));

    kept = 0;
    for (int rank = 0; rank < next.ranks; rank++) {
        kept += instance->row_counts[rank][0];
        *appended += instance->row_counts[rank][1];
    }
    aeth_reshape(&next, (int64_t[]){kept + aeth_min(*appended, spare), 1, 1});
    return aeth_move(instance, domain, &next, starts, status);
}

static aeth_status change_rows(const aeth_run *run, int domain, int sink, bool removes, aeth_status status)
{
    aeth_instance *instance = run->instance;
    const int64_t count = instance->counts[domain], capacity = instance->capacities[domain];
    int64_t appended = 0;
    TRY((instance->network ? change_rows_together : change_rows_alone)(run, domain, sink, removes,
                                                                       &appended));
    if (sink >= 0)
        instance->needed[domain] = count + appended;
    if (count + appended <= capacity)
        return status;
    if (status == AETH_OK)
        aeth_set_error("kernel '%s' overflowed ", run->kernel->name);
    else
        aeth_extend_error("; it also overflowed ");
    aeth_extend_error("'%s', which needs a capacity of %" PRId64 " and has %" PRId64,
                      instance->module->domains[domain], count + appended, capacity);
    return first_failure(status, AETH_ERROR_OVERFLOW);
}

static aeth_status grant(aeth_instance *instance, const aeth_sink_info *request)
{
    switch (request->kind) {
    case AETH_SINK_EMPTY: return aeth_set_count(instance, request->target, 0, true);
    case AETH_SINK_SWAP: return aeth_swap(instance, request->target, request->other);
    case AETH_SINK_CLEAR: break;
    default: return AETH_OK;
    }
    aeth_buffer *plane = instance->buffers[request->target];
    TRY(aeth_buffer_clear(plane, instance->context->space));
    plane->replica_version = plane->version; /* every rank has done the same */
    return AETH_OK;
}

aeth_status aeth_commit_sinks(aeth_run *run, aeth_status status)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    const aeth_sink_info *sinks = kernel->sinks;
    bool removes = false;
    for (int s = 0; s < kernel->sink_count; s++)
        removes |= sinks[s].kind == AETH_SINK_REMOVAL && instance->produced_anywhere[s];
    for (int s = 0; s < kernel->sink_count; s++) {
        if (!aeth_takes_rows(sinks[s].kind) || !instance->produced_anywhere[s])
            continue;
        const bool is_own = sinks[s].target == kernel->domain;
        status = change_rows(run, sinks[s].target, s, removes && is_own, status);
        removes &= !is_own;
    }
    if (removes)
        status = change_rows(run, kernel->domain, -1, true, status);
    for (int s = 0; s < kernel->sink_count; s++)
        if (!sinks[s].if_asked || instance->produced_anywhere[s])
            TRY(grant(instance, &sinks[s]));
    return status;
}

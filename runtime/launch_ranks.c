/* A launch on several ranks. All first agree that they can run and on what is stale. From then
 * on a rank that fails skips its kernels but not its messages, until they agree again. */
#include "launch.h"

#include <string.h>

static void find_stale(const aeth_run *run)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    memset(instance->stale, 0, (size_t)instance->module->member_count * sizeof *instance->stale);
    for (EACH_OF(use, kernel->uses, kernel->use_count)) {
        const bool reads_ghosts = aeth_reads_ghosts(kernel, use);
        const bool lacks_replica = aeth_lacks_replica(
            run, use->member, use->flags & AETH_USE_GATHER || (kernel->on_ghosts && reads_ghosts));
        instance->stale[use->member] =
            (lacks_replica ? AETH_STALE_REPLICA : 0) |
            (reads_ghosts ? aeth_stale_ghosts(instance->buffers[use->member], use, lacks_replica) : 0);
    }
    for (int k = 0; k < kernel->index_count; k++) {
        const int key = instance->module->indexes[kernel->indexes[k]].key;
        instance->stale[key] |= aeth_lacks_replica(run, key, true) ? AETH_STALE_REPLICA : 0;
    }
}

/* Leaves each rank with the lowest fault, and with instance->produced_anywhere. */
static aeth_status agree_on_outcome(aeth_run *run, aeth_status status)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    if (!instance->context->gpu && kernel->site_count == 0 && kernel->sink_count == 0 &&
        kernel->index_count == 0)
        return status; /* nothing can have gone wrong */
    if (kernel->site_count > 0 && instance->faults)
        status = first_failure(status, aeth_take_fault(instance, &run->fault));

    int64_t *votes = instance->stale;
    votes[0] = run->fault.ticket != 0;
    votes[1] = run->fault.underflowed;
    memcpy(votes + 2, instance->produced, (size_t)kernel->sink_count * sizeof *votes);
    status = aeth_agree(instance, status, AETH_AGREE_ON_OUTCOME, votes, 2 + kernel->sink_count);
    run->fault.underflowed = votes[1] != 0;
    memcpy(instance->produced_anywhere, votes + 2, (size_t)kernel->sink_count * sizeof *votes);
    return votes[0] ? first_failure(aeth_share_fault(instance->network, run->number, &run->fault), status)
                    : status;
}

aeth_status aeth_run_together(aeth_run *run)
{
    aeth_instance *instance = run->instance;
    aeth_status status = aeth_refresh_replicas(instance);
    status = first_failure(status, aeth_clear_others_slots(run));
    for (int pass = 0, passes = aeth_count_passes(run); pass < passes; pass++) {
        if (pass > 0) {
            find_stale(run);
            status = aeth_agree(instance, status, AETH_AGREE_ON_OUTCOME, instance->stale,
                                instance->module->member_count);
            status = first_failure(status, aeth_refresh_replicas(instance));
        }
        status = aeth_run_pass(run, pass, status);
    }
    return agree_on_outcome(run, first_failure(status, aeth_merge_across_ranks(run)));
}

aeth_status aeth_agree_to_start(aeth_run *run, aeth_status status)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    for (int u = 0; u < kernel->use_count && status == AETH_OK; u++)
        status = aeth_buffer_allocate(instance->buffers[kernel->uses[u].member], instance->context->space);
    if (status == AETH_OK)
        status = aeth_reserve_replicas(run);
    if (status == AETH_OK)
        status = aeth_reserve_halos(run);
    find_stale(run);
    return aeth_agree(instance, status, AETH_AGREE_ON_KERNEL + (uint64_t)run->number, instance->stale,
                      instance->module->member_count);
}

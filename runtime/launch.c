/* A launch: bring the members up to date, run over each box of samples, then commit what they produced.
 *
 * With several ranks, all first agree that they can run and on what is stale. From
 * then on a rank that fails skips its kernels but not its messages, until they agree again.
 */
#include "launch.h"

#include <string.h>

enum { READ_WRITE = AETH_USE_READ | AETH_USE_WRITE };

static aeth_status check_ready(const aeth_instance *instance, const aeth_kernel_info *kernel, bool capturing)
{
    const aeth_module *module = instance->module;
    for (int p = 0; p < kernel->param_count; p++)
        if (!instance->params[kernel->params[p]])
            return FAIL(AETH_ERROR_UNSET, "cannot launch '%s': param '%s' has no default and is not set",
                        kernel->name, module->params[kernel->params[p]].name);
    for (int u = 0; u < kernel->use_count; u++)
        TRY(aeth_check_launchable(instance, kernel, kernel->uses[u].member, kernel->uses[u].flags));
    for (int k = 0; k < kernel->index_count; k++)
        TRY(aeth_check_launchable(instance, kernel, module->indexes[kernel->indexes[k]].key, AETH_USE_READ));
    if (capturing && kernel->index_count > 0)
        return FAIL(AETH_ERROR_BUSY, "cannot capture '%s': it reads an index, which the host must wait for",
                    kernel->name);
    return AETH_OK;
}

static void find_stale(const aeth_run *run)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    memset(instance->stale, 0, (size_t)instance->module->member_count * sizeof *instance->stale);
    for (EACH_OF(use, kernel->uses, kernel->use_count)) {
        const bool reads_ghosts = use->neighbours && !aeth_has_sink(kernel, AETH_SINK_PLANE, use->member);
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

static aeth_status refresh_indexes(aeth_instance *instance, const aeth_kernel_info *kernel)
{
    for (int k = 0; k < kernel->index_count; k++) {
        const int index = kernel->indexes[k];
        const aeth_buffer *key = instance->buffers[instance->module->indexes[index].key];
        aeth_index_state *state = &instance->index_states[index];
        if (state->key == key && state->version == key->version && !aeth_buffer_is_exposed(key))
            continue;
        state->key = NULL;
        TRY(aeth_build_index(instance, index, &state->store, &instance->indexes[index]));
        state->key = key;
        state->version = key->version;
    }
    return AETH_OK;
}

/* On the CPU nearly every buffer needs no bookkeeping, and a short launch would feel it. */
static bool is_plain(const aeth_buffer *buffer)
{
    return !buffer->context->gpu && buffer->copies[AETH_HOST].current && !buffer->staged;
}

static aeth_status acquire_uses(aeth_instance *instance, const aeth_kernel_info *kernel)
{
    const aeth_space space = instance->context->space;
    for (EACH_OF(use, kernel->uses, kernel->use_count)) {
        aeth_buffer *buffer = instance->buffers[use->member];
        if (!is_plain(buffer))
            TRY(aeth_buffer_acquire(buffer, space,
                                    aeth_sparing_walls(instance, use->member, use->flags) |
                                        (kernel->on_ghosts ? AETH_USE_READ : 0)));
        aeth_array array = buffer->copies[space].array;
        if (instance->network) {
            /* Kernels know samples by their global numbers. */
            const aeth_layout *layout = aeth_layout_of(instance, use->member);
            const int64_t shift = layout->axes ? 0 : layout->storage.zero;
            array.data = aeth_shifted(array.data, shift * (int64_t)aeth_scalar_size(buffer->spec.scalar));
        }
        instance->arrays[use->member] = array;
    }
    return AETH_OK;
}

static aeth_status release_uses(aeth_run *run)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    aeth_status status = AETH_OK;
    aeth_event *mark = NULL;
    for (EACH_OF(use, kernel->uses, kernel->use_count)) {
        aeth_buffer *buffer = instance->buffers[use->member];
        const int flags = run->ran ? use->flags : 0;
        if (is_plain(buffer))
            buffer->version += (flags & AETH_USE_WRITE) != 0;
        else
            status =
                first_failure(status, aeth_buffer_release(buffer, instance->context->space, flags, &mark));
        if (kernel->on_ghosts && flags & AETH_USE_WRITE)
            aeth_note_new_walls(buffer);
    }
    return status;
}

static aeth_status zero_tallies(aeth_instance *instance, int64_t count)
{
    if (!instance->tallies || instance->tallies->capacity < count) {
        const aeth_buffer_spec spec = {.name = "the row counters", .scalar = AETH_U64, .components = 1};
        aeth_buffer_drop(instance->tallies);
        TRY(aeth_buffer_create(instance->context, &spec, count, count + count / 2, &instance->tallies));
    }
    instance->tallies->count = count;
    TRY(aeth_buffer_allocate(instance->tallies, AETH_HOST));
    return aeth_buffer_clear(instance->tallies, AETH_DEVICE);
}

static aeth_status read_tallies(aeth_buffer *tallies, int count, int64_t *produced)
{
    tallies->count = count;
    TRY(aeth_buffer_release(tallies, AETH_DEVICE, READ_WRITE, NULL));
    TRY(aeth_buffer_acquire(tallies, AETH_HOST, AETH_USE_READ));
    memcpy(produced, tallies->copies[AETH_HOST].array.data, (size_t)count * sizeof *produced);
    return AETH_OK;
}

static aeth_status enqueue(aeth_run *run, aeth_launch_info *launch, int64_t *produced)
{
    aeth_instance *instance = run->instance;
    const aeth_context *context = instance->context;
    const aeth_kernel_info *kernel = run->kernel;
    if (kernel->site_count > 0) {
        TRY(aeth_buffer_acquire(instance->faults, AETH_DEVICE, READ_WRITE));
        launch->fault = instance->faults->copies[AETH_DEVICE].array.data;
    }
    if (aeth_has_tallies(kernel)) {
        TRY(zero_tallies(instance,
                         AETH_TALLY_COUNT((launch->end - launch->begin) * aeth_max(kernel->group, 1),
                                          kernel->sink_count)));
        launch->tallies = instance->tallies->copies[AETH_DEVICE].array.data;
    }
    launch->cuda = instance->module->cuda_entries[run->number];
    launch->stream = context->gpu->stream(context->device);
    TRY(context->gpu->check_launch(instance->entries[run->number](launch), kernel->name));
    run->ran = true;
    if (kernel->site_count > 0)
        TRY(aeth_buffer_release(instance->faults, AETH_DEVICE, READ_WRITE, NULL));
    return launch->tallies ? read_tallies(instance->tallies, kernel->sink_count, produced) : AETH_OK;
}

static aeth_status run_on_cpu(aeth_run *run, aeth_launch_info *launch, int64_t *produced)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    aeth_fault fault = {0};
    launch->fault = &fault;
    aeth_status status = AETH_OK;
    if (kernel->sink_count > 0 || (launch->threads > 1 && (kernel->is_uneven || kernel->group > 1))) {
        status = aeth_dispatch(instance, run->number, launch, produced, &run->ran);
    } else {
        (void)instance->entries[run->number](launch);
        run->ran = true;
    }
    launch->fault = NULL;
    const int32_t underflowed = run->fault.underflowed | fault.underflowed;
    if (fault.ticket && (!run->fault.ticket || fault.sample < run->fault.sample))
        run->fault = fault;
    run->fault.underflowed = underflowed;
    return status;
}

static bool has_failed(aeth_status status)
{
    return status != AETH_OK && status != AETH_ERROR_HEADROOM;
}

static int threads_for(const aeth_context *context, const aeth_kernel_info *kernel, int64_t samples)
{
    const int64_t cuts = kernel->group > 1 ? samples * AETH_SHARE_UNIT : samples;
    return aeth_threads_for_work(context, cuts, aeth_saturated_product(samples, kernel->cost));
}

/* Does nothing once the launch has failed. */
static aeth_status run_box(aeth_run *run, const aeth_box *box, aeth_status status)
{
    aeth_instance *instance = run->instance;
    const aeth_context *context = instance->context;
    const aeth_kernel_info *kernel = run->kernel;
    const aeth_layout *layout = &instance->layouts[kernel->domain];
    int64_t *produced = instance->produced_in_box;
    const int64_t samples = aeth_cells_in(*box), first = layout->axes ? 0 : box->begin[0];
    if (samples == 0 || has_failed(status))
        return status;

    aeth_launch_info launch = {
        .arrays = instance->arrays,
        .counts = instance->counts,
        .params = instance->params,
        .ticket = instance->tickets,
        .threads = threads_for(context, kernel, samples),
        .streaming = aeth_saturated_product(samples, kernel->bytes) > context->cache_bytes,
        .next_rows = instance->next_rows,
        .capacities = instance->row_limits,
        .packed = instance->packed,
        .begin = first,
        .end = first + samples,
        .box = *box,
        .grids = instance->grids,
        .indexes = instance->indexes,
        .removed = aeth_shifted(run->removal.flags.data, -first),
    };
    const aeth_status outcome = (context->gpu ? enqueue : run_on_cpu)(run, &launch, produced);
    for (int s = 0; s < kernel->sink_count && !has_failed(outcome); s++) {
        instance->produced[s] += produced[s];
        if (aeth_takes_rows(kernel->sinks[s].kind)) {
            const int domain = kernel->sinks[s].target;
            instance->next_rows[domain] =
                aeth_min(instance->next_rows[domain] + produced[s], instance->row_limits[domain]);
        }
    }
    return first_failure(outcome, status);
}

/* The ghosts that lie beyond a wall on just that many axes. */
static aeth_status run_ghosts(aeth_run *run, int axes_outside, aeth_status status)
{
    const aeth_layout *layout = &run->instance->layouts[run->kernel->domain];
    const aeth_box reach = aeth_with_walls(layout, layout->own);
    for (int direction = 0; direction < AETH_DIRECTIONS; direction++) {
        aeth_box box = layout->own;
        int outside = 0;
        for (int k = 0, rest = direction; k < 3; k++, rest /= 3) {
            if (rest % 3 == 1)
                continue;
            outside++;
            box.begin[k] = rest % 3 == 0 ? -layout->halo[k] : layout->storage.shape[k];
            box.extent[k] = layout->halo[k];
        }
        box = aeth_intersection(box, reach);
        if (outside == axes_outside)
            status = run_box(run, &box, status);
    }
    return status;
}

/* Rows need the cells in order, and a replica receives into cells that the kernel may read. */
static bool can_run_in_parts(const aeth_run *run)
{
    const aeth_kernel_info *kernel = run->kernel;
    for (int s = 0; s < kernel->sink_count; s++)
        if (aeth_takes_ordered_rows(kernel->sinks[s].kind))
            return false;
    return !kernel->on_ghosts && !run->instance->layouts[kernel->domain].is_replicated;
}

/* Cells that need no message are computed while the messages travel. */
static aeth_status run_grid(aeth_run *run, int pass, aeth_status status)
{
    aeth_instance *instance = run->instance;
    const aeth_box own = instance->layouts[run->kernel->domain].own;
    aeth_box inner = own, rind[6];
    status = first_failure(status, aeth_start_halos(run, &inner));
    if (can_run_in_parts(run))
        status = run_box(run, &inner, status);
    else
        inner = (aeth_box){0};
    status = first_failure(status, aeth_exchange_finish(&instance->exchange));
    if (run->kernel->on_ghosts)
        return run_ghosts(run, pass + 1, status);
    for (int k = 0, count = aeth_peel(own, inner, rind); k < count; k++)
        status = run_box(run, &rind[k], status);
    return status;
}

static aeth_status run_pass(aeth_run *run, int pass, aeth_status status)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    const aeth_layout *layout = &instance->layouts[kernel->domain];
    if (kernel->index_count > 0 && !has_failed(status))
        status = first_failure(status, refresh_indexes(instance, kernel));
    status = first_failure(acquire_uses(instance, kernel), status);
    const bool packs = !instance->context->gpu && !has_failed(status) && aeth_pack_gathers(instance, kernel);
    if (!layout->axes)
        status = run_box(run, &layout->own, status);
    else if (instance->network || !has_failed(status))
        status = run_grid(run, pass, status);
    if (packs)
        aeth_drop_packed(instance, kernel);
    return first_failure(status, release_uses(run));
}

/* A kernel on ghosts takes faces, edges and corners in turn, since each may read the ones before. */
static int count_passes(const aeth_run *run)
{
    const aeth_layout *layout = &run->instance->layouts[run->kernel->domain];
    if (!run->kernel->on_ghosts)
        return 1;
    int walled_axes = 0;
    for (int k = 0; k < layout->axes; k++)
        walled_axes += layout->halo[k] > 0 && !layout->periodic[k];
    return walled_axes;
}

static aeth_status run_alone(aeth_run *run)
{
    aeth_instance *instance = run->instance;
    aeth_status status = AETH_OK;
    for (int pass = 0, passes = count_passes(run); pass < passes && !has_failed(status); pass++) {
        if (instance->layouts[run->kernel->domain].axes)
            find_stale(run);
        status = run_pass(run, pass, status);
    }

    /* The GPU has been waited for, and a fault's valid range is about to change. */
    if (instance->faults && !has_failed(status) && aeth_has_tallies(run->kernel))
        status = first_failure(status, aeth_take_fault(instance, &run->fault));
    return status;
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

static aeth_status run_together(aeth_run *run)
{
    aeth_instance *instance = run->instance;
    aeth_status status = aeth_refresh_replicas(instance);
    status = first_failure(status, aeth_clear_others_slots(run));
    for (int pass = 0, passes = count_passes(run); pass < passes; pass++) {
        if (pass > 0) {
            find_stale(run);
            status = aeth_agree(instance, status, AETH_AGREE_ON_OUTCOME, instance->stale,
                                instance->module->member_count);
            status = first_failure(status, aeth_refresh_replicas(instance));
        }
        status = run_pass(run, pass, status);
    }
    return agree_on_outcome(run, first_failure(status, aeth_merge_across_ranks(run)));
}

static aeth_status agree_to_start(aeth_run *run, aeth_status status)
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

static aeth_status run_and_commit(aeth_run *run)
{
    aeth_instance *instance = run->instance;
    aeth_status status = AETH_OK;
    instance->tickets++;
    if (instance->counts[run->kernel->domain] > 0)
        status = instance->network ? run_together(run) : run_alone(run);
    if (has_failed(status))
        return status;
    if (run->fault.ticket)
        status = aeth_report_fault(instance, &run->fault);
    if (run->kernel->sink_count > 0)
        status = aeth_commit_sinks(run, status);
    return status == AETH_OK && run->fault.underflowed ? aeth_report_underflow(instance, run->kernel)
                                                       : status;
}

aeth_status aeth_launch(aeth_instance *instance, int kernel)
{
    ENTER(instance, true);
    TRY(aeth_check_index(instance, "kernel", kernel, instance->module->kernel_count));
    aeth_run run = {.instance = instance, .kernel = &instance->module->kernels[kernel], .number = kernel};
    aeth_status status = check_ready(instance, run.kernel, call.capturing);
    if (status == AETH_OK && run.kernel->sink_count > 0)
        status = aeth_prepare_sinks(&run, call.capturing);
    if (instance->network)
        status = agree_to_start(&run, status);
    if (status == AETH_OK)
        status = run_and_commit(&run);
    if (run.kernel->sink_count > 0) {
        aeth_end_removal(instance->context, &run.removal);
        aeth_pool_give(&instance->context->scratch, run.slots[true]);
        aeth_pool_give(&instance->context->scratch, run.slots[false]);
    }
    return status;
}

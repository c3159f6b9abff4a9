/* A launch: bring the members up to date, run over each box of samples, then commit what they produced. */
#include "launch.h"

/* All but the kernel's uses. */
static aeth_status check_ready(const aeth_instance *instance, const aeth_kernel_info *kernel, bool capturing)
{
    const aeth_module *module = instance->module;
    for (int p = 0; p < kernel->param_count; p++)
        if (!instance->params[kernel->params[p]])
            return FAIL(AETH_ERROR_UNSET, "cannot launch '%s': param '%s' has no default and is not set",
                        kernel->name, module->params[kernel->params[p]].name);
    for (int k = 0; k < kernel->index_count; k++) {
        TRY(aeth_check_launchable(instance, kernel, module->indexes[kernel->indexes[k]].key, AETH_USE_READ));
        if (capturing)
            return FAIL(AETH_ERROR_BUSY,
                        "cannot capture '%s': it reads an index, which the host must wait for", kernel->name);
    }
    return AETH_OK;
}

static inline aeth_status refresh_indexes(aeth_instance *instance, const aeth_kernel_info *kernel)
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

static aeth_status acquire_uses(aeth_instance *instance, const aeth_kernel_info *kernel)
{
    const aeth_space space = instance->context->space;
    for (EACH_OF(use, kernel->uses, kernel->use_count)) {
        aeth_buffer *buffer = instance->buffers[use->member];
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
        status = first_failure(status, aeth_buffer_release(buffer, instance->context->space, flags, &mark));
        if (kernel->on_ghosts && flags & AETH_USE_WRITE)
            aeth_note_new_walls(buffer);
    }
    return status;
}

static bool has_failed(aeth_status status)
{
    return status != AETH_OK && status != AETH_ERROR_HEADROOM;
}

static void aim_at(aeth_launch_info *launch, const aeth_instance *instance, const aeth_kernel_info *kernel,
                   const aeth_box *box)
{
    const aeth_context *context = instance->context;
    const int64_t samples = aeth_cells_in(*box),
                  cuts = kernel->group > 1 ? samples * AETH_SHARE_UNIT : samples;
    launch->threads = aeth_threads_for_work(context, cuts, aeth_saturated_product(samples, kernel->cost));
    launch->streaming = aeth_saturated_product(samples, kernel->bytes) > context->cache_bytes;
    launch->begin = instance->layouts[kernel->domain].axes ? 0 : box->begin[0];
    launch->end = launch->begin + samples;
    launch->box = *box;
}

/* Otherwise the kernel's threads take equal shares by themselves. */
static bool needs_dispatch(const aeth_kernel_info *kernel, int threads)
{
    return aeth_needs_outlets(kernel) || (threads > 1 && (kernel->is_uneven || kernel->group > 1));
}

/* The parts of a launch share its fault record, in which they keep the lowest sample. */
static aeth_status run_on_cpu(aeth_run *run, int64_t *produced)
{
    aeth_instance *instance = run->instance;
    aeth_launch_info *launch = run->launch;
    launch->fault = &run->fault;
    if (needs_dispatch(run->kernel, launch->threads))
        return aeth_dispatch(instance, run->number, produced, &run->ran);
    (void)instance->entries[run->number](launch);
    run->ran = true;
    return AETH_OK;
}

/* Does nothing once the launch has failed. */
static aeth_status run_box(aeth_run *run, const aeth_box *box, aeth_status status)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    int64_t *produced = instance->produced_in_box;
    if (aeth_cells_in(*box) == 0 || has_failed(status))
        return status;
    aim_at(run->launch, instance, kernel, box);
    run->launch->removed = aeth_shifted(run->removal.flags.data, -run->launch->begin);
    const aeth_status outcome =
        instance->context->gpu ? aeth_enqueue(run, produced) : run_on_cpu(run, produced);
    const bool has_counted = aeth_has_tallies(kernel) && !has_failed(outcome);
    for (int s = 0; has_counted && s < kernel->sink_count; s++) {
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
static aeth_status run_amid_messages(aeth_run *run, int pass, aeth_status status)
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

aeth_status aeth_run_pass(aeth_run *run, int pass, aeth_status status)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    const aeth_layout *layout = &instance->layouts[kernel->domain];
    if (kernel->index_count > 0 && !has_failed(status))
        status = first_failure(status, refresh_indexes(instance, kernel));
    status = first_failure(acquire_uses(instance, kernel), status);
    if (!instance->context->gpu && !has_failed(status))
        aeth_pack_gathers(instance, kernel);
    if (layout->axes && instance->network) {
        status = run_amid_messages(run, pass, status);
    } else {
        if (layout->axes && !has_failed(status))
            status = first_failure(aeth_wrap_ghosts(instance, kernel), status);
        status = kernel->on_ghosts ? run_ghosts(run, pass + 1, status) : run_box(run, &layout->own, status);
    }
    return first_failure(status, release_uses(run));
}

int aeth_count_passes(const aeth_run *run)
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
    for (int pass = 0, passes = aeth_count_passes(run); pass < passes && !has_failed(status); pass++)
        status = aeth_run_pass(run, pass, status);

    /* The GPU has been waited for, and a fault's valid range is about to change. */
    if (instance->faults && !has_failed(status) && aeth_has_tallies(run->kernel))
        status = first_failure(status, aeth_take_fault(instance, &run->fault));
    return status;
}

static aeth_status run_and_commit(aeth_run *run)
{
    aeth_instance *instance = run->instance;
    aeth_status status = AETH_OK;
    if (instance->counts[run->kernel->domain] > 0)
        status = instance->network ? aeth_run_together(run) : run_alone(run);
    if (has_failed(status))
        return status;
    if (run->fault.ticket)
        status = aeth_report_fault(instance, &run->fault);
    if (run->kernel->sink_count > 0)
        status = aeth_commit_sinks(run, status);
    return status == AETH_OK && run->fault.underflowed ? aeth_report_underflow(instance, run->kernel)
                                                       : status;
}

__attribute__((noinline)) static aeth_status launch_in_steps(aeth_instance *instance, int number,
                                                             bool capturing)
{
    const aeth_kernel_info *kernel = &instance->module->kernels[number];
    aeth_run run = {.instance = instance,
                    .kernel = kernel,
                    .number = number,
                    .launch = &instance->kernel_states[number].launch};
    aeth_status status = check_ready(instance, kernel, capturing);
    for (int u = 0; u < kernel->use_count && status == AETH_OK; u++)
        status = aeth_check_launchable(instance, kernel, kernel->uses[u].member, kernel->uses[u].flags);
    if (status == AETH_OK && kernel->sink_count > 0)
        status = aeth_prepare_sinks(&run, capturing);
    if (instance->network)
        status = aeth_agree_to_start(&run, status);
    if (status == AETH_OK)
        status = run_and_commit(&run);
    if (run.removal.flags.data)
        aeth_end_removal(instance->context, &run.removal);
    for (int is_sent = 0; is_sent < 2 && instance->network; is_sent++)
        aeth_pool_give(&instance->context->scratch, run.slots[is_sent]);
    return status;
}

/* Most launches on a CPU have nothing to fetch, allocate or commit, and a short one would feel even the
 * asking. So the answer holds until another call comes, or not at all if another instance shares an array. */
__attribute__((noinline)) static bool make_ready(aeth_instance *instance, int number)
{
    const aeth_kernel_info *kernel = &instance->module->kernels[number];
    aeth_kernel_state *state = &instance->kernel_states[number];
    if (instance->context->gpu || instance->network || kernel->on_ghosts ||
        instance->counts[kernel->domain] == 0 || check_ready(instance, kernel, false) != AETH_OK)
        return false;
    for (EACH_OF(sink, kernel->sinks, kernel->sink_count))
        if (sink->kind != AETH_SINK_PLANE)
            return false;
    int all_flags = 0;
    for (int u = 0, count = kernel->use_count; u < count; u++) {
        const aeth_use *use = &kernel->uses[u];
        const aeth_buffer *buffer = instance->buffers[use->member];
        if (!aeth_buffer_is_in_place(buffer) || aeth_conflicts_with_views(buffer, use->flags))
            return false;
        instance->arrays[use->member] = buffer->copies[AETH_HOST].array;
        all_flags |= use->flags;
    }
    aim_at(&state->launch, instance, kernel, &instance->layouts[kernel->domain].own);
    state->needs_dispatch = needs_dispatch(kernel, state->launch.threads);
    state->may_pack = all_flags & AETH_USE_PACKED;
    state->ready_at = instance->changes;
    return true;
}

static inline aeth_status launch_at_once(aeth_instance *instance, int number)
{
    const aeth_kernel_info *kernel = &instance->module->kernels[number];
    aeth_kernel_state *state = &instance->kernel_states[number];
    TRY(refresh_indexes(instance, kernel));
    if (instance->layouts[kernel->domain].axes)
        TRY(aeth_wrap_ghosts(instance, kernel));
    if (state->may_pack)
        aeth_pack_gathers(instance, kernel);

    aeth_fault fault = {0};
    aeth_status status = AETH_OK;
    state->launch.fault = &fault;
    if (state->needs_dispatch)
        status = aeth_dispatch(instance, number, instance->produced, &(bool){false});
    else
        (void)instance->entries[number](&state->launch);
    state->launch.fault = NULL;
    for (int u = 0, count = kernel->use_count; u < count; u++)
        if (kernel->uses[u].flags & AETH_USE_WRITE)
            instance->buffers[kernel->uses[u].member]->version++;
    if (status == AETH_OK || (fault.ticket && !has_failed(status)))
        return aeth_report(instance, kernel, &fault);
    return status;
}

aeth_status aeth_launch(aeth_instance *instance, int kernel)
{
    ENTER(instance, true);
    TRY(aeth_check_index(instance, "kernel", kernel, instance->module->kernel_count));
    aeth_kernel_state *state = &instance->kernel_states[kernel];
    state->launch.ticket = ++instance->tickets;
    instance->changes--; /* unless it takes steps, this call is not one */
    if ((state->ready_at == instance->changes && !instance->shares) || make_ready(instance, kernel))
        return launch_at_once(instance, kernel);
    instance->changes++;
    return launch_in_steps(instance, kernel, call.capturing);
}

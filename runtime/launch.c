/* A launch: acquire the members, run, release them, then commit any rows. */
#include <inttypes.h>
#include <string.h>

#include "sinks.h"

enum { READ_WRITE = AETH_USE_READ | AETH_USE_WRITE };

static aeth_status check_ready(const aeth_instance *instance, const aeth_kernel_info *kernel)
{
    const aeth_module *module = instance->module;
    for (int p = 0; p < kernel->param_count; p++)
        if (!instance->params[kernel->params[p]])
            return FAIL(AETH_ERROR_UNSET, "cannot launch '%s': param '%s' has no default and is not set",
                        kernel->name, module->params[kernel->params[p]].name);
    for (int u = 0; u < kernel->use_count; u++) {
        const aeth_use *use = &kernel->uses[u];
        const aeth_buffer *buffer = instance->buffers[use->member];
        if (aeth_conflicts_with_views(buffer, use->flags))
            return FAIL(AETH_ERROR_BUSY, "cannot launch '%s': '%s' is open for %s", kernel->name,
                        module->members[use->member].name, buffer->has_writer ? "writing" : "reading");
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
    for (int u = 0; u < kernel->use_count; u++) {
        const aeth_use *use = &kernel->uses[u];
        aeth_buffer *buffer = instance->buffers[use->member];
        if (!is_plain(buffer))
            TRY(aeth_buffer_acquire(buffer, space, use->flags));
        instance->arrays[use->member] = buffer->copies[space].array;
    }
    return AETH_OK;
}

static aeth_status release_uses(aeth_instance *instance, const aeth_kernel_info *kernel, bool ran,
                                aeth_event **mark)
{
    aeth_status status = AETH_OK;
    for (int u = 0; u < kernel->use_count; u++) {
        const aeth_use *use = &kernel->uses[u];
        aeth_buffer *buffer = instance->buffers[use->member];
        if (!is_plain(buffer))
            status = first_failure(
                status, aeth_buffer_release(buffer, instance->context->space, ran ? use->flags : 0, mark));
    }
    return status;
}

/* Whether the host must learn what the kernel produced before the launch can end. */
static bool has_tallies(const aeth_kernel_info *kernel)
{
    for (int s = 0; s < kernel->sink_count; s++)
        if (aeth_takes_rows(kernel->sinks[s].kind) || kernel->sinks[s].if_asked)
            return true;
    return false;
}

static aeth_status prepare_sinks(aeth_instance *instance, const aeth_kernel_info *kernel, bool capturing)
{
    if (capturing && has_tallies(kernel))
        return FAIL(AETH_ERROR_BUSY,
                    "cannot capture '%s': it appends, or clears on a condition, so the host must wait for it",
                    kernel->name);
    for (int s = 0; s < kernel->sink_count; s++) {
        instance->produced[s] = 0;
        if (!aeth_takes_rows(kernel->sinks[s].kind))
            continue;
        TRY(aeth_prepare_spare_rows(instance, kernel->sinks[s].target, "append"));
        instance->needed[kernel->sinks[s].target] = instance->counts[kernel->sinks[s].target];
    }
    return AETH_OK;
}

static aeth_status zero_tallies(aeth_instance *instance, const aeth_kernel_info *kernel)
{
    const int64_t count = AETH_TALLY_COUNT(instance->counts[kernel->domain], kernel->sink_count);
    if (!instance->tallies || instance->tallies->capacity < count) {
        const aeth_buffer_spec spec = {.name = "the row counters", .scalar = AETH_U64, .components = 1};
        aeth_buffer_drop(instance->tallies);
        TRY(aeth_buffer_create(instance->context, &spec, count, count + count / 2, &instance->tallies));
    }
    instance->tallies->count = count;
    TRY(aeth_buffer_allocate(instance->tallies, AETH_HOST));
    return aeth_buffer_clear(instance->tallies, AETH_DEVICE);
}

static aeth_status read_tallies(aeth_instance *instance, const aeth_kernel_info *kernel)
{
    aeth_buffer *tallies = instance->tallies;
    tallies->count = kernel->sink_count;
    TRY(aeth_buffer_release(tallies, AETH_DEVICE, READ_WRITE, NULL));
    TRY(aeth_buffer_acquire(tallies, AETH_HOST, AETH_USE_READ));
    memcpy(instance->produced, tallies->copies[AETH_HOST].array.data,
           (size_t)tallies->count * sizeof(int64_t));
    return AETH_OK;
}

static aeth_status enqueue(aeth_instance *instance, int index, aeth_launch_info *launch, bool *ran,
                           aeth_event **mark)
{
    const aeth_context *context = instance->context;
    const aeth_kernel_info *kernel = &instance->module->kernels[index];
    launch->fault = NULL;
    if (kernel->site_count > 0) {
        TRY(aeth_buffer_acquire(instance->faults, AETH_DEVICE, READ_WRITE));
        launch->fault = instance->faults->copies[AETH_DEVICE].array.data;
    }
    if (has_tallies(kernel)) {
        TRY(zero_tallies(instance, kernel));
        launch->tallies = instance->tallies->copies[AETH_DEVICE].array.data;
    }
    launch->cuda = instance->module->cuda_entries[index];
    launch->stream = context->gpu->stream(context->device);
    TRY(context->gpu->check_launch(instance->entries[index](launch), kernel->name));
    *ran = true;
    if (kernel->site_count > 0)
        TRY(aeth_buffer_release(instance->faults, AETH_DEVICE, READ_WRITE, mark));
    return launch->tallies ? read_tallies(instance, kernel) : AETH_OK;
}

static aeth_status run_on_cpu(aeth_instance *instance, int index, aeth_launch_info *launch, bool *ran)
{
    const aeth_kernel_info *kernel = &instance->module->kernels[index];
    int flags = 0;
    for (int u = 0; u < kernel->use_count; u++)
        flags |= kernel->uses[u].flags;
    if (flags & AETH_USE_PACKED) {
        aeth_pack_gathers(instance, kernel);
        launch->packed = instance->packed;
    }
    aeth_status status = AETH_OK;
    if (kernel->sink_count > 0) {
        status = aeth_dispatch(instance, index, launch, ran);
    } else {
        (void)instance->entries[index](launch);
        *ran = true;
    }
    if (launch->packed)
        aeth_drop_packed(instance, kernel);
    return status;
}

/* Adds an overflow to what else the launch has to report. */
static aeth_status commit_rows(aeth_instance *instance, const aeth_kernel_info *kernel, int sink,
                               aeth_status status)
{
    const int domain = kernel->sinks[sink].target;
    const int64_t needed = instance->counts[domain] + instance->produced[sink],
                  capacity = instance->capacities[domain];
    instance->needed[domain] = needed;
    TRY(aeth_set_count(instance, domain, aeth_min(needed, capacity), true));
    if (needed <= capacity)
        return status;
    if (status == AETH_OK)
        aeth_set_error("kernel '%s' overflowed ", kernel->name);
    else
        aeth_extend_error("; it also overflowed ");
    aeth_extend_error("'%s', which needs a capacity of %" PRId64 " and has %" PRId64,
                      instance->module->domains[domain], needed, capacity);
    return first_failure(status, AETH_ERROR_OVERFLOW);
}

static aeth_status commit(aeth_instance *instance, const aeth_kernel_info *kernel, aeth_status status)
{
    /* The GPU has been waited for, and a fault's valid range is about to change. */
    if (status == AETH_OK && has_tallies(kernel))
        status = aeth_collect_faults(instance);
    for (int s = 0; s < kernel->sink_count; s++) {
        const aeth_sink_info *sink = &kernel->sinks[s];
        if (aeth_takes_rows(sink->kind))
            status = commit_rows(instance, kernel, s, status);
        else if (sink->kind == AETH_SINK_CLEAR && (!sink->if_asked || instance->produced[s]))
            TRY(aeth_buffer_clear(instance->buffers[sink->target], instance->context->space));
    }
    return status;
}

aeth_status aeth_launch(aeth_instance *instance, int kernel)
{
    ENTER(instance, true);
    TRY(aeth_check_index(instance, "kernel", kernel, instance->module->kernel_count));
    const aeth_context *context = instance->context;
    const aeth_kernel_info *info = &instance->module->kernels[kernel];
    const int64_t count = instance->counts[info->domain];
    TRY(check_ready(instance, info));
    if (info->sink_count > 0)
        TRY(prepare_sinks(instance, info, call.capturing));
    if (count == 0)
        return commit(instance, info, AETH_OK);

    aeth_fault fault = {0};
    int64_t bytes;
    aeth_launch_info launch = {
        .arrays = instance->arrays,
        .counts = instance->counts,
        .params = instance->params,
        .fault = &fault,
        .ticket = ++instance->tickets,
        .threads = aeth_threads_for(context, count, info->cost),
        .streaming = __builtin_mul_overflow(count, info->bytes, &bytes) || bytes > context->cache_bytes,
        .next_rows = instance->counts,
        .capacities = instance->capacities,
        .end = count,
    };
    bool ran = false;
    aeth_event *mark = NULL;
    aeth_status status = acquire_uses(instance, info);
    if (status == AETH_OK)
        status = context->gpu ? enqueue(instance, kernel, &launch, &ran, &mark)
                              : run_on_cpu(instance, kernel, &launch, &ran);
    status = first_failure(status, release_uses(instance, info, ran, &mark));
    if (status != AETH_OK && status != AETH_ERROR_HEADROOM)
        return status;
    if (fault.ticket)
        status = aeth_report_fault(instance, &fault);
    return info->sink_count > 0 ? commit(instance, info, status) : status;
}

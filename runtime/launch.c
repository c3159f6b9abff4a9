/* Launches, and the faults that they leave. */
#include "instance.h"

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

static aeth_status report(const aeth_instance *instance, const aeth_fault *fault)
{
    if (!fault->ticket)
        return AETH_OK;
    aeth_set_fault(instance->module, instance->counts, fault);
    return AETH_ERROR_FAULT;
}

static aeth_status enqueue(aeth_instance *instance, int index, aeth_launch_info *launch)
{
    const aeth_context *context = instance->context;
    const aeth_kernel_info *kernel = &instance->module->kernels[index];
    launch->fault = NULL;
    if (kernel->site_count > 0) {
        TRY(aeth_buffer_acquire(instance->faults, AETH_DEVICE, READ_WRITE));
        launch->fault = instance->faults->copies[AETH_DEVICE].array.data;
    }
    launch->cuda = instance->module->cuda_entries[index];
    launch->stream = context->gpu->stream(context->device);
    return context->gpu->check_launch(instance->entries[index](launch), kernel->name);
}

aeth_status aeth_launch(aeth_instance *instance, int kernel)
{
    ENTER(instance, true);
    TRY(aeth_check_index(instance, "kernel", kernel, instance->module->kernel_count));
    const aeth_context *context = instance->context;
    const aeth_kernel_info *info = &instance->module->kernels[kernel];
    const int64_t count = instance->counts[info->domain];
    TRY(check_ready(instance, info));
    if (count == 0)
        return AETH_OK;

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
    };
    aeth_status status = acquire_uses(instance, info);
    if (status == AETH_OK && context->gpu)
        status = enqueue(instance, kernel, &launch);
    else if (status == AETH_OK)
        (void)instance->entries[kernel](&launch);

    const bool ran = status == AETH_OK;
    aeth_event *mark = NULL;
    status = first_failure(status, release_uses(instance, info, ran, &mark));
    if (ran && context->gpu && info->site_count > 0)
        status = first_failure(status, aeth_buffer_release(instance->faults, AETH_DEVICE, READ_WRITE, &mark));
    return status == AETH_OK ? report(instance, &fault) : status;
}

aeth_status aeth_reset_faults(aeth_instance *instance)
{
    aeth_buffer *record = instance->faults;
    TRY(aeth_buffer_clear(record, AETH_HOST));
    TRY(aeth_buffer_clear(record, AETH_DEVICE));
    record->copies[AETH_HOST].current = true; /* both are zero, so no download is due */
    return aeth_buffer_hand_back(record);
}

aeth_status aeth_collect_faults(aeth_instance *instance)
{
    aeth_buffer *record = instance->faults;
    if (!record)
        return AETH_OK;
    TRY(aeth_buffer_acquire(record, AETH_HOST, AETH_USE_READ));
    const aeth_fault fault = *(const aeth_fault *)record->copies[AETH_HOST].array.data;
    TRY(fault.ticket ? aeth_reset_faults(instance) : aeth_buffer_hand_back(record));
    return report(instance, &fault);
}

aeth_status aeth_start_download(aeth_instance *instance, aeth_buffer *buffer)
{
    /* The record goes first, or the next launch would wait for the whole download to write it. */
    if (instance->faults && !buffer->copies[AETH_HOST].current) {
        TRY(aeth_buffer_fetch(instance->faults, AETH_HOST));
        TRY(aeth_buffer_hand_back(instance->faults));
    }
    return aeth_buffer_fetch(buffer, AETH_HOST);
}

aeth_status aeth_poll_faults(aeth_instance *instance)
{
    aeth_buffer *record = instance->faults;
    if (!record)
        return AETH_OK;
    TRY(aeth_buffer_await(record, AETH_HOST, AETH_USE_READ));
    const aeth_fault *seen = record->copies[AETH_HOST].array.data;
    return seen->ticket ? aeth_collect_faults(instance) : AETH_OK;
}

/* Puts a kernel on the GPU's stream, with its fault record and its tallies. */
#include "launch.h"

#include <string.h>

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

aeth_status aeth_enqueue(aeth_run *run, int64_t *produced)
{
    aeth_instance *instance = run->instance;
    const aeth_context *context = instance->context;
    const aeth_kernel_info *kernel = run->kernel;
    aeth_launch_info *launch = run->launch;
    launch->fault = NULL;
    launch->tallies = NULL;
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

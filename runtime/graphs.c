/* Holds an instance's arrays on the device while CUDA graphs may be replayed on them. */
#include "instance.h"

/* The buffers that kernels use: the members, then the fault record. NULL past the last. */
static aeth_buffer *nth_buffer(const aeth_instance *instance, int index)
{
    const int members = instance->module->member_count;
    return index < members ? instance->buffers[index] : index == members ? instance->faults : NULL;
}

/* Makes the device's copy the only one trusted, with no transfer left to wait for. */
static aeth_status settle_on_device(aeth_buffer *buffer)
{
    TRY(aeth_buffer_acquire(buffer, AETH_DEVICE, READ_WRITE));
    return aeth_buffer_release(buffer, AETH_DEVICE, READ_WRITE, NULL);
}

aeth_status aeth_begin_graphs(aeth_instance *instance)
{
    ENTER(instance, false);
    if (!instance->context->gpu || instance->in_graphs)
        return AETH_OK;
    if (instance->network)
        return FAIL(AETH_ERROR_UNAVAILABLE,
                    "cannot begin graphs: a replay would send no messages to the other ranks");
    TRY(aeth_check_nothing_open(instance, "begin graphs"));
    for (int index = 0; nth_buffer(instance, index); index++) {
        aeth_buffer *buffer = nth_buffer(instance, index);
        if (aeth_buffer_is_exposed_in(buffer, AETH_HOST))
            return FAIL(AETH_ERROR_BUSY,
                        "cannot begin graphs: '%s' is bound to host memory, which a replay would not update",
                        instance->module->members[index].name);
        TRY(settle_on_device(buffer));
    }
    for (int index = 0; nth_buffer(instance, index); index++)
        nth_buffer(instance, index)->graphs++;
    instance->in_graphs = true;
    return AETH_OK;
}

aeth_status aeth_release_from_graphs(aeth_instance *instance)
{
    aeth_status status = AETH_OK;
    for (int index = 0; instance->in_graphs && nth_buffer(instance, index); index++) {
        nth_buffer(instance, index)->graphs--;
        /* Replays may have written it. */
        status = first_failure(status, settle_on_device(nth_buffer(instance, index)));
    }
    instance->in_graphs = false;
    return status;
}

aeth_status aeth_end_graphs(aeth_instance *instance)
{
    ENTER(instance, false);
    if (instance->in_graphs)
        TRY(aeth_check_nothing_open(instance, "end graphs"));
    return aeth_release_from_graphs(instance);
}

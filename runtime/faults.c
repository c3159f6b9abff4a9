/* The fault record: on the CPU a launch's own, on a GPU one for the instance. */
#include "instance.h"

aeth_status aeth_report_fault(const aeth_instance *instance, const aeth_fault *fault)
{
    if (!fault->ticket)
        return AETH_OK;
    aeth_set_fault(instance->module, instance->counts, fault);
    return AETH_ERROR_FAULT;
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
    return aeth_report_fault(instance, &fault);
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

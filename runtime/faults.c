/* The fault record: on the CPU a launch's own, on a GPU one for the instance. */
#include <inttypes.h>

#include "instance.h"

static void describe_index(const aeth_fault_report *fault, const char *domain)
{
    aeth_extend_error(fault->site->is_unsigned ? "index %" PRIu64 : "index %" PRId64, fault->value);
    if (!domain)
        aeth_extend_error(" is outside 0 to %" PRId64, fault->limit - 1);
    else if (fault->limit == 0)
        aeth_extend_error(" is outside '%s', which is empty", domain);
    else
        aeth_extend_error(" is outside '%s' (0 to %" PRId64 ")", domain, fault->limit - 1);
}

static void describe_coordinate(const aeth_fault_report *fault, const aeth_layout *layout, const char *grid)
{
    const int axis = fault->site->axis, halo = layout->halo[axis];
    const bool exists =
        layout->periodic[axis] || (fault->value >= -halo && fault->value < fault->limit + halo);
    aeth_extend_error(fault->site->is_unsigned ? "%c = %" PRIu64 : "%c = %" PRId64, "xyz"[axis],
                      fault->value);
    if (aeth_cells_in(aeth_whole(layout)) == 0)
        aeth_extend_error(" is outside '%s', which is empty", grid);
    else if (exists && layout->parts[axis] > 1 && !layout->is_replicated)
        aeth_extend_error(" is on another rank: a kernel on ghosts reaches only %d past its rank's cells, so "
                          "widen the halo of '%s' or use fewer ranks",
                          halo, grid);
    else
        aeth_extend_error(" is outside '%s' (%d to %" PRId64 "%s)", grid, -halo, fault->limit + halo - 1,
                          halo ? ", with its ghosts" : "");
}

static void describe_cause(const aeth_instance *instance, aeth_fault_report *fault)
{
    const aeth_module *module = instance->module;
    const int subject = fault->site->subject;
    switch (fault->site->kind) {
    case AETH_FAULT_SAMPLE_INDEX:
        fault->limit = instance->counts[subject];
        describe_index(fault, module->domains[subject]);
        break;
    case AETH_FAULT_ARRAY_INDEX:
        fault->limit = subject;
        describe_index(fault, NULL);
        break;
    case AETH_FAULT_CELL_INDEX:
        fault->limit = instance->grids[subject].shape[fault->site->axis];
        describe_coordinate(fault, &instance->layouts[subject], module->domains[subject]);
        break;
    case AETH_FAULT_GHOST_ORDER:
        aeth_extend_error(
            "it reads a ghost of '%s' that may not be set yet; read cells that are inside on more axes",
            module->members[subject].name);
        break;
    case AETH_FAULT_NEGATIVE_POWER:
        aeth_extend_error("integer raised to the negative power %" PRId64, fault->value);
        break;
    case AETH_FAULT_HEADROOM:
        aeth_extend_error(AETH_HEADROOM_FORMAT, fault->value, module->members[subject].name);
        break;
    case AETH_FAULT_OVERFLOW: aeth_extend_error("a result overflowed; " AETH_BAND_RANGE); break;
    case AETH_FAULT_DIVISION: aeth_extend_error("integer division by zero"); break;
    case AETH_FAULT_ASSERT: aeth_extend_error("assertion failed"); break;
    }
}

aeth_status aeth_report_fault(const aeth_instance *instance, const aeth_fault *fault)
{
    const aeth_kernel_info *kernel = &instance->module->kernels[fault->kernel];
    const aeth_layout *layout = &instance->layouts[kernel->domain];
    const int64_t sample = fault->sample / aeth_max(kernel->group, 1);
    aeth_fault_report report = {kernel, &kernel->sites[fault->site], sample, fault->value, .cell = {sample}};
    int64_t rest = sample;
    for (int k = 0; k < layout->axes; k++) {
        const int64_t halo = kernel->on_ghosts ? layout->halo[k] : 0,
                      span = layout->storage.shape[k] + 2 * halo;
        report.cell[k] = rest % span - halo;
        rest /= span;
    }
    aeth_set_error("%s:%d: kernel '%s' stopped at %s: ", report.site->file, report.site->line, kernel->name,
                   aeth_name_sample(layout, report.cell).text);
    describe_cause(instance, &report);
    aeth_set_fault_report(&report);
    return AETH_ERROR_FAULT;
}

aeth_status aeth_report_underflow(const aeth_instance *instance, const aeth_kernel_info *kernel)
{
    return FAIL(AETH_ERROR_UNDERFLOW,
                "%s '%s' ran to the end, but a result underflowed and lost bits; " AETH_BAND_RANGE,
                kernel ? "kernel" : "a kernel of module", kernel ? kernel->name : instance->module->name);
}

aeth_status aeth_reset_faults(aeth_instance *instance)
{
    aeth_buffer *record = instance->faults;
    TRY(aeth_buffer_clear(record, AETH_HOST));
    TRY(aeth_buffer_clear(record, AETH_DEVICE));
    record->copies[AETH_HOST].current = true; /* both are zero, so no download is due */
    return aeth_buffer_hand_back(record);
}

aeth_status aeth_take_fault(aeth_instance *instance, aeth_fault *fault)
{
    aeth_buffer *record = instance->faults;
    TRY(aeth_buffer_acquire(record, AETH_HOST, AETH_USE_READ));
    *fault = *(const aeth_fault *)record->copies[AETH_HOST].array.data;
    return fault->ticket || fault->underflowed ? aeth_reset_faults(instance) : aeth_buffer_hand_back(record);
}

aeth_status aeth_collect_faults(aeth_instance *instance)
{
    aeth_fault fault = {0};
    if (instance->faults)
        TRY(aeth_take_fault(instance, &fault));
    return aeth_report(instance, NULL, &fault);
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
    return seen->ticket || seen->underflowed ? aeth_collect_faults(instance) : AETH_OK;
}

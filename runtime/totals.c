/* What a view shows in place of a member's stored words: a plane's totals, and doubles for a band. */
#include "bands.h"
#include "instance.h"

typedef struct {
    const aeth_buffer *buffer;
    bool keeps_unchanged; /* cells whose doubles the caller left alone */
} totals_job;

static uint64_t *row_of(const aeth_buffer *buffer, int component, int64_t begin)
{
    const aeth_array *array = &buffer->copies[AETH_HOST].array;
    return (uint64_t *)array->data + component * array->pitch + begin;
}

/* With one word to a cell, a band converts to and from the member itself; otherwise in place. */
static const aeth_buffer *cells_of(const aeth_buffer *buffer)
{
    return AETH_POLICY_WORDS(buffer->spec.policy) > 1 ? buffer->totals : buffer;
}

static int64_t deliver(const void *data, int64_t begin, int64_t end, int64_t number)
{
    (void)number;
    const aeth_buffer *buffer = ((const totals_job *)data)->buffer;
    const aeth_plane plane = aeth_buffer_plane(buffer);
    int64_t full = AETH_NO_SLOT;
    if (cells_of(buffer) != buffer)
        full = aeth_cells_deliver(&plane, buffer->totals->copies[AETH_HOST].array, begin, end);
    for (int c = 0; plane.scalar == AETH_BAND && c < plane.width; c++)
        aeth_bands_to_doubles((double *)row_of(buffer->totals, c, begin), row_of(cells_of(buffer), c, begin),
                              end - begin);
    return full;
}

static int64_t convert_bands(const totals_job *job, int64_t begin, int64_t end, bool only_checks)
{
    const aeth_buffer *buffer = job->buffer;
    int64_t lowest = AETH_NO_SLOT;
    for (int c = 0; buffer->spec.total_scalar == AETH_BAND && c < buffer->totals->spec.components; c++) {
        uint64_t *cells = row_of(cells_of(buffer), c, begin);
        const int64_t refused = aeth_bands_from_doubles(only_checks ? NULL : cells,
                                                        (const double *)row_of(buffer->totals, c, begin),
                                                        job->keeps_unchanged ? cells : NULL, end - begin);
        lowest = refused == AETH_NO_SLOT ? lowest : aeth_min(lowest, begin + refused);
    }
    return lowest;
}

static int64_t check(const void *data, int64_t begin, int64_t end, int64_t number)
{
    (void)number;
    return convert_bands(data, begin, end, true);
}

static int64_t seed(const void *data, int64_t begin, int64_t end, int64_t number)
{
    (void)number;
    const aeth_buffer *buffer = ((const totals_job *)data)->buffer;
    const aeth_plane plane = aeth_buffer_plane(buffer);
    (void)convert_bands(data, begin, end, false);
    return cells_of(buffer) == buffer
               ? AETH_NO_SLOT
               : aeth_cells_seed(&plane, buffer->totals->copies[AETH_HOST].array, begin, end);
}

static int64_t find_overflow(const void *data, int64_t begin, int64_t end, int64_t number)
{
    (void)number;
    const aeth_buffer *totals = ((const totals_job *)data)->buffer->totals;
    int64_t lowest = AETH_NO_SLOT;
    for (int c = 0; c < totals->spec.components; c++) {
        const int64_t found =
            aeth_bands_first_overflowed((const double *)row_of(totals, c, begin), end - begin);
        lowest = found == AETH_NO_SLOT ? lowest : aeth_min(lowest, begin + found);
    }
    return lowest;
}

static aeth_sample_name name_stored(const aeth_layout *layout, int64_t stored)
{
    int64_t cell[3];
    aeth_cell_stored_at(layout, stored, cell);
    return aeth_name_sample(layout, cell);
}

/* Even a view that overwrites was given the old walls. */
static int64_t each_row(aeth_row_task *task, const aeth_instance *instance, int member, bool was_read)
{
    const aeth_buffer *buffer = instance->buffers[member];
    const aeth_layout *layout = aeth_layout_of(instance, member);
    aeth_box boxes[7];
    boxes[0] = layout->shown;
    const int count = 1 + (layout->has_walls ? aeth_peel(layout->shown_with_walls, boxes[0], boxes + 1) : 0);
    int64_t lowest = AETH_NO_SLOT;
    for (int k = 0; k < count; k++) {
        const totals_job job = {buffer, (was_read || k > 0) && cells_of(buffer) == buffer};
        lowest = aeth_min(lowest, aeth_in_rows(task, &job, &layout->storage, boxes[k],
                                               aeth_buffer_threads(buffer, aeth_cells_in(boxes[k]))));
    }
    return lowest;
}

aeth_status aeth_deliver_totals(const aeth_instance *instance, int member)
{
    const aeth_member_info *info = &instance->module->members[member];
    const aeth_layout *layout = aeth_layout_of(instance, member);
    const int64_t full = each_row(deliver, instance, member, true);
    TRY(aeth_check_headroom(info->name,
                            full == AETH_NO_SLOT || layout->axes ? full : full - layout->storage.zero));
    const bool may_overflow = info->type.scalar == AETH_BAND && info->policy != AETH_FIELD;
    const int64_t overflowed = may_overflow ? each_row(find_overflow, instance, member, true) : AETH_NO_SLOT;
    if (overflowed == AETH_NO_SLOT)
        return AETH_OK;
    return FAIL(AETH_ERROR_HEADROOM, "the sum in '%s' overflowed at %s; " AETH_BAND_RANGE, info->name,
                name_stored(layout, overflowed).text);
}

aeth_status aeth_check_totals(const aeth_instance *instance, int member, bool was_read)
{
    const aeth_member_info *info = &instance->module->members[member];
    const int64_t refused =
        info->type.scalar == AETH_BAND ? each_row(check, instance, member, was_read) : AETH_NO_SLOT;
    if (refused == AETH_NO_SLOT)
        return AETH_OK;
    return FAIL(AETH_ERROR_ARGUMENT, "'%s' is left as it was: %s is out of range; " AETH_BAND_RANGE,
                info->name, name_stored(aeth_layout_of(instance, member), refused).text);
}

aeth_status aeth_seed_from_totals(const aeth_instance *instance, int member, bool was_read)
{
    TRY(aeth_check_totals(instance, member, was_read));
    (void)each_row(seed, instance, member, was_read);
    return AETH_OK;
}

/* Additions to any slot of a plane, on the CPU, without atomics.
 *
 * A thread with about as many samples as the plane has slots adds into a private
 * copy. Any other logs its additions until a copy would be smaller, so memory is
 * bounded by the hits. Afterwards each thread takes a range of slots and adds
 * every outlet's part in turn, which fixes the order for a given thread count.
 * A thread that is alone needs no copy of a plane with one word to a slot.
 */
#include "sinks.h"

enum { FIRST_LOG_BYTES = 16384 };

static void start_copy(aeth_outlet *outlet)
{
    const aeth_buffer_spec *spec = &outlet->drain->plane->spec;
    const size_t size = aeth_scalar_size(spec->scalar);
    aeth_fill_words(outlet->block.data, size, outlet->drain->dense_bytes / size,
                    aeth_cell_neutral(spec->policy, spec->total_scalar));
    outlet->sink.cells = outlet->block.data;
}

static void start_log(aeth_outlet *outlet)
{
    const aeth_block *block = &outlet->logs[outlet->log_count - 1].block;
    outlet->sink.log = block->data;
    outlet->sink.count = 0;

    /* Not the block's own size, which depends on the pool and would move the switch to a copy. */
    outlet->sink.capacity =
        ((int64_t)FIRST_LOG_BYTES << (outlet->log_count - 1)) / (int64_t)sizeof(aeth_addition);
}

static aeth_status allocate(aeth_outlet *outlet, bool dense)
{
    aeth_drain *drain = outlet->drain;
    if (dense)
        return aeth_pool_take(&drain->context->scratch, drain->dense_bytes, drain->name, &outlet->block);
    TRY(aeth_pool_take(&drain->context->scratch, (size_t)FIRST_LOG_BYTES << outlet->log_count, drain->name,
                       &outlet->logs[outlet->log_count].block));
    outlet->logs[outlet->log_count++].count = 0;
    return AETH_OK;
}

static void make_room(aeth_sink *sink)
{
    aeth_outlet *outlet = (aeth_outlet *)sink;
    aeth_drain *drain = outlet->drain;
    if (sink->cells)
        return;
    if (sink->log) {
        outlet->logs[outlet->log_count - 1].count = sink->count;
        const bool dense = (size_t)FIRST_LOG_BYTES << (outlet->log_count + 1) > drain->dense_bytes;
        if (drain->out_of_memory || allocate(outlet, dense) != AETH_OK)
            drain->out_of_memory = true;
    }
    (outlet->block.data ? start_copy : start_log)(outlet);
}

static bool is_dense(const aeth_buffer *plane, int64_t samples)
{
    return plane->count <= 2 * samples || (size_t)plane->count * aeth_slot_bytes(plane) <= FIRST_LOG_BYTES;
}

static bool is_like_its_copy(const aeth_buffer *plane)
{
    return plane->spec.components == 1;
}

bool aeth_logs_even_alone(const aeth_buffer *plane, int64_t samples)
{
    return !is_like_its_copy(plane) && !is_dense(plane, samples);
}

aeth_status aeth_open_plane_drain(aeth_drain *drain, const aeth_buffer *plane, int64_t samples,
                                  aeth_block *local)
{
    drain->name = plane->spec.name;
    drain->plane = plane;
    drain->dense_bytes =
        ((size_t)plane->count * aeth_slot_bytes(plane) / AETH_CACHE_LINE + 1) * AETH_CACHE_LINE;
    for (aeth_outlet *outlet = drain->outlets; outlet < drain->outlets + drain->outlet_count; outlet++) {
        outlet->sink.make_room = make_room;
        if (outlet->sink.is_alone && is_like_its_copy(plane))
            outlet->sink.cells = plane->copies[AETH_HOST].array.data;
        else if (is_dense(plane, samples))
            TRY(aeth_take_locally(local, &drain->context->scratch, drain->dense_bytes, drain->name,
                                  &outlet->block));
        else
            TRY(allocate(outlet, false));
    }
    return AETH_OK;
}

static int64_t merge_slots(const void *job, int64_t begin, int64_t end)
{
    const aeth_drain *drain = job;
    const aeth_plane plane = aeth_buffer_plane(drain->plane);
    int64_t lowest = AETH_NO_SLOT;
    for (const aeth_outlet *outlet = drain->outlets; outlet < drain->outlets + drain->outlet_count;
         outlet++) {
        for (int k = 0; k < outlet->log_count; k++)
            lowest = aeth_min(lowest, aeth_cells_replay(&plane, outlet->logs[k].block.data,
                                                        outlet->logs[k].count, begin, end));
        if (outlet->sink.cells)
            lowest = aeth_min(lowest, aeth_cells_merge(&plane, outlet->sink.cells, begin, end));
    }
    return lowest;
}

aeth_status aeth_merge_plane_drain(aeth_drain *drain)
{
    const int64_t slots = drain->plane->count, cost_per_word = 8, cost_per_addition = 100;
    int64_t cost = 0;
    for (aeth_outlet *outlet = drain->outlets; outlet < drain->outlets + drain->outlet_count; outlet++) {
        if (outlet->sink.cells && outlet->block.data)
            cost += cost_per_word * slots * drain->plane->spec.components;
        else if (outlet->sink.log)
            outlet->logs[outlet->log_count - 1].count = outlet->sink.count;
        for (int k = 0; k < outlet->log_count; k++)
            cost += cost_per_addition * outlet->logs[k].count;
    }
    if (cost == 0)
        return AETH_OK;
    const int threads = aeth_threads_for_work(drain->context, slots, cost);
    return aeth_check_headroom(drain->name, aeth_in_shares(merge_slots, drain, slots, threads));
}

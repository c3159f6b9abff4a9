/* Appended rows on the CPU: from a thread's log, which stays in its cache, to their place in the domain. */
#include "sinks.h"

#include <string.h>

enum { BLOCK = 64 }; /* samples whose tagged rows may come in any order */

static char *column(const aeth_sink *sink, int index)
{
    return (char *)sink->log + 8 * index * sink->capacity;
}

/* After the fields, tagged rows have the kernel's column of samples, and one of ours for ranks. */
static int64_t *tags(const aeth_outlet *outlet)
{
    return (int64_t *)column(&outlet->sink, outlet->drain->column_count);
}

static aeth_status allocate_log(aeth_drain *drain, int64_t rows, aeth_block *block, aeth_sink *sink)
{
    const int columns = drain->column_count + (drain->kind == AETH_SINK_TAGGED_ROWS ? 2 : 0);
    const int64_t capacity = (((rows + AETH_SINK_ROOM) / 8 + 1) | 1) * 8; /* an odd number of cache lines */
    TRY(aeth_pool_take(&drain->context->scratch, (size_t)(8 * capacity * columns) + AETH_CACHE_LINE,
                       drain->name, block));
    sink->log = block->data;
    sink->capacity = capacity;
    return AETH_OK;
}

/* Gives each tagged row its place in a stable sort by sample, or NULL if they are in order. */
static const int64_t *rank_rows(const aeth_outlet *outlet)
{
    if (outlet->drain->kind != AETH_SINK_TAGGED_ROWS)
        return NULL;
    const int64_t *samples = tags(outlet), count = outlet->sink.count;
    int64_t *ranks = tags(outlet) + outlet->sink.capacity, sorted = 1;
    while (sorted < count && samples[sorted - 1] <= samples[sorted])
        sorted++;
    if (sorted >= count)
        return NULL;

    for (int64_t begin = 0, end = 0; begin < count; begin = end) {
        int64_t next[BLOCK] = {0}, rank = begin;
        uint64_t present = 0;
        for (; end < count && (samples[end] ^ samples[begin]) < BLOCK; end++) {
            ranks[end] = next[samples[end] & (BLOCK - 1)]++;
            present |= (uint64_t)1 << (samples[end] & (BLOCK - 1));
        }
        for (; present; present &= present - 1) {
            const int64_t rows = next[__builtin_ctzll(present)];
            next[__builtin_ctzll(present)] = rank;
            rank += rows;
        }
        for (int64_t row = begin; row < end; row++)
            ranks[row] += next[samples[row] & (BLOCK - 1)];
    }
    return ranks;
}

/* Drops rows that rank past the spare capacity. Later rows can only push them further. */
static void drop_excess(aeth_outlet *outlet)
{
    aeth_sink *sink = &outlet->sink;
    const aeth_drain *drain = outlet->drain;
    const aeth_column *columns = drain->columns.data;
    const int64_t *ranks = rank_rows(outlet);
    for (int c = 0; ranks && c <= drain->column_count; c++) {
        const size_t size = c < drain->column_count ? columns[c].size : sizeof(int64_t);
        char *data = column(sink, c);
        for (int64_t row = 0, kept = 0; row < sink->count; row++)
            if (ranks[row] < drain->spare)
                memmove(data + (size_t)kept++ * size, data + (size_t)row * size, size);
    }
    outlet->dropped += sink->count - drain->spare;
    sink->count = drain->spare;
}

static aeth_status grow_log(aeth_outlet *outlet)
{
    aeth_drain *drain = outlet->drain;
    aeth_sink grown = outlet->sink;
    aeth_block block;
    TRY(allocate_log(drain, 2 * outlet->sink.capacity, &block, &grown));
    for (int c = 0; c < drain->column_count + (drain->kind == AETH_SINK_TAGGED_ROWS); c++)
        memcpy(column(&grown, c), column(&outlet->sink, c), (size_t)grown.count * 8);
    aeth_pool_give(&drain->context->scratch, outlet->block);
    outlet->block = block;
    outlet->sink = grown;
    return AETH_OK;
}

static void make_room(aeth_sink *sink)
{
    aeth_outlet *outlet = (aeth_outlet *)sink;
    aeth_drain *drain = outlet->drain;
    if (drain->kind == AETH_SINK_UNORDERED_ROWS) {
        aeth_claim_rows(outlet);
        aeth_copy_rows(outlet);
    } else if (sink->count / 2 > drain->spare + AETH_SINK_ROOM) {
        drop_excess(outlet);
    } else if (drain->out_of_memory || grow_log(outlet) != AETH_OK) {
        drain->out_of_memory = true;
        sink->count = 0;
    }
}

aeth_status aeth_open_row_drain(aeth_drain *drain, const aeth_instance *instance, int domain, int64_t samples)
{
    const aeth_module *module = instance->module;
    drain->name = module->domains[domain];
    drain->spare = instance->row_limits[domain] - instance->next_rows[domain];
    const int64_t first = instance->next_rows[domain] + instance->grids[domain].zero;
    drain->column_count = 0;
    FOR_EACH (member, instance, domain)
        drain->column_count +=
            module->members[member].policy == AETH_FIELD ? instance->buffers[member]->spec.components : 0;
    TRY(aeth_pool_take(&drain->context->scratch, (size_t)(drain->column_count + 1) * sizeof(aeth_column),
                       drain->name, &drain->columns));

    aeth_column *next = drain->columns.data;
    FOR_EACH (member, instance, domain) {
        const aeth_memory memory = aeth_buffer_memory(instance->buffers[member], AETH_HOST);
        for (int c = 0; module->members[member].policy == AETH_FIELD && c < memory.components; c++)
            *next++ = (aeth_column){aeth_samples(aeth_components(memory, c, c + 1), first, first).data,
                                    memory.sample_stride};
    }
    for (aeth_outlet *outlet = drain->outlets; outlet < drain->outlets + drain->outlet_count; outlet++) {
        outlet->sink.make_room = make_room;
        TRY(allocate_log(drain, samples, &outlet->block, &outlet->sink));
    }
    return AETH_OK;
}

void aeth_claim_rows(aeth_outlet *outlet)
{
    const int64_t rows = outlet->sink.count + outlet->dropped;
    outlet->offset =
        rows ? atomic_fetch_add_explicit(&outlet->drain->claimed.value, rows, memory_order_relaxed) : 0;
}

/* Inlined with a constant size. */
static inline void copy_ranked(char *to, const char *from, const int64_t *ranks, int64_t count, int64_t room,
                               size_t size)
{
    for (int64_t row = 0; row < count; row++)
        if (ranks[row] < room)
            memcpy(to + (size_t)ranks[row] * size, from + (size_t)row * size, size);
}

void aeth_copy_rows(aeth_outlet *outlet)
{
    const aeth_drain *drain = outlet->drain;
    const aeth_column *columns = drain->columns.data;
    const int64_t count = outlet->sink.count, room = aeth_min(count, drain->spare - outlet->offset);
    const int64_t *ranks = room > 0 ? rank_rows(outlet) : NULL;
    for (int c = 0; room > 0 && c < drain->column_count; c++) {
        const size_t size = columns[c].size;
        char *to = columns[c].data + (size_t)outlet->offset * size;
        const char *from = column(&outlet->sink, c);
        if (!ranks)
            memcpy(to, from, (size_t)room * size);
        else if (size == 8)
            copy_ranked(to, from, ranks, count, room, 8);
        else if (size == 4)
            copy_ranked(to, from, ranks, count, room, 4);
        else
            copy_ranked(to, from, ranks, count, room, 1);
    }
    outlet->sink.count = outlet->dropped = 0;
}

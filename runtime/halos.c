/* Ghost cells: copies of what other blocks own, or this block itself across a periodic edge.
 *
 * Each step to another block of the lattice gives one box to receive, and the
 * opposite step one to send. Blocks thinner than the halo just take more steps.
 */
#include <string.h>

#include "launch.h"

static int sign(int number)
{
    return (number > 0) - (number < 0);
}

static int direction_of(const int step[3])
{
    return AETH_DIRECTIONS / 2 + 9 * sign(step[2]) + 3 * sign(step[1]) + sign(step[0]);
}

int64_t aeth_stale_ghosts(const aeth_buffer *buffer, const aeth_use *use, bool distrusts_all)
{
    uint32_t stale = use->neighbours;
    if (distrusts_all || buffer->ghost_version != buffer->version || aeth_buffer_is_exposed(buffer))
        return stale;
    for (uint32_t left = stale; left; left &= left - 1)
        if (buffer->ghost_depths[__builtin_ctz(left)] >= use->depth)
            stale ^= left & -left;
    return stale;
}

static void note_fresh(aeth_buffer *buffer, int64_t directions, int depth)
{
    if (buffer->ghost_version != buffer->version)
        memset(buffer->ghost_depths, 0, sizeof buffer->ghost_depths);
    buffer->ghost_version = buffer->version;
    for (uint32_t left = (uint32_t)(directions & (AETH_STALE_REPLICA - 1)); left; left &= left - 1)
        buffer->ghost_depths[__builtin_ctz(left)] = depth;
}

/* Along one axis, the ghosts that repeat this block's own cells after some laps of the grid. */
static inline aeth_span image_after(const aeth_layout *layout, int axis, int laps, int depth)
{
    const int64_t begin = layout->own.begin[axis], end = begin + layout->own.extent[axis];
    const int64_t cells = layout->storage.shape[axis];
    if (layout->periodic[axis])
        return (aeth_span){aeth_max(begin + laps * cells, begin - depth),
                           aeth_min(end + laps * cells, end + depth)};
    const int64_t wall = aeth_min(depth, layout->halo[axis]);
    return (aeth_span){begin == 0 ? -wall : begin, end == cells ? end + wall : end};
}

/* Fills the ghosts that need no message. */
static aeth_status wrap(aeth_instance *instance, const aeth_use *use, int64_t directions)
{
    const aeth_layout *layout = aeth_layout_of(instance, use->member);
    const int64_t *shape = layout->storage.shape;
    const int depth = use->depth;
    const aeth_region own = aeth_member_region(instance, use->member, instance->context->space, layout->own);
    int most[3] = {0}, laps[3];
    for (int k = 0; k < layout->axes; k++)
        if (layout->periodic[k])
            most[k] = depth <= shape[k] ? 1 : (int)((depth - 1) / shape[k] + 1);
    for (laps[2] = -most[2]; laps[2] <= most[2] && own.start.data; laps[2]++) {
        for (laps[1] = -most[1]; laps[1] <= most[1]; laps[1]++) {
            for (laps[0] = -most[0]; laps[0] <= most[0]; laps[0]++) {
                if (!(directions >> direction_of(laps) & 1))
                    continue;
                aeth_region ghosts = own;
                int64_t offset = 0, shift = 0;
                for (int k = 0; k < layout->axes; k++) {
                    const aeth_span image = image_after(layout, k, laps[k], depth);
                    ghosts.extent[k] = aeth_max(image.end - image.begin, 0);
                    offset += (image.begin - layout->own.begin[k]) * own.start.stride[k];
                    shift -= laps[k] * shape[k] * own.start.stride[k];
                }
                ghosts.start.data = aeth_shifted(own.start.data, offset);
                TRY(aeth_copy_within(instance->context, instance->module->cuda_services, &ghosts, shift));
            }
        }
    }
    note_fresh(instance->buffers[use->member], directions, depth);
    return AETH_OK;
}

aeth_status aeth_wrap_ghosts(aeth_instance *instance, const aeth_kernel_info *kernel)
{
    for (EACH_OF(use, kernel->uses, kernel->use_count)) {
        const int64_t stale = aeth_reads_ghosts(kernel, use)
                                  ? aeth_stale_ghosts(instance->buffers[use->member], use, false)
                                  : 0;
        if (stale)
            TRY(wrap(instance, use, stale));
    }
    return AETH_OK;
}

typedef struct {
    aeth_instance *instance;
    const aeth_layout *layout;
    const aeth_use *use;
    aeth_box *inner; /* may be NULL */
    int step[3], direction;
} halo;

static aeth_box neighbour(const halo *h, int sign, int *rank)
{
    int place[3];
    for (int k = 0; k < 3; k++)
        place[k] = h->layout->place[k] + sign * h->step[k];
    *rank = aeth_rank_at(h->layout, place);
    return aeth_block_at(h->layout, place);
}

/* What the stencil on block `reader` needs of block `owner`. */
static aeth_box needed(const halo *h, aeth_box reader, aeth_box owner)
{
    for (int k = 0; k < h->layout->axes && aeth_cells_in(reader) > 0; k++) {
        reader.begin[k] -= h->use->depth;
        reader.extent[k] += 2 * (int64_t)h->use->depth;
    }
    return aeth_intersection(reader, aeth_with_walls(h->layout, owner));
}

static aeth_region region_of(const halo *h, aeth_box box)
{
    return aeth_member_region(h->instance, h->use->member, h->instance->context->space, box);
}

static void keep_clear_of(const halo *h)
{
    const aeth_layout *layout = h->layout;
    for (int k = 0; k < 3; k++) {
        if (h->step[k] == 0 || layout->parts[k] == 1)
            continue;
        const int64_t unit = k == 0 ? 4 * layout->row_unit : 1; /* rows stay aligned, and fill vectors */
        const int64_t margin = (h->use->depth + unit - 1) / unit * unit;
        aeth_box clear = layout->own;
        clear.begin[k] -= h->step[k] < 0 ? -margin : margin;
        *h->inner = aeth_intersection(*h->inner, clear);
    }
}

static aeth_status list_step(const halo *h)
{
    const aeth_box own = h->layout->own;
    int source, destination;
    const aeth_box received = needed(h, own, neighbour(h, 1, &source));
    const aeth_box sent = needed(h, neighbour(h, -1, &destination), own);
    if (source == h->layout->rank)
        return AETH_OK;
    if (h->inner && aeth_cells_in(received) > 0)
        keep_clear_of(h);
    TRY(aeth_exchange_add(&h->instance->exchange,
                          (aeth_message){region_of(h, received), source, h->direction, false}));
    return aeth_exchange_add(&h->instance->exchange,
                             (aeth_message){region_of(h, sent), destination, h->direction, true});
}

static aeth_status each_step(halo h, int64_t directions)
{
    const aeth_layout *layout = h.layout;
    int reach[3] = {0}, *step = h.step;
    for (int k = 0; k < layout->axes; k++) {
        const int64_t thinnest = layout->storage.shape[k] / layout->parts[k];
        if (layout->periodic[k] || layout->parts[k] > 1)
            reach[k] = (int)((h.use->depth + thinnest - 1) / thinnest);
    }
    for (step[2] = -reach[2]; step[2] <= reach[2]; step[2]++) {
        for (step[1] = -reach[1]; step[1] <= reach[1]; step[1]++) {
            for (step[0] = -reach[0]; step[0] <= reach[0]; step[0]++) {
                h.direction = direction_of(step);
                if (directions >> h.direction & 1)
                    TRY(list_step(&h));
            }
        }
    }
    return AETH_OK;
}

/* Without `inner`, as if every ghost that the kernel reads were stale. */
static aeth_status list_messages(const aeth_run *run, aeth_box *inner)
{
    aeth_instance *instance = run->instance;
    aeth_exchange_reset(&instance->exchange, true);
    const aeth_kernel_info *kernel = run->kernel;
    const aeth_layout *layout = &instance->layouts[kernel->domain];
    for (int u = 0; u < kernel->use_count && aeth_cells_in(layout->own) > 0; u++) {
        const aeth_use *use = &kernel->uses[u];
        const int64_t directions = inner ? instance->stale[use->member] : use->neighbours;
        if (use->neighbours && directions)
            TRY(each_step((halo){instance, layout, use, inner, {0}, 0}, directions));
    }
    return AETH_OK;
}

aeth_status aeth_reserve_halos(const aeth_run *run)
{
    aeth_exchange *exchange = &run->instance->exchange;
    aeth_status status = list_messages(run, NULL);
    if (status == AETH_OK)
        status = aeth_exchange_reserve(exchange);
    aeth_exchange_reset(exchange, false);
    return status;
}

aeth_status aeth_start_halos(const aeth_run *run, aeth_box *inner)
{
    aeth_instance *instance = run->instance;
    const aeth_status status = list_messages(run, inner);
    TRY(first_failure(status, aeth_exchange_start(&instance->exchange)));
    for (EACH_OF(use, run->kernel->uses, run->kernel->use_count))
        if (use->neighbours)
            TRY(wrap(instance, use, instance->stale[use->member]));
    return AETH_OK;
}

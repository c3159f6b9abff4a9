/* Ghost cells: copies of what other blocks own, or this block itself across a periodic edge.
 *
 * Each step to another block of the lattice gives one box to receive, and the
 * opposite step one to send. Blocks thinner than the halo just take more steps.
 */
#include <string.h>

#include "launch.h"

enum { CENTRE = AETH_DIRECTIONS / 2 };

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

static aeth_status copy_from_self(const halo *h)
{
    const aeth_layout *layout = h->layout;
    aeth_box image = layout->own;
    int64_t shift = 0; /* from the ghosts to their cells, in samples */
    for (int k = 0; k < 3; k++) {
        if (h->step[k] == 0)
            continue;
        const int laps = h->step[k] / layout->parts[k];
        if (!layout->periodic[k] || laps * layout->parts[k] != h->step[k])
            return AETH_OK;
        image.begin[k] += laps * layout->storage.shape[k];
        shift -= laps * layout->storage.shape[k] * layout->storage.stride[k];
    }
    const aeth_region ghosts = region_of(h, needed(h, layout->own, image));
    aeth_region cells = ghosts;
    cells.start.data = aeth_shifted(cells.start.data, shift * (int64_t)cells.size);
    return aeth_copy_region(h->instance->context, h->instance->module->cuda_services, ghosts, cells);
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

static aeth_status list_messages(const halo *h)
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

static int sign(int number)
{
    return (number > 0) - (number < 0);
}

static aeth_status each_step(aeth_status (*action)(const halo *), halo h, int64_t directions)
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
                h.direction = CENTRE + 9 * sign(step[2]) + 3 * sign(step[1]) + sign(step[0]);
                if (directions >> h.direction & 1)
                    TRY(action(&h));
            }
        }
    }
    return AETH_OK;
}

/* Without `inner`, as if every ghost that the kernel reads were stale. */
static aeth_status each_halo(aeth_status (*action)(const halo *), const aeth_run *run, aeth_box *inner)
{
    aeth_instance *instance = run->instance;
    const aeth_kernel_info *kernel = run->kernel;
    const aeth_layout *layout = &instance->layouts[kernel->domain];
    for (int u = 0; u < kernel->use_count && aeth_cells_in(layout->own) > 0; u++) {
        const aeth_use *use = &kernel->uses[u];
        const int64_t directions = inner ? instance->stale[use->member] : use->neighbours;
        if (use->neighbours && directions)
            TRY(each_step(action, (halo){instance, layout, use, inner, {0}, 0}, directions));
    }
    return AETH_OK;
}

aeth_status aeth_reserve_halos(const aeth_run *run)
{
    aeth_exchange *exchange = &run->instance->exchange;
    aeth_exchange_reset(exchange, true);
    aeth_status status = each_halo(list_messages, run, NULL);
    if (status == AETH_OK)
        status = aeth_exchange_reserve(exchange);
    aeth_exchange_reset(exchange, false);
    return status;
}

aeth_status aeth_start_halos(const aeth_run *run, aeth_box *inner)
{
    aeth_instance *instance = run->instance;
    aeth_status status = AETH_OK;
    if (instance->network) {
        aeth_exchange_reset(&instance->exchange, true);
        status = each_halo(list_messages, run, inner);
        status = first_failure(status, aeth_exchange_start(&instance->exchange));
    }
    TRY(first_failure(status, each_halo(copy_from_self, run, inner)));
    for (EACH_OF(use, run->kernel->uses, run->kernel->use_count))
        if (use->neighbours)
            note_fresh(instance->buffers[use->member], instance->stale[use->member], use->depth);
    return AETH_OK;
}

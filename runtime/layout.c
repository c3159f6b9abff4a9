#include "layout.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "host_memory.h"
#include "host_pool.h"
#include "sinks.h"

static void note_kernel(aeth_layout *layout, const aeth_module *module, int domain,
                        const aeth_kernel_info *kernel)
{
    bool *is_reached = &layout->is_replicated;
    for (EACH_OF(use, kernel->uses, kernel->use_count))
        *is_reached |= use->flags & AETH_USE_GATHER && module->members[use->member].domain == domain;
    for (int k = 0; k < kernel->index_count; k++)
        *is_reached |= module->members[module->indexes[kernel->indexes[k]].key].domain == domain;
    for (int s = 0; s < kernel->sink_count; s++) {
        const aeth_sink_info *sink = &kernel->sinks[s];
        *is_reached |= sink->kind == AETH_SINK_PLANE && module->members[sink->target].domain == domain;
        layout->takes_rows |= aeth_takes_rows(sink->kind) && sink->target == domain;
        layout->in_slabs |= aeth_takes_ordered_rows(sink->kind) && kernel->domain == domain;
    }
}

aeth_layout aeth_first_layout(const aeth_module *module, int domain, int rank, int ranks)
{
    const aeth_grid_info grid = module->grids ? module->grids[domain] : (aeth_grid_info){0};
    aeth_layout layout = {.axes = grid.rank,
                          .is_global = module->has_globals && domain == module->domain_count - 1,
                          .row_unit = AETH_CACHE_LINE / 8,
                          .rank = rank,
                          .ranks = ranks,
                          .storage.stride = {1}};
    for (int k = 0; k < grid.rank; k++) {
        layout.halo[k] = grid.halo;
        layout.periodic[k] = grid.periodic[k];
        layout.has_walls |= grid.halo > 0 && !grid.periodic[k];
    }
    for (EACH_OF(member, module->members, module->member_count))
        if (member->domain == domain && aeth_scalar_size(member->type.scalar) == 4)
            layout.row_unit = AETH_CACHE_LINE / 4;
    for (int k = 0; k < module->kernel_count; k++)
        note_kernel(&layout, module, domain, &module->kernels[k]);
    layout.is_replicated = ranks > 1 && (layout.is_replicated || layout.is_global);
    aeth_reshape(&layout, (int64_t[]){layout.is_global, grid.rank < 2, grid.rank < 3});
    return layout;
}

/* The cells that the largest block sends. A cut across x counts double, since it shortens every row. */
static double surface(const aeth_layout *layout, const int64_t shape[3], const int parts[3])
{
    double extent[3], cells = 1, total = 0;
    for (int k = 0; k < 3; k++)
        cells *= extent[k] = ceil((double)shape[k] / parts[k]);
    for (int k = 0; k < 3; k++) {
        const int faces = parts[k] == 1 ? 0 : parts[k] == 2 && !layout->periodic[k] ? 1 : 2;
        total += faces * (k == 0 ? 2 : 1) * cells / extent[k];
    }
    return total;
}

/* Of the lattices with this many blocks, none of them empty, the one with the least surface. */
static bool find_lattice(aeth_layout *layout, const int64_t shape[3], int blocks)
{
    double least = INFINITY;
    for (int x = 1; x <= blocks && x <= shape[0]; x++) {
        for (int y = 1; blocks % x == 0 && y <= blocks / x && y <= shape[1]; y++) {
            const int parts[3] = {x, y, blocks / x / y};
            if (x * y * parts[2] != blocks || parts[2] > shape[2] ||
                (layout->in_slabs && parts[layout->axes - 1] != blocks) ||
                surface(layout, shape, parts) >= least)
                continue;
            least = surface(layout, shape, parts);
            for (int k = 0; k < 3; k++)
                layout->parts[k] = parts[k];
        }
    }
    return least < INFINITY;
}

static void find_place(const aeth_layout *layout, int rank, int place[3])
{
    place[0] = rank % layout->parts[0];
    place[1] = rank / layout->parts[0] % layout->parts[1];
    place[2] = rank / layout->parts[0] / layout->parts[1];
}

/* An odd number of cache lines keeps neighbouring rows and planes in different cache sets. */
static int64_t odd_lines(const aeth_layout *layout, int64_t samples)
{
    return ((samples + layout->row_unit - 1) / layout->row_unit | 1) * layout->row_unit;
}

static void arrange_grid(aeth_layout *layout, aeth_box held)
{
    aeth_grid *storage = &layout->storage;
    const int *halo = layout->halo;

    /* The ghosts at the end of a row share a cache line with those at the start of the next. */
    const int64_t row = odd_lines(layout, held.extent[0] + 2 * (int64_t)halo[0]);
    const int64_t plane = odd_lines(layout, row * (held.extent[1] + 2 * (int64_t)halo[1]));
    const int64_t lead = (halo[0] + (int64_t)layout->row_unit - 1) / layout->row_unit * layout->row_unit;
    storage->stride[1] = row;
    storage->stride[2] = plane;
    storage->zero =
        lead - held.begin[0] + (halo[1] - held.begin[1]) * row + (halo[2] - held.begin[2]) * plane;
    layout->stored = aeth_cells_in(held) ? lead + plane * (held.extent[2] + 2 * (int64_t)halo[2]) : 0;
    for (int k = 0; k < 3; k++) {
        const int64_t reach = layout->periodic[k] && held.extent[k] == storage->shape[k] ? 0 : halo[k];
        storage->low[k] = held.begin[k] - reach;
        storage->span[k] = layout->stored ? held.extent[k] + 2 * reach : 0;
    }
}

void aeth_reshape(aeth_layout *layout, const int64_t shape[3])
{
    for (int k = 0; k < 3; k++)
        layout->storage.shape[k] = shape[k];
    layout->parts[0] = layout->axes ? 1 : layout->ranks;
    layout->parts[1] = layout->parts[2] = 1;
    for (int blocks = layout->ranks; layout->axes && blocks > 1 && !find_lattice(layout, shape, blocks);)
        blocks--;
    if (layout->ranks > 1) /* otherwise the place stays 0, and a commit is spared many divisions */
        find_place(layout, layout->rank, layout->place);
    layout->own = layout->ranks > 1 ? aeth_block_of(layout, layout->rank) : aeth_whole(layout);
    layout->shown = layout->is_global ? aeth_whole(layout) : layout->own;
    layout->shown_with_walls = aeth_with_walls(layout, layout->shown);

    layout->storage.zero = layout->is_replicated ? 0 : -layout->own.begin[0];
    layout->stored = layout->is_replicated ? shape[0] : layout->own.extent[0];
    if (layout->axes)
        arrange_grid(layout, layout->is_replicated ? aeth_whole(layout) : layout->own);
}

static int wrapped(int place, int parts)
{
    return (place % parts + parts) % parts;
}

aeth_box aeth_block_at(const aeth_layout *layout, const int place[3])
{
    aeth_box block;
    for (int k = 0; k < 3; k++) {
        const int parts = layout->parts[k], part = wrapped(place[k], parts);
        const int64_t cells = layout->storage.shape[k], longer = cells % parts;
        if (part != place[k] && !layout->periodic[k])
            return (aeth_box){0};
        block.begin[k] = (place[k] - part) / parts * cells + part * (cells / parts) + aeth_min(part, longer);
        block.extent[k] = cells / parts + (part < longer);
    }
    return block;
}

int aeth_rank_at(const aeth_layout *layout, const int place[3])
{
    int rank = 0;
    for (int k = 2; k >= 0; k--)
        rank = rank * layout->parts[k] + wrapped(place[k], layout->parts[k]);
    return rank;
}

aeth_box aeth_block_of(const aeth_layout *layout, int rank)
{
    int place[3];
    find_place(layout, rank, place);
    return place[2] < layout->parts[2] ? aeth_block_at(layout, place) : (aeth_box){0};
}

aeth_box aeth_with_walls(const aeth_layout *layout, aeth_box block)
{
    for (int k = 0; k < layout->axes && aeth_cells_in(block) > 0; k++) {
        const int64_t halo = layout->periodic[k] ? 0 : layout->halo[k];
        const int64_t before = block.begin[k] == 0 ? halo : 0;
        block.extent[k] += before + (block.begin[k] + block.extent[k] == layout->storage.shape[k] ? halo : 0);
        block.begin[k] -= before;
    }
    return block;
}

aeth_box aeth_intersection(aeth_box a, aeth_box b)
{
    aeth_box both;
    for (int k = 0; k < 3; k++) {
        both.begin[k] = aeth_max(a.begin[k], b.begin[k]);
        both.extent[k] =
            aeth_max(0, aeth_min(a.begin[k] + a.extent[k], b.begin[k] + b.extent[k]) - both.begin[k]);
    }
    return both;
}

int aeth_peel(aeth_box outer, aeth_box inner, aeth_box rind[6])
{
    if (aeth_cells_in(inner) == 0) {
        rind[0] = outer;
        return aeth_cells_in(outer) > 0;
    }
    int count = 0;
    for (int k = 2; k >= 0; k--) {
        aeth_box below = outer, above = outer;
        below.extent[k] = inner.begin[k] - outer.begin[k];
        above.begin[k] = inner.begin[k] + inner.extent[k];
        above.extent[k] = outer.extent[k] - below.extent[k] - inner.extent[k];
        if (below.extent[k] > 0)
            rind[count++] = below;
        if (above.extent[k] > 0)
            rind[count++] = above;
        outer.begin[k] = inner.begin[k];
        outer.extent[k] = inner.extent[k];
    }
    return count;
}

aeth_grid aeth_dense_storage(aeth_box box)
{
    aeth_grid storage = {.stride = {1, box.extent[0], box.extent[0] * box.extent[1]}};
    storage.zero = -aeth_stored_at(&storage, box.begin);
    return storage;
}

void aeth_cell_stored_at(const aeth_layout *layout, int64_t stored, int64_t cell[3])
{
    const aeth_box reach = layout->shown_with_walls;
    int64_t rest = stored - aeth_stored_at(&layout->storage, reach.begin);
    for (int k = 2; k >= 0; k--) {
        const int64_t steps = k == 0 || k < layout->axes ? rest / layout->storage.stride[k] : 0;
        cell[k] = reach.begin[k] + steps;
        rest -= steps * layout->storage.stride[k];
    }
}

aeth_sample_name aeth_name_sample(const aeth_layout *layout, const int64_t cell[3])
{
    aeth_sample_name name;
    int length =
        snprintf(name.text, sizeof name.text, layout->axes ? "cell (%" PRId64 : "sample %" PRId64, cell[0]);
    for (int k = 1; k < layout->axes; k++)
        length += snprintf(name.text + length, sizeof name.text - (size_t)length, ", %" PRId64, cell[k]);
    if (layout->axes)
        (void)snprintf(name.text + length, sizeof name.text - (size_t)length, ")");
    return name;
}

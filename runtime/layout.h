/* Which rank has which of a domain's samples, and where it stores them.
 *
 * A domain that is no grid counts as one with a single axis and no ghosts. The
 * ranks form a lattice, and each owns one block. It stores that block with its
 * halo, or the whole domain if kernels reach into it at any index.
 */
#ifndef AETH_LAYOUT_H
#define AETH_LAYOUT_H

#include <aether.h>

enum { AETH_DIRECTIONS = 27 }; /* as in aeth_use.neighbours */

typedef struct {
    int axes; /* 0: no grid */
    int halo[3];
    bool periodic[3];
    bool has_walls;     /* ghosts beyond an edge that is not periodic */
    bool is_global;     /* one sample, which rank 0 computes and every rank shows */
    bool is_replicated; /* over several ranks */
    bool in_slabs;      /* kernels append in cell order, so the blocks must be in that order too */
    bool takes_rows;
    int row_unit; /* samples in a cache line */
    int rank, ranks;

    /* The rest follows from the shape. */
    int parts[3], place[3]; /* of the lattice, and of this rank in it */
    aeth_box own;
    aeth_box shown, shown_with_walls; /* by a view on this rank */
    aeth_grid storage;
    int64_t stored; /* samples, with ghosts and padding */
} aeth_layout;

aeth_layout aeth_first_layout(const aeth_module *module, int domain, int rank, int ranks);
void aeth_reshape(aeth_layout *layout, const int64_t shape[3]);

/* Along a periodic axis the lattice repeats, and a block's coordinates run on. Where there
 * is no block, the box is empty. */
aeth_box aeth_block_at(const aeth_layout *layout, const int place[3]);
int aeth_rank_at(const aeth_layout *layout, const int place[3]);
aeth_box aeth_block_of(const aeth_layout *layout, int rank);

/* A block with the ghosts beyond the walls that it touches, which have the same owner. */
aeth_box aeth_with_walls(const aeth_layout *layout, aeth_box block);

aeth_box aeth_intersection(aeth_box a, aeth_box b);

/* Cuts what `outer` has around `inner` into boxes, and counts them. */
int aeth_peel(aeth_box outer, aeth_box inner, aeth_box rind[6]);

/* Storage for just this box, in row-major order. */
aeth_grid aeth_dense_storage(aeth_box box);

/* Of a sample that this rank shows, walls included. */
void aeth_cell_stored_at(const aeth_layout *layout, int64_t stored, int64_t cell[3]);

typedef struct {
    char text[80];
} aeth_sample_name;

aeth_sample_name aeth_name_sample(const aeth_layout *layout, const int64_t cell[3]); /* "cell (3, 4)" */

static inline int64_t aeth_cells_in(aeth_box box)
{
    return box.extent[0] * box.extent[1] * box.extent[2];
}

static inline aeth_box aeth_whole(const aeth_layout *layout)
{
    const int64_t *shape = layout->storage.shape;
    return (aeth_box){.extent = {shape[0], shape[1], shape[2]}};
}

static inline int64_t aeth_stored_at(const aeth_grid *storage, const int64_t cell[3])
{
    return storage->zero + cell[0] + cell[1] * storage->stride[1] + cell[2] * storage->stride[2];
}

#endif

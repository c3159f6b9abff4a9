/* What the drivers for grids share. */
#ifndef AETH_DRIVERS_GRID_H
#define AETH_DRIVERS_GRID_H

#include "drivers/samples.h"

/* Finds where i->cell is stored, and its number in the grid with `margin` layers of ghosts on each axis. */
AETH_INLINE void place_on_grid(lanes *i, const aeth_grid *grid, int rank, i64 margin)
{
    i->first = grid->zero + i->cell[0];
    i->number = 0;
    for (int axis = rank - 1; axis >= 0; axis--) {
        i->first += axis ? i->cell[axis] * grid->stride[axis] : 0;
        i->number = i->number * (grid->shape[axis] + 2 * margin) + i->cell[axis] + margin;
    }
}

#endif

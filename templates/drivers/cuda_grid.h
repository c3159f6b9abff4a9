/* Runs a kernel over a box of cells on a GPU, with x along the threads. */
#ifndef AETH_DRIVERS_CUDA_GRID_H
#define AETH_DRIVERS_CUDA_GRID_H

#include "drivers/cuda.h"
#include "drivers/grid.h"

/* Division is several times cheaper in 32 bits. */
AETH_INLINE i64 quotient_of(i64 number, i64 extent)
{
    return (u64)(number | extent) >> 32 ? number / extent : (u32)number / (u32)extent;
}

#define AETH_ON_GRID(kernel, domain, rank, margin) \
    enum { kernel##grid = (domain) }; \
    AETH_INLINE void kernel##locate(lanes *i, const device_launch *launch, i64 sample) \
    { \
        sample += launch->begin; \
        for (int axis = 0; axis < (rank); axis++) { \
            const i64 rest = axis + 1 < (rank) ? quotient_of(sample, launch->box.extent[axis]) : 0; \
            i->cell[axis] = launch->box.begin[axis] + sample - rest * launch->box.extent[axis]; \
            sample = rest; \
        } \
        place_on_grid(i, &launch->grid, rank, margin); \
    }

#endif

/* Runs a kernel over a box of cells on a CPU, a row at a time.
 *
 * A stencil reads each plane several times, and the planes of a large grid do not fit in the
 * cache. So unless rows must come in order, the box is cut along y into strips that do.
 */
#ifndef AETH_DRIVERS_CPU_GRID_H
#define AETH_DRIVERS_CPU_GRID_H

#include "drivers/cpu.h"
#include "drivers/grid.h"

#define AETH_STRIP_CELLS 65536 /* of one plane */
#define AETH_NARROWEST_STRIP 8

#define AETH_ON_GRID(kernel, domain, rank, margin) \
    AETH_ROWS(kernel) \
    { \
        const aeth_box box = launch->box; \
        const aeth_grid grid = launch->grids[domain]; \
        const i64 nx = box.extent[0], ny = box.extent[1]; \
        const i64 first_row = begin / nx, last_row = (end - 1) / nx; \
        const i64 strip = \
            in_order || (rank) < 3 ? ny : max_i64(AETH_NARROWEST_STRIP, AETH_STRIP_CELLS / nx); \
        for (i64 y0 = 0; y0 < ny && begin < end; y0 += strip) \
            for (i64 z = first_row / ny, last_z = last_row / ny; z <= last_z; z++) \
                for (i64 y = max_i64(y0, first_row - z * ny); \
                     y < min_i64(y0 + strip, ny) && y + z * ny <= last_row; y++) { \
                    const i64 start = (y + z * ny) * nx, x = max_i64(begin - start, 0); \
                    i.cell[0] = box.begin[0] + x; \
                    i.cell[1] = box.begin[1] + y; \
                    i.cell[2] = box.begin[2] + z; \
                    place_on_grid(&i, &grid, rank, margin); \
                    kernel##row(args, state, window, i, min_i64(end - start, nx) - x); \
                } \
    }

#endif

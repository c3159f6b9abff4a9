/* drivers/cells.h for bands. */
#ifndef AETH_BAND_CELLS_H
#define AETH_BAND_CELLS_H

#include "band/plain.h"
#include "drivers/cells.h"

AETH_CELL_ACCESS(band8, 64)
#define has_headroom_band has_headroom_band8
#define has_headroom_bandv has_headroom_band8v
#define clear_own_bandv clear_own_band8v

AETH_INLINE band total_band(plane of, i64 component, i64 slot, bool in_range)
{
    return band_of_cell(total_band8(of, component, slot, in_range));
}

AETH_INLINE bandv total_bandv(plane of, i64v component, i64v slot, boolv in_range)
{
    return bandv_of_cell(total_band8v(of, component, slot, in_range));
}

AETH_INLINE void add_to_own_bandv(plane to, i64v component, bandv term, boolv mask, lanes i)
{
    add_to_own_band8v(to, component, cell_of_bandv(term), mask, i);
}

#endif

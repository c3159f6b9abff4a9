/* Reproducible planes, whose cells are too wide for lanes: reading any slot, and changing the sample's own.
 */
#ifndef AETH_DRIVERS_CELLS_H
#define AETH_DRIVERS_CELLS_H

#include "drivers/arrays.h"
#include "drivers/partials.h"

AETH_INLINE void *cell_at(plane of, i64 component, i64 slot)
{
    return address_of(of.array, component, slot, sizeof(u64));
}

/* A total is NaN when its slot is out of headroom. */
#define AETH_CELL_ACCESS(T, B) \
    AETH_OUTLINE T total_##T(plane of, i64 component, i64 slot, bool in_range) \
    { \
        T total = 0; \
        if (in_range) \
            (void)cell_deliver_##T(of.policy, cell_at(of, component, slot), of.width * of.array.pitch, \
                                   &total); \
        return total; \
    } \
    AETH_INLINE bool has_headroom_##T(plane of, i64 component, i64 slot, bool in_range) \
    { \
        return !in_range || \
               binned_has_headroom((const u64 *)cell_at(of, component, slot), of.width * of.array.pitch); \
    } \
    AETH_INLINE T##v total_##T##v(plane of, i64v component, i64v slot, boolv in_range) \
    { \
        AETH_UNPACK_CELLS(component, slot, in_range); \
        T totals[AETH_LANES]; \
        for (int lane = 0; lane < AETH_LANES; lane++) \
            totals[lane] = total_##T(of, components[lane], slots[lane], bits >> lane & 1); \
        return read_##T##v(totals, splat_boolv(true), true); \
    } \
    AETH_INLINE boolv has_headroom_##T##v(plane of, i64v component, i64v slot, boolv in_range) \
    { \
        AETH_UNPACK_CELLS(component, slot, in_range); \
        i32 flags[AETH_LANES]; \
        for (int lane = 0; lane < AETH_LANES; lane++) \
            flags[lane] = has_headroom_##T(of, components[lane], slots[lane], bits >> lane & 1); \
        return pack_mask(flags); \
    } \
    AETH_INLINE void add_to_own_##T##v(plane to, i64v component, T##v term, boolv mask, lanes i) \
    { \
        AETH_UNPACK_CELLS(component, sample_numbers(i), mask); \
        T terms[AETH_LANES]; \
        unpack_##T##v(terms, term); \
        for (int lane = 0; lane < AETH_LANES && !i.counting; lane++) \
            if (bits >> lane & 1) \
                cell_add_##T(to.policy, cell_at(to, components[lane], slots[lane]), \
                             to.width * to.array.pitch, terms[lane]); \
    } \
    AETH_INLINE void clear_own_##T##v(plane of, i64v component, boolv mask, lanes i) \
    { \
        AETH_UNPACK_CELLS(component, sample_numbers(i), mask); \
        for (int lane = 0; lane < AETH_LANES && !i.counting; lane++) \
            if (bits >> lane & 1) \
                cell_clear_##T(of.policy, cell_at(of, components[lane], slots[lane]), \
                               of.width * of.array.pitch); \
    }
#define AETH_UNPACK_CELLS(component, slot, mask) \
    i64 components[AETH_LANES], slots[AETH_LANES]; \
    unpack_i64v(components, component); \
    unpack_i64v(slots, slot); \
    const u64 bits = lane_bits(mask)
AETH_EACH_FLOAT(AETH_CELL_ACCESS)

#endif

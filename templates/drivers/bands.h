/* What a body needs for bands besides their arithmetic. Members, params and rows are moved as u64 cells;
 * tables and local arrays keep all three limbs. */
#ifndef AETH_DRIVERS_BANDS_H
#define AETH_DRIVERS_BANDS_H

#include "drivers/arrays.h"
#include "band/core.h"

AETH_INLINE void underflow_where(boolv mask, lanes i)
{
    if (AETH_RARELY(any_boolv(mask)))
        i.fault->underflowed = 1;
}

AETH_INLINE i64v limb_position(i64v position, int limb)
{
    return add_i64v(mul_i64v(position, splat_i64v(3)), splat_i64v(limb));
}

#define AETH_EACH_LIMB(read, base, position) \
    bandv_of_limbs(read(base, limb_position(position, 0)), read(base, limb_position(position, 1)), \
                   read(base, limb_position(position, 2)))

AETH_INLINE band element_band(const band table[], i64 position)
{
    return table[position];
}

AETH_INLINE bandv element_bandv(const band table[], i64v position)
{
    return AETH_EACH_LIMB(element_f32v, table, position);
}

AETH_INLINE bandv load_local_bandv(const bandv array[], i64v position)
{
    return AETH_EACH_LIMB(load_local_f32v, (const f32v *)array, position);
}

AETH_INLINE void store_local_bandv(bandv array[], i64v position, bandv value, boolv mask)
{
    store_local_f32v((f32v *)array, limb_position(position, 0), value.hi, mask);
    store_local_f32v((f32v *)array, limb_position(position, 1), value.lo, mask);
    store_local_f32v((f32v *)array, limb_position(position, 2), value.tail, mask);
}

#if defined(AETH_GROUP_LANES)
AETH_INLINE bandv from_lane_bandv(bandv a, i64v rank, int threads)
{
    const f32v hi = from_lane_f32v(a.hi, rank, threads), lo = from_lane_f32v(a.lo, rank, threads);
    return bandv_of_limbs(hi, lo, from_lane_f32v(a.tail, rank, threads));
}

AETH_INLINE band from_first_bandv(bandv a, int threads)
{
    return first_bandv(from_lane_bandv(a, splat_i64v(0), threads));
}
#endif

#endif

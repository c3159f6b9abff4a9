/* floor, ceil, trunc, rint and round of bands. Like a cast to an integer, each starts from the cell. */
#ifndef AETH_BAND_ROUND_H
#define AETH_BAND_ROUND_H

#include "band/core.h"

typedef enum {
    AETH_BAND_INWARD,
    AETH_BAND_DOWN,
    AETH_BAND_UP,
    AETH_BAND_HALF_EVEN,
    AETH_BAND_HALF_OUT
} band_rounding;

AETH_INLINE bandv whole_bandv(bandv x, band_rounding mode)
{
    const u64v zero = splat_u64v(0), bit = splat_u64v(1), one = splat_u64v((u64)127 << 55),
               half = splat_u64v((u64)126 << 55);
    const u64v size = cell_of_bandv(abs_bandv(x));
    const u64v fraction =
        shr_u64v(splat_u64v(((u64)1 << 55) - 1), shr_u64v(sub_u64v(size, one), splat_u64v(55)));

    /* What to add before the fraction is dropped, and whether a size below 1 becomes 1. */
    u64v push = zero;
    boolv rises = splat_boolv(false);
    if (mode == AETH_BAND_DOWN || mode == AETH_BAND_UP) {
        const boolv outward = xor_boolv(has_sign_bandv(x), splat_boolv(mode == AETH_BAND_UP));
        push = select_u64v(outward, fraction, zero);
        rises = and_boolv(outward, lt_u64v(zero, size));
    } else if (mode != AETH_BAND_INWARD) {
        const u64v odd = min_u64v(bit_and_u64v(size, add_u64v(fraction, bit)), bit);
        push = shr_u64v(add_u64v(fraction, mode == AETH_BAND_HALF_OUT ? bit : odd), bit);
        rises = mode == AETH_BAND_HALF_OUT ? le_u64v(half, size) : lt_u64v(half, size);
    }
    const u64v whole = bit_and_u64v(add_u64v(size, push), bit_not_u64v(fraction));
    return copysign_bandv(
        bandv_of_cell(select_u64v(lt_u64v(size, one), select_u64v(rises, one, zero), whole)), x);
}

AETH_DEFINE_1(bandv, floor_bandv, bandv, whole_bandv(a, AETH_BAND_DOWN))
AETH_DEFINE_1(bandv, ceil_bandv, bandv, whole_bandv(a, AETH_BAND_UP))
AETH_DEFINE_1(bandv, trunc_bandv, bandv, whole_bandv(a, AETH_BAND_INWARD))
AETH_DEFINE_1(bandv, rint_bandv, bandv, whole_bandv(a, AETH_BAND_HALF_EVEN))
AETH_DEFINE_1(bandv, round_bandv, bandv, whole_bandv(a, AETH_BAND_HALF_OUT))

#endif

/* a * b + c of bands, accurate however much cancels, at about six times the cost of fma. */
#ifndef AETH_BAND_EXACT_FMA_H
#define AETH_BAND_EXACT_FMA_H

#include "band/core.h"

/* The limbs' products are exact and come largest first, so the sum is exact for as long as it cancels. */
AETH_OUTLINE bandv exact_fma_bandv(bandv a, bandv b, bandv c)
{
    const f32v left[] = {a.hi, a.lo, a.tail}, right[] = {b.hi, b.lo, b.tail};
    bandv sum = c;
    for (int level = 0; level <= 4; level++) {
        for (int k = max_i32(level - 2, 0); k <= min_i32(level, 2); k++) {
            const f32v product = mul_f32v(left[k], right[level - k]);
            sum = add_bandv(
                sum, bandv_of_limbs(product, fms_f32v(left[k], right[level - k], product), splat_f32v(0)));
        }
    }
    const boolv is_plain =
        and_boolv(and_boolv(is_ordinary_bandv(a), is_ordinary_bandv(b)), is_ordinary_bandv(c));
    return select_bandv(and_boolv(is_plain, isfinite_bandv(sum)), sum, fma_bandv(a, b, c));
}

#endif

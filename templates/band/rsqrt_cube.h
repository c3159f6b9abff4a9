/* x^(-1/2) and x^(-3/2) of bands: a power of one float, y, times a short series in x y^2 - 1. */
#ifndef AETH_BAND_RSQRT_CUBE_H
#define AETH_BAND_RSQRT_CUBE_H

#include "band/core.h"

#define AETH_ROOT_OFFSET 0x1p-19F

/* (x y^2)^-power, with a leading limb of 1. */
AETH_INLINE bandv root_correction(bandv x, f32v y, f32 power)
{
    const f32v root = mul_f32v(x.hi, y), root_lo = mul_f32v(x.lo, y), near_one = mul_f32v(root, y);
    const f32v root_tail = fma_f32v(x.tail, y, fms_f32v(x.lo, y, root_lo));
    limb_tally tally = tally_at(splat_f32v(1), AETH_ROOT_OFFSET,
                                sub_f32v(near_one, splat_f32v(1 - AETH_ROOT_OFFSET)), mul_f32v(root_tail, y));
    tally = tally_limb(tally, fms_f32v(root, y, near_one));
    tally = tally_product(tally_product(tally, fms_f32v(x.hi, y, root), y), root_lo, y);

    const f32v excess = tally.total, lo = mul_f32v(excess, splat_f32v(-power));
    const f32v second_order = mul_f32v(mul_f32v(excess, excess), splat_f32v(0.5F * power * (power + 1)));
    return bandv_of_limbs(splat_f32v(1), lo, fnma_f32v(tally.errors, splat_f32v(power), second_order));
}

AETH_INLINE bandv rsqrt_bandv(bandv x)
{
    const f32v y = div_f32v(splat_f32v(1), sqrt_f32v(x.hi));
    const bandv factor = root_correction(x, y, 0.5F);
    const f32v lo = mul_f32v(y, factor.lo);
    return finish_digits(y, lo, fma_f32v(y, factor.tail, fms_f32v(y, factor.lo, lo)));
}

AETH_INLINE bandv rsqrt_cube_bandv(bandv x)
{
    const f32v y = abs_f32v(div_f32v(splat_f32v(1), sqrt_f32v(x.hi)));
    const f32v square = mul_f32v(y, y), cube = mul_f32v(square, y);
    const f32v square_error = fms_f32v(y, y, square), cube_error = fms_f32v(square, y, cube);
    const bandv factor = root_correction(x, y, 1.5F);

    limb_tally tally = start_tally(cube, AETH_ROOT_OFFSET, cube_error);
    tally = tally_product(tally_product(tally, square_error, y), cube, factor.lo);
    const f32v bottom = fma_f32v(fma_f32v(square_error, y, cube_error), factor.lo, tally.errors);
    return finish_digits(cube, tally.total, fma_f32v(cube, factor.tail, bottom));
}

#endif

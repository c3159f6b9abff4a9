/* Exponents of bands. */
#ifndef AETH_BAND_SCALE_H
#define AETH_BAND_SCALE_H

#include "band/core.h"

AETH_INLINE f32v limb_power(i32v exponent)
{
    return from_bits_f32v(shl_u32v(u32v_from_i32v(add_i32v(exponent, splat_i32v(127))), splat_u32v(23)));
}

/* x * 2^exponent, for exponents from -252 to 254. */
AETH_INLINE bandv ldexp_bandv(bandv x, i32v exponent)
{
    const i32v half = shr_i32v(exponent, splat_i32v(1));
    return scale_bandv(scale_bandv(x, limb_power(half)), limb_power(sub_i32v(exponent, half)));
}

/* The power of two that brings an ordinary |x| between sqrt(1/2) and sqrt(2). */
AETH_INLINE i32v exponent_of_bandv(bandv x)
{
    const boolv is_tiny = is_tiny_bandv(x);
    const f32v normal = abs_f32v(select_f32v(is_tiny, mul_f32v(x.hi, splat_f32v(0x1p32F)), x.hi));
    return sub_i32v(shr_i32v(steps_from(normal, splat_f32v(0x1.6a09e6p-1F)), splat_i32v(23)),
                    select_i32v(is_tiny, splat_i32v(32), splat_i32v(0)));
}

#endif

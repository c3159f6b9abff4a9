/* exp, exp2 and exp10 of bands. */
#ifndef AETH_BAND_EXP_H
#define AETH_BAND_EXP_H

#include "band/polynomial.h"
#include "band/scale.h"

/* 2^exponent * (1 + excess) */
typedef struct {
    i32v exponent;
    bandv excess;
} band_power;

/* Beyond the limit every result is zero or infinite. */
AETH_INLINE bandv limit_bandv(bandv x, f32 limit)
{
    return select_bandv(lt_f32v(splat_f32v(limit), abs_f32v(x.hi)), copysign_bandv(short_bandv(limit), x), x);
}

AETH_OUTLINE band_power exp_parts_bandv(bandv x)
{
    x = limit_bandv(x, 120);
    const f32v origin = splat_f32v(0x1.8p23F), counted = fma_f32v(x.hi, AETH_BAND_LOG2_E.hi, origin);
    const bandv rest = fnma_bandv(bandv_from_f32v(sub_f32v(counted, origin)), AETH_BAND_LN2, x);
    const band_power parts = {steps_from(counted, origin), mul_bandv(rest, AETH_BAND_POLYNOMIAL(exp, rest))};
    return parts;
}

AETH_DEFINE_1(bandv, value_of_power, band_power, ldexp_bandv(add_bandv(short_bandv(1), a.excess), a.exponent))
AETH_DEFINE_1(bandv, exp_bandv, bandv, value_of_power(exp_parts_bandv(a)))

/* Rounding to a cell makes the exact cases exact. */
AETH_OUTLINE bandv exp_of_product(bandv a, bandv b)
{
    return stored_bandv(exp_bandv(mul_bandv(a, b)));
}

AETH_DEFINE_1(bandv, exp2_bandv, bandv, exp_of_product(a, AETH_BAND_LN2))
AETH_DEFINE_1(bandv, exp10_bandv, bandv, exp_of_product(a, AETH_BAND_LN10))

#endif

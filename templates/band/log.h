/* Logarithms of bands. pow needs log to 63 bits. */
#ifndef AETH_BAND_LOG_H
#define AETH_BAND_LOG_H

#include "band/polynomial.h"
#include "band/scale.h"

/* Near 1, `less_one` stands in for x - 1. */
AETH_OUTLINE bandv log_with(bandv x, bandv less_one)
{
    const i32v exponent = exponent_of_bandv(x);
    const bandv one = short_bandv(1), scaled = sub_bandv(ldexp_bandv(x, neg_i32v(exponent)), one);
    const bandv excess = select_bandv(eq_i32v(exponent, splat_i32v(0)), less_one, scaled);
    const bandv ratio =
        quotient_of_bands(excess, add_bandv(one, scale_bandv(excess, splat_f32v(0.5F))), false);
    const bandv near = mul_bandv(ratio, AETH_BAND_POLYNOMIAL(log, square_bandv(ratio)));
    const bandv result = fma_bandv(bandv_from_f32v(f32v_from_i32v(exponent)), AETH_BAND_LN2, near);

    const f32v special =
        select_f32v(eq_f32v(x.hi, splat_f32v(0)), splat_f32v(-__builtin_inff()), sqrt_f32v(x.hi));
    return select_bandv(and_boolv(is_ordinary_bandv(x), not_boolv(has_sign_bandv(x))), result,
                        bandv_from_f32v(special));
}

AETH_DEFINE_1(bandv, log_bandv, bandv, log_with(a, sub_bandv(a, short_bandv(1))))
AETH_DEFINE_1(bandv, log1p_bandv, bandv, copysign_bandv(log_with(add_bandv(a, short_bandv(1)), a), a))

/* Rounding to a cell makes the exact cases exact. */
AETH_DEFINE_1(bandv, log2_bandv, bandv, stored_bandv(mul_bandv(log_bandv(a), AETH_BAND_LOG2_E)))
AETH_DEFINE_1(bandv, log10_bandv, bandv, stored_bandv(mul_bandv(log_bandv(a), AETH_BAND_LOG10_E)))

#endif

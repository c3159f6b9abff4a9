/* asinh, acosh and atanh of bands. */
#ifndef AETH_BAND_INVERSE_HYPERBOLIC_H
#define AETH_BAND_INVERSE_HYPERBOLIC_H

#include "band/log.h"

/* log1p(x + more), where `more` tends to x but may have overflowed on its way there. */
AETH_OUTLINE bandv log1p_of_sum(bandv x, bandv more)
{
    const boolv is_large = lt_f32v(splat_f32v(0x1p60F), x.hi);
    const bandv logarithm = log1p_bandv(select_bandv(is_large, x, add_bandv(x, more)));
    return select_bandv(is_large, add_bandv(logarithm, AETH_BAND_LN2), logarithm);
}

AETH_OUTLINE bandv asinh_bandv(bandv x)
{
    const bandv one = short_bandv(1), square = square_bandv(x);
    return copysign_bandv(
        log1p_of_sum(abs_bandv(x), div_bandv(square, add_bandv(one, sqrt_bandv(add_bandv(one, square))))), x);
}

AETH_OUTLINE bandv acosh_bandv(bandv x)
{
    const bandv one = short_bandv(1), excess = sub_bandv(x, one);
    const bandv angle = log1p_of_sum(excess, sqrt_bandv(mul_bandv(excess, add_bandv(x, one))));
    return select_bandv(has_sign_bandv(excess), short_bandv(__builtin_nanf("")), angle);
}

AETH_OUTLINE bandv atanh_bandv(bandv x)
{
    const bandv size = abs_bandv(x), ratio = div_bandv(size, sub_bandv(short_bandv(1), size));
    return copysign_bandv(scale_bandv(log1p_bandv(scale_bandv(ratio, splat_f32v(2))), splat_f32v(0.5F)), x);
}

#endif

/* erf and erfc of bands. */
#ifndef AETH_BAND_ERF_H
#define AETH_BAND_ERF_H

#include "band/exp.h"

AETH_DEFINE_1(boolv, is_erf_small, bandv, limb_within(a.hi, 0, 0.5F))

/* erf(|x|) where that is small, and otherwise erfc(|x|). */
AETH_OUTLINE bandv lesser_error_function(bandv x)
{
    const bandv size = limit_bandv(abs_bandv(x), 10.5F), square = square_bandv(size);
    const boolv is_small = is_erf_small(x);
    bandv result = size;
    if (any_boolv(is_small))
        result = mul_bandv(size, AETH_BAND_POLYNOMIAL(erf, square));
    if (any_boolv(not_boolv(is_small))) {
        const bandv inverse = quotient_of_bands(short_bandv(1), add_bandv(size, short_bandv(3)), false);
        const bandv centred = fms_bandv(short_bandv(9.5F), inverse, short_bandv(1.703125F));
        const bandv factor = mul_bandv(inverse, AETH_BAND_POLYNOMIAL(erfc, centred));
        result = select_bandv(is_small, result, mul_bandv(factor, exp_bandv(neg_bandv(square))));
    }
    return result;
}

AETH_INLINE bandv erf_bandv(bandv x)
{
    const bandv part = lesser_error_function(x);
    return copysign_bandv(select_bandv(is_erf_small(x), part, sub_bandv(short_bandv(1), part)), x);
}

AETH_INLINE bandv erfc_bandv(bandv x)
{
    const boolv is_small = is_erf_small(x), is_negative = has_sign_bandv(x);
    const bandv part = lesser_error_function(x);
    const f32v start =
        select_f32v(is_small, splat_f32v(1), select_f32v(is_negative, splat_f32v(2), splat_f32v(0)));
    return add_bandv(bandv_from_f32v(start),
                     select_bandv(xor_boolv(is_small, is_negative), neg_bandv(part), part));
}

#endif

/* hypot of bands, scaled so that no square leaves the range. */
#ifndef AETH_BAND_HYPOT_H
#define AETH_BAND_HYPOT_H

#include "band/scale.h"

AETH_OUTLINE bandv hypot_bandv(bandv x, bandv y)
{
    const i32v exponent = exponent_of_bandv(bandv_from_f32v(greater_f32v(abs_f32v(x.hi), abs_f32v(y.hi))));
    const bandv a = ldexp_bandv(x, neg_i32v(exponent)), b = ldexp_bandv(y, neg_i32v(exponent));
    const bandv length = ldexp_bandv(sqrt_bandv(add_bandv(square_bandv(a), square_bandv(b))), exponent);
    return select_bandv(or_boolv(isinf_bandv(x), isinf_bandv(y)), short_bandv(__builtin_inff()), length);
}

#endif

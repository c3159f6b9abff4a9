/* expm1 of bands. */
#ifndef AETH_BAND_EXPM1_H
#define AETH_BAND_EXPM1_H

#include "band/exp.h"

AETH_OUTLINE bandv expm1_bandv(bandv x)
{
    const band_power parts = exp_parts_bandv(x);
    const bandv far = sub_bandv(value_of_power(parts), short_bandv(1));
    return copysign_bandv(select_bandv(eq_i32v(parts.exponent, splat_i32v(0)), parts.excess, far), x);
}

#endif

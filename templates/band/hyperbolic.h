/* sinh, cosh and tanh of bands. */
#ifndef AETH_BAND_HYPERBOLIC_H
#define AETH_BAND_HYPERBOLIC_H

#include "band/expm1.h"

AETH_OUTLINE bandv sinh_bandv(bandv x)
{
    const bandv half = short_bandv(0.5F), excess = expm1_bandv(abs_bandv(x));
    return copysign_bandv(
        mul_bandv(excess, add_bandv(half, div_bandv(half, add_bandv(excess, short_bandv(1))))), x);
}

AETH_OUTLINE bandv cosh_bandv(bandv x)
{
    const bandv half = short_bandv(0.5F), power = exp_bandv(abs_bandv(x));
    return add_bandv(scale_bandv(power, half.hi), div_bandv(half, power));
}

AETH_OUTLINE bandv tanh_bandv(bandv x)
{
    const bandv excess = expm1_bandv(scale_bandv(abs_bandv(x), splat_f32v(-2)));
    return copysign_bandv(div_bandv(excess, add_bandv(excess, short_bandv(2))), x);
}

#endif

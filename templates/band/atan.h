/* atan and atan2 of bands. */
#ifndef AETH_BAND_ATAN_H
#define AETH_BAND_ATAN_H

#include "band/polynomial.h"

AETH_OUTLINE bandv atan2_bandv(bandv y, bandv x)
{
    const bandv one = short_bandv(1);
    const boolv is_steep = lt_f32v(abs_f32v(x.hi), abs_f32v(y.hi)),
                both_infinite = and_boolv(isinf_bandv(x), isinf_bandv(y));
    const bandv rise = select_bandv(both_infinite, one, abs_bandv(select_bandv(is_steep, x, y)));
    bandv run = abs_bandv(select_bandv(is_steep, y, x));
    run = select_bandv(or_boolv(both_infinite, eq_f32v(run.hi, splat_f32v(0))), one, run);

    /* Past tan(pi / 8), measure from the diagonal. */
    const boolv is_diagonal = lt_f32v(mul_f32v(run.hi, splat_f32v(0.4142F)), rise.hi);
    const bandv slope = quotient_of_bands(select_bandv(is_diagonal, sub_bandv(rise, run), rise),
                                          select_bandv(is_diagonal, add_bandv(rise, run), run), false);

    /* Each reflection turns the angle round, and moves the multiple of pi that it starts from. */
    const boolv is_left = has_sign_bandv(x);
    f32v start = select_f32v(is_diagonal, splat_f32v(0.25F), splat_f32v(0));
    start = select_f32v(is_steep, sub_f32v(splat_f32v(0.5F), start), start);
    start = select_f32v(is_left, sub_f32v(splat_f32v(1), start), start);
    const bandv turn = mul_bandv(select_bandv(xor_boolv(is_steep, is_left), neg_bandv(slope), slope),
                                 AETH_BAND_POLYNOMIAL(atan, square_bandv(slope)));
    return copysign_bandv(fma_bandv(bandv_from_f32v(start), AETH_BAND_PI, turn), y);
}

AETH_DEFINE_1(bandv, atan_bandv, bandv, atan2_bandv(a, short_bandv(1)))

#endif

/* pow of bands, with C's special values. */
#ifndef AETH_BAND_POW_H
#define AETH_BAND_POW_H

#include "band/exp.h"
#include "band/log.h"
#include "band/round.h"

AETH_INLINE boolv is_whole_bandv(bandv x)
{
    return eq_u64v(cell_of_bandv(trunc_bandv(x)), cell_of_bandv(x));
}

AETH_OUTLINE bandv pow_bandv(bandv x, bandv y)
{
    const bandv one = short_bandv(1), logarithm = log_bandv(abs_bandv(x));
    const boolv is_unit = eq_f32v(logarithm.hi, splat_f32v(0)), is_negative = has_sign_bandv(x);
    const boolv gives_one = or_boolv(eq_f32v(y.hi, splat_f32v(0)),
                                     and_boolv(is_unit, not_boolv(and_boolv(is_negative, isnan_bandv(y)))));
    const bandv size = select_bandv(gives_one, one, exp_of_product(y, logarithm));
    if (!any_boolv(is_negative))
        return size;

    const boolv is_whole = is_whole_bandv(y);
    const boolv is_odd = and_boolv(is_whole, not_boolv(is_whole_bandv(scale_bandv(y, splat_f32v(0.5F)))));
    const boolv is_complex = and_boolv(and_boolv(is_negative, is_ordinary_bandv(x)), not_boolv(is_whole));
    return select_bandv(is_complex, short_bandv(__builtin_nanf("")),
                        select_bandv(is_odd, copysign_bandv(size, x), size));
}

#endif

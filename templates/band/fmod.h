/* fmod and NumPy's remainder of bands, by long division of their cells. */
#ifndef AETH_BAND_FMOD_H
#define AETH_BAND_FMOD_H

#include "band/scale.h"

/* digits * 2^(field - 127 - 55) */
typedef struct {
    u64v digits, field;
} cell_parts;

AETH_INLINE cell_parts parts_of_size(u64v size)
{
    const u64v one = splat_u64v(1), field = max_u64v(shr_u64v(size, splat_u64v(55)), one);
    const cell_parts parts = {sub_u64v(size, shl_u64v(sub_u64v(field, one), splat_u64v(55))), field};
    return parts;
}

AETH_OUTLINE bandv fmod_bandv(bandv x, bandv y)
{
    const u64v zero = splat_u64v(0), x_size = cell_of_bandv(abs_bandv(x)),
               y_size = cell_of_bandv(abs_bandv(y));
    const cell_parts a = parts_of_size(x_size), b = parts_of_size(y_size);
    const boolv is_less = lt_u64v(x_size, y_size);
    u64v rest = a.digits, places = select_u64v(is_less, zero, sub_u64v(a.field, b.field));
    do {
        const u64v step = min_u64v(places, splat_u64v(8));
        rest = mod_u64v(shl_u64v(rest, step), b.digits);
        places = sub_u64v(places, step);
    } while (any_boolv(lt_u64v(zero, places)));

    const bandv size =
        ldexp_bandv(bandv_from_u64v(rest), sub_i32v(i32v_from_u64v(b.field), splat_i32v(127 + 55)));
    const boolv is_defined = and_boolv(isfinite_bandv(x), lt_f32v(splat_f32v(0), abs_f32v(y.hi)));
    return select_bandv(is_defined, select_bandv(is_less, x, copysign_bandv(size, x)),
                        short_bandv(__builtin_nanf("")));
}

AETH_OUTLINE bandv remainder_bandv(bandv x, bandv y)
{
    const bandv rest = fmod_bandv(x, y);
    const boolv opposed = and_boolv(is_ordinary_bandv(rest), xor_boolv(has_sign_bandv(x), has_sign_bandv(y)));
    return copysign_bandv(select_bandv(opposed, add_bandv(rest, y), rest), y);
}

#endif

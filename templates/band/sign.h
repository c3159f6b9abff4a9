/* Signs and selection, as in math/sign.h. copysign and the classes are primitives. */
#ifndef AETH_BAND_SIGN_H
#define AETH_BAND_SIGN_H

#include "band/core.h"

AETH_DEFINE_2(bandv, fdim_bandv, bandv, select_bandv(le_bandv(a, b), short_bandv(0), sub_bandv(a, b)))
AETH_DEFINE_1(bandv, sign_bandv, bandv,
              select_bandv(lt_f32v(splat_f32v(0), abs_f32v(a.hi)), copysign_bandv(short_bandv(1), a),
                           short_bandv(0)))

AETH_INLINE bandv clip_bandv(bandv x, bandv low, bandv high)
{
    return select_bandv(or_boolv(isnan_bandv(low), isnan_bandv(high)), short_bandv(__builtin_nanf("")),
                        lesser_bandv(high, greater_bandv(low, x)));
}

#endif

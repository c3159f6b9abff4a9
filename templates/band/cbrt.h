/* cbrt of bands. Each of Halley's steps triples the bits: three in floats, then one in bands. */
#ifndef AETH_BAND_CBRT_H
#define AETH_BAND_CBRT_H

#include "band/scale.h"

AETH_OUTLINE bandv cbrt_bandv(bandv x)
{
    const i32v third = div_i32v(exponent_of_bandv(x), splat_i32v(3));
    const bandv size = ldexp_bandv(abs_bandv(x), mul_i32v(third, splat_i32v(-3)));
    const f32v two = splat_f32v(2);
    f32v y = splat_f32v(1.26F);
    for (int step = 0; step < 3; step++) {
        const f32v cube = mul_f32v(mul_f32v(y, y), y);
        y = fma_f32v(y, div_f32v(sub_f32v(size.hi, cube), fma_f32v(cube, two, size.hi)), y);
    }
    const bandv near = bandv_from_f32v(y), cube = mul_bandv(square_bandv(near), near);
    const bandv root =
        fma_bandv(near, div_bandv(sub_bandv(size, cube), add_bandv(scale_bandv(cube, two), size)), near);
    return select_bandv(is_ordinary_bandv(x), copysign_bandv(stored_bandv(ldexp_bandv(root, third)), x), x);
}

#endif

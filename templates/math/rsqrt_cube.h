/* rsqrt is x^(-1/2), within 1.5 ULP. rsqrt_cube is x^(-3/2): three roundings, so within 3 ULP. */
#ifndef AETH_MATH_RSQRT_CUBE_H
#define AETH_MATH_RSQRT_CUBE_H

#include "math/generic.h"

#define AETH_CUBE_SCALE_f64 0x1p-512
#define AETH_CUBE_SCALE_f32 0x1p-64F

/* x * sqrt(x) leaves the normal range before the result does, so both sides of
 * the quotient are scaled: by CUBE_SCALE from x = 2 up, and by its inverse below.
 * The two differ in the top exponent bit, which x supplies. */
#define AETH_RSQRT_CUBE(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_DEFINE_1(V, rsqrt_##V, V, div_##V(splat(1), sqrt_##V(a))) \
    AETH_INLINE V cube_scale_##V(V x) \
    { \
        const V below_two = bit_and_##V(from_bits_##V(bit_not_##U(bits_##V(x))), splat(2)); \
        return bit_or_##V(below_two, constant(CUBE_SCALE)); \
    } \
    /* b is the root of a. */ \
    AETH_DEFINE_2(V, cube_divisor_##V, V, mul(mul(a, cube_scale_##V(a)), b)) \
    AETH_DEFINE_1(V, rsqrt_cube_##V, V, div_##V(cube_scale_##V(a), cube_divisor_##V(a, sqrt_##V(a))))
AETH_MATH(AETH_RSQRT_CUBE)

#endif

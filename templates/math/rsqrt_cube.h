/* x^(-3/2).
 *
 * Domain: every input.
 * Error:  three roundings, so at most 3 ULP.
 * Test:   tests/math
 */
#ifndef AETH_MATH_RSQRT_CUBE_H
#define AETH_MATH_RSQRT_CUBE_H

#include "lanes.h"

/* x * sqrt(x) leaves the normal range before the result does, so both sides of
 * the quotient are scaled: by `small` from x = 2 up, and by its inverse below.
 * The two differ in the top exponent bit, which x supplies. */
#define AETH_RSQRT_CUBE(T, B, small)                                                                    \
    AETH_INLINE T##v rsqrt_cube_##T##v(T##v x)                                                          \
    {                                                                                                   \
        const u##B##v below_two =                                                                       \
            bit_and_u##B##v(bit_not_u##B##v(bits_##T##v(x)), splat_u##B##v(bits_##T(2)));               \
        const T##v scale = from_bits_##T##v(bit_or_u##B##v(below_two, splat_u##B##v(bits_##T(small)))); \
        return div_##T##v(scale, mul_##T##v(mul_##T##v(x, scale), sqrt_##T##v(x)));                     \
    }
AETH_RSQRT_CUBE(f64, 64, 0x1p-512)
AETH_RSQRT_CUBE(f32, 32, 0x1p-64F)

#endif

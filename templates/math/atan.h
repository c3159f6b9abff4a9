/* atan and atan2. The point is turned by a multiple of pi/4 until its slope is at most 1/2. */
#ifndef AETH_MATH_ATAN_H
#define AETH_MATH_ATAN_H

#include "math/octant.h"
#include "math/outline.h"
#include "math/sign.h"
#include "math/coefficients/atan.h"

/* Between 1 / LIMIT and LIMIT a quotient's residual is accurate. SHRINK moves the rest towards there. */
#define AETH_ATAN_LIMIT_f64 0x1p900
#define AETH_ATAN_LIMIT_f32 0x1p80F
#define AETH_ATAN_SHRINK_f64 0x1p-100
#define AETH_ATAN_SHRINK_f32 0x1p-45F

#define AETH_ATAN(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    /* The angle in [0, pi] of a point whose coordinates have the magnitudes `small` and `large`. \
     * It is `steep` if y is the large one, and to the left if x_sign is -0. */ \
    AETH_INLINE V point_angle_##V(V small, V large, boolv steep, V x_sign) \
    { \
        const boolv diagonal = lt_##V(large, add(small, small)); \
        const V rise = sub(small, select_##V(diagonal, large, splat(0))); \
        const V##_pair run = pair_sum_##V(large, select_##V(diagonal, small, splat(0))); \
        const V from_vertical = select_##V(diagonal, splat(1), select_##V(steep, splat(0), splat(2))); \
        const V backwards = bit_xor_##V(select_##V(steep, splat(-0.0F), splat(0)), x_sign); \
        const V##_pair slope = pair_quotient_##V(pair_##V(bit_xor_##V(rise, backwards), splat(-0.0F)), run); \
        const V t = slope.high, square = mul(t, t); \
        const V tail = fma(square, fms(t, atan_polynomial_##V(square), slope.low), slope.low); \
        return add_octants_##V(sub(splat(2), bit_xor_##V(from_vertical, x_sign)), t, tail); \
    } \
    AETH_OUTLINE_1(V, atan, T, x) \
    { \
        const V a = lesser_##V(constant(ATAN_LIMIT), abs_##V(x)), one = splat(1); \
        return times_sign_##V( \
            point_angle_##V(lesser_##V(one, a), greater_##V(one, a), lt_##V(one, a), splat(0)), x); \
    } \
    AETH_OUTLINE_2(V, atan2, T, y, x) \
    { \
        const V a = abs_##V(x), b = abs_##V(y); \
        V large = greater_##V(a, b), small = lesser_##V(b, a); /* a NaN reaches one of them */ \
        const boolv tiny = lt_##V(small, splat(1 / AETH_ATAN_LIMIT_##T)), \
                    huge = lt_##V(constant(ATAN_LIMIT), large); \
        if (AETH_RARELY(any_boolv(or_boolv(tiny, huge)))) { \
            const V factor = select_##V(huge, constant(ATAN_SHRINK), \
                                        select_##V(tiny, splat(1 / AETH_ATAN_SHRINK_##T), splat(1))); \
            const boolv limiting = or_boolv(isinf_##V(large), eq_##V(large, splat(0))); \
            const V limit = select_##V(isinf_##V(small), splat(1), mul(small, splat(0))); \
            small = select_##V(limiting, limit, mul(small, factor)); \
            large = select_##V(limiting, splat(1), mul(large, factor)); \
        } \
        return times_sign_##V(point_angle_##V(small, large, lt_##V(a, b), sign_bit_##V(x)), y); \
    }
AETH_MATH(AETH_ATAN)

#endif

/* asinh, acosh and atanh: log1p of an argument that is formed in extra precision. */
#ifndef AETH_MATH_INVERSE_HYPERBOLIC_H
#define AETH_MATH_INVERSE_HYPERBOLIC_H

#include "math/log.h"
#include "math/outline.h"

#define AETH_INVERSE_HYPERBOLIC(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_INLINE V##_pair pair_sqrt_##V(V high, V low) \
    { \
        const V root = sqrt_##V(high), slope = fma(root, splat(2), constant(SMALLEST_NORMAL)); /* never 0 */ \
        return pair_##V(root, div_##V(add(fnma(root, root, high), low), slope)); \
    } \
    /* log1p(sum + extra), or log(2a) where a's square would overflow. */ \
    AETH_INLINE V log_of_root_sum_##V(V a, V##_pair sum, V extra) \
    { \
        const boolv huge = lt_##V(splat(0x1p60F), a); \
        return log1p_extended_##V(select_##V(huge, a, sum.high), select_##V(huge, splat(1), splat(0)), true, \
                                  select_##V(huge, splat(0), add(sum.low, extra))); \
    } \
    /* log(a + sqrt(a^2 + 1)) */ \
    AETH_OUTLINE_1(V, asinh, T, x) \
    { \
        const V a = abs_##V(x); \
        const V##_pair radicand = pair_fma_##V(a, a, splat(1)); /* subtracting 1 is exact or immaterial */ \
        const V##_pair root = pair_sqrt_##V(radicand.high, radicand.low); \
        return times_sign_##V(log_of_root_sum_##V(a, pair_sum_##V(a, sub(root.high, splat(1))), root.low), \
                              x); \
    } \
    /* log(x + sqrt(x^2 - 1)) */ \
    AETH_OUTLINE_1(V, acosh, T, x) \
    { \
        const V##_pair square = pair_product_##V(x, greater_##V(splat(0), x)); /* a negative x gets NaN */ \
        const V##_pair root = pair_sqrt_##V(sub(square.high, splat(1)), square.low); \
        return log_of_root_sum_##V(x, pair_sum_##V(root.high, sub(x, splat(1))), root.low); \
    } \
    /* log1p(2a / (1 - a)) / 2 */ \
    AETH_OUTLINE_1(V, atanh, T, x) \
    { \
        const V a = abs_##V(x); \
        const V##_pair ratio = \
            pair_quotient_##V(pair_##V(add(a, a), splat(-0.0F)), pair_sum_##V(splat(1), neg_##V(a))); \
        return mul(log1p_extended_##V(ratio.high, splat(0), true, ratio.low), \
                   times_sign_##V(splat(0.5F), x)); \
    }
AETH_MATH(AETH_INVERSE_HYPERBOLIC)

#endif

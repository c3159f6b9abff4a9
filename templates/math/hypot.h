/* hypot: the square root of a sum of squares that is rounded only once. */
#ifndef AETH_MATH_HYPOT_H
#define AETH_MATH_HYPOT_H

#include "math/pair.h"
#include "math/sign.h"

/* Between 1 / LIMIT and LIMIT a square and its rounding error are normal. SHRINK brings the rest there. */
#define AETH_HYPOT_LIMIT_f64 0x1p450
#define AETH_HYPOT_LIMIT_f32 0x1p50F
#define AETH_HYPOT_SHRINK_f64 0x1p-700
#define AETH_HYPOT_SHRINK_f32 0x1p-100F

#define AETH_HYPOT(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_INLINE V hypot_ordered_##V(V large, V small) \
    { \
        const V##_pair square = pair_product_##V(large, large), \
                       sum = pair_fma_##V(small, small, square.high); \
        return sqrt_##V(add(sum.high, add(sum.low, square.low))); \
    } \
    AETH_INLINE V hypot_##V(V x, V y) \
    { \
        const V a = abs_##V(x), b = abs_##V(y), floor = splat(1 / AETH_HYPOT_LIMIT_##T); \
        const V large = greater_##V(a, b), small = lesser_##V(b, a); /* a NaN reaches one of them */ \
        const boolv extreme = outside_##V(large, floor, constant(HYPOT_LIMIT)); \
        if (!AETH_RARELY(any_boolv(extreme))) \
            return hypot_ordered_##V(large, small); \
        const V either = \
            select_##V(lt_##V(large, floor), splat(1 / AETH_HYPOT_SHRINK_##T), constant(HYPOT_SHRINK)); \
        const V factor = select_##V(extreme, either, splat(1)); \
        const V length = div_##V(hypot_ordered_##V(mul(large, factor), mul(small, factor)), factor); \
        return select_##V(or_boolv(isinf_##V(x), isinf_##V(y)), constant(INFINITE), length); \
    }
AETH_MATH(AETH_HYPOT)

#endif

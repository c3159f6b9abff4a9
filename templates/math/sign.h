/* Signs, selection and classification. */
#ifndef AETH_MATH_SIGN_H
#define AETH_MATH_SIGN_H

#include "math/generic.h"

#define AETH_SIGN(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_DEFINE_1(boolv, isnan_##V, V, not_boolv(eq_##V(a, a))) \
    AETH_DEFINE_1(boolv, isinf_##V, V, eq_##V(abs_##V(a), constant(INFINITE))) \
    AETH_DEFINE_1(boolv, isfinite_##V, V, lt_##V(abs_##V(a), constant(INFINITE))) \
    AETH_DEFINE_2(V, copysign_##V, V, bit_or_##V(abs_##V(a), sign_bit_##V(b))) \
    AETH_DEFINE_2(V, fdim_##V, V, select_##V(le_##V(a, b), splat(0), sub(a, b))) \
    /* 0 for either zero and for NaN. */ \
    AETH_DEFINE_1(V, sign_##V, V, \
                  select_##V(lt_##V(splat(0), abs_##V(a)), times_sign_##V(splat(1), a), splat(0))) \
    /* NaN if any argument is; `high` if the bounds cross. */ \
    AETH_INLINE V clip_##V(V x, V low, V high) \
    { \
        const boolv bounded = and_boolv(eq_##V(low, low), eq_##V(high, high)); \
        return select_##V(bounded, lesser_##V(high, greater_##V(low, x)), constant(UNDEFINED)); \
    }
AETH_MATH(AETH_SIGN)

#endif

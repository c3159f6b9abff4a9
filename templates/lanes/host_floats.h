/* IEEE scalar arithmetic on a CPU. */
#ifndef AETH_LANES_HOST_FLOATS_H
#define AETH_LANES_HOST_FLOATS_H

#include "lanes/types.h"

#define AETH_HOST_FLOAT(T, B, suffix) \
    AETH_INLINE T hidden_##T(T a) \
    { \
        AETH_HIDE(u##B, "+r", a); \
        return a; \
    } \
    AETH_INLINE T rounded_##T(T a) \
    { \
        AETH_KEEP_ROUNDED(a); \
        return a; \
    } \
    AETH_DEFINE_2(T, add_##T, T, a + b) \
    AETH_DEFINE_2(T, sub_##T, T, a - b) \
    AETH_DEFINE_2(T, mul_##T, T, rounded_##T((a * b))) \
    AETH_DEFINE_2(T, div_##T, T, rounded_##T(a / b)) /* a division by 2 becomes a product */ \
    /* By way of f64, which rounds the same and is never estimated. */ \
    AETH_DEFINE_1(T, sqrt_##T, T, (T)hidden_f64(__builtin_sqrt(hidden_f64(a)))) \
    AETH_DEFINE_3(T, fma_##T, T, \
                  hidden_##T(__builtin_fma##suffix(hidden_##T(a), hidden_##T(b), hidden_##T(c)))) \
    AETH_DEFINE_1(T, neg_##T, T, hidden_##T(-hidden_##T(a))) \
    AETH_DEFINE_1(T, abs_##T, T, hidden_##T(__builtin_fabs##suffix(hidden_##T(a)))) \
    AETH_DEFINE_2(bool, eq_##T, T, hidden_##T(a) == hidden_##T(b)) \
    AETH_DEFINE_2(bool, lt_##T, T, hidden_##T(a) < hidden_##T(b)) \
    AETH_DEFINE_2(bool, le_##T, T, hidden_##T(a) <= hidden_##T(b))
AETH_HOST_FLOAT(f64, 64, )
AETH_HOST_FLOAT(f32, 32, f)

AETH_DEFINE_1(f64, f64_from_f32, f32, (f64)a)
AETH_DEFINE_1(f32, f32_from_f64, f64, (f32)a)

#endif

/* IEEE scalar arithmetic on a CPU. */
#ifndef AETH_LANES_HOST_FLOATS_H
#define AETH_LANES_HOST_FLOATS_H

#include "lanes/types.h"

#define AETH_HOST_FLOAT(T, suffix) \
    AETH_DEFINE_2(T, add_##T, T, a + b) \
    AETH_DEFINE_2(T, sub_##T, T, a - b) \
    AETH_INLINE T mul_##T(T a, T b) \
    { \
        T product = a * b; \
        AETH_KEEP_ROUNDED(product); \
        return product; \
    } \
    AETH_INLINE T div_##T(T a, T b) \
    { \
        AETH_KEEP_ROUNDED(b); /* or a division by 2 becomes a product, and fuses */ \
        return a / b; \
    } \
    AETH_DEFINE_1(T, sqrt_##T, T, __builtin_sqrt##suffix(a)) \
    AETH_DEFINE_3(T, fma_##T, T, __builtin_fma##suffix(a, b, c)) \
    AETH_DEFINE_1(T, neg_##T, T, -a) \
    AETH_DEFINE_1(T, abs_##T, T, __builtin_fabs##suffix(a)) \
    AETH_DEFINE_2(bool, eq_##T, T, a == b) \
    AETH_DEFINE_2(bool, lt_##T, T, a < b) \
    AETH_DEFINE_2(bool, le_##T, T, a <= b)
AETH_HOST_FLOAT(f64, )
AETH_HOST_FLOAT(f32, f)

AETH_DEFINE_1(f64, f64_from_f32, f32, (f64)a)
AETH_DEFINE_1(f32, f32_from_f64, f64, (f32)a)

#endif

/* Lets one text define a function for f64 and f32.
 *
 * A definition is a macro with the parameters
 *     (T, V, U, constant, splat, add, sub, mul, fma, fms, fnma)
 * T is the scalar type, V its lanes and U the unsigned lanes of that width.
 * constant(X) is AETH_X_<T> in every lane. The rest are V's operations.
 */
#ifndef AETH_MATH_GENERIC_H
#define AETH_MATH_GENERIC_H

#include "lanes.h"

#define AETH_NAMED_f64(name) splat_f64v(AETH_##name##_f64)
#define AETH_NAMED_f32(name) splat_f32v(AETH_##name##_f32)
#define AETH_MATH_AS(X, T, V, U) \
    X(T, V, U, AETH_NAMED_##T, splat_##V, add_##V, sub_##V, mul_##V, fma_##V, fms_##V, fnma_##V)
#define AETH_MATH(X) AETH_MATH_AS(X, f64, f64v, u64v) AETH_MATH_AS(X, f32, f32v, u32v)

#define AETH_FRACTION_BITS_f64 52
#define AETH_FRACTION_BITS_f32 23
#define AETH_BIAS_f64 1023
#define AETH_BIAS_f32 127
#define AETH_INF_f64 __builtin_huge_val()
#define AETH_INF_f32 __builtin_huge_valf()

/* Bit operations on floats, by way of U. */
#define AETH_FLOAT_BITS(op, V, U) \
    AETH_DEFINE_2(V, op##_##V, V, from_bits_##V(op##_##U(bits_##V(a), bits_##V(b))))

#define AETH_GENERIC(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_FLOAT_BITS(bit_and, V, U)                                            \
    AETH_FLOAT_BITS(bit_or, V, U)                                             \
    AETH_FLOAT_BITS(bit_xor, V, U)                                            \
    AETH_DEFINE_1(V, sign_bit_##V, V, bit_and_##V(a, splat(-0.0F)))           \
    /* Limits x to [-limit, limit], and keeps a NaN. */                       \
    AETH_INLINE V clamp_##V(V x, V limit)                                     \
    {                                                                         \
        return greater_##V(neg_##V(limit), lesser_##V(limit, x));             \
    }
AETH_MATH(AETH_GENERIC)

#endif

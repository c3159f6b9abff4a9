/* Lets one text define a function for f64 and f32.
 *
 * A definition is a macro with the parameters
 *     (T, V, U, constant, splat, add, sub, mul, fma, fms, fnma)
 * T is the scalar type, V its lanes and U the unsigned lanes of that width.
 * constant(X) is AETH_X_<T> in every lane. The rest are V's operations.
 *
 * A branch on `any` lane only skips work that would change no lane, so a result
 * never depends on its neighbours. Every bound is checked in tests/math.
 */
#ifndef AETH_MATH_GENERIC_H
#define AETH_MATH_GENERIC_H

#include "lanes.h"

#define AETH_NAMED_f64(name) splat_f64v(AETH_##name##_f64)
#define AETH_NAMED_f32(name) splat_f32v(AETH_##name##_f32)
#define AETH_MATH_AS(X, T, V, U) \
    X(T, V, U, AETH_NAMED_##T, splat_##V, add_##V, sub_##V, mul_##V, fma_##V, fms_##V, fnma_##V)
#define AETH_MATH(X) AETH_MATH_AS(X, f64, f64v, u64v) AETH_MATH_AS(X, f32, f32v, u32v)

#define AETH_BITS_f64 64
#define AETH_BITS_f32 32
#define AETH_FRACTION_BITS_f64 52
#define AETH_FRACTION_BITS_f32 23
#define AETH_BIAS_f64 1023
#define AETH_BIAS_f32 127
#define AETH_SMALLEST_NORMAL_f64 0x1p-1022
#define AETH_SMALLEST_NORMAL_f32 0x1p-126F
#define AETH_ALL_WHOLE_f64 0x1p52 /* where floats are 1 apart */
#define AETH_ALL_WHOLE_f32 0x1p23F
#define AETH_INFINITE_f64 __builtin_huge_val()
#define AETH_INFINITE_f32 __builtin_huge_valf()
#define AETH_UNDEFINED_f64 __builtin_nan("")
#define AETH_UNDEFINED_f32 __builtin_nanf("")

/* Integer operations on the bits of floats. */
#define AETH_ON_BITS(name, op, V) AETH_DEFINE_2(V, name##_##V, V, from_bits_##V(op(bits_##V(a), bits_##V(b))))

#define AETH_GENERIC(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_ON_BITS(bit_and, bit_and_##U, V) \
    AETH_ON_BITS(bit_or, bit_or_##U, V) \
    AETH_ON_BITS(bit_xor, bit_xor_##U, V) \
    AETH_ON_BITS(bit_add, add_##U, V) \
    AETH_ON_BITS(bit_sub, sub_##U, V) \
    AETH_DEFINE_1(V, sign_bit_##V, V, bit_and_##V(a, splat(-0.0F))) \
    /* -a where b's sign bit is set. */ \
    AETH_DEFINE_2(V, times_sign_##V, V, bit_xor_##V(a, sign_bit_##V(b))) \
    /* The power of two at or below a normal |a|. */ \
    AETH_DEFINE_1(V, binade_##V, V, bit_and_##V(a, constant(INFINITE))) \
    /* x over the binade of `like`. */ \
    AETH_INLINE V mantissa_##V(V x, V like) \
    { \
        return bit_add_##V(bit_sub_##V(x, binade_##V(like)), splat(1)); \
    } \
    /* 1 / binade(a) */ \
    AETH_DEFINE_1(V, inverse_binade_##V, V, bit_sub_##V(bit_add_##V(splat(1), splat(1)), binade_##V(a))) \
    /* log2(binade(x)) + bias - offset, for a whole offset and a clear sign bit. */ \
    AETH_INLINE V exponent_field_##V(V x, V offset) \
    { \
        const V field = from_bits_##V(shr_##U(bits_##V(x), splat_##U(AETH_FRACTION_BITS_##T))); \
        return sub(bit_or_##V(field, constant(ALL_WHOLE)), add(offset, constant(ALL_WHOLE))); \
    } \
    /* Limits x to [-limit, limit], and keeps a NaN. */ \
    AETH_INLINE V clamp_##V(V x, V limit) \
    { \
        return greater_##V(neg_##V(limit), lesser_##V(limit, x)); \
    } \
    /* Not low <= x < high, for positive bounds, in one comparison. */ \
    AETH_INLINE boolv outside_##V(V x, V low, V high) \
    { \
        return le_##U(bits_##V(bit_sub_##V(high, low)), bits_##V(bit_sub_##V(x, low))); \
    }
AETH_MATH(AETH_GENERIC)

#endif

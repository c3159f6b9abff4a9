/* The primitives on scalars. These define what each operation means. */
#ifndef AETH_LANES_SCALAR_H
#define AETH_LANES_SCALAR_H

#include "lanes/types.h"

#if defined(__CUDACC__)
#include "lanes/cuda_floats.h"
#else
#include "lanes/host_floats.h"
#endif

AETH_DEFINE_2(bool, and_bool, bool, (a && b))
AETH_DEFINE_2(bool, or_bool, bool, a || b)
AETH_DEFINE_2(bool, xor_bool, bool, a != b)
AETH_DEFINE_1(bool, not_bool, bool, !a)

#define AETH_SCALAR_NUMBER(T, B) \
    AETH_INLINE T select_##T(bool condition, T yes, T no) \
    { \
        return condition ? yes : no; \
    }
AETH_EACH_NUMBER(AETH_SCALAR_NUMBER)

#define AETH_REINTERPRET(To, name, From) \
    AETH_INLINE To name(From a) \
    { \
        To result; \
        memcpy(&result, &a, sizeof result); \
        return result; \
    }

/* fms is a*b - c and fnma is c - a*b. lesser and greater give b unless a wins. */
#define AETH_SCALAR_FLOAT(T, B) \
    AETH_DEFINE_3(T, fms_##T, T, fma_##T(a, b, neg_##T(c))) \
    AETH_DEFINE_3(T, fnma_##T, T, fma_##T(neg_##T(a), b, c)) \
    AETH_DEFINE_2(T, lesser_##T, T, lt_##T(a, b) ? a : b) \
    AETH_DEFINE_2(T, greater_##T, T, lt_##T(b, a) ? a : b) \
    AETH_REINTERPRET(u##B, bits_##T, T) \
    AETH_REINTERPRET(T, from_bits_##T, u##B)
AETH_EACH_FLOAT(AETH_SCALAR_FLOAT)

/* Arithmetic wraps. A shift by a negative or oversized count shifts every bit
 * out. div and mod floor, and give 0 for a zero divisor. */
#define AETH_IS_SIGNED(T) ((T) - 1 < 1)
#define AETH_SCALAR_INTEGER(T, B) \
    AETH_DEFINE_2(T, add_##T, T, (T)((u##B)a + (u##B)b)) \
    AETH_DEFINE_2(T, sub_##T, T, (T)((u##B)a - (u##B)b)) \
    AETH_DEFINE_2(T, mul_##T, T, (T)((u##B)a * (u##B)b)) \
    AETH_DEFINE_2(T, bit_and_##T, T, (a & b)) \
    AETH_DEFINE_2(T, bit_or_##T, T, a | b) \
    AETH_DEFINE_2(T, bit_xor_##T, T, a ^ b) \
    AETH_DEFINE_2(T, shl_##T, T, (u##B)b < (B) ? (T)((u##B)a << b) : 0) \
    AETH_DEFINE_2(T, shr_##T, T, (u##B)b < (B) ? a >> b : a >> ((B) - 1) >> 1) \
    AETH_DEFINE_2(bool, eq_##T, T, a == b) \
    AETH_DEFINE_2(bool, lt_##T, T, a < b) \
    AETH_DEFINE_2(bool, le_##T, T, a <= b) \
    AETH_INLINE T div_##T(T a, T b) \
    { \
        if (b == 0 || (AETH_IS_SIGNED(T) && b == (T) - 1)) \
            return mul_##T(a, b); \
        return a / b - (T)(AETH_IS_SIGNED(T) && a % b != 0 && (i##B)(a ^ b) < 0); \
    } \
    AETH_DEFINE_2(T, mod_##T, T, b ? sub_##T(a, mul_##T(div_##T(a, b), b)) : 0)
AETH_EACH_INTEGER(AETH_SCALAR_INTEGER)

#if defined(__clang__) && defined(__aarch64__) && !defined(__CUDACC__)
/* In a vector, clang takes a 64-bit integer to f32 by way of f64, so that cast is kept scalar. */
#define AETH_ROUNDS_TWICE(To, From) ((To)0.5 > 0 && (From)0.5 == 0 && sizeof(To) < sizeof(From))
#define AETH_CAST(To, From, a) (AETH_ROUNDS_TWICE(To, From) ? (To)rounded_f32((f32)(a)) : (To)(a))
#else
#define AETH_CAST(To, From, a) ((To)(a))
#endif
#define AETH_SCALAR_CAST(To, ToBits, From, FromBits) \
    AETH_DEFINE_1(To, To##_from_##From, From, AETH_CAST(To, From, a))
#define AETH_SCALAR_CASTS(T, B) AETH_CASTS_FROM_INTEGERS(AETH_SCALAR_CAST, T, B)
AETH_EACH_NUMBER(AETH_SCALAR_CASTS)

/* The one exception to "defined for every input": the result must fit. */
#define AETH_SCALAR_TRUNCATION(To, ToBits, From, FromBits) AETH_DEFINE_1(To, To##_within_##From, From, (To)a)
AETH_EACH_TRUNCATION(AETH_SCALAR_TRUNCATION)

#endif

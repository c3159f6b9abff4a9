/* Powers of two, with the exponent given as `eighths` = k + EIGHTHS.
 *
 * That sum rounds k to a multiple of 1/8 and leaves 8k in the low bits, with twice
 * the exponent bias on top. AVX-512 scales by the float, the others by the bits.
 *
 * scale(y, eighths) is y * 2^floor(k), rounded once, subnormals and overflow included.
 * Domain: |k| <= 2 * (bias - 1), with y * 2^(k/2) exact; or a NaN y.
 */
#ifndef AETH_MATH_SCALE_H
#define AETH_MATH_SCALE_H

#include "math/generic.h"

#define AETH_EIGHTHS_f64 (0x1.8p49 + 2 * AETH_BIAS_f64)
#define AETH_EIGHTHS_f32 (0x1.8p20F + 2 * AETH_BIAS_f32)

#define AETH_POWER_OF_TWO(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    /* floor(k) + 2 * bias in the sign and exponent fields, above the bits of k's fraction. */ \
    AETH_INLINE V eighths_as_exponent_##V(V eighths) \
    { \
        return from_bits_##V(shl_##U(bits_##V(eighths), splat_##U(AETH_FRACTION_BITS_##T - 3))); \
    } \
    /* 2^floor(k) and 2^-floor(k), which must be normal. */ \
    AETH_DEFINE_1(V, power_of_two_##V, V, binade_##V(bit_sub_##V(eighths_as_exponent_##V(a), splat(1)))) \
    AETH_DEFINE_1(V, inverse_power_of_two_##V, V, inverse_binade_##V(power_of_two_##V(a)))
AETH_MATH(AETH_POWER_OF_TWO)

#if defined(AETH_TARGET_AVX512)

#define AETH_SCALE(T, B, instruction) \
    AETH_INLINE T##v scale_##T##v(T##v a, T##v eighths) \
    { \
        const T##v b = sub_##T##v(eighths, splat_##T##v(AETH_EIGHTHS_##T)); \
        return AETH_BUILD(T, B, AETH_CALL_2, instruction); \
    }
AETH_SCALE(f64, 64, _mm512_scalef_pd)
AETH_SCALE(f32, 32, _mm512_scalef_ps)

#else

#define AETH_SCALE(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_INLINE V scale_##V(V y, V eighths) \
    { \
        const V whole = eighths_as_exponent_##V(eighths); \
        const V half = binade_##V(from_bits_##V(shr_##U(bits_##V(whole), splat_##U(1)))); \
        return mul(mul(y, half), binade_##V(bit_sub_##V(whole, half))); \
    }
AETH_MATH(AETH_SCALE)

#endif
#endif

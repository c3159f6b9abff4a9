/* scale(y, k + EIGHTHS) is y * 2^floor(k), rounded once, subnormals and overflow included.
 *
 * Adding EIGHTHS rounds k to a multiple of 1/8 and leaves 8k in the low bits, with
 * twice the exponent bias on top. AVX-512 scales by the float, the others by the bits.
 *
 * Domain: |k| <= 2 * (bias - 1), with y * 2^(k/2) normal or zero; or a NaN y.
 */
#ifndef AETH_MATH_SCALE_H
#define AETH_MATH_SCALE_H

#include "math/generic.h"

#define AETH_EIGHTHS_f64 (0x1.8p49 + 2 * AETH_BIAS_f64)
#define AETH_EIGHTHS_f32 (0x1.8p20F + 2 * AETH_BIAS_f32)

#if defined(AETH_TARGET_AVX512)

#define AETH_SCALE(T, B, instruction)                                       \
    AETH_INLINE T##v scale_##T##v(T##v a, T##v eighths)                     \
    {                                                                       \
        const T##v b = sub_##T##v(eighths, splat_##T##v(AETH_EIGHTHS_##T)); \
        return AETH_BUILD(T, B, AETH_CALL_2, instruction);                  \
    }
AETH_SCALE(f64, 64, _mm512_scalef_pd)
AETH_SCALE(f32, 32, _mm512_scalef_ps)

#else

#define AETH_SCALE(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma)                \
    AETH_INLINE V scale_##V(V y, V eighths)                                                \
    {                                                                                      \
        const U exponent = bits_##V(constant(INF));                                        \
        const U whole = shl_##U(bits_##V(eighths), splat_##U(AETH_FRACTION_BITS_##T - 3)); \
        const U half = bit_and_##U(shr_##U(whole, splat_##U(1)), exponent);                \
        const U rest = bit_and_##U(sub_##U(whole, half), exponent);                        \
        return mul(mul(y, from_bits_##V(half)), from_bits_##V(rest));                      \
    }
AETH_MATH(AETH_SCALE)

#endif
#endif

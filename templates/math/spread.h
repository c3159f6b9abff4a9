/* For loops that wait on the divider. sqrt_spread gives the bits of sqrt, but computes every second register
 * on the FMA units. That pays only for f64 on AVX-512, in a loop whose stages run ahead of each other;
 * elsewhere it is the plain root. Quotients stay on the divider, which is as fast as their FMA form.
 *
 * Needs: round-to-nearest.
 * Test:  tests/groups/test_spread.c
 */
#ifndef AETH_MATH_SPREAD_H
#define AETH_MATH_SPREAD_H

#include "lanes.h"

#define AETH_UNSPREAD(T) \
    AETH_DEFINE_1(T##v, sqrt_spread_##T##v, T##v, sqrt_##T##v(a)) \
    AETH_INLINE T##v ahead_##T##v(AETH_UNUSED T##v early, T##v now) \
    { \
        return now; \
    }
AETH_UNSPREAD(f32)

#if !defined(AETH_TARGET_AVX512)
AETH_UNSPREAD(f64)
#else

/* One value, as computed in an earlier iteration and in this one. The C compiler drops the other. */
AETH_INLINE f64v ahead_f64v(f64v early, AETH_UNUSED f64v now)
{
    return early;
}

AETH_INLINE f64r stepped_f64r(f64r a, i64 steps)
{
    return (f64r)((u64r)a + (u64)steps);
}

/* The instruction set guarantees y = (1 + d) / sqrt(x) with |d| < 2^-14, so |e| is below 1.001 * 2^-13. Three
 * terms of (1 - e)^(-1/2) leave `near` within 2^-40.6, and a Newton step that divides by way of y within
 * 2^-54.6: less than half an ULP. So the rounded root is that step rounded down, or the next float. It is the
 * next if x exceeds the square of their mean, which is their product plus ULP^2 / 4; x and the product are
 * multiples of ULP^2. */
AETH_INLINE f64r sqrt_by_fma(f64r x)
{
    const f64r y = _mm512_rsqrt14_pd(x), rough = mul_f64r(x, y), e = fnma_f64r(rough, y, _mm512_set1_pd(1));
    const f64r series = fma_f64r(e, _mm512_set1_pd(0.375), _mm512_set1_pd(0.5));
    const f64r near = fma_f64r(mul_f64r(rough, e), series, rough), half_y = stepped_f64r(y, -((i64)1 << 52));
    const f64r below = _mm512_fmadd_round_pd(fnma_f64r(near, near, x), half_y, near,
                                             _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
    return (f64r)((u64r)below + ((u64r)fms_f64r(below, stepped_f64r(below, 1), x) >> 63));
}

/* Bit 62 of the sum is set for magnitudes in [2^-511, 2^513), where nothing above overflows or underflows.
 * A negative x gives NaN either way. */
#define AETH_MARK_MODERATE(w, x) (moderate &= (w) % 2 ? (u64r)(x).r[w] + ((u64)512 << 52) : moderate)
#define AETH_SPREAD_ROOT(w, x) ((w) % 2 ? sqrt_by_fma((x).r[w]) : sqrt_f64r((x).r[w]))
AETH_INLINE f64v sqrt_spread_f64v(f64v x)
{
    u64r moderate = (u64r){0} + ((u64)1 << 62);
    (void)(AETH_WAYS_64(AETH_MARK_MODERATE, x));
    if (AETH_RARELY(_mm512_testn_epi64_mask((__m512i)moderate, (__m512i)moderate)))
        return sqrt_f64v(x);
    return AETH_BUILD(f64, 64, AETH_SPREAD_ROOT, x);
}

#endif

#endif

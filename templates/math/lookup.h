/* lookup(table, index) reads a constant table of eight floats at the index's low
 * three bits. Eight entries are few enough to keep in registers. */
#ifndef AETH_MATH_LOOKUP_H
#define AETH_MATH_LOOKUP_H

#include "lanes.h"

#if defined(AETH_TARGET_SINGLE)

#define AETH_LOOKUP(T, B) \
    AETH_INLINE T##v lookup_##T##v(const T table[8], u##B##v index) \
    { \
        return table[index & 7]; \
    }

#else

#if defined(AETH_TARGET_AVX512)
AETH_INLINE f64r lookup_f64r(const f64 table[8], u64r index)
{
    return _mm512_permutexvar_pd((__m512i)index, _mm512_loadu_pd(table));
}

AETH_INLINE f32r lookup_f32r(const f32 table[8], u32r index)
{
    return _mm512_permutexvar_ps((__m512i)index, _mm512_broadcast_f32x8(_mm256_loadu_ps(table)));
}
#elif defined(AETH_TARGET_NEON)
/* Two loads, where a table in registers would take four of them. */
AETH_INLINE f64r lookup_f64r(const f64 table[8], u64r index)
{
    return (f64r){table[index[0] & 7], table[index[1] & 7]};
}

/* The instruction picks bytes, so each index becomes the numbers of four. */
AETH_INLINE f32r lookup_f32r(const f32 table[8], u32r index)
{
    const uint8x16x2_t bytes = {{(uint8x16_t)vld1q_f32(table), (uint8x16_t)vld1q_f32(table + 4)}};
    return (f32r)vqtbl2q_u8(bytes, (uint8x16_t)((index & 7) * 0x04040404 + 0x03020100));
}
#else
AETH_INLINE f32r lookup_f32r(const f32 table[8], u32r index)
{
    return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), (__m256i)index);
}

/* Only 32-bit elements can be permuted by a variable, so each half of the entries
 * is a table of its own. The compiler folds their construction. */
AETH_INLINE f64r lookup_f64r(const f64 table[8], u64r index)
{
#define AETH_WORD(entry, shift) (u32)(bits_f64(table[entry]) >> (shift))
    const u32r low = {AETH_FIRST_8(AETH_WORD, 0)}, high = {AETH_FIRST_8(AETH_WORD, 32)};
    const __m256i both = _mm256_shuffle_epi32((__m256i)index, 0xa0);
    return (f64r)_mm256_blend_epi32(_mm256_permutevar8x32_epi32((__m256i)low, both),
                                    _mm256_permutevar8x32_epi32((__m256i)high, both), 0xaa);
}
#endif

#define AETH_LOOKUP_WAY(w, T) lookup_##T##r(table, index.r[w])
#define AETH_LOOKUP(T, B) \
    AETH_INLINE T##v lookup_##T##v(const T table[8], u##B##v index) \
    { \
        return AETH_BUILD(T, B, AETH_LOOKUP_WAY, T); \
    }

#endif
AETH_EACH_FLOAT(AETH_LOOKUP)

#endif

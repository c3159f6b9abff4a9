/* What AVX2 registers need beyond C's vector operators. */
#ifndef AETH_LANES_AVX2_H
#define AETH_LANES_AVX2_H

#include "lanes/x86.h"

/* Each element is all ones or all zeros. */
typedef i64r mask64r;
typedef i32r mask32r;

AETH_DEFINE_2(u32r, join_halves, u32h, (u32r)_mm256_set_m128i((__m128i)b, (__m128i)a))
AETH_DEFINE_1(u32h, low_half, u32r, (u32h)_mm256_castsi256_si128((__m256i)a))
AETH_DEFINE_1(u32h, high_half, u32r, (u32h)_mm256_extracti128_si256((__m256i)a, 1))
AETH_DEFINE_1(mask64r, low_mask, mask32r, (mask64r)_mm256_cvtepi32_epi64((__m128i)low_half((u32r)a)))
AETH_DEFINE_1(mask64r, high_mask, mask32r, (mask64r)_mm256_cvtepi32_epi64((__m128i)high_half((u32r)a)))
AETH_DEFINE_2(mask32r, join_masks, mask64r,
              (mask32r)_mm256_permute4x64_epi64(_mm256_packs_epi32((__m256i)a, (__m256i)b), 0xd8))

/* Masked moves are slow, so only the tail uses them. */
#define AETH_AVX2_WIDTH(B, Element, Floats, suffix) \
    AETH_DEFINE_1(mask##B##r, splat_mask##B##r, bool, (mask##B##r){0} - (i##B)a) \
    AETH_DEFINE_1(bool, any_mask##B##r, mask##B##r, _mm256_movemask_##suffix((Floats)a) != 0) \
    AETH_DEFINE_1(mask##B##r, not_mask##B##r, mask##B##r, ~a) \
    AETH_DEFINE_1(u64, bits_of_mask##B##r, mask##B##r, (u64)_mm256_movemask_##suffix((Floats)a)) \
    AETH_INLINE void write_packed_##B##r(void *to, u##B##r value, mask##B##r mask) \
    { \
        const u64 bits = bits_of_mask##B##r(mask); \
        char *next = (char *)to; \
        _Pragma("GCC unroll 8") for (int k = 0; k < 256 / (B); k++) \
        { \
            const u##B element = value[k]; \
            memcpy(next, &element, sizeof element); \
            next += (bits >> k & 1) * sizeof element; \
        } \
    } \
    AETH_INLINE u##B##r read_##B##r(const void *from, mask##B##r mask, bool full) \
    { \
        if (AETH_RARELY(!full)) \
            return (u##B##r)_mm256_maskload_epi##B((const Element *)from, (__m256i)mask); \
        return (u##B##r)_mm256_loadu_si256((const __m256i_u *)from); \
    } \
    AETH_INLINE void write_##B##r(void *to, u##B##r value, mask##B##r mask, bool full) \
    { \
        if (AETH_RARELY(!full)) \
            _mm256_maskstore_epi##B((Element *)to, (__m256i)mask, (__m256i)value); \
        else \
            _mm256_storeu_si256((__m256i_u *)to, (__m256i)value); \
    }
AETH_AVX2_WIDTH(64, long long, __m256d, pd)
AETH_AVX2_WIDTH(32, int, __m256, ps)

AETH_DEFINE_1(u32r, as_low_half, u32h, (u32r)_mm256_zextsi128_si256((__m128i)a))

AETH_INLINE u32h read_half(const void *from, mask64r mask, bool full)
{
    if (AETH_RARELY(!full))
        return (u32h)_mm_maskload_epi32((const int *)from, (__m128i)low_half((u32r)join_masks(mask, mask)));
    return (u32h)_mm_loadu_si128((const __m128i_u *)from);
}

AETH_INLINE void write_half(void *to, u32h value, mask64r mask, bool full)
{
    if (AETH_RARELY(!full))
        _mm_maskstore_epi32((int *)to, (__m128i)low_half((u32r)join_masks(mask, mask)), (__m128i)value);
    else
        _mm_storeu_si128((__m128i_u *)to, (__m128i)value);
}

AETH_INLINE void write_around_half(void *to, u32h value)
{
    _mm_stream_si128((__m128i *)to, (__m128i)value);
}

/* gcc would first compare the mask with zero. */
#define AETH_AVX2_BLEND(B, suffix) \
    AETH_INLINE u##B##r blend_##B##r(mask##B##r mask, u##B##r yes, u##B##r no) \
    { \
        if (__builtin_constant_p(mask[0] & mask[256 / (B) - 1])) \
            return (yes & (u##B##r)mask) | (no & ~(u##B##r)mask); \
        __asm__("vblendv" #suffix " {%3, %2, %1, %0|%0, %1, %2, %3}" \
                : "=x"(no) \
                : "x"(no), "x"(yes), "x"(mask)); \
        return no; \
    }
AETH_AVX2_BLEND(64, pd)
AETH_AVX2_BLEND(32, ps)

#define AETH_AVX2_NUMBER(T, B) \
    AETH_DEFINE_2(mask##B##r, eq_##T##r, T##r, (mask##B##r)(hidden_##T##r(a) == hidden_##T##r(b))) \
    AETH_DEFINE_2(mask##B##r, lt_##T##r, T##r, (mask##B##r)(hidden_##T##r(a) < hidden_##T##r(b))) \
    AETH_DEFINE_2(mask##B##r, le_##T##r, T##r, (mask##B##r)(hidden_##T##r(a) <= hidden_##T##r(b))) \
    AETH_INLINE T##r select_##T##r(mask##B##r mask, T##r yes, T##r no) \
    { \
        return (T##r)blend_##B##r(mask, (u##B##r)yes, (u##B##r)no); \
    }
AETH_EACH_NUMBER(AETH_AVX2_NUMBER)

/* There is no 64-bit arithmetic shift: complement negative elements around a logical one. */
AETH_DEFINE_2(i64r, shr_i64r, i64r, (i64r)shr_u64r((u64r)(a ^ (i64r)(a < 0)), (u64r)b) ^ (i64r)(a < 0))

/* Nor is there a 64-bit product. For a large constant, gcc would make a long chain of shifts and sums. */
AETH_INLINE u64r product_64r(u64r a, u64r b)
{
    if (__builtin_constant_p(b[0] < 16) && b[0] < 16)
        return a * b;
    const u64r across = (u64r)_mm256_mul_epu32((__m256i)(a >> 32), (__m256i)b) +
                        (u64r)_mm256_mul_epu32((__m256i)a, (__m256i)(b >> 32));
    return (u64r)_mm256_mul_epu32((__m256i)a, (__m256i)b) + (across << 32);
}

AETH_DEFINE_1(u32h, low_words, u64r,
              low_half((u32r)_mm256_permutevar8x32_epi32((__m256i)a,
                                                         _mm256_setr_epi32(0, 2, 4, 6, 0, 2, 4, 6))))

/* Nor is there a conversion from 64 bits. Each half goes into the low bits of a double, exactly, and their
 * sum rounds once. `flip` makes a signed high half unsigned. */
AETH_INLINE f64r f64r_from_halves(u64r a, u64 flip)
{
    const f64r low = (f64r)_mm256_blend_epi32((__m256i)a, (__m256i)_mm256_set1_pd(0x1p52), 0xaa);
    f64r high = (f64r)(a >> 32 ^ (0x4530000000000000U | flip)) - (0x1p84 + 0x1p52 + (flip ? 0x1p63 : 0));
    AETH_KEEP_ROUNDED(high);
    return high + low;
}

/* a[0], b[0], c[0], d[0], a[1], ... */
AETH_INLINE void write_interleaved_64r(void *to, u64r a, u64r b, u64r c, u64r d)
{
    const __m256i ab_even = _mm256_unpacklo_epi64((__m256i)a, (__m256i)b),
                  ab_odd = _mm256_unpackhi_epi64((__m256i)a, (__m256i)b);
    const __m256i cd_even = _mm256_unpacklo_epi64((__m256i)c, (__m256i)d),
                  cd_odd = _mm256_unpackhi_epi64((__m256i)c, (__m256i)d);
    _mm256_storeu_si256((__m256i_u *)to, _mm256_permute2x128_si256(ab_even, cd_even, 0x20));
    _mm256_storeu_si256((__m256i_u *)to + 1, _mm256_permute2x128_si256(ab_odd, cd_odd, 0x20));
    _mm256_storeu_si256((__m256i_u *)to + 2, _mm256_permute2x128_si256(ab_even, cd_even, 0x31));
    _mm256_storeu_si256((__m256i_u *)to + 3, _mm256_permute2x128_si256(ab_odd, cd_odd, 0x31));
}

/* The reverse, from the groups of four elements that `at` numbers. */
AETH_INLINE void read_interleaved_64r(u64r parts[4], const f64 *base, const i64 at[])
{
#define AETH_TWO_PAIRS(k, part) \
    (__m256i) _mm256_loadu2_m128d(base + 4 * at[(k) + 2] + (part), base + 4 * at[k] + (part))
    parts[0] = (u64r)_mm256_unpacklo_epi64(AETH_TWO_PAIRS(0, 0), AETH_TWO_PAIRS(1, 0));
    parts[1] = (u64r)_mm256_unpackhi_epi64(AETH_TWO_PAIRS(0, 0), AETH_TWO_PAIRS(1, 0));
    parts[2] = (u64r)_mm256_unpacklo_epi64(AETH_TWO_PAIRS(0, 2), AETH_TWO_PAIRS(1, 2));
    parts[3] = (u64r)_mm256_unpackhi_epi64(AETH_TWO_PAIRS(0, 2), AETH_TWO_PAIRS(1, 2));
}

AETH_INLINE void write_around_register(void *to, u64r value)
{
    _mm256_stream_si256((__m256i *)to, (__m256i)value);
}

#endif

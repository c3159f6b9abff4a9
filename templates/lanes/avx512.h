/* What AVX-512 registers need beyond C's vector operators. */
#ifndef AETH_LANES_AVX512_H
#define AETH_LANES_AVX512_H

#include "lanes/x86.h"

/* One bit for each 64-bit or 32-bit element of a register. */
typedef __mmask8 mask64r;
typedef __mmask16 mask32r;

AETH_DEFINE_2(mask32r, join_masks, mask64r, _mm512_kunpackb(b, a))
AETH_DEFINE_1(mask64r, low_mask, mask32r, (mask64r)a)
AETH_DEFINE_1(mask64r, high_mask, mask32r, (mask64r)_kshiftri_mask16(a, 8))
AETH_DEFINE_2(u32r, join_halves, u32h,
              (u32r)_mm512_inserti64x4(_mm512_castsi256_si512((__m256i)a), (__m256i)b, 1))
AETH_DEFINE_1(u32h, low_half, u32r, (u32h)_mm512_castsi512_si256((__m512i)a))
AETH_DEFINE_1(u32h, high_half, u32r, (u32h)_mm512_extracti64x4_epi64((__m512i)a, 1))

#define AETH_AVX512_WIDTH(B) \
    AETH_DEFINE_1(mask##B##r, splat_mask##B##r, bool, (mask##B##r)(0 - (int)a)) \
    AETH_DEFINE_1(bool, any_mask##B##r, mask##B##r, a != 0) \
    AETH_DEFINE_1(mask##B##r, not_mask##B##r, mask##B##r, (mask##B##r) ~a) \
    AETH_DEFINE_1(u64, bits_of_mask##B##r, mask##B##r, a) \
    AETH_INLINE void write_packed_##B##r(void *to, u##B##r value, mask##B##r mask) \
    { \
        _mm512_storeu_si512(to, _mm512_mask_compress_epi##B((__m512i)value, mask, (__m512i)value)); \
    } \
    AETH_INLINE u##B##r read_##B##r(const void *from, mask##B##r mask, bool full) \
    { \
        (void)full; \
        return (u##B##r)_mm512_maskz_loadu_epi##B(mask, from); \
    } \
    AETH_INLINE void write_##B##r(void *to, u##B##r value, mask##B##r mask, bool full) \
    { \
        (void)full; \
        _mm512_mask_storeu_epi##B(to, mask, (__m512i)value); \
    }
AETH_AVX512_WIDTH(64)
AETH_AVX512_WIDTH(32)

AETH_DEFINE_1(u32r, as_low_half, u32h, (u32r)_mm512_zextsi256_si512((__m256i)a))

AETH_INLINE u32h read_half(const void *from, mask64r mask, AETH_UNUSED bool full)
{
    return (u32h)_mm256_maskz_loadu_epi32(mask, from);
}

AETH_INLINE void write_half(void *to, u32h value, mask64r mask, AETH_UNUSED bool full)
{
    _mm256_mask_storeu_epi32(to, mask, (__m256i)value);
}

AETH_INLINE void write_around_half(void *to, u32h value)
{
    _mm256_stream_si256((__m256i *)to, (__m256i)value);
}

/* Clang would mark the comparing intrinsics as fast-math; gcc makes poor code of the operators. */
#if defined(__clang__)
#define AETH_COMPARE(T, B, op, ...) _mm512_movepi##B##_mask((__m512i)(hidden_##T##r(a) op hidden_##T##r(b)))
#else
#define AETH_COMPARE(T, B, op, Native, suffix, test) _mm512_cmp_##suffix##_mask((Native)a, (Native)b, test)
#endif

#define AETH_AVX512_NUMBER(T, B, Native, suffix, EQ, LT, LE) \
    AETH_DEFINE_2(mask##B##r, eq_##T##r, T##r, AETH_COMPARE(T, B, ==, Native, suffix, EQ)) \
    AETH_DEFINE_2(mask##B##r, lt_##T##r, T##r, AETH_COMPARE(T, B, <, Native, suffix, LT)) \
    AETH_DEFINE_2(mask##B##r, le_##T##r, T##r, AETH_COMPARE(T, B, <=, Native, suffix, LE)) \
    AETH_INLINE T##r select_##T##r(mask##B##r mask, T##r yes, T##r no) \
    { \
        return (T##r)_mm512_mask_mov_epi##B((__m512i)no, mask, (__m512i)yes); \
    }
AETH_AVX512_NUMBER(f64, 64, __m512d, pd, _CMP_EQ_OQ, _CMP_LT_OQ, _CMP_LE_OQ)
AETH_AVX512_NUMBER(f32, 32, __m512, ps, _CMP_EQ_OQ, _CMP_LT_OQ, _CMP_LE_OQ)
AETH_AVX512_NUMBER(i64, 64, __m512i, epi64, _MM_CMPINT_EQ, _MM_CMPINT_LT, _MM_CMPINT_LE)
AETH_AVX512_NUMBER(u64, 64, __m512i, epu64, _MM_CMPINT_EQ, _MM_CMPINT_LT, _MM_CMPINT_LE)
AETH_AVX512_NUMBER(i32, 32, __m512i, epi32, _MM_CMPINT_EQ, _MM_CMPINT_LT, _MM_CMPINT_LE)
AETH_AVX512_NUMBER(u32, 32, __m512i, epu32, _MM_CMPINT_EQ, _MM_CMPINT_LT, _MM_CMPINT_LE)

AETH_DEFINE_2(i64r, shr_i64r, i64r, (i64r)_mm512_srav_epi64((__m512i)a, (__m512i)b))

/* a[0], b[0], c[0], d[0], a[1], ... */
AETH_INLINE void write_interleaved_64r(void *to, u64r a, u64r b, u64r c, u64r d)
{
    const __m512i first = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11),
                  second = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
    const __m512i even = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11),
                  odd = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
    const __m512i ab_first = _mm512_permutex2var_epi64((__m512i)a, first, (__m512i)b);
    const __m512i ab_second = _mm512_permutex2var_epi64((__m512i)a, second, (__m512i)b);
    const __m512i cd_first = _mm512_permutex2var_epi64((__m512i)c, first, (__m512i)d);
    const __m512i cd_second = _mm512_permutex2var_epi64((__m512i)c, second, (__m512i)d);
    _mm512_storeu_si512((__m512i *)to, _mm512_permutex2var_epi64(ab_first, even, cd_first));
    _mm512_storeu_si512((__m512i *)to + 1, _mm512_permutex2var_epi64(ab_first, odd, cd_first));
    _mm512_storeu_si512((__m512i *)to + 2, _mm512_permutex2var_epi64(ab_second, even, cd_second));
    _mm512_storeu_si512((__m512i *)to + 3, _mm512_permutex2var_epi64(ab_second, odd, cd_second));
}

/* The reverse, from the groups of four elements that `at` numbers. */
AETH_INLINE void read_interleaved_64r(u64r parts[4], const f64 *base, const i64 at[])
{
#define AETH_TWO_QUADS(k) \
    _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(base + 4 * at[k])), \
                       _mm256_loadu_pd(base + 4 * at[(k) + 2]), 1)
    const __m512i a = (__m512i)AETH_TWO_QUADS(0), b = (__m512i)AETH_TWO_QUADS(1),
                  c = (__m512i)AETH_TWO_QUADS(4), d = (__m512i)AETH_TWO_QUADS(5);
    const __m512i even_first = _mm512_unpacklo_epi64(a, b), odd_first = _mm512_unpackhi_epi64(a, b);
    const __m512i even_second = _mm512_unpacklo_epi64(c, d), odd_second = _mm512_unpackhi_epi64(c, d);
    parts[0] = (u64r)_mm512_shuffle_i64x2(even_first, even_second, 0x88);
    parts[1] = (u64r)_mm512_shuffle_i64x2(odd_first, odd_second, 0x88);
    parts[2] = (u64r)_mm512_shuffle_i64x2(even_first, even_second, 0xdd);
    parts[3] = (u64r)_mm512_shuffle_i64x2(odd_first, odd_second, 0xdd);
}

AETH_INLINE void write_around_register(void *to, u64r value)
{
    _mm512_stream_si512((__m512i *)to, (__m512i)value);
}

#endif

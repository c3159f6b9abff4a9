/* AVX-512 for a CPU that has only AVX2: SIMDe, and the intrinsics that it lacks or gets wrong.
 *
 *     cc @tests/platforms/avx512/flags -include tests/platforms/avx512/emulation.h ...
 */
#ifndef AVX512_EMULATION_H
#define AVX512_EMULATION_H
#pragma GCC system_header

#include <immintrin.h>
#include <string.h>
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_DISABLE_OPENMP
#include <simde/simde-common.h>
#undef SIMDE_FUNCTION_ATTRIBUTES
#define SIMDE_FUNCTION_ATTRIBUTES static inline /* forced inlining compiles slowly */
#include <simde/x86/avx512.h>

/* Tells a program that this unit's AVX-512 kernels run on AVX2. */
__attribute__((weak)) const int avx512_is_emulated = 1;

#define EMULATED_VECTOR(T, name, count) \
    typedef T emulated_##name __attribute__((vector_size(sizeof(T) * (count))));
EMULATED_VECTOR(double, pd, 8)
EMULATED_VECTOR(float, ps, 16)
EMULATED_VECTOR(int64_t, epi64, 8)
EMULATED_VECTOR(uint64_t, epu64, 8)
EMULATED_VECTOR(int32_t, epi32, 16)
EMULATED_VECTOR(uint32_t, epu32, 16)

/* A function whose result, of type Result, has `element` in place k. */
#define EMULATE(Result, name, parameters, element) \
    static __attribute__((unused, noinline)) Result emulated_##name parameters \
    { \
        Result result; \
        for (unsigned k = 0; k < sizeof result / sizeof result[0]; k++) \
            result[k] = (element); \
        return result; \
    }

#define EMULATE_COMPARISON(suffix, Mask) \
    static __attribute__((unused, noinline)) Mask emulated_cmp_##suffix(emulated_##suffix a, \
                                                                        emulated_##suffix b, int test) \
    { \
        Mask mask = 0; \
        for (unsigned k = 0; k < 8 * sizeof mask; k++) { \
            const int outcomes[] = {a[k] == b[k], a[k] < b[k], a[k] <= b[k], 0}; \
            mask |= (outcomes[test & 3] ^ test >> 2) << k; \
        } \
        return mask; \
    }
EMULATE_COMPARISON(epi64, __mmask8)
EMULATE_COMPARISON(epu64, __mmask8)
EMULATE_COMPARISON(epi32, __mmask16)
EMULATE_COMPARISON(epu32, __mmask16)

/* Memory that the mask leaves out is not touched. */
#define EMULATE_WIDTH(B, Mask) \
    typedef int##B##_t __attribute__((aligned(1), may_alias)) emulated_any##B; \
    EMULATE(emulated_epi##B, load##B, (emulated_epi##B other, Mask mask, const void *from), \
            mask >> k & 1 ? ((const emulated_any##B *)from)[k] : other[k]) \
    EMULATE(emulated_epi##B, shift##B, (emulated_epi##B a, emulated_epu##B b), \
            a[k] >> (b[k] < B ? b[k] : B - 1)) \
    static __attribute__((unused, noinline)) void emulated_store##B(void *to, Mask mask, emulated_epi##B a) \
    { \
        for (int k = 0; k < 512 / B; k++) \
            if (mask >> k & 1) \
                ((emulated_any##B *)to)[k] = a[k]; \
    }
EMULATE_WIDTH(64, __mmask8)
EMULATE_WIDTH(32, __mmask16)

static inline void emulated_stream(__m512i *to, __m512i a)
{
    if ((uintptr_t)to % 64)
        __builtin_trap();
    memcpy(to, &a, sizeof a);
}

/* A long double holds every product that matters exactly, so the result is rounded once. */
static inline long double emulated_scale(long double a, double b)
{
    return a * (isfinite(b) ? ldexpl(1, (int)fmax(-9999, fmin(floor(b), 9999))) : exp2(b));
}

static inline double emulated_rounded_fma(double a, double b, double c, int rounding)
{
    const unsigned saved = _mm_getcsr(), wanted = (saved & ~_MM_ROUND_MASK) | (rounding & 3) << 13;
    __asm__("ldmxcsr %3\n\tvfmadd213sd %2, %1, %0\n\tldmxcsr %4"
            : "+x"(a)
            : "x"(b), "x"(c), "m"(wanted), "m"(saved));
    return a;
}

/* As inexact as the instruction may be, and to either side. */
static inline double emulated_rough_rsqrt(double a)
{
    uint64_t bits;
    memcpy(&bits, &a, sizeof bits);
    return (1 + (__builtin_parityll(bits) ? 0x1.fffp-15 : -0x1.fffp-15)) / sqrt(a);
}

static inline double emulated_round(double a, int control)
{
    if (control >> 4)
        __builtin_trap();
    return (double[]){nearbyint(a), floor(a), ceil(a), trunc(a)}[control & 3];
}

EMULATE(__m512d, roundscale_pd, (__m512d a, int control), emulated_round(a[k], control))
EMULATE(__m512, roundscale_ps, (__m512 a, int control), emulated_round(a[k], control))
EMULATE(__m512d, scalef_pd, (__m512d a, __m512d b), emulated_scale(a[k], b[k]))
EMULATE(__m512, scalef_ps, (__m512 a, __m512 b), emulated_scale(a[k], b[k]))
EMULATE(__m512d, fmadd_round_pd, (__m512d a, __m512d b, __m512d c, int rounding),
        emulated_rounded_fma(a[k], b[k], c[k], rounding))
EMULATE(__m512d, rsqrt14_pd, (__m512d a), emulated_rough_rsqrt(a[k]))
EMULATE(__m512d, reduce_pd, (__m512d a, int control), isinf(a[k]) ? 0 : a[k] - emulated_round(a[k], control))
EMULATE(__m512i, cvtepu8_epi64, (__m128i a), ((uint8_t *)&a)[k])
EMULATE(emulated_epi32, cvtepu8_epi32, (__m128i a), ((uint8_t *)&a)[k])
EMULATE(__m512i, cvttpd_epi64, (__m512d a), _mm_cvttsd_si64(_mm_set_sd(a[k])))
EMULATE(__m512i, shuffle_i64x2, (__m512i a, __m512i b, int order),
        (k < 4 ? a : b)[(order >> k / 2 * 2 & 3) * 2 + k % 2])

/* Without optimisation, gcc makes macros of some. */
#undef _mm512_cmp_epi64_mask
#undef _mm512_cmp_epu64_mask
#undef _mm512_cmp_epi32_mask
#undef _mm512_cmp_epu32_mask
#undef _mm512_roundscale_pd
#undef _mm512_roundscale_ps
#undef _mm512_scalef_pd
#undef _mm512_scalef_ps
#undef _mm512_fmadd_round_pd
#undef _mm512_reduce_pd
#undef _mm512_shuffle_i64x2

#define _mm512_cmp_epi64_mask(a, b, test) emulated_cmp_epi64((emulated_epi64)(a), (emulated_epi64)(b), test)
#define _mm512_cmp_epu64_mask(a, b, test) emulated_cmp_epu64((emulated_epu64)(a), (emulated_epu64)(b), test)
#define _mm512_cmp_epi32_mask(a, b, test) emulated_cmp_epi32((emulated_epi32)(a), (emulated_epi32)(b), test)
#define _mm512_cmp_epu32_mask(a, b, test) emulated_cmp_epu32((emulated_epu32)(a), (emulated_epu32)(b), test)
#define _mm512_mask_loadu_epi64(other, mask, from) \
    (__m512i) emulated_load64((emulated_epi64)(other), mask, from)
#define _mm512_mask_loadu_epi32(other, mask, from) \
    (__m512i) emulated_load32((emulated_epi32)(other), mask, from)
#define _mm512_maskz_loadu_epi64(mask, from) _mm512_mask_loadu_epi64((__m512i){0}, mask, from)
#define _mm512_maskz_loadu_epi32(mask, from) _mm512_mask_loadu_epi32((__m512i){0}, mask, from)
#define _mm512_mask_storeu_epi64(to, mask, a) emulated_store64(to, mask, (emulated_epi64)(a))
#define _mm512_mask_storeu_epi32(to, mask, a) emulated_store32(to, mask, (emulated_epi32)(a))
#define _mm512_zextsi256_si512(a) _mm512_inserti64x4((__m512i){0}, a, 0)
#define _mm256_maskz_loadu_epi32(mask, from) _mm512_castsi512_si256(_mm512_maskz_loadu_epi32(mask, from))
#define _mm256_mask_storeu_epi32(to, mask, a) _mm512_mask_storeu_epi32(to, mask, _mm512_zextsi256_si512(a))
#define _mm512_srav_epi64(a, b) (__m512i) emulated_shift64((emulated_epi64)(a), (emulated_epu64)(b))
#define _mm512_srav_epi32(a, b) (__m512i) emulated_shift32((emulated_epi32)(a), (emulated_epu32)(b))
#define _mm512_cvtps_pd(a) __builtin_convertvector(a, __m512d)
#define _mm512_cvtepi32_pd(a) __builtin_convertvector((__v8si)(a), __m512d)
#define _mm512_cvtepi32_epi64(a) __builtin_convertvector((__v8si)(a), __m512i)
#define _mm512_cvtepu32_epi64(a) __builtin_convertvector((__v8su)(a), __m512i)
#define _mm512_kunpackb(high, low) ((__mmask16)((__mmask8)(high) << 8 | (__mmask8)(low)))
#define _mm512_stream_si512 emulated_stream
#define _mm512_roundscale_pd emulated_roundscale_pd
#define _mm512_roundscale_ps emulated_roundscale_ps
#define _mm512_scalef_pd emulated_scalef_pd
#define _mm512_scalef_ps emulated_scalef_ps
#define _mm512_fmadd_round_pd emulated_fmadd_round_pd
#define _mm512_rsqrt14_pd emulated_rsqrt14_pd
#define _mm512_reduce_pd emulated_reduce_pd
#define _mm512_cvttpd_epi64 emulated_cvttpd_epi64
#define _mm512_cvtepu8_epi64 emulated_cvtepu8_epi64
#define _mm512_cvtepu8_epi32(a) ((__m512i)emulated_cvtepu8_epi32(a))
#define _mm512_shuffle_i64x2 emulated_shuffle_i64x2

/* Makes lanes.h choose AVX-512. */
#define __AVX512F__ 1
#define __AVX512DQ__ 1
#define __AVX512BW__ 1
#define __AVX512VL__ 1

/* No register holds such a vector, and only in code that aethc generates for gcc do the lanes use no
 * assembly. */
#undef __clang__
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#define AETH_GENERATED

#endif

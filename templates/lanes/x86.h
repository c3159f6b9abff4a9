/* Register operations that AVX2 and AVX-512 spell alike. */
#ifndef AETH_LANES_X86_H
#define AETH_LANES_X86_H

#include "lanes/registers.h"

#include <immintrin.h>

#if AETH_REGISTER_BYTES == 64
#define AETH_X86(name) _mm512_##name
typedef __m512i x86_integers;
typedef __m256i x86_half_integers;
#else
#define AETH_X86(name) _mm256_##name
typedef __m256i x86_integers;
typedef __m128i x86_half_integers;
#endif

/* Clang would apply its fast-math flags to these intrinsics, in spite of the pragmas. */
#if defined(__clang__)
#define AETH_X86_SQRT(T, suffix) \
    AETH_INLINE T##r sqrt_##T##r(T##r a) \
    { \
        __asm__("vsqrt" #suffix " {%1, %0|%0, %1}" : "=v"(a) : "v"(a)); \
        return a; \
    }
#define AETH_X86_FUSED(op, T, instruction, suffix) \
    AETH_INLINE T##r op##_##T##r(T##r a, T##r b, T##r c) \
    { \
        __asm__("v" #instruction "213" #suffix " {%2, %1, %0|%0, %1, %2}" : "+v"(a) : "v"(b), "v"(c)); \
        return a; \
    }
#else
#define AETH_X86_SQRT(T, suffix) AETH_DEFINE_1(T##r, sqrt_##T##r, T##r, AETH_X86(sqrt_##suffix)(a))
#define AETH_X86_FUSED(op, T, instruction, suffix) \
    AETH_DEFINE_3(T##r, op##_##T##r, T##r, AETH_X86(instruction##_##suffix)(a, b, c))
#endif

#define AETH_X86_FLOAT(T, suffix) \
    AETH_DEFINE_2(T##r, lesser_##T##r, T##r, AETH_X86(min_##suffix)(a, b)) \
    AETH_DEFINE_2(T##r, greater_##T##r, T##r, AETH_X86(max_##suffix)(a, b)) \
    AETH_X86_SQRT(T, suffix) \
    AETH_X86_FUSED(fma, T, fmadd, suffix) \
    AETH_X86_FUSED(fms, T, fmsub, suffix) \
    AETH_X86_FUSED(fnma, T, fnmadd, suffix)
AETH_X86_FLOAT(f64, pd)
AETH_X86_FLOAT(f32, ps)

/* These instructions treat oversized counts as the language does. */
#define AETH_X86_SHIFT(op, T, instruction) \
    AETH_DEFINE_2(T##r, op##_##T##r, T##r, (T##r)AETH_X86(instruction)((x86_integers)a, (x86_integers)b))
AETH_X86_SHIFT(shl, i64, sllv_epi64)
AETH_X86_SHIFT(shl, u64, sllv_epi64)
AETH_X86_SHIFT(shl, i32, sllv_epi32)
AETH_X86_SHIFT(shl, u32, sllv_epi32)
AETH_X86_SHIFT(shr, u64, srlv_epi64)
AETH_X86_SHIFT(shr, i32, srav_epi32)
AETH_X86_SHIFT(shr, u32, srlv_epi32)

/* Half a register to a whole one, which gcc would do in two pieces. */
#define AETH_X86_WIDEN(To, From, instruction, Half) \
    AETH_DEFINE_1(To##r, To##r_from_##From##h, From##h, (To##r)AETH_X86(instruction)((Half)a))
AETH_X86_WIDEN(f64, f32, cvtps_pd, f32h)
AETH_X86_WIDEN(f64, i32, cvtepi32_pd, x86_half_integers)
AETH_X86_WIDEN(i64, i32, cvtepi32_epi64, x86_half_integers)
AETH_X86_WIDEN(u64, i32, cvtepi32_epi64, x86_half_integers)
AETH_X86_WIDEN(i64, u32, cvtepu32_epi64, x86_half_integers)
AETH_X86_WIDEN(u64, u32, cvtepu32_epi64, x86_half_integers)
AETH_DEFINE_1(f64r, f64r_from_u32h, u32h, __builtin_convertvector(a, f64r))
AETH_DEFINE_1(i64r, i64r_from_f32h, f32h, __builtin_convertvector(a, i64r))
AETH_DEFINE_1(u64r, u64r_from_f32h, f32h, __builtin_convertvector(a, u64r))

#define AETH_X86_BYTES(B) \
    AETH_INLINE i##B##r widened_bytes_##B##r(const uint8_t *from) \
    { \
        enum { COUNT = AETH_REGISTER_BYTES * 8 / (B) }; \
        long long few = 0; \
        memcpy(&few, from, COUNT < 8 ? COUNT : 8); \
        return (i##B##r)AETH_X86(cvtepu8_epi##B)(COUNT > 8 ? _mm_loadu_si128((const __m128i_u *)from) \
                                                           : _mm_cvtsi64_si128(few)); \
    }
AETH_X86_BYTES(64)
AETH_X86_BYTES(32)

AETH_INLINE void finish_writes(void)
{
    _mm_sfence();
}

#endif

/* What AArch64's NEON registers need beyond C's vector operators. */
#ifndef AETH_LANES_NEON_H
#define AETH_LANES_NEON_H

#include "lanes/registers.h"

#include <arm_neon.h>

/* Each element is all ones or all zeros. */
typedef i64r mask64r;
typedef i32r mask32r;

AETH_DEFINE_2(u32r, join_halves, u32h, (u32r)vcombine_u32((uint32x2_t)a, (uint32x2_t)b))
AETH_DEFINE_1(u32h, low_half, u32r, (u32h)vget_low_u32((uint32x4_t)a))
AETH_DEFINE_1(u32h, high_half, u32r, (u32h)vget_high_u32((uint32x4_t)a))
AETH_DEFINE_1(mask64r, low_mask, mask32r, (mask64r)vzip1q_s32((int32x4_t)a, (int32x4_t)a))
AETH_DEFINE_1(mask64r, high_mask, mask32r, (mask64r)vzip2q_s32((int32x4_t)a, (int32x4_t)a))
AETH_DEFINE_2(mask32r, join_masks, mask64r, (mask32r)vuzp1q_s32((int32x4_t)a, (int32x4_t)b))
AETH_DEFINE_1(u64, bits_of_mask64r, mask64r, vaddvq_u64((uint64x2_t)(a & (mask64r){1, 2})))
AETH_DEFINE_1(u64, bits_of_mask32r, mask32r, vaddvq_u32((uint32x4_t)(a & (mask32r){1, 2, 4, 8})))

/* There are no masked moves, so a partial register goes element by element. */
#define AETH_EACH_ELEMENT(B) _Pragma("GCC unroll 4") for (size_t k = 0; k < 128 / (B); k++)
#define AETH_NEON_WIDTH(B) \
    typedef u##B u##B##_element __attribute__((aligned(1), may_alias)); \
    AETH_DEFINE_1(mask##B##r, splat_mask##B##r, bool, (mask##B##r){0} - (i##B)a) \
    AETH_DEFINE_1(bool, any_mask##B##r, mask##B##r, vmaxvq_u32((uint32x4_t)a) != 0) \
    AETH_DEFINE_1(mask##B##r, not_mask##B##r, mask##B##r, ~a) \
    AETH_INLINE void write_packed_##B##r(void *to, u##B##r value, mask##B##r mask) \
    { \
        u##B##_element *next = (u##B##_element *)to; \
        AETH_EACH_ELEMENT(B) *next = value[k], next -= mask[k]; \
    } \
    AETH_INLINE u##B##r read_##B##r(const void *from, mask##B##r mask, bool full) \
    { \
        u##B##r value = {0}; \
        if (AETH_RARELY(!full)) \
            AETH_EACH_ELEMENT(B) value[k] = mask[k] ? ((const u##B##_element *)from)[k] : 0; \
        else \
            memcpy(&value, from, sizeof value); \
        return value; \
    } \
    AETH_INLINE void write_##B##r(void *to, u##B##r value, mask##B##r mask, bool full) \
    { \
        if (AETH_RARELY(!full)) \
            AETH_EACH_ELEMENT(B) mask[k] ? (void)(((u##B##_element *)to)[k] = value[k]) : (void)0; \
        else \
            memcpy(to, &value, sizeof value); \
    }
AETH_NEON_WIDTH(64)
AETH_NEON_WIDTH(32)

#define AETH_NEON_NUMBER(T, B) \
    AETH_DEFINE_2(mask##B##r, eq_##T##r, T##r, (mask##B##r)(hidden_##T##r(a) == hidden_##T##r(b))) \
    AETH_DEFINE_2(mask##B##r, lt_##T##r, T##r, (mask##B##r)(hidden_##T##r(a) < hidden_##T##r(b))) \
    AETH_DEFINE_2(mask##B##r, le_##T##r, T##r, (mask##B##r)(hidden_##T##r(a) <= hidden_##T##r(b))) \
    AETH_INLINE T##r select_##T##r(mask##B##r mask, T##r yes, T##r no) \
    { \
        return (T##r)vbslq_u8((uint8x16_t)mask, (uint8x16_t)yes, (uint8x16_t)no); \
    }
AETH_EACH_NUMBER(AETH_NEON_NUMBER)

/* Clang would apply its fast-math flags to these intrinsics, in spite of the pragmas. */
#if defined(__clang__)
#define AETH_NEON_ROUNDED_ONCE(T, shape) \
    AETH_INLINE T##r sqrt_##T##r(T##r a) \
    { \
        __asm__("fsqrt %0." shape ", %1." shape : "=w"(a) : "w"(a)); \
        return a; \
    } \
    AETH_INLINE T##r fma_##T##r(T##r a, T##r b, T##r c) \
    { \
        __asm__("fmla %0." shape ", %1." shape ", %2." shape : "+w"(c) : "w"(a), "w"(b)); \
        return c; \
    } \
    AETH_INLINE T##r fnma_##T##r(T##r a, T##r b, T##r c) \
    { \
        __asm__("fmls %0." shape ", %1." shape ", %2." shape : "+w"(c) : "w"(a), "w"(b)); \
        return c; \
    }
#else
#define AETH_NEON_ROUNDED_ONCE(T, shape) \
    AETH_DEFINE_1(T##r, sqrt_##T##r, T##r, vsqrtq_##T(a)) \
    AETH_DEFINE_3(T##r, fma_##T##r, T##r, vfmaq_##T(c, a, b)) \
    AETH_DEFINE_3(T##r, fnma_##T##r, T##r, vfmsq_##T(c, a, b))
#endif

/* The minimum and maximum instructions treat NaNs and zeros in their own way. */
#define AETH_NEON_FLOAT(T, shape) \
    AETH_NEON_ROUNDED_ONCE(T, shape) \
    AETH_DEFINE_3(T##r, fms_##T##r, T##r, fma_##T##r(a, b, hidden_##T##r(-hidden_##T##r(c)))) \
    AETH_DEFINE_2(T##r, lesser_##T##r, T##r, select_##T##r(lt_##T##r(a, b), a, b)) \
    AETH_DEFINE_2(T##r, greater_##T##r, T##r, select_##T##r(lt_##T##r(b, a), a, b))
AETH_NEON_FLOAT(f64, "2d")
AETH_NEON_FLOAT(f32, "4s")

/* The instructions read one signed byte of the count, so oversized counts need a test. */
#define AETH_NEON_SHIFTS(B) \
    AETH_DEFINE_2(u##B##r, shl_u##B##r, u##B##r, (a << b % (B) & (u##B##r)(b < (B)))) \
    AETH_DEFINE_2(u##B##r, shr_u##B##r, u##B##r, (a >> b % (B) & (u##B##r)(b < (B)))) \
    AETH_DEFINE_2(i##B##r, shl_i##B##r, i##B##r, (i##B##r)shl_u##B##r((u##B##r)a, (u##B##r)b)) \
    AETH_DEFINE_2(i##B##r, shr_i##B##r, i##B##r, a >> ((b | (i##B##r)((u##B##r)b >= (B))) & ((B) - 1)))
AETH_NEON_SHIFTS(64)
AETH_NEON_SHIFTS(32)

/* Half a register to a whole one. */
AETH_DEFINE_1(f64r, f64r_from_f32h, f32h, (f64r)vcvt_f64_f32((float32x2_t)a))
AETH_DEFINE_1(i64r, i64r_from_i32h, i32h, (i64r)vmovl_s32((int32x2_t)a))
AETH_DEFINE_1(u64r, u64r_from_u32h, u32h, (u64r)vmovl_u32((uint32x2_t)a))
AETH_DEFINE_1(u64r, u64r_from_i32h, i32h, (u64r)i64r_from_i32h(a))
AETH_DEFINE_1(i64r, i64r_from_u32h, u32h, (i64r)u64r_from_u32h(a))
AETH_DEFINE_1(f64r, f64r_from_i32h, i32h, __builtin_convertvector(i64r_from_i32h(a), f64r))
AETH_DEFINE_1(f64r, f64r_from_u32h, u32h, __builtin_convertvector(u64r_from_u32h(a), f64r))
AETH_DEFINE_1(i64r, i64r_from_f32h, f32h, __builtin_convertvector(f64r_from_f32h(a), i64r))
AETH_DEFINE_1(u64r, u64r_from_f32h, f32h, __builtin_convertvector(f64r_from_f32h(a), u64r))

/* a[0], b[0], c[0], d[0], a[1], ... */
AETH_INLINE void write_interleaved_64r(void *to, u64r a, u64r b, u64r c, u64r d)
{
    const u64r rows[] = {{a[0], b[0]}, {c[0], d[0]}, {a[1], b[1]}, {c[1], d[1]}};
    memcpy(to, rows, sizeof rows);
}

/* The reverse, from the groups of four elements that `at` numbers. */
AETH_INLINE void read_interleaved_64r(u64r parts[4], const f64 *base, const i64 at[])
{
#define AETH_TWO_PARTS(lane, part) (uint64x2_t) vld1q_f64(base + 4 * at[lane] + (part))
    parts[0] = (u64r)vzip1q_u64(AETH_TWO_PARTS(0, 0), AETH_TWO_PARTS(1, 0));
    parts[1] = (u64r)vzip2q_u64(AETH_TWO_PARTS(0, 0), AETH_TWO_PARTS(1, 0));
    parts[2] = (u64r)vzip1q_u64(AETH_TWO_PARTS(0, 2), AETH_TWO_PARTS(1, 2));
    parts[3] = (u64r)vzip2q_u64(AETH_TWO_PARTS(0, 2), AETH_TWO_PARTS(1, 2));
}

AETH_DEFINE_1(i64r, widened_bytes_64r, const uint8_t *, ((i64r){a[0], a[1]}))
AETH_DEFINE_1(i32r, widened_bytes_32r, const uint8_t *, ((i32r){a[0], a[1], a[2], a[3]}))

/* Plain stores: nothing here bypasses the caches. */
AETH_INLINE void write_around_register(void *to, u64r value)
{
    memcpy(to, &value, sizeof value);
}

AETH_INLINE void finish_writes(void)
{
}

#endif

/* Casts between band and the other numbers. Only those from and to f64 use FP64. */
#ifndef AETH_BAND_CASTS_H
#define AETH_BAND_CASTS_H

#include "band/cell.h"

/* Exact within the range. */
AETH_INLINE bandv bandv_from_f64v(f64v a)
{
    const f32v hi = f32v_from_f64v(a);
    const f64v rest = sub_f64v(a, f64v_from_f32v(hi));
    const f32v lo = f32v_from_f64v(rest);
    return bandv_of_limbs(hi, lo, f32v_from_f64v(sub_f64v(rest, f64v_from_f32v(lo))));
}

AETH_INLINE f64v f64v_from_bandv(bandv a)
{
    const f64v hi = f64v_from_f32v(a.hi), rest = add_f64v(f64v_from_f32v(a.lo), f64v_from_f32v(a.tail));
    return select_f64v(is_ordinary_bandv(a), add_f64v(hi, rest), hi);
}

/* By way of the cell, where a tie is plain to see. */
AETH_INLINE f32v f32v_from_bandv(bandv a)
{
    const cell_words words = words_of_bandv(a);
    const u32v one = splat_u32v(1), half = sub_u32v(splat_u32v(1U << 31), bit_and_u32v(words.high, one));
    const u32v nearest = select_u32v(lt_u32v(half, words.low), add_u32v(words.high, one), words.high);
    return select_f32v(limb_within(a.hi, 0, AETH_BAND_HUGE), from_bits_f32v(nearest), a.hi);
}

/* Normalises three floats, of which the first is a multiple of the second's last place. */
AETH_INLINE bandv sum_of_limbs(f32v first, f32v second, f32v third)
{
    const bandv upper = carry_limbs(first, second, third);
    const f32v lo = add_f32v(upper.lo, third);
    return carry_limbs(upper.hi, lo, limb_error(upper.lo, third, lo));
}

/* Exact. */
#define AETH_BAND_FROM_INTEGER(T, B) \
    AETH_INLINE f32v piece_of_##T##v(T##v a, int shift, u32 mask, f32 weight) \
    { \
        const u32v piece = \
            bit_and_u32v(u32v_from_##T##v(shr_##T##v(a, splat_##T##v((T)shift))), splat_u32v(mask)); \
        return mul_f32v(f32v_from_i32v(i32v_from_u32v(piece)), splat_f32v(weight)); \
    } \
    AETH_INLINE bandv bandv_from_##T##v(T##v a) \
    { \
        const u32 mask = (1U << 22) - 1; \
        const f32v low = piece_of_##T##v(a, 0, mask, 1); \
        if ((B) == 32) \
            return carry_limbs(piece_of_##T##v(a, 22, ~0U, 0x1p22F), low, splat_f32v(0)); \
        return sum_of_limbs(piece_of_##T##v(a, 44, ~0U, 0x1p44F), piece_of_##T##v(a, 22, mask, 0x1p22F), \
                            low); \
    }
AETH_EACH_INTEGER(AETH_BAND_FROM_INTEGER)

/* The stored magnitude, truncated; all ones from 2^64 on, and 0 for NaN. */
AETH_INLINE u64v whole_size_of_bandv(bandv a)
{
    const u64v cell = cell_of_bandv(a), field = shr_u64v(shl_u64v(cell, splat_u64v(1)), splat_u64v(56));
    const u64v digits = bit_or_u64v(shl_u64v(cell, splat_u64v(8)), splat_u64v((u64)1 << 63));
    const u64v last_field = splat_u64v(127 + 63),
               too_large = select_u64v(isnan_bandv(a), splat_u64v(0), splat_u64v(~(u64)0));
    return select_u64v(le_u64v(field, last_field), shr_u64v(digits, sub_u64v(last_field, field)), too_large);
}

/* Truncates and saturates. */
#define AETH_BAND_TO_INTEGER(T, B) \
    AETH_INLINE T##v T##v_from_bandv(bandv a) \
    { \
        const u64 top = (u64)(~(u##B)0 >> AETH_IS_SIGNED(T)), depth = AETH_IS_SIGNED(T) ? top + 1 : 0; \
        const u64v size = whole_size_of_bandv(a); \
        return T##v_from_u64v(select_u64v(has_sign_bandv(a), neg_u64v(min_u64v(size, splat_u64v(depth))), \
                                          min_u64v(size, splat_u64v(top)))); \
    }
AETH_EACH_INTEGER(AETH_BAND_TO_INTEGER)

#endif

/* The stored form of a band: a sign, 8 exponent bits and 55 fraction bits in one u64.
 *
 * The high word is the value truncated to a float, and the low word adds to its magnitude.
 * Each value has one cell. Infinities and NaN have high words of their own.
 */
#ifndef AETH_BAND_CELL_H
#define AETH_BAND_CELL_H

#include "band/arithmetic.h"

#define AETH_CELL_INFINITY 0x7ffff000U
#define AETH_CELL_NAN 0x7ffff800U

typedef struct {
    u32v high, low;
} cell_words;

/* Exact: 24 + 23 + 9 bits. */
AETH_INLINE bandv bandv_of_words(cell_words words)
{
    const u32v base = bit_and_u32v(words.high, splat_u32v(AETH_BAND_SIGN | AETH_BAND_EXPONENT));
    const f32v binade = from_bits_f32v(base);
    const f32v middle = from_bits_f32v(bit_or_u32v(base, shr_u32v(words.low, splat_u32v(9))));
    const f32v last = from_bits_f32v(bit_or_u32v(base, bit_and_u32v(words.low, splat_u32v(511))));
    const boolv is_infinite =
        eq_u32v(bit_and_u32v(words.high, splat_u32v(~AETH_BAND_SIGN)), splat_u32v(AETH_CELL_INFINITY));
    return bandv_of_limbs(from_bits_f32v(select_u32v(is_infinite, base, words.high)),
                          mul_f32v(sub_f32v(middle, binade), splat_f32v(0x1p-23F)),
                          mul_f32v(sub_f32v(last, binade), splat_f32v(0x1p-32F)));
}

/* How many steps a float is above `origin`, which is in the same binade. */
AETH_INLINE i32v steps_from(f32v value, f32v origin)
{
    return i32v_from_u32v(sub_u32v(bits_f32v(value), bits_f32v(origin)));
}

/* Rounds the first 68 bits to nearest even. What is huge becomes infinite. */
AETH_INLINE cell_words words_of_bandv(bandv a)
{
    const bandv near = carry_limbs(a.hi, a.lo, a.tail);
    const u32v sign = sign_bit_bandv(a), size = limb_bits(near.hi, ~AETH_BAND_SIGN);

    /* Just below a power of two, the last place is that of the binade below. */
    const f32v lower = add_f32v(near.lo, near.tail);
    const boolv is_less = lt_f32v(flip_limb(lower, sign), splat_f32v(0));
    const u32v truncated = select_u32v(is_less, sub_u32v(size, splat_u32v(1)), size);
    const u32v binade =
        max_u32v(bit_and_u32v(truncated, splat_u32v(AETH_BAND_EXPONENT)), splat_u32v(1 << 23));
    const f32v scale = from_bits_f32v(bit_or_u32v(sub_u32v(splat_u32v(2 * bits_f32(1)), binade), sign));

    /* Adding these counts the lower limbs in units of 2^11 last places, and the rest in ones. */
    const f32v coarse_origin = splat_f32v(0x1.8p-21F), fine_origin = splat_f32v(0x1.8p-32F);
    const f32v counted = fma_f32v(lower, scale, coarse_origin);
    const f32v rest = fma_f32v(near.tail, scale, fma_f32v(near.lo, scale, sub_f32v(coarse_origin, counted)));
    const i32v coarse = steps_from(counted, coarse_origin),
               fine = steps_from(add_f32v(rest, fine_origin), fine_origin);
    const i32v borrow = shr_i32v(add_i32v(coarse, shr_i32v(fine, splat_i32v(11))), splat_i32v(21));
    const u32v low = u32v_from_i32v(add_i32v(shl_i32v(coarse, splat_i32v(11)), fine));

    const boolv fits = limb_within(a.hi, 0, AETH_BAND_HUGE);
    const u32v high =
        select_u32v(fits, add_u32v(size, u32v_from_i32v(borrow)), splat_u32v(AETH_CELL_INFINITY));
    const cell_words words = {select_u32v(isnan_bandv(a), splat_u32v(AETH_CELL_NAN), bit_or_u32v(high, sign)),
                              select_u32v(fits, low, splat_u32v(0))};
    return words;
}

AETH_INLINE bandv bandv_of_cell(u64v cell)
{
    const cell_words words = {u32v_from_u64v(shr_u64v(cell, splat_u64v(32))), u32v_from_u64v(cell)};
    return bandv_of_words(words);
}

AETH_INLINE u64v cell_of_bandv(bandv a)
{
    const cell_words words = words_of_bandv(a);
    return bit_or_u64v(shl_u64v(u64v_from_u32v(words.high), splat_u64v(32)), u64v_from_u32v(words.low));
}

/* What a store and a load would give. */
AETH_DEFINE_1(bandv, stored_bandv, bandv, bandv_of_words(words_of_bandv(a)))

#endif

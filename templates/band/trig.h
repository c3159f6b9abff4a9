/* sin, cos and tan of bands, of any size. */
#ifndef AETH_BAND_TRIG_H
#define AETH_BAND_TRIG_H

#include "band/polynomial.h"

typedef struct {
    bandv sin, cos;
} bandv_sincos;

/* A whole number of right angles, of which the low two bits count, and at most half of one more. */
typedef struct {
    u32v quadrant;
    bandv rest;
} band_angle;

/* Multiplies the cell of x, from 1/2 up, by those digits of 1 / (2 pi) that do not give whole
 * turns (Payne and Hanek). 140 bits of a turn leave enough after the deepest cancellation. */
AETH_INLINE band_angle reduce_bandv(bandv x, boolv is_large)
{
    enum { DIGITS = 7 };
    const u64v width = splat_u64v(28), mask = splat_u64v((1 << 28) - 1), cell = cell_of_bandv(x);
    const u64v low = bit_and_u64v(cell, mask),
               high = bit_or_u64v(bit_and_u64v(shr_u64v(cell, width), mask), splat_u64v(1 << 27));
    const u64v place = sub_u64v(shr_u64v(cell, splat_u64v(55)), splat_u64v(126));
    const u64v word = shr_u64v(mul_u64v(place, splat_u64v(2341)), splat_u64v(16)); /* place / 28 */
    const u64v shift = sub_u64v(mul_u64v(add_u64v(word, splat_u64v(1)), width), place);

    u64v turn[DIGITS], carry = splat_u64v(0), later_word = carry, later_digit = carry;
    for (int k = DIGITS; k >= 0; k--) {
        const u64v read = u64v_from_u32v(read_indexed_u32v(turn_digits + k, i64v_from_u64v(word), is_large));
        const u64v digit =
            bit_and_u64v(shr_u64v(bit_or_u64v(shl_u64v(read, width), later_word), shift), mask);
        carry = add_u64v(shr_u64v(carry, width), add_u64v(mul_u64v(low, digit), mul_u64v(high, later_digit)));
        if (k < DIGITS)
            turn[k] = bit_and_u64v(carry, mask);
        later_word = read;
        later_digit = digit;
    }

    /* From half a right angle on, the complement of the digits is the distance to the next one. */
    const u64v eighths = shr_u64v(turn[0], splat_u64v(25)),
               is_past_half = bit_and_u64v(eighths, splat_u64v(1));
    for (int k = 0; k < 5; k++)
        turn[k] = bit_xor_u64v(turn[k], bit_and_u64v(neg_u64v(is_past_half), mask));
    const bandv upper = bandv_from_u64v(
        bit_or_u64v(shl_u64v(bit_and_u64v(turn[0], splat_u64v((1 << 25) - 1)), width), turn[1]));
    bandv lower = bandv_from_u64v(bit_or_u64v(shl_u64v(turn[2], width), turn[3]));
    lower.tail = fma_f32v(f32v_from_i32v(i32v_from_u64v(turn[4])), splat_f32v(0x1p-28F), lower.tail);
    const bandv rest = mul_bandv(add_bandv(upper, scale_bandv(lower, splat_f32v(0x1p-56F))),
                                 scale_bandv(AETH_BAND_PI, splat_f32v(0x1p-55F)));
    const band_angle angle = {u32v_from_u64v(shr_u64v(add_u64v(eighths, is_past_half), splat_u64v(1))),
                              flip_bandv(rest, shl_u32v(u32v_from_u64v(is_past_half), splat_u32v(31)))};
    return angle;
}

AETH_OUTLINE bandv_sincos sincos_bandv(bandv x)
{
    const boolv is_large = limb_within(x.hi, 0.785F, AETH_BAND_HUGE);
    band_angle angle = {splat_u32v(0), abs_bandv(x)};
    if (any_boolv(is_large)) {
        const band_angle reduced = reduce_bandv(angle.rest, is_large);
        angle.quadrant = select_u32v(is_large, reduced.quadrant, angle.quadrant);
        angle.rest = select_bandv(is_large, reduced.rest, angle.rest);
    }
    const bandv rest = select_bandv(is_huge_bandv(x), short_bandv(__builtin_nanf("")), angle.rest),
                square = square_bandv(rest);
    const bandv sine = mul_bandv(rest, AETH_BAND_POLYNOMIAL(sin, square)),
                cosine = AETH_BAND_POLYNOMIAL(cos, square);

    const u32v odd = shl_u32v(angle.quadrant, splat_u32v(31));
    const u32v opposite = bit_and_u32v(shl_u32v(angle.quadrant, splat_u32v(30)), splat_u32v(AETH_BAND_SIGN));
    const boolv swaps = lt_u32v(splat_u32v(0), odd);
    const bandv_sincos both = {
        flip_bandv(select_bandv(swaps, cosine, sine), bit_xor_u32v(opposite, sign_bit_bandv(x))),
        flip_bandv(select_bandv(swaps, sine, cosine), bit_xor_u32v(opposite, odd))};
    return both;
}

AETH_DEFINE_1(bandv, sin_bandv, bandv, sincos_bandv(a).sin)
AETH_DEFINE_1(bandv, cos_bandv, bandv, sincos_bandv(a).cos)

AETH_INLINE bandv tan_bandv(bandv x)
{
    const bandv_sincos both = sincos_bandv(x);
    return div_bandv(both.sin, both.cos);
}

#endif

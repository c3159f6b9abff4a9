/* The working form of a band: the sum of three floats, kept in registers.
 *
 * |lo| <= 2^-23 |hi| and |tail| <= 2^-40 |hi|, so hi has the value's sign and class.
 * Where hi is not finite the other limbs mean nothing. A value has many such forms.
 */
#ifndef AETH_BAND_CARRIER_H
#define AETH_BAND_CARRIER_H

#include "lanes.h"

#define AETH_BAND_BITS 53 /* what every operation is good for; about 64 are carried */
#define AETH_BAND_SIGN 0x80000000U
#define AETH_BAND_EXPONENT 0x7f800000U
#define AETH_BAND_TINY 0x1p-94F /* below it, a cell's last bit is less than any float */
#define AETH_BAND_HUGE 0x1p127F

typedef struct {
    f32 hi, lo, tail;
} band;

typedef struct {
    f32v hi, lo, tail;
} bandv;

AETH_INLINE band band_of_limbs(f32 hi, f32 lo, f32 tail)
{
    const band result = {hi, lo, tail};
    return result;
}

AETH_INLINE bandv bandv_of_limbs(f32v hi, f32v lo, f32v tail)
{
    const bandv result = {hi, lo, tail};
    return result;
}

AETH_DEFINE_1(bandv, splat_bandv, band,
              bandv_of_limbs(splat_f32v(a.hi), splat_f32v(a.lo), splat_f32v(a.tail)))
AETH_DEFINE_1(band, first_bandv, bandv, band_of_limbs(first_f32v(a.hi), first_f32v(a.lo), first_f32v(a.tail)))
AETH_DEFINE_1(bandv, bandv_from_f32v, f32v, bandv_of_limbs(a, splat_f32v(0), splat_f32v(0)))
AETH_DEFINE_1(bandv, short_bandv, f32, bandv_from_f32v(splat_f32v(a)))

AETH_INLINE band select_band(bool condition, band yes, band no)
{
    return condition ? yes : no;
}

AETH_INLINE bandv select_bandv(boolv condition, bandv yes, bandv no)
{
    return bandv_of_limbs(select_f32v(condition, yes.hi, no.hi), select_f32v(condition, yes.lo, no.lo),
                          select_f32v(condition, yes.tail, no.tail));
}

AETH_INLINE u32v limb_bits(f32v limb, u32 mask)
{
    return bit_and_u32v(bits_f32v(limb), splat_u32v(mask));
}

AETH_INLINE f32v flip_limb(f32v limb, u32v sign)
{
    return from_bits_f32v(bit_xor_u32v(bits_f32v(limb), sign));
}

/* -a where `sign` is AETH_BAND_SIGN, and a where it is 0. */
AETH_INLINE bandv flip_bandv(bandv a, u32v sign)
{
    return bandv_of_limbs(flip_limb(a.hi, sign), flip_limb(a.lo, sign), flip_limb(a.tail, sign));
}

AETH_DEFINE_1(u32v, sign_bit_bandv, bandv, limb_bits(a.hi, AETH_BAND_SIGN))
AETH_DEFINE_1(boolv, has_sign_bandv, bandv, lt_u32v(splat_u32v(0), sign_bit_bandv(a)))
AETH_DEFINE_1(bandv, neg_bandv, bandv, bandv_of_limbs(neg_f32v(a.hi), neg_f32v(a.lo), neg_f32v(a.tail)))
AETH_DEFINE_1(bandv, abs_bandv, bandv, flip_bandv(a, sign_bit_bandv(a)))
AETH_DEFINE_2(bandv, copysign_bandv, bandv, flip_bandv(a, bit_xor_u32v(sign_bit_bandv(a), sign_bit_bandv(b))))

/* Exact for a power of two, while no limb leaves the range. */
AETH_INLINE bandv scale_bandv(bandv a, f32v power)
{
    return bandv_of_limbs(mul_f32v(a.hi, power), mul_f32v(a.lo, power), mul_f32v(a.tail, power));
}

/* low <= |limb| < high, in one comparison. */
AETH_INLINE boolv limb_within(f32v limb, f32 low, f32 high)
{
    const u32v doubled = add_u32v(bits_f32v(limb), bits_f32v(limb));
    return lt_u32v(sub_u32v(doubled, splat_u32v(2 * bits_f32(low))),
                   splat_u32v(2 * (bits_f32(high) - bits_f32(low))));
}

AETH_DEFINE_1(boolv, isnan_bandv, bandv, not_boolv(eq_f32v(a.hi, a.hi)))
AETH_DEFINE_1(boolv, isinf_bandv, bandv,
              eq_u32v(limb_bits(a.hi, ~AETH_BAND_SIGN), splat_u32v(AETH_BAND_EXPONENT)))
AETH_DEFINE_1(boolv, isfinite_bandv, bandv, limb_within(a.hi, 0, __builtin_inff()))

/* An operation overflowed if its result is huge, and underflowed if it is tiny, while its operands
 * are ordinary: finite and not zero. Sums are exact at the low end, so a multiply-add has
 * underflowed only if its product is tiny too. */
AETH_DEFINE_1(boolv, is_ordinary_bandv, bandv, limb_within(a.hi, 0x1p-149F, __builtin_inff()))
AETH_DEFINE_1(boolv, is_huge_bandv, bandv,
              limb_within(a.hi, AETH_BAND_HUGE, from_bits_f32(AETH_BAND_EXPONENT + 1)))
AETH_DEFINE_1(boolv, is_tiny_bandv, bandv, limb_within(a.hi, 0, AETH_BAND_TINY))
AETH_DEFINE_2(boolv, is_tiny_product_bandv, bandv, limb_within(mul_f32v(a.hi, b.hi), 0, AETH_BAND_TINY))

#endif

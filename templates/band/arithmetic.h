/* Sums, products, quotients, square roots and comparisons of bands.
 *
 * Each works on three levels, about 24 bits apart. The upper two lose nothing, and the third
 * takes every rounding error. The leading limbs alone decide infinities, NaNs and signed zeros.
 *
 * Error: 2^-63 of the result (for a sum, of the larger operand), and 2^-60 for a quotient or a
 *        root. A result that fits in 53 bits is exact if the operands fit too.
 * Test:  tests/band
 */
#ifndef AETH_BAND_ARITHMETIC_H
#define AETH_BAND_ARITHMETIC_H

#include "band/carrier.h"

/* Exactly a + b - sum, where sum is the rounded a + b (Knuth). */
AETH_INLINE f32v limb_error(f32v a, f32v b, f32v sum)
{
    const f32v b_part = sub_f32v(sum, a);
    return add_f32v(sub_f32v(a, sub_f32v(sum, b_part)), sub_f32v(b, b_part));
}

/* Likewise, if a is a multiple of b's last place (Dekker). */
AETH_DEFINE_3(f32v, ordered_limb_error, f32v, sub_f32v(b, sub_f32v(c, a)))

/* Moves into hi what it can hold of lo. */
AETH_INLINE bandv carry_limbs(f32v hi, f32v lo, f32v tail)
{
    const f32v sum = add_f32v(hi, lo);
    return bandv_of_limbs(sum, ordered_limb_error(hi, lo, sum), tail);
}

/* `top` is a.hi + b.hi. `special` is the result of the leading limbs alone, for when that is -0 or
 * the others have made a NaN. */
AETH_INLINE bandv sum_of_bands(bandv a, bandv b, f32v top, f32v special)
{
    const f32v middle = add_f32v(a.lo, b.lo), lead = add_f32v(top, middle);
    const f32v top_error = limb_error(a.hi, b.hi, top), lead_error = ordered_limb_error(top, middle, lead);
    const f32v bottom = add_f32v(add_f32v(a.tail, b.tail), limb_error(a.lo, b.lo, middle));

    /* `bottom` matters to lo only after a cancellation, and then top_error is zero.
     * So the two can share one side of a two-sum. */
    const f32v lo = add_f32v(add_f32v(top_error, bottom), lead_error), shared = sub_f32v(lo, lead_error);
    const f32v tail =
        add_f32v(sub_f32v(lead_error, sub_f32v(lo, shared)), add_f32v(sub_f32v(top_error, shared), bottom));
    bandv sum = carry_limbs(lead, lo, tail);

    const boolv is_minus_zero = eq_u32v(bits_f32v(special), splat_u32v(AETH_BAND_SIGN));
    sum.hi = select_f32v(or_boolv(isnan_bandv(sum), is_minus_zero), special, sum.hi);
    return sum;
}

AETH_INLINE bandv add_bandv(bandv a, bandv b)
{
    const f32v top = add_f32v(a.hi, b.hi);
    return sum_of_bands(a, b, top, top);
}

AETH_DEFINE_2(bandv, sub_bandv, bandv, add_bandv(a, neg_bandv(b)))

/* Sums terms of the second level on top of an offset that outweighs them all. Every addition
 * then rounds at about the same place, and its error costs two operations, even for a product. */
typedef struct {
    f32v lead;
    f32 offset; /* as a part of the lead: a power of two, at least twice any total */
    f32v sum;   /* the total, on top of the offset */
    f32v total, errors;
} limb_tally;
#define AETH_TALLY_OFFSET 0x1p-20F

AETH_INLINE limb_tally tally_at(f32v lead, f32 offset, f32v sum, f32v errors)
{
    const limb_tally tally = {lead, offset, sum, fnma_f32v(lead, splat_f32v(offset), sum), errors};
    return tally;
}

AETH_INLINE limb_tally start_tally(f32v lead, f32 offset, f32v term)
{
    limb_tally tally = tally_at(lead, offset, fma_f32v(lead, splat_f32v(offset), term), term);
    tally.errors = sub_f32v(term, tally.total);
    return tally;
}

AETH_INLINE limb_tally tally_product(limb_tally tally, f32v a, f32v b)
{
    const f32v sum = fma_f32v(a, b, tally.sum), error = fma_f32v(a, b, sub_f32v(tally.sum, sum));
    return tally_at(tally.lead, tally.offset, sum, add_f32v(tally.errors, error));
}

AETH_INLINE limb_tally tally_limb(limb_tally tally, f32v a)
{
    return tally_product(tally, a, splat_f32v(1));
}

/* `lead`, then `term` and the two cross products as a total and its errors. Both products are
 * rounded against the same sum, so that a and b commute to the last bit. */
AETH_INLINE bandv add_cross_products(f32v lead, f32v term, bandv a, bandv b)
{
    const limb_tally start = start_tally(lead, AETH_TALLY_OFFSET, term);
    const f32v less_left = sub_f32v(start.sum, fma_f32v(a.hi, b.lo, start.sum));
    const f32v less_right = sub_f32v(start.sum, fma_f32v(b.hi, a.lo, start.sum));
    const f32v errors = add_f32v(fma_f32v(a.hi, b.lo, less_left), fma_f32v(b.hi, a.lo, less_right));
    return bandv_of_limbs(lead, sub_f32v(start.total, add_f32v(less_left, less_right)),
                          add_f32v(start.errors, errors));
}

AETH_DEFINE_2(f32v, tail_products, bandv, add_f32v(mul_f32v(a.hi, b.tail), mul_f32v(b.hi, a.tail)))

/* `error` is that of the lead. It fits exactly beside what the carry leaves. */
AETH_INLINE bandv finish_product(bandv loose, f32v error)
{
    const bandv sum = carry_limbs(loose.hi, loose.lo, loose.tail);
    const f32v hi = select_f32v(lt_f32v(splat_f32v(0), abs_f32v(sum.hi)), sum.hi, loose.hi);
    return bandv_of_limbs(hi, add_f32v(sum.lo, error), sum.tail);
}

/* The third level goes through the tally too, or tails would grow along a chain of products. */
AETH_INLINE bandv mul_bandv(bandv a, bandv b)
{
    const f32v lead = mul_f32v(a.hi, b.hi), bottom = fma_f32v(a.lo, b.lo, tail_products(a, b));
    return finish_product(add_cross_products(lead, bottom, a, b), fms_f32v(a.hi, b.hi, lead));
}

/* The bits of mul(a, a). */
AETH_INLINE bandv square_bandv(bandv a)
{
    const f32v lead = mul_f32v(a.hi, a.hi), outer = mul_f32v(a.hi, a.tail), two = splat_f32v(2);
    const limb_tally start =
        start_tally(lead, AETH_TALLY_OFFSET, fma_f32v(a.lo, a.lo, add_f32v(outer, outer)));
    const f32v less = sub_f32v(start.sum, fma_f32v(a.hi, a.lo, start.sum));
    const f32v errors = fma_f32v(fma_f32v(a.hi, a.lo, less), two, start.errors);
    return finish_product(bandv_of_limbs(lead, fnma_f32v(less, two, start.total), errors),
                          fms_f32v(a.hi, a.hi, lead));
}

/* The sum normalises, so the product need not. */
AETH_INLINE bandv fma_bandv(bandv a, bandv b, bandv c)
{
    const f32v lead = mul_f32v(a.hi, b.hi);
    bandv product = add_cross_products(lead, fms_f32v(a.hi, b.hi, lead), a, b);
    product.tail = add_f32v(product.tail, fma_f32v(a.lo, b.lo, tail_products(a, b)));
    return sum_of_bands(product, c, add_f32v(lead, c.hi), fma_f32v(a.hi, b.hi, c.hi));
}

AETH_DEFINE_3(bandv, fms_bandv, bandv, fma_bandv(a, b, neg_bandv(c)))
AETH_DEFINE_3(bandv, fnma_bandv, bandv, fma_bandv(neg_bandv(a), b, c))

/* Rounds a digit to a multiple of `unit` times the lead's binade. An exact quotient or root
 * then comes out exact, and not a hair below the whole number that it should be. */
AETH_INLINE f32v round_digit(f32v digit, f32v lead, f32 unit)
{
    const f32v binade = from_bits_f32v(limb_bits(lead, AETH_BAND_EXPONENT));
    const f32v shift = splat_f32v(unit * 0x1.8p23F);
    return fnma_f32v(binade, shift, fma_f32v(binade, shift, digit));
}
#define AETH_SECOND_DIGIT 0x1p-43F
#define AETH_THIRD_DIGIT 0x1p-60F

/* The lead stands alone where it is zero, or the other digits have met a zero or an infinity. */
AETH_INLINE bandv finish_digits(f32v lead, f32v second, f32v third)
{
    const bandv sum = carry_limbs(lead, second, third);
    return select_bandv(is_ordinary_bandv(sum), sum, bandv_from_f32v(lead));
}

/* Long division. Remainders are on the scale of a and digits on that of the quotient, and only
 * 22 bits of the reciprocal count. So nothing leaves the range unless an operand or the result does. */
AETH_INLINE bandv quotient_of_bands(bandv a, bandv b, bool rounds)
{
    const f32v lead = div_f32v(a.hi, b.hi), inverse = div_f32v(splat_f32v(1), b.hi);
    limb_tally tally = start_tally(a.hi, AETH_TALLY_OFFSET, fnma_f32v(lead, b.tail, a.tail));
    tally = tally_limb(tally_limb(tally, fnma_f32v(lead, b.hi, a.hi)), a.lo);
    tally = tally_product(tally, neg_f32v(lead), b.lo);

    const f32v rest = tally.total, estimate = mul_f32v(rest, inverse);
    const f32v second = rounds ? round_digit(estimate, lead, AETH_SECOND_DIGIT) : estimate;
    const f32v last = mul_f32v(add_f32v(fnma_f32v(second, b.hi, rest), tally.errors), inverse);
    const f32v third = fnma_f32v(second, mul_f32v(b.lo, inverse), last);
    return finish_digits(lead, second, rounds ? round_digit(third, lead, AETH_THIRD_DIGIT) : third);
}

AETH_DEFINE_2(bandv, div_bandv, bandv, quotient_of_bands(a, b, true))

AETH_INLINE bandv sqrt_bandv(bandv a)
{
    const f32v lead = sqrt_f32v(a.hi), twice = add_f32v(lead, lead), inverse = div_f32v(splat_f32v(1), twice);
    const f32v excess = fnma_f32v(lead, lead, a.hi), rest = add_f32v(excess, a.lo);
    const f32v second = round_digit(mul_f32v(rest, inverse), lead, AETH_SECOND_DIGIT);
    const f32v bottom = fnma_f32v(second, second, add_f32v(limb_error(excess, a.lo, rest), a.tail));
    const f32v third = mul_f32v(add_f32v(fnma_f32v(second, twice, rest), bottom), inverse);
    return finish_digits(lead, second, round_digit(third, lead, AETH_THIRD_DIGIT));
}

/* Two floats that compare as a and b do: their difference and zero, unless one is not finite. */
typedef struct {
    f32v left, right;
} band_order;

AETH_INLINE band_order order_of_bands(bandv a, bandv b)
{
    const f32v middle = sub_f32v(a.lo, b.lo);
    const f32v bottom = add_f32v(sub_f32v(a.tail, b.tail), limb_error(a.lo, neg_f32v(b.lo), middle));
    const f32v difference = add_f32v(add_f32v(sub_f32v(a.hi, b.hi), middle), bottom);
    const boolv is_known = eq_f32v(difference, difference);
    const band_order order = {select_f32v(is_known, difference, a.hi),
                              select_f32v(is_known, splat_f32v(0), b.hi)};
    return order;
}

#define AETH_BAND_COMPARISON(name) \
    AETH_INLINE boolv name##_bandv(bandv a, bandv b) \
    { \
        const band_order order = order_of_bands(a, b); \
        return name##_f32v(order.left, order.right); \
    }
AETH_BAND_COMPARISON(eq)
AETH_BAND_COMPARISON(lt)
AETH_BAND_COMPARISON(le)

/* Whether a comes strictly first, with -0 before +0. */
AETH_INLINE boolv precedes_bandv(bandv a, bandv b)
{
    return or_boolv(lt_bandv(a, b), and_boolv(eq_bandv(a, b), lt_u32v(sign_bit_bandv(b), sign_bit_bandv(a))));
}

AETH_DEFINE_2(bandv, lesser_bandv, bandv, select_bandv(lt_bandv(a, b), a, b))
AETH_DEFINE_2(bandv, greater_bandv, bandv, select_bandv(lt_bandv(b, a), a, b))
AETH_DEFINE_2(bandv, min_bandv, bandv, select_bandv(or_boolv(precedes_bandv(a, b), isnan_bandv(b)), a, b))
AETH_DEFINE_2(bandv, max_bandv, bandv, select_bandv(or_boolv(precedes_bandv(b, a), isnan_bandv(b)), a, b))

#endif

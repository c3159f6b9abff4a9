/* Reduces an angle by multiples of pi/2, keeping its relative precision for every finite argument. */
#ifndef AETH_MATH_QUADRANT_H
#define AETH_MATH_QUADRANT_H

#include "math/outline.h"
#include "math/pair.h"
#include "math/coefficients/quadrant.h"

/* The angle is turns * pi/2 + rest, with |rest| up to about pi/4. Only the low two bits of `turns` count. */
#define AETH_REDUCED(T, B) \
    typedef struct { \
        T##v_pair rest; \
        u##B##v turns; \
    } T##v_reduced;
AETH_EACH_FLOAT(AETH_REDUCED)

/* The upper half of the 128-bit product. */
AETH_INLINE u64v mul_high_u64v(u64v a, u64v b)
{
    const u64v half = splat_u64v(32), mask = splat_u64v(0xffffffff);
    const u64v a1 = shr_u64v(a, half), a0 = bit_and_u64v(a, mask);
    const u64v b1 = shr_u64v(b, half), b0 = bit_and_u64v(b, mask);
    const u64v first = add_u64v(mul_u64v(a1, b0), shr_u64v(mul_u64v(a0, b0), half));
    const u64v second = add_u64v(mul_u64v(a0, b1), bit_and_u64v(first, mask));
    return add_u64v(mul_u64v(a1, b1), add_u64v(shr_u64v(first, half), shr_u64v(second, half)));
}

/* 64 bits of the table, from bit `position` of the one that starts at word `first`. */
AETH_INLINE u64v two_over_pi_u64v(int first, u64v position, boolv wanted)
{
    const i64v word = i64v_from_u64v(shr_u64v(position, splat_u64v(6)));
    const u64v shift = bit_and_u64v(position, splat_u64v(63));
    const u64v upper = read_indexed_u64v(two_over_pi_u64 + first, word, wanted);
    const u64v lower = read_indexed_u64v(two_over_pi_u64 + first + 1, word, wanted);
    return bit_or_u64v(shl_u64v(upper, shift), shr_u64v(lower, sub_u64v(splat_u64v(64), shift)));
}

AETH_INLINE f64v fixed_point_f64v(i64v whole, f64 unit)
{
    return mul_f64v(f64v_from_i64v(whole), splat_f64v(unit));
}

/* Payne and Hanek's method, for a >= 1. Bits of 2/pi that would give whole circles are skipped,
 * and the next 192 multiply a's mantissa. No double is within 2^-62 of a multiple of pi/2, so the
 * product's top 128 bits leave 64 significant ones. */
AETH_OUTLINE_1(f64v_reduced, reduce_huge, f64, a)
{
    const boolv wanted = le_f64v(splat_f64v(1), a); /* the rest would index outside the table */
    const u64v implicit = splat_u64v((u64)1 << 52);
    const u64v mantissa =
        bit_or_u64v(bit_and_u64v(bits_f64v(a), sub_u64v(implicit, splat_u64v(1))), implicit);
    const u64v position = sub_u64v(shr_u64v(bits_f64v(a), splat_u64v(52)), splat_u64v(1075 + 2 - 64));
    const u64v middle = two_over_pi_u64v(1, position, wanted), partial = mul_u64v(mantissa, middle);
    const u64v bottom = add_u64v(partial, mul_high_u64v(mantissa, two_over_pi_u64v(2, position, wanted)));
    const u64v carry = select_u64v(lt_u64v(bottom, partial), splat_u64v(1), splat_u64v(0));
    const u64v top = add_u64v(mul_u64v(mantissa, two_over_pi_u64v(0, position, wanted)),
                              add_u64v(mul_high_u64v(mantissa, middle), carry));

    /* Below the two bits of turns lies a signed fraction, converted exactly in three pieces. */
    const u64v twenty = splat_u64v(20), mask = splat_u64v(((u64)1 << 42) - 1);
    const u64v straddling = bit_or_u64v(shl_u64v(top, splat_u64v(22)), shr_u64v(bottom, splat_u64v(42)));
    const i64v leading =
        shr_i64v(i64v_from_u64v(shl_u64v(shr_u64v(top, twenty), splat_u64v(22))), splat_i64v(22));
    f64v_pair fraction =
        pair_sum_f64v(fixed_point_f64v(leading, 0x1p-42),
                      fixed_point_f64v(i64v_from_u64v(bit_and_u64v(straddling, mask)), 0x1p-84));
    fraction.low =
        add_f64v(fraction.low, fixed_point_f64v(i64v_from_u64v(bit_and_u64v(bottom, mask)), 0x1p-126));

    const f64v_pair rest = pair_product_f64v(fraction.high, splat_f64v(AETH_RIGHT_ANGLE_f64));
    const f64v low = fma_f64v(fraction.low, splat_f64v(AETH_RIGHT_ANGLE_f64),
                              fma_f64v(fraction.high, splat_f64v(AETH_RIGHT_ANGLE_LOW_f64), rest.low));
    const f64v_reduced reduced = {
        pair_sum_f64v(rest.high, add_f64v(low, sub_f64v(a, a))), /* NaN unless finite */
        shr_u64v(add_u64v(top, splat_u64v((u64)1 << 61)), splat_u64v(62))};
    return reduced;
}

AETH_OUTLINE_1(f32v_reduced, reduce_huge, f32, a)
{
    const f64v_reduced wide = reduce_huge_f64v(f64v_from_f32v(a));
    const f32v high = f32v_from_f64v(wide.rest.high);
    const f32v low = f32v_from_f64v(sub_f64v(wide.rest.high, f64v_from_f32v(high)));
    const f32v_reduced reduced = {pair_f32v(high, low), u32v_from_u64v(wide.turns)};
    return reduced;
}

/* For a >= 0. Three floats hold pi/2 (Cody and Waite); the first two are subtracted exactly. */
#define AETH_QUADRANT(T, V, U, constant, splat, add, sub, mul, fma, fms, fnma) \
    AETH_INLINE V##_reduced reduce_##V(V a) \
    { \
        const V shifted = fma(a, constant(TWO_OVER_PI), constant(ALL_WHOLE)); \
        const V k = sub(shifted, constant(ALL_WHOLE)); \
        const V##_pair second = pair_product_##V(k, neg_##V(constant(RIGHT_ANGLE_LOW))); \
        V##_reduced reduced = {pair_sum_##V(fnma(k, constant(RIGHT_ANGLE), a), second.high), \
                               bits_##V(shifted)}; \
        reduced.rest.low = add(reduced.rest.low, fnma(k, constant(RIGHT_ANGLE_LOWEST), second.low)); \
        const boolv huge = le_##V(constant(HUGE_ANGLE), a); \
        if (AETH_RARELY(any_boolv(huge))) { \
            const V##_reduced slow = reduce_huge_##V(a); \
            reduced.rest.high = select_##V(huge, slow.rest.high, reduced.rest.high); \
            reduced.rest.low = select_##V(huge, slow.rest.low, reduced.rest.low); \
            reduced.turns = select_##U(huge, slow.turns, reduced.turns); \
        } \
        return reduced; \
    } \
    AETH_DEFINE_1(boolv, is_even_##U, U, eq_##U(bit_and_##U(a, splat_##U(1)), splat_##U(0)))
AETH_MATH(AETH_QUADRANT)

#endif

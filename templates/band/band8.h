/* A band's cell as a number type of its own, band8, so that the code for planes of floats serves
 * for bands too. Every operation rounds to a cell. None uses FP64, not even the casts. */
#ifndef AETH_BAND_BAND8_H
#define AETH_BAND_BAND8_H

#include "band/extremes.h"
#include "band/two_sum.h"
#include "cells/bins.h"

typedef u64 band8;
typedef u64v band8v;
#define splat_band8v splat_u64v
#define select_band8v select_u64v
#define unpack_band8v unpack_u64v
#define read_band8v read_u64v

#define AETH_BAND8_SIGN ((u64)AETH_BAND_SIGN << 32)
#define AETH_BAND8_INFINITY ((u64)AETH_CELL_INFINITY << 32)
#define AETH_BAND8_NAN ((u64)AETH_CELL_NAN << 32)
#define AETH_BAND8_REBIAS ((u64)(1023 - 127) << 52) /* a double's exponent field less a cell's */

/* No one sample is to blame when a sum from many overflows. It takes this value, which is finite but
 * huge as no other cell is, and keeps it. Whoever reads it reports the overflow. */
#define AETH_BAND8_OVERFLOWED ((u64)0x7f400000 << 32)
AETH_DEFINE_1(boolv, has_overflowed_band8v, band8v, eq_u64v(a, splat_u64v(AETH_BAND8_OVERFLOWED)))

#define AETH_BAND8_OPERATION(name, can_overflow) \
    AETH_OUTLINE band8v name##_band8v(band8v a, band8v b) \
    { \
        const bandv x = bandv_of_cell(a), y = bandv_of_cell(b), result = name##_bandv(x, y); \
        if (!(can_overflow)) \
            return cell_of_bandv(result); \
        const boolv now = and_boolv(is_huge_bandv(result), and_boolv(isfinite_bandv(x), isfinite_bandv(y))); \
        const boolv before = or_boolv(has_overflowed_band8v(a), has_overflowed_band8v(b)); \
        return select_u64v(or_boolv(now, before), splat_u64v(AETH_BAND8_OVERFLOWED), cell_of_bandv(result)); \
    } \
    AETH_DEFINE_2(band8, name##_band8, band8, first_u64v(name##_band8v(splat_u64v(a), splat_u64v(b))))
AETH_BAND8_OPERATION(add, true)
AETH_BAND8_OPERATION(deliver, true)
AETH_BAND8_OPERATION(min, false)
AETH_BAND8_OPERATION(max, false)
AETH_BAND8_OPERATION(min_abs, false)

AETH_OUTLINE band8v sum_error_band8v(band8v a, band8v b, band8v sum)
{
    return cell_of_bandv(sum_error_bandv(bandv_of_cell(a), bandv_of_cell(b), bandv_of_cell(sum)));
}
AETH_DEFINE_3(band8, sum_error_band8, band8,
              first_u64v(sum_error_band8v(splat_u64v(a), splat_u64v(b), splat_u64v(c))))

AETH_DEFINE_2(boolv, eq_band8v, band8v, eq_bandv(bandv_of_cell(a), bandv_of_cell(b)))
AETH_DEFINE_2(bool, eq_band8, band8, eq_band(band_of_cell(a), band_of_cell(b)))

/* To the nearest double, ties to even. */
AETH_INLINE band8v shorten_band8v(band8v a)
{
    const u64v odd = bit_and_u64v(shr_u64v(a, splat_u64v(3)), splat_u64v(1));
    return bit_and_u64v(add_u64v(add_u64v(a, odd), splat_u64v(3)), splat_u64v(~(u64)7));
}

AETH_INLINE u64 double_bits_of_band8(band8 a)
{
    const u64 sign = a & AETH_BAND8_SIGN, size = a - sign;
    const u32 high = (u32)(size >> 32);
    if (high >= AETH_BAND_EXPONENT)
        return sign | AETH_INFINITY_BITS | (u64)(high != AETH_CELL_INFINITY) << 51;
    if (high >> 23)
        return sign | ((first_u64v(shorten_band8v(splat_u64v(size))) >> 3) + AETH_BAND8_REBIAS);
    if (!high)
        return sign;
    const int length = 64 - leading_zeros(high); /* of a subnormal float */
    return sign | (((u64)(1023 - 151 + length) << 52) + ((u64)high << (53 - length)));
}

/* Exact for a multiple of 2^-149, as any sum of cells is. */
AETH_INLINE band8 band8_of_double_bits(u64 bits)
{
    const u64 sign = bits & AETH_BAND8_SIGN, size = bits - sign, one = (u64)1 << 52;
    const int exponent = (int)(size >> 52) - 1023;
    if (size >= AETH_INFINITY_BITS)
        return size > AETH_INFINITY_BITS ? AETH_BAND8_NAN : sign | AETH_BAND8_INFINITY;
    if (exponent >= 127)
        return AETH_BAND8_OVERFLOWED;
    if (exponent >= -126)
        return sign | (size - AETH_BAND8_REBIAS) << 3;
    return sign | shr_u64(size % one + one, (u64)(52 - 149 - exponent)) << 32;
}

AETH_DEFINE_1(f64, f64_from_band8, band8, from_bits_f64(double_bits_of_band8(a)))
AETH_DEFINE_1(band8, band8_from_f64, f64, band8_of_double_bits(bits_f64(a)))

#endif

/* Doubles as fixed-point numbers, in which addition is exact and so has no order.
 *
 * Bit 0 is 2^-1074, and bin b has the weight of bit 32 b. A bin is a signed sum
 * of 32-bit slices. A finite term reaches three adjacent bins, the highest of
 * them at most bin 65. No floating-point instruction is used: totals are the bits of doubles.
 */
#ifndef AETH_CELLS_BINS_H
#define AETH_CELLS_BINS_H

#include "lanes.h"

#define AETH_INFINITY_BITS ((u64)0x7ff << 52)

typedef struct {
    u64 bin; /* of `low` */
    u64 low, middle, high;
} bin_slices;

AETH_INLINE bin_slices slice_term(f64 term)
{
    const u64 bits = bits_f64(term), field = bits << 1 >> 53, position = field - (field != 0);
    const u64 significand = (bits << 1 >> 1) - (position << 52), sign = (u64)((i64)bits >> 63) | 1;
    const u64 lower = significand << (position % 32), upper = significand >> (32 - position % 32);
    const bin_slices slices = {position / 32, (u32)lower * sign, (u32)upper * sign, (upper >> 32) * sign};
    return slices;
}

/* Terms that have no slices are only noted as seen, each kind in its own way. */
enum { AETH_SEEN_PLUS_INFINITY, AETH_SEEN_MINUS_INFINITY, AETH_SEEN_NAN, AETH_SEEN_KINDS };

AETH_INLINE bool is_special_term(f64 term)
{
    return bits_f64(term) << 1 >= AETH_INFINITY_BITS << 1;
}

AETH_INLINE int special_kind(f64 term)
{
    return bits_f64(term) << 12 ? (int)AETH_SEEN_NAN : (int)(bits_f64(term) >> 63);
}

/* `seen` has a bit for each kind, and is not zero. */
AETH_INLINE u64 special_total(u64 seen)
{
    return seen == 1 << AETH_SEEN_PLUS_INFINITY    ? AETH_INFINITY_BITS
           : seen == 1 << AETH_SEEN_MINUS_INFINITY ? AETH_INFINITY_BITS | (u64)1 << 63
                                                   : AETH_INFINITY_BITS | (u64)1 << 51;
}

/* Reads a number's bins from the lowest up, and remembers its leading digits.
 * `carry` ends below zero if the number is; the digits then mean nothing. */
typedef struct {
    i64 carry;
    u64 recent;      /* the last two digits */
    bool any_older;  /* whether a digit before those was not zero */
    int top;         /* the bin of the last digit that was not zero */
    u32 leading;     /* that digit */
    u64 following;   /* the two below it */
    bool any_beyond; /* whether anything is below those */
} bin_reader;

AETH_INLINE void read_bin(bin_reader *reader, int bin, i64 sum)
{
    const i64 carried = add_i64(reader->carry, sum);
    const u32 digit = (u32)carried;
    if (digit) {
        reader->top = bin;
        reader->leading = digit;
        reader->following = reader->recent;
        reader->any_beyond = reader->any_older;
    }
    reader->carry = carried >> 32;
    reader->any_older |= (u32)reader->recent != 0;
    reader->recent = (u64)digit << 32 | reader->recent >> 32;
}

/* Of a word that is not zero. */
AETH_INLINE int bit_length(u32 word)
{
#if defined(__CUDA_ARCH__)
    return 32 - __clz((int)word);
#else
    return 32 - __builtin_clz(word);
#endif
}

/* To nearest even, or else to odd, after which narrowing to f32 is the only rounding that shows. */
AETH_INLINE u64 round_bins(const bin_reader *reader, bool negative, bool to_odd)
{
    if (!reader->leading)
        return 0;
    const int length = bit_length(reader->leading);
    const int highest_bit = 32 * reader->top + length - 1;
    const u64 digits = (u64)reader->leading << (64 - length) | reader->following >> length;
    const bool inexact = reader->any_beyond || reader->following << (64 - length);
    const u64 rest = (digits & 0x7ff) | inexact;
    u64 bits =
        highest_bit < 52 ? digits >> (63 - highest_bit) : ((u64)(highest_bit - 52) << 52) + (digits >> 11);
    bits = to_odd ? bits | (rest != 0) : bits + (rest + (bits & 1) > 0x400);
    return min_u64(bits, AETH_INFINITY_BITS) | (u64)negative << 63;
}

#endif

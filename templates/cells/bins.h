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
    return bits_f64(term) << 12 ? AETH_SEEN_NAN : (int)(bits_f64(term) >> 63);
}

/* `seen` has a bit for each kind, and is not zero. */
AETH_INLINE u64 special_total(u64 seen)
{
    return seen == 1 << AETH_SEEN_PLUS_INFINITY    ? AETH_INFINITY_BITS
           : seen == 1 << AETH_SEEN_MINUS_INFINITY ? AETH_INFINITY_BITS | (u64)1 << 63
                                                   : AETH_INFINITY_BITS | (u64)1 << 51;
}

/* Of a word that is not zero. */
AETH_INLINE int leading_zeros(u64 word)
{
#if defined(__CUDA_ARCH__)
    return __clzll((long long)word);
#else
    return __builtin_clzll(word);
#endif
}

/* Rounds a magnitude of two words, and maybe more beyond. `high` is not zero, and starts at bit `place`.
 * To nearest even, or else to odd, after which narrowing to f32 is the only rounding that shows. */
AETH_INLINE u64 round_words(u64 high, u64 low, bool any_beyond, int place, bool to_odd)
{
    const int zeros = leading_zeros(high), highest_bit = place + 63 - zeros;
    const u64 digits = high << zeros | low >> 1 >> (63 - zeros);
    const u64 rest = (digits & 0x7ff) | any_beyond | (low << zeros != 0);
    const u64 bits =
        highest_bit < 52 ? digits >> (63 - highest_bit) : ((u64)(highest_bit - 52) << 52) + (digits >> 11);
    return min_u64(to_odd ? bits | (rest != 0) : bits + (rest + (bits & 1) > 0x400), AETH_INFINITY_BITS);
}

#endif

/* AETH_BINNED: the four highest bins that any term reached, and a count of terms.
 *
 * Bin b lives in word b % 4 as sum << 5 | tag, with tag b / 4 + 1. Each word
 * keeps the highest bin that was offered to it, so order cannot matter.
 *
 * Error: below n 2^-96 max|term|, plus half an ULP.
 * Test:  tests/planes
 */
#ifndef AETH_CELLS_BINNED_H
#define AETH_CELLS_BINNED_H

#include "cells/bins.h"

enum {
    AETH_TAG_MASK = 31,
    AETH_TAG_SPECIAL = 31, /* in the word numbered by the term's special_kind */
    AETH_BINNED_COUNT = 4, /* the word that counts terms other than zero */
    AETH_BINNED_HEADROOM = 1 << 26,
};

/* A slice of zero must not raise the tag. */
AETH_INLINE u64 tagged_slice(u64 bin, u64 slice)
{
    return (slice << 5 | (bin / 4 + 1)) & -(u64)(slice != 0);
}

/* Masks, since which tag is higher is too irregular for a branch. */
AETH_INLINE u64 merge_tagged(u64 a, u64 b)
{
    const u64 a_tag = a & AETH_TAG_MASK, b_tag = b & AETH_TAG_MASK;
    return (a_tag < b_tag ? b_tag : a) + ((b - b_tag) & -(u64)(a_tag <= b_tag));
}

/* Defines addition, given how one word takes a tagged sum and the count a number. */
#define AETH_BINNED_ADD(add, offer, count) \
    AETH_INLINE void add(u64 *cell, i64 stride, f64 term) \
    { \
        if (AETH_RARELY(is_special_term(term))) { \
            offer(&cell[special_kind(term) * stride], AETH_TAG_SPECIAL); \
            return; \
        } \
        const bin_slices slices = slice_term(term); \
        const u64 bin = slices.bin; \
        offer(&cell[(i64)(bin % 4) * stride], tagged_slice(bin, slices.low)); \
        offer(&cell[(i64)((bin + 1) % 4) * stride], tagged_slice(bin + 1, slices.middle)); \
        offer(&cell[(i64)((bin + 2) % 4) * stride], tagged_slice(bin + 2, slices.high)); \
        count(&cell[AETH_BINNED_COUNT * stride], bits_f64(term) << 1 != 0); \
    }

AETH_INLINE void offer_tagged(u64 *word, u64 tagged)
{
    *word = merge_tagged(*word, tagged);
}

AETH_INLINE void count_terms(u64 *count, u64 terms)
{
    *count += terms;
}
AETH_BINNED_ADD(binned_add, offer_tagged, count_terms)

AETH_INLINE void binned_merge(u64 *into, i64 into_stride, const u64 *from, i64 from_stride)
{
    for (int word = 0; word < 4; word++)
        offer_tagged(&into[word * into_stride], from[word * from_stride]);
    into[AETH_BINNED_COUNT * into_stride] += from[AETH_BINNED_COUNT * from_stride];
}

/* A word that holds a lower bin counts as zero. */
AETH_INLINE i64 sum_in_bin(const u64 *cell, i64 stride, u32 bin)
{
    const u64 word = cell[bin % 4 * stride];
    return (i64)(word & -(u64)((word & AETH_TAG_MASK) == bin / 4 + 1)) >> 5;
}

/* Four bins from `first` on, rounded. The sign is as good as random, so no branch depends on it. */
AETH_INLINE u64 round_four_bins(const u64 *cell, i64 stride, u32 first, bool to_odd)
{
    const i64 lowest = sum_in_bin(cell, stride, first),
              second = sum_in_bin(cell, stride, first + 1) + (lowest >> 32);
    const i64 third = sum_in_bin(cell, stride, first + 2) + (second >> 32);
    const i64 highest = sum_in_bin(cell, stride, first + 3) + (third >> 32);

    const u64 sign = (u64)(highest >> 63);
    u64 low = (((u64)lowest << 32) ^ sign) - sign;
    u64 middle = (((u64)third << 32 | (u32)second) ^ sign) + (sign & (low == 0));
    u64 high = ((u64)highest ^ sign) + (sign & ((low | middle) == 0));
    int place = 32 * ((int)first + 3);
    if (!(high | middle | low))
        return 0;
    for (; !high; place -= 64) {
        high = middle;
        middle = low;
        low = 0;
    }
    return round_words(high, middle, low != 0, place, to_odd) | sign << 63;
}

/* Whether a 59-bit sum may have wrapped. Watching for the wrap itself would depend on order. */
AETH_INLINE bool binned_has_headroom(const u64 *cell, i64 stride)
{
    return cell[AETH_BINNED_COUNT * stride] <= AETH_BINNED_HEADROOM;
}

AETH_INLINE int bin_in_word(const u64 *cell, i64 stride, int word)
{
    return 4 * ((int)(cell[word * stride] & AETH_TAG_MASK) - 1) + word;
}

/* NaN when out of headroom. */
AETH_OUTLINE u64 binned_total(const u64 *cell, i64 stride, bool to_odd)
{
    const int top = max_i32(max_i32(bin_in_word(cell, stride, 0), bin_in_word(cell, stride, 1)),
                            max_i32(bin_in_word(cell, stride, 2), bin_in_word(cell, stride, 3)));
    u64 seen = binned_has_headroom(cell, stride) ? 0 : 1 << AETH_SEEN_NAN;
    if (!seen && top < 4 * (AETH_TAG_SPECIAL - 1))
        return round_four_bins(cell, stride, (u32)max_i32(top - 3, 0), to_odd);
    for (int word = 0; word < 4; word++)
        seen |= (u64)((cell[word * stride] & AETH_TAG_MASK) == AETH_TAG_SPECIAL) << word;
    return special_total(seen);
}

#endif

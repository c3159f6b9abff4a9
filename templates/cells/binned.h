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

/* Defines addition and merging, given how one word takes a tagged sum and the count a number. */
#define AETH_BINNED_WRITERS(add, merge, offer, count) \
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
    } \
    AETH_INLINE void merge(u64 *into, i64 into_stride, const u64 *from, i64 from_stride) \
    { \
        for (int word = 0; word < 4; word++) \
            offer(&into[word * into_stride], from[word * from_stride]); \
        count(&into[AETH_BINNED_COUNT * into_stride], from[AETH_BINNED_COUNT * from_stride]); \
    }

AETH_INLINE void offer_tagged(u64 *word, u64 tagged)
{
    *word = merge_tagged(*word, tagged);
}

AETH_INLINE void count_terms(u64 *count, u64 terms)
{
    *count += terms;
}
AETH_BINNED_WRITERS(binned_add, binned_merge, offer_tagged, count_terms)

AETH_INLINE bin_reader read_binned(const u64 *cell, i64 stride, int top, i64 sign)
{
    bin_reader reader = {0, 0, false, 0, 0, 0, false};
    for (int bin = max_i32(top - 3, 0); bin <= top; bin++) {
        const u64 word = cell[bin % 4 * stride];
        read_bin(&reader, bin, (int)(word & AETH_TAG_MASK) == bin / 4 + 1 ? sign * ((i64)word >> 5) : 0);
    }
    read_bin(&reader, top + 1, 0);
    return reader;
}

/* Whether a 59-bit sum may have wrapped. Watching for the wrap itself would depend on order. */
AETH_INLINE bool binned_has_headroom(const u64 *cell, i64 stride)
{
    return cell[AETH_BINNED_COUNT * stride] <= AETH_BINNED_HEADROOM;
}

/* NaN when out of headroom. */
AETH_OUTLINE u64 binned_total(const u64 *cell, i64 stride, bool to_odd)
{
    u64 seen = binned_has_headroom(cell, stride) ? 0 : 1 << AETH_SEEN_NAN;
    int top = 0;
    for (int word = 0; word < 4; word++) {
        const int tag = (int)(cell[word * stride] & AETH_TAG_MASK);
        seen |= (u64)(tag == AETH_TAG_SPECIAL) << word;
        top = max_i32(top, 4 * (tag - 1) + word);
    }
    if (seen)
        return special_total(seen);
    const bool negative = read_binned(cell, stride, top, 1).carry < 0;
    const bin_reader reader = read_binned(cell, stride, top, negative ? -1 : 1);
    return round_bins(&reader, negative, to_odd);
}

#endif

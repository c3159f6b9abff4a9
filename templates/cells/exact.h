/* AETH_EXACT: every bin, two more for carries, and a bit for each special_kind seen.
 *
 * Error: the exact sum, rounded once, for any number of terms.
 * Test:  tests/planes
 */
#ifndef AETH_CELLS_EXACT_H
#define AETH_CELLS_EXACT_H

#include "cells/bins.h"

enum { AETH_EXACT_BINS = 68, AETH_EXACT_SEEN = AETH_EXACT_BINS };

/* At 2^62, which leaves room for 2^29 writers that are each about to notice. */
AETH_INLINE bool is_bin_full(u64 sum)
{
    return (sum + ((u64)1 << 62)) >> 63;
}

/* A sum is kept_part + 2^32 carried_part. Small sums of either sign carry nothing. */
AETH_INLINE u64 kept_part(u64 sum)
{
    return (u64)(i64)(i32)sum;
}

AETH_INLINE u64 carried_part(u64 sum)
{
    return (u64)((i64)(sum - kept_part(sum)) >> 32);
}

/* Defines addition, given how to add to a word and get its new value,
 * how to take its value and leave zero, and how to set bits in it. */
#define AETH_EXACT_ADD(add, increase, take, mark) \
    AETH_OUTLINE void add##_carries(u64 *cell, i64 stride, i64 bin) \
    { \
        for (bool full = true; full && bin < AETH_EXACT_BINS - 1; bin++) { \
            const u64 sum = take(&cell[bin * stride]); \
            increase(&cell[bin * stride], kept_part(sum)); \
            full = is_bin_full(increase(&cell[(bin + 1) * stride], carried_part(sum))); \
        } \
    } \
    AETH_INLINE void add##_slice(u64 *cell, i64 stride, i64 bin, u64 slice) \
    { \
        if (AETH_RARELY(is_bin_full(increase(&cell[bin * stride], slice)))) \
            add##_carries(cell, stride, bin); \
    } \
    AETH_INLINE void add(u64 *cell, i64 stride, f64 term) \
    { \
        if (AETH_RARELY(is_special_term(term))) { \
            mark(&cell[AETH_EXACT_SEEN * stride], (u64)1 << special_kind(term)); \
            return; \
        } \
        const bin_slices slices = slice_term(term); \
        add##_slice(cell, stride, (i64)slices.bin, slices.low); \
        add##_slice(cell, stride, (i64)slices.bin + 1, slices.middle); \
        add##_slice(cell, stride, (i64)slices.bin + 2, slices.high); \
    }

AETH_INLINE u64 increase_bin(u64 *bin, u64 slice)
{
    return *bin += slice;
}

AETH_INLINE u64 take_bin(u64 *bin)
{
    const u64 sum = *bin;
    *bin = 0;
    return sum;
}

AETH_INLINE void mark_seen(u64 *seen, u64 kinds)
{
    *seen |= kinds;
}
AETH_EXACT_ADD(exact_add, increase_bin, take_bin, mark_seen)

AETH_OUTLINE void exact_merge(u64 *into, i64 into_stride, const u64 *from, i64 from_stride)
{
    u64 carry = 0;
    for (int bin = 0; bin < AETH_EXACT_BINS; bin++) {
        const u64 sum = from[bin * from_stride];
        if (!(sum | carry)) /* as nearly all are */
            continue;
        exact_add_slice(into, into_stride, bin, kept_part(sum) + carry);
        carry = carried_part(sum);
    }
    into[AETH_EXACT_SEEN * into_stride] |= from[AETH_EXACT_SEEN * from_stride];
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

AETH_INLINE bin_reader read_exact(const u64 *cell, i64 stride, int first, int past, i64 sign)
{
    bin_reader reader = {0, 0, false, 0, 0, 0, false};
    for (int bin = first; bin < past; bin++)
        read_bin(&reader, bin, mul_i64(sign, (i64)cell[bin * stride]));
    return reader;
}

AETH_INLINE bool are_four_bins_empty(const u64 *cell, i64 stride, i64 first)
{
    cell += first * stride;
    return !(cell[0] | cell[stride] | cell[2 * stride] | cell[3 * stride]);
}

AETH_OUTLINE u64 exact_total(const u64 *cell, i64 stride, bool to_odd)
{
    if (cell[AETH_EXACT_SEEN * stride])
        return special_total(cell[AETH_EXACT_SEEN * stride]);
    int first = 0, past = AETH_EXACT_BINS;
    while (first < past && are_four_bins_empty(cell, stride, first))
        first += 4;
    while (first < past && are_four_bins_empty(cell, stride, past - 4))
        past -= 4;
    past += past < AETH_EXACT_BINS; /* for the last carry */

    bin_reader reader = read_exact(cell, stride, first, past, 1);
    const bool negative = reader.carry < 0;
    if (negative)
        reader = read_exact(cell, stride, first, past, -1);
    if (!reader.leading)
        return 0;
    return round_words(reader.leading, reader.following, reader.any_beyond, 32 * reader.top, to_odd) |
           (u64)negative << 63;
}

#endif

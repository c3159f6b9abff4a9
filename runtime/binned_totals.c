/* Nothing here branches on a slot, so that compilers vectorise the loop. */
#define AETH_PORTABLE
#include "cells/binned.h"

#include "binned_totals.h"
#include "variants.h"

#define INLINE static inline __attribute__((always_inline))

/* With the highest bin between these, every scale and every total but zero is a normal double. */
enum { LOWEST_TOP = 6, HIGHEST_TOP = 62 };

INLINE i64 larger(i64 a, i64 b)
{
    return a > b ? a : b;
}

INLINE i64 bin_of(i64 word, int number)
{
    return 4 * (word & AETH_TAG_MASK) - 4 + number;
}

INLINE f64 as_double(i64 bits)
{
    return ((union {
               i64 bits;
               f64 value;
           }){bits})
        .value;
}

INLINE i64 as_bits(f64 value)
{
    return ((union {
               f64 value;
               i64 bits;
           }){value})
        .bits;
}

/* Of a magnitude below 2^51. AVX2 has no instruction for it. */
INLINE f64 exactly(i64 whole)
{
    return as_double(whole + as_bits(0x1.8p52)) - 0x1.8p52;
}

/* The number head * 2^32 + next, and two more digits below. It counts in units of bin `place`. */
typedef struct {
    i64 head, next, third, last, place;
} digits;

INLINE digits widen_short_head(digits d)
{
    const bool is_short = ((u64)d.head + ((u64)1 << 31)) >> 32 == 0;
    return (digits){is_short ? (i64)((u64)d.head << 32) | d.next : d.head, is_short ? d.third : d.next,
                    is_short ? d.last : d.third, is_short ? 0 : d.last, is_short ? d.place - 1 : d.place};
}

/* `top` is the highest bin, and the sums are by word. */
INLINE f64 round_sums(i64 top, i64 a, i64 b, i64 c, i64 d, bool to_odd)
{
    /* Turns the words until the lowest bin comes first. */
    const i64 once = (top + 1) & 1, twice = (top + 1) & 2;
    const i64 e = once ? b : a, f = once ? c : b, g = once ? d : c, h = once ? a : d;
    const i64 lowest = twice ? g : e, second = (twice ? h : f) + (lowest >> 32);
    const i64 third = (twice ? e : g) + (second >> 32), highest = (twice ? f : h) + (third >> 32);
    const i64 digit = UINT32_MAX;
    const digits number = widen_short_head(widen_short_head(
        widen_short_head((digits){highest, third & digit, second & digit, lowest & digit, top - 1})));

    /* The head and `next` now have 63 bits or all there are, so the rest can hide in the lowest of them.
     * Both parts are exact, and their sum is the only rounding. */
    const f64 high = exactly(number.head >> 16) * 0x1p48;
    const f64 low =
        exactly((number.head & 0xffff) << 32 | number.next | (number.third | number.last ? 1 : 0));
    f64 sum = high + low;
    if (to_odd) {
        const i64 lost = as_bits(low - (sum - high)), bits = as_bits(sum);
        sum = as_double(lost & INT64_MAX ? (bits + ((lost ^ bits) >> 63)) | 1 : bits);
    }
    return sum * as_double((i64)((u64)(32 * larger(number.place, 2) - 1074 + 1023) << 52));
}

/* Returns whether all were ordinary. Otherwise some totals mean nothing. */
INLINE bool deliver_batch(const i64 *cells, i64 stride, void *restrict totals, i64 count, bool is_single)
{
    i64 rare = 0;
#pragma omp simd reduction(| : rare)
    for (i64 k = 0; k < count; k++) {
        const i64 a = cells[k], b = cells[stride + k], c = cells[2 * stride + k], d = cells[3 * stride + k];
        const i64 terms = cells[AETH_BINNED_COUNT * stride + k];
        const i64 top = larger(larger(bin_of(a, 0), bin_of(b, 1)), larger(bin_of(c, 2), bin_of(d, 3)));
        rare |= (top < 0 ? a | b | c | d ? -1 : 0 : (top - LOWEST_TOP) | (HIGHEST_TOP - top)) | terms |
                (AETH_BINNED_HEADROOM - (terms & INT64_MAX));
        const f64 total =
            round_sums(top, bin_of(a, 0) > top - 4 ? a >> 5 : 0, bin_of(b, 1) > top - 4 ? b >> 5 : 0,
                       bin_of(c, 2) > top - 4 ? c >> 5 : 0, bin_of(d, 3) > top - 4 ? d >> 5 : 0, is_single);
        if (is_single)
            ((f32 *)totals)[k] = (f32)total;
        else
            ((f64 *)totals)[k] = total;
    }
    return rare >= 0;
}

#define DELIVERY(name, attributes) \
    __attribute__(attributes) static bool name(const i64 *cells, i64 stride, void *totals, i64 count, \
                                               bool is_single) \
    { \
        return is_single ? deliver_batch(cells, stride, totals, count, true) \
                         : deliver_batch(cells, stride, totals, count, false); \
    }
AETH_DEFINE_VARIANTS(DELIVERY, deliver)

int64_t aeth_deliver_binned(const aeth_plane *plane, aeth_array totals, int64_t begin, int64_t end)
{
    __typeof__(deliver_portable) *deliver = AETH_VARIANT_FOR(plane->isa, deliver);
    const i64 pitch = plane->words.pitch, size = (i64)aeth_scalar_size(plane->scalar);
    for (; begin < end; begin += AETH_BINNED_BATCH)
        for (i64 c = 0; c < plane->width; c++)
            if (!deliver((const i64 *)plane->words.data + c * pitch + begin, plane->width * pitch,
                         (char *)totals.data + (c * totals.pitch + begin) * size,
                         aeth_min(AETH_BINNED_BATCH, end - begin), size == sizeof(f32)))
                return begin;
    return end;
}

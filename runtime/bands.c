/* Doubles to cells and back, in integer arithmetic.
 *
 * A block is first tested as a whole for zeros and common magnitudes, which convert by a shift.
 * Those loops compare by subtracting, so that even SSE2 can run them on vectors.
 */
#define AETH_PORTABLE
#include "band/band8.h"

#include <aether/bands.h>

#include <inttypes.h>

#include "bands.h"
#include "error.h"

#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed" /* sanitizers keep the loops from being vectorised */
#endif

typedef u64 word __attribute__((may_alias));

enum { BLOCK = 256, LOWEST = -94, PAST_HIGHEST = 126, LARGEST_BIAS = 800, ESCAPE_BITS = 44 };
#define SIZE(bits) ((bits) & ~AETH_BAND8_SIGN)
#define IF_NOT_ZERO(size, bits) ((bits) & -(-(size) >> 63))

static u64 power_bits(int exponent)
{
    return (u64)(1023 + exponent) << 52;
}

/* Whether every magnitude is zero, or from `low` up to but not including `high`. */
static bool all_within(const word *words, int64_t count, u64 low, u64 high)
{
    u64 outside = 0;
#pragma omp simd reduction(| : outside)
    for (int64_t k = 0; k < count; k++)
        outside |= ((SIZE(words[k]) - low) | (high - 1 - SIZE(words[k]))) & -SIZE(words[k]);
    return !(outside >> 63);
}

static bool all_in_window(const word *doubles, int64_t count, int bias)
{
    return all_within(doubles, count, power_bits(bias + LOWEST), power_bits(bias + PAST_HIGHEST));
}

/* An escaped cell has the exponent field 0 or 255, then how far the exponent lies beyond the window. */
static bool encode_escaped(u64 bits, int bias, u64 *cell)
{
    const int dropped = 52 - ESCAPE_BITS;
    const u64 rounded = (SIZE(bits) + (1U << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped;
    const int field = (int)(rounded >> ESCAPE_BITS), exponent = field - 1023 - bias;
    const u64 head = exponent > 0        ? (u64)(255 << 11 | (exponent - PAST_HIGHEST))
                     : exponent < LOWEST ? (u64)(LOWEST - exponent)
                                         : (u64)(127 + LOWEST) << 11; /* rounded up into the window */
    *cell = (bits & AETH_BAND8_SIGN) | head << ESCAPE_BITS | rounded % ((u64)1 << ESCAPE_BITS);
    return SIZE(bits) >> 52 && field < 2047;
}

static bool encode(u64 bits, aeth_band_format format, u64 *cell)
{
    const bool has_exponent = SIZE(bits) && SIZE(bits) < AETH_INFINITY_BITS;
    if (has_exponent && !all_in_window(&bits, 1, format.bias))
        return format.escape && encode_escaped(bits, format.bias, cell);
    *cell = band8_of_double_bits(has_exponent ? bits - ((u64)format.bias << 52) : bits);
    return true;
}

static u64 decode(u64 cell, aeth_band_format format)
{
    const u64 size = SIZE(cell), field = size >> 55, shift = (u64)format.bias << 52;
    const int beyond = (int)(size >> ESCAPE_BITS & 2047);
    if (format.escape && size && size < AETH_BAND8_INFINITY && (field == 0 || field == 255)) {
        const u64 power = power_bits(field ? PAST_HIGHEST + beyond : LOWEST - beyond) + shift;
        return (cell - size) | power | size << (64 - ESCAPE_BITS) >> 12;
    }
    return double_bits_of_band8(cell) + (size >> 32 && field != 255 ? shift : 0);
}

static void decode_all(word *to, const word *from, int64_t count, aeth_band_format format)
{
    const u64 offset = AETH_BAND8_REBIAS + ((u64)format.bias << 52);
    for (int64_t begin = 0; begin < count; begin += BLOCK) {
        const int64_t end = aeth_min(begin + BLOCK, count);
        if (!all_within(from + begin, end - begin, (u64)1 << 55, (u64)255 << 55)) {
            for (int64_t k = begin; k < end; k++)
                to[k] = decode(from[k], format);
            continue;
        }
#pragma omp simd
        for (int64_t k = begin; k < end; k++) {
            const u64 size = SIZE(from[k]);
            to[k] = (from[k] - size) | IF_NOT_ZERO(size, (shorten_band8v(size) >> 3) + offset);
        }
    }
}

static bool is_unchanged(const word *doubles, const word *before, int64_t k)
{
    return before && double_bits_of_band8(before[k]) == doubles[k];
}

static int64_t first_refused(const word *from, const word *before, int64_t count, aeth_band_format format)
{
    for (int64_t begin = 0; begin < count; begin += BLOCK) {
        const int64_t end = aeth_min(begin + BLOCK, count);
        if (all_in_window(from + begin, end - begin, format.bias))
            continue;
        u64 cell;
        for (int64_t k = begin; k < end; k++)
            if (!encode(from[k], format, &cell) && !is_unchanged(from, before, k))
                return k;
    }
    return AETH_NO_SLOT;
}

static int64_t encode_all(word *to, const word *from, const word *before, int64_t count,
                          aeth_band_format format)
{
    const int64_t refused = first_refused(from, before, count, format);
    const u64 offset = AETH_BAND8_REBIAS + ((u64)format.bias << 52);
    for (int64_t begin = 0; to && refused == AETH_NO_SLOT && begin < count; begin += BLOCK) {
        const int64_t end = aeth_min(begin + BLOCK, count);
        if (before || !all_in_window(from + begin, end - begin, format.bias)) {
            for (int64_t k = begin; k < end; k++) {
                if (is_unchanged(from, before, k))
                    to[k] = before[k];
                else
                    (void)encode(from[k], format, &to[k]);
            }
            continue;
        }
#pragma omp simd
        for (int64_t k = begin; k < end; k++) {
            const u64 size = SIZE(from[k]);
            to[k] = (from[k] - size) | IF_NOT_ZERO(size, (size - offset) << 3);
        }
    }
    return refused;
}

void aeth_bands_to_doubles(double *to, const uint64_t *from, int64_t count)
{
    decode_all((word *)to, from, count, (aeth_band_format){0});
}

int64_t aeth_bands_from_doubles(uint64_t *to, const double *from, const uint64_t *before, int64_t count)
{
    return encode_all(to, (const word *)from, before, count, (aeth_band_format){0});
}

int64_t aeth_bands_first_overflowed(const double *totals, int64_t count)
{
    for (int64_t k = 0; k < count; k++)
        if (((const word *)totals)[k] == double_bits_of_band8(AETH_BAND8_OVERFLOWED))
            return k;
    return AETH_NO_SLOT;
}

static aeth_status check(const void *cells, const void *values, int64_t count, aeth_band_format format)
{
    if (count < 0)
        return FAIL(AETH_ERROR_ARGUMENT, "cannot convert %" PRId64 " bands", count);
    if (count > 0 && (!cells || !values))
        return FAIL(AETH_ERROR_ARGUMENT, "cannot convert bands: '%s' is NULL", cells ? "values" : "cells");
    if (format.bias < -LARGEST_BIAS || format.bias > LARGEST_BIAS)
        return FAIL(AETH_ERROR_ARGUMENT, "a band's bias must be from -%d to %d, not %d", LARGEST_BIAS,
                    LARGEST_BIAS, format.bias);
    return AETH_OK;
}

aeth_status aeth_encode_bands(uint64_t *cells, const double *values, int64_t count, aeth_band_format format)
{
    TRY(check(cells, values, count, format));
    const int64_t refused = encode_all(cells, (const word *)values, NULL, count, format);
    if (refused == AETH_NO_SLOT)
        return AETH_OK;
    return FAIL(AETH_ERROR_ARGUMENT, "element %" PRId64 " is %g, outside a band's range of 2^%d up to 2^%d",
                refused, values[refused], format.bias + LOWEST, format.bias + PAST_HIGHEST);
}

aeth_status aeth_decode_bands(double *values, const uint64_t *cells, int64_t count, aeth_band_format format)
{
    TRY(check(cells, values, count, format));
    decode_all((word *)values, cells, count, format);
    return AETH_OK;
}

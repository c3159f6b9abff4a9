/* binned_add_four for a row of terms in each lane.
 *
 * Terms that come together are usually near enough in size to lie within the same
 * four bins. Each word then has one tag and one scale for all the rows, a slice is
 * a truncation, and rows for one slot can be summed before any tag is looked at.
 */
#ifndef AETH_CELLS_BINNED_ROWS_H
#define AETH_CELLS_BINNED_ROWS_H

#include "cells/binned_quads.h"

#if defined(AETH_TARGET_X86)

enum { AETH_ROW_REGISTERS = 128 / AETH_REGISTER_BYTES }; /* for the four words of four cells */

AETH_INLINE boolv has_bits_below(f64v term, f64 smallest)
{
    return and_boolv(lt_f64v(splat_f64v(0), abs_f64v(term)), lt_f64v(abs_f64v(term), splat_f64v(smallest)));
}

/* The lowest of four bins that hold every term whole, and whose scales are normal doubles; or else 0. */
AETH_INLINE u64 common_bins(f64v x, f64v y, f64v z, f64v w)
{
    const f64v sizes = add_f64v(add_f64v(abs_f64v(x), abs_f64v(y)), add_f64v(abs_f64v(z), abs_f64v(w)));
    f64r folded = sizes.r[0];
#pragma GCC unroll 8
    for (int way = 1; way < AETH_WAYS; way++)
        folded += sizes.r[way];
    f64 bound = 0;
#pragma GCC unroll 8
    for (int lane = 0; lane < AETH_REGISTER_BYTES / 8; lane++)
        bound += folded[lane];

    /* An infinite or NaN term makes the top bin 65. */
    const u64 top = ((bits_f64(bound) >> 52) + 51) / 32;
    if (top < 5 || top > 64)
        return 0;
    const f64 smallest = from_bits_f64((32 * (top - 3) + 1) << 52);
    const boolv is_cut = or_boolv(or_boolv(has_bits_below(x, smallest), has_bits_below(y, smallest)),
                                  or_boolv(has_bits_below(z, smallest), has_bits_below(w, smallest)));
    return any_boolv(is_cut) ? 0 : top - 3;
}

/* The slice that `scale` brings to just after the binary point. Every step is exact. */
AETH_INLINE u64r scaled_slice(f64r terms, f64r scale)
{
    enum { TRUNCATE = _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC };
    const f64r scaled = terms * scale;
#if AETH_REGISTER_BYTES == 64
    return (u64r)_mm512_cvttpd_epi64(hidden_f64r(_mm512_reduce_pd(scaled, TRUNCATE)) * 0x1p32);
#else
    const f64r fraction = scaled - hidden_f64r(_mm256_round_pd(scaled, TRUNCATE));
    const f64r integers = (f64r){0} + 0x1.8p52; /* where the low bits of a double count in ones */
    return (u64r)(hidden_f64r(_mm256_round_pd(fraction * 0x1p32, TRUNCATE)) + integers) - (u64r)integers;
#endif
}

AETH_INLINE void add_rows_within(u64 first_bin, u64 *cells, const i64 slots[], const u64_quad rows[],
                                 u64 lanes)
{
    const u64r zero = {0};
    u64r tags[AETH_ROW_REGISTERS];
    f64r scales[AETH_ROW_REGISTERS];
#pragma GCC unroll 4
    for (int k = 0; k < AETH_ROW_REGISTERS; k++) {
        const u64r bin = first_bin + (AETH_QUAD_NUMBERS + 4 / AETH_ROW_REGISTERS * k - first_bin) % 4;
        tags[k] = bin / 4 + 1;
        scales[k] = (f64r)((1023 + 1074 - 32 * (bin + 1)) << 52);
    }
    while (lanes) {
        int lane = __builtin_ctzll(lanes);
        const i64 slot = slots[lane];
        u64_run *words = (u64_run *)(cells + slot * 4 * AETH_BINNED_WORDS);
        u64_quad *count = (u64_quad *)words + AETH_BINNED_COUNT;
        u64_quad terms = *count - (u64_quad)(rows[lane] << 1 != 0);
        u64r sums[AETH_ROW_REGISTERS], reached[AETH_ROW_REGISTERS];
#pragma GCC unroll 4
        for (int k = 0; k < AETH_ROW_REGISTERS; k++)
            sums[k] = reached[k] = scaled_slice((f64r)AETH_REPEAT_QUAD(rows[lane]), scales[k]);
        while ((lanes &= lanes - 1) && slots[lane = __builtin_ctzll(lanes)] == slot) {
            terms -= (u64_quad)(rows[lane] << 1 != 0);
#pragma GCC unroll 4
            for (int k = 0; k < AETH_ROW_REGISTERS; k++) {
                const u64r slice = scaled_slice((f64r)AETH_REPEAT_QUAD(rows[lane]), scales[k]);
                sums[k] += slice;
                reached[k] |= slice;
            }
        }
#pragma GCC unroll 4
        for (int k = 0; k < AETH_ROW_REGISTERS; k++)
            words[k] =
                offer_sums(words[k], sums[k] << 5, select_u64r(eq_u64r(reached[k], zero), zero, tags[k]));
        *count = terms;
    }
}
#endif

/* Slot s is the four cells at cells + 4 * AETH_BINNED_WORDS * s. Terms are zero outside `lanes`. */
AETH_INLINE void binned_add_slots(u64 *cells, const i64 slots[], u64 lanes, f64v x, f64v y, f64v z, f64v w)
{
    u64 rows[4 * AETH_LANES] __attribute__((aligned(64)));
    interleave_u64v(rows, bits_f64v(x), bits_f64v(y), bits_f64v(z), bits_f64v(w));
#if defined(AETH_TARGET_X86)
    __asm__("" : "+m"(rows)); /* or the rows are picked out of registers */
    const u64 first_bin = common_bins(x, y, z, w);
    if (first_bin) {
        add_rows_within(first_bin, cells, slots, (const u64_quad *)rows, lanes);
        return;
    }
#endif
    for (; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctzll(lanes);
        const u64 *row = &rows[4 * lane];
        binned_add_four(cells + slots[lane] * 4 * AETH_BINNED_WORDS, from_bits_f64(row[0]),
                        from_bits_f64(row[1]), from_bits_f64(row[2]), from_bits_f64(row[3]));
    }
}

#endif

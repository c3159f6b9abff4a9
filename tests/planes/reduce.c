#include "cells/shared.h"
#include "cells/binned_rows.h"

#include <stdlib.h>

#include "reduce.h"
#include "terms.h"

enum { CELLS = 5 };

#define REDUCE(T) \
    static void reduce_##T(aeth_policy policy, route way, const void *seed, const T *terms, int count, \
                           T total[]) \
    { \
        /* Allocated, so that the words may have any type. */ \
        const size_t bytes = sizeof(u64) * AETH_EXACT_WORDS; \
        char *slot = malloc((1 + CELLS) * bytes), *copies = slot + bytes; \
        const size_t word = has_bins(policy) ? 8 : sizeof(T); \
        memset(slot, 0x55, (1 + CELLS) * bytes); \
        cell_clear_##T(policy, slot, 1); \
        if (seed) \
            memcpy(slot, seed, sizeof(T)); \
        for (int copy = 0; copy < CELLS; copy++) \
            cell_clear_##T(policy, copies + copy * word, CELLS); \
        for (int copy = 0; copy < CELLS && is_extremum(policy); copy++) \
            *(T *)(copies + copy * word) = cell_neutral_##T(policy); \
        for (int k = 0; k < count; k++) { \
            if (way == ADDED) \
                cell_add_##T(policy, slot, 1, terms[k]); \
            else if (way == ADDED_SHARED) \
                cell_add_shared_##T(policy, slot, 1, terms[k]); \
            else \
                cell_add_##T(policy, copies + k % (CELLS - 1) * word, CELLS, terms[k]); \
        } \
        for (int copy = 0; copy < CELLS && way == MERGED; copy++) \
            cell_merge_##T(policy, slot, 1, copies + copy * word, CELLS); \
        cell_deliver_##T(policy, slot, 1, total); \
        free(slot); \
    }
REDUCE(f64)
REDUCE(f32)
REDUCE(i64)
REDUCE(u64)
REDUCE(i32)
REDUCE(u32)
REDUCE(bool)

void reduce(aeth_scalar scalar, aeth_policy policy, route way, const void *seed, const void *terms, int count,
            void *total)
{
    switch (scalar) {
    case AETH_F64: reduce_f64(policy, way, seed, terms, count, total); break;
    case AETH_F32: reduce_f32(policy, way, seed, terms, count, total); break;
    case AETH_I64: reduce_i64(policy, way, seed, terms, count, total); break;
    case AETH_U64: reduce_u64(policy, way, seed, terms, count, total); break;
    case AETH_I32: reduce_i32(policy, way, seed, terms, count, total); break;
    case AETH_U32: reduce_u32(policy, way, seed, terms, count, total); break;
    case AETH_BOOL: reduce_bool(policy, way, seed, terms, count, total); break;
    case AETH_BAND: assert(!"tests/band has the cases for bands"); break;
    }
}

bool quads_match_scalars(const double *terms, int count)
{
    u64 four[4 * AETH_BINNED_WORDS] = {0}, expected_four[4 * AETH_BINNED_WORDS] = {0};
    u64 one[AETH_BINNED_WORDS] = {0}, expected_one[AETH_BINNED_WORDS] = {0};
    for (int k = 0; k < count; k++) {
        const double row[] = {terms[k], terms[k / 2], terms[count - 1 - k], k % 2 ? terms[0] : 0};
        binned_add_four(four, row[0], row[1], row[2], row[3]);
        for (int cell = 0; cell < 4; cell++)
            binned_add(expected_four + cell, 4, row[cell]);
        binned_add_adjacent(one, row[3]);
        binned_add_adjacent(one, row[0]);
        binned_add(expected_one, 1, row[3]);
        binned_add(expected_one, 1, row[0]);
    }
    return !memcmp(four, expected_four, sizeof four) && !memcmp(one, expected_one, sizeof one);
}

bool rows_match_scalars(const double *terms, int count)
{
    enum { SLOTS = 3, SLOT_WORDS = 4 * AETH_BINNED_WORDS };
    u64 cells[SLOTS * SLOT_WORDS] = {0}, expected[SLOTS * SLOT_WORDS] = {0};

    /* Each round has two neighbouring terms, so the bins that its rows share come and go. */
    for (int k = 0; k < count; k++) {
        f64 parts[4][AETH_LANES] = {{0}};
        i64 slots[AETH_LANES];
        u64 lanes = 0;
        for (int lane = 0; lane < AETH_LANES; lane++) {
            slots[lane] = lane && random_below(4) ? slots[lane - 1] : (i64)random_below(SLOTS);
            lanes |= random_below(2) << lane;
            for (int c = 0; lanes >> lane && c < 3 + k % 2; c++) {
                parts[c][lane] = terms[(k + random_below(2)) % count];
                binned_add(&expected[slots[lane] * SLOT_WORDS + c], 4, parts[c][lane]);
            }
        }
        const boolv all = splat_boolv(true);
        binned_add_slots(cells, slots, lanes, read_f64v(parts[0], all, true), read_f64v(parts[1], all, true),
                         read_f64v(parts[2], all, true), read_f64v(parts[3], all, true));
    }
    return !memcmp(cells, expected, sizeof cells);
}

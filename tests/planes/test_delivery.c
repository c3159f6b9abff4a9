/* The runtime's SIMD delivery and merging, beside the operations on one cell, which test_cells.c holds to
 * MPFR. */
#include "cells/plain.h"

#include <math.h>

#include "check.h"
#include "runtime/cells.h"
#include "terms.h"

enum { SLOTS = 20011, WIDTH = 2, CELLS = WIDTH * SLOTS, FULL_SLOT = 7001 };

static u64 words[AETH_BINNED_WORDS * CELLS];

/* Few digits make ties, and repeats with the other sign make cancellation. */
static void add_terms(u64 *cell, int exponent)
{
    const int spread = (int)random_below(140) + 1;
    double term = 0;
    for (uint64_t left = random_below(7); left > 0; left--) {
        const double size =
            (double)(1 + random_below((uint64_t)1 << (random_below(2) ? 52 : random_below(25))));
        term = random_below(3) ? ldexp(random_below(2) ? size : -size, exponent - (int)random_below(spread))
                               : -term;
        binned_add(cell, CELLS, term);
    }
}

/* Neighbours are alike in size, so that most batches stay in SIMD lanes while the sizes sweep past both ends.
 */
static void fill(int lowest, int highest)
{
    memset(words, 0, sizeof words);
    for (int cell = 0; cell < CELLS; cell++)
        add_terms(&words[cell], lowest + (highest - lowest) * (cell % SLOTS) / SLOTS);
    binned_add(&words[5000], CELLS, INFINITY);
    binned_add(&words[SLOTS + 6000], CELLS, NAN);
    words[AETH_BINNED_COUNT * CELLS + SLOTS + FULL_SLOT] = AETH_BINNED_HEADROOM + 1;
    words[AETH_BINNED_COUNT * CELLS + FULL_SLOT - 200] = AETH_BINNED_HEADROOM;
}

#define CHECK_DELIVERY(T, scalar) \
    static void check_##T(aeth_isa isa) \
    { \
        static T totals[CELLS]; \
        memset(totals, 0x55, sizeof totals); \
        const aeth_plane plane = {AETH_BINNED, scalar, WIDTH, {words, SLOTS}, isa}; \
        CHECK(aeth_cells_deliver(&plane, (aeth_array){totals, SLOTS}, 0, SLOTS) == FULL_SLOT); \
        for (int cell = 0; cell < CELLS; cell++) { \
            T expected; \
            (void)cell_deliver_##T(AETH_BINNED, &words[cell], CELLS, &expected); \
            EXPECT(bits_##T(totals[cell]) == bits_##T(expected), "%s, cell %d: %a, not %a", \
                   aeth_isa_name(isa), cell, totals[cell], expected); \
        } \
    }
CHECK_DELIVERY(f64, AETH_F64)
CHECK_DELIVERY(f32, AETH_F32)

enum { SUM_SLOTS = 101, MOST_WIDTH = 5, SUM_WORDS = 2 * MOST_WIDTH * SUM_SLOTS, FIRST = 3, PAST = 94 };

static double random_word(void)
{
    const double size =
        random_below(50) ? ldexp((double)random_below((uint64_t)1 << 53), -(int)random_below(60)) : INFINITY;
    return random_below(2) ? size : -size;
}

/* Slots outside FIRST to PAST - 1 belong to other threads. */
#define CHECK_SUMS(T, scalar) \
    static void check_sums_##T(aeth_isa isa, aeth_policy policy, int width) \
    { \
        T cells[SUM_WORDS], copy[SUM_WORDS], expected[SUM_WORDS], totals[SUM_WORDS] = {0}; \
        for (int k = 0; k < SUM_WORDS; k++) { \
            cells[k] = expected[k] = (T)random_word(); \
            copy[k] = (T)random_word(); \
        } \
        const aeth_plane plane = {policy, scalar, width, {cells, SUM_SLOTS}, isa}; \
        const int padded = AETH_PADDED_WIDTH(width), stride = width * SUM_SLOTS; \
        CHECK(aeth_cells_merge(&plane, copy, FIRST, PAST) == AETH_NO_SLOT); \
        if (policy == AETH_COMPENSATED) \
            CHECK(aeth_cells_deliver(&plane, (aeth_array){totals, SUM_SLOTS}, FIRST, PAST) == AETH_NO_SLOT); \
        for (int k = 0; k < SUM_WORDS; k++) { \
            const int slot = k % SUM_SLOTS, first = slot * AETH_POLICY_WORDS(policy) * padded; \
            const bool is_cell = k < stride && slot >= FIRST && slot < PAST; \
            T total = 0; \
            if (is_cell) \
                cell_merge_##T(policy, &expected[k], stride, &copy[first + k / SUM_SLOTS], padded); \
            if (is_cell && policy == AETH_COMPENSATED) \
                (void)cell_deliver_##T(policy, &expected[k], stride, &total); \
            EXPECT(same_value(cells[k], expected[k]) && same_value(totals[k], total), \
                   "%s, policy %d, width %d, word %d", aeth_isa_name(isa), policy, width, k); \
        } \
    }
CHECK_SUMS(f64, AETH_F64)
CHECK_SUMS(f32, AETH_F32)

int main(void)
{
    aeth_isa best;
    CHECK(aeth_wanted_isa(&best) == AETH_OK);
    for (int round = 0; round < 2; round++) {
        fill(round ? -200 : -1100, round ? 130 : 990);
        for (aeth_isa isa = AETH_ISA_PORTABLE; isa <= best; isa++) {
            check_f64(isa);
            check_f32(isa);
        }
    }
    for (aeth_isa isa = AETH_ISA_PORTABLE; isa <= best; isa++) {
        for (int width = 1; width <= MOST_WIDTH; width++) {
            check_sums_f64(isa, AETH_ATOMIC, width);
            check_sums_f32(isa, AETH_ATOMIC, width);
            check_sums_f64(isa, AETH_COMPENSATED, width);
            check_sums_f32(isa, AETH_COMPENSATED, width);
        }
    }
    return 0;
}

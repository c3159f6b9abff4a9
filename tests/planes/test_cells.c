/* What each policy makes of its terms, on one thread. */
#define AETH_PORTABLE
#include "cells/shared.h"

#include <float.h>
#include <math.h>

#include "check.h"
#include "oracle.h"
#include "reduce.h"
#include "terms.h"

enum { MOST_TERMS = 100 };

static double reduce_floats(aeth_scalar scalar, aeth_policy policy, route way, const double *seed,
                            const double *terms, int count)
{
    if (scalar == AETH_F64) {
        double total;
        reduce(scalar, policy, way, seed, terms, count, &total);
        return total;
    }
    float narrow[MOST_TERMS], narrow_seed = seed ? (float)*seed : 0, total;
    for (int k = 0; k < count; k++)
        narrow[k] = (float)terms[k];
    reduce(scalar, policy, way, seed ? &narrow_seed : NULL, narrow, count, &total);
    return total;
}

/* Two-sum depends on order, and a naive one turns infinities into NaN. The bins lose only what is deep. */
static void counterexamples(void)
{
    const double nearly = -0x1.fffffffffffffp-54, below_max = 0x1.ffffffffffffep1023;
    const struct {
        int count;
        double terms[5], compensated, binned, exact;
    } rows[] = {
        {3, {1, 0x1p-52, nearly}, 0x1.0000000000001p0, 0x1.0000000000001p0, 0x1.0000000000001p0},
        {3, {1, nearly, 0x1p-52}, 1, 0x1.0000000000001p0, 0x1.0000000000001p0},
        {4, {1, -1, 0x1p-53, nearly}, 0x1p-106, 0x1p-106, 0x1p-106},
        {4, {1, 0x1p-53, nearly, -1}, 0, 0x1p-106, 0x1p-106},
        {2, {DBL_MAX, -0x1.8p971}, below_max, below_max, below_max},
        {2, {-0x1.8p971, DBL_MAX}, below_max, below_max, below_max},
        {3, {DBL_MAX, DBL_MAX, -DBL_MAX}, INFINITY, DBL_MAX, DBL_MAX},
        {2, {DBL_MAX, DBL_MAX}, INFINITY, INFINITY, INFINITY},
        {1, {INFINITY}, INFINITY, INFINITY, INFINITY},
        {3, {1, -INFINITY, 1}, -INFINITY, -INFINITY, -INFINITY},
        {2, {INFINITY, -INFINITY}, NAN, NAN, NAN},
        {2, {NAN, 1}, NAN, NAN, NAN},
        {0, {0}, 0, 0, 0},
        {1, {-0.0}, 0, 0, 0},
        {3, {0x1p200, 1, -0x1p200}, 1, 0, 1},
        {5, {0x1p200, 0x1p100, 1, -0x1p200, -0x1p100}, 0, 0, 1},
    };
    for (int row = 0; row < LENGTH(rows); row++) {
        for (route way = ADDED; way < ROUTES; way++) {
            const double *terms = rows[row].terms;
            const int count = rows[row].count;
            const double compensated = reduce_floats(AETH_F64, AETH_COMPENSATED, way, NULL, terms, count);
            const double binned = reduce_floats(AETH_F64, AETH_BINNED, way, NULL, terms, count);
            const double exact = reduce_floats(AETH_F64, AETH_EXACT, way, NULL, terms, count);
            EXPECT(way == MERGED || same_value(compensated, rows[row].compensated), "row %d: %a", row,
                   compensated);
            EXPECT(same_value(binned, rows[row].binned), "row %d: %a", row, binned);
            EXPECT(same_value(exact, rows[row].exact), "row %d: %a", row, exact);
        }
    }
}

/* By way of the nearest double, each would be a tie and round to even. */
static void floats_round_once(void)
{
    const double above[] = {1, 0x1p-24, 0x1p-80}, below[] = {0x1.000002p0, 0x1p-24, -0x1p-80};
    for (aeth_policy policy = AETH_BINNED; policy <= AETH_EXACT; policy++) {
        CHECK(reduce_floats(AETH_F32, policy, ADDED, NULL, above, 3) == 0x1.000002p0);
        CHECK(reduce_floats(AETH_F32, policy, ADDED, NULL, below, 3) == 0x1.000002p0);
    }
}

static void sums_keep_their_promises(aeth_scalar scalar)
{
    for (int trial = 0; trial < 2100; trial++) {
        double terms[MOST_TERMS];
        const int count = 1 + (int)random_below(trial % 5 ? 8 : MOST_TERMS);
        make_terms(trial % (WITH_SPECIALS + 1), scalar, terms, count);
        EXPECT(quads_match_scalars(terms, count) && rows_match_scalars(terms, count), "trial %d", trial);
        for (aeth_policy policy = AETH_COMPENSATED; policy <= AETH_EXACT; policy++) {
            for (route way = ADDED; way < ROUTES; way++) {
                shuffle(terms, sizeof *terms, count);
                const double total = reduce_floats(scalar, policy, way, NULL, terms, count);
                EXPECT(keeps_promise(policy, scalar, terms, count, total),
                       "trial %d, policy %d, route %d: %a", trial, policy, way, total);
            }
        }
    }
}

/* Merging a cell with a copy of itself stands in for adding that many terms. */
static void double_cell(aeth_policy policy, u64 *cell, int times)
{
    for (int k = 0; k < times; k++) {
        u64 copy[AETH_EXACT_WORDS];
        memcpy(copy, cell, sizeof copy);
        cell_merge_f64(policy, cell, 1, copy, 1);
    }
}

/* The term fills a slice, so that a few more would wrap its sum. */
static void headroom_is_an_error(double term)
{
    u64 cell[AETH_EXACT_WORDS] = {0};
    double total;
    cell_add_f64(AETH_BINNED, cell, 1, term);
    double_cell(AETH_BINNED, cell, 26);
    cell_add_f64(AETH_BINNED, cell, 1, 0);
    CHECK(cell_deliver_f64(AETH_BINNED, cell, 1, &total) && total == ldexp(term, 26));
    (term > 0 ? cell_add_f64(AETH_BINNED, cell, 1, term) : cell_add_shared_f64(AETH_BINNED, cell, 1, term));
    CHECK(!cell_deliver_f64(AETH_BINNED, cell, 1, &total) && isnan(total));
}

static void exact_sums_have_no_limit(int sign)
{
    u64 cell[AETH_EXACT_WORDS] = {0}, undo[AETH_EXACT_WORDS] = {0};
    double total;
    cell_add_f64(AETH_EXACT, cell, 1, sign * DBL_MAX);
    cell_add_f64(AETH_EXACT, cell, 1, 0.1);
    cell_add_f64(AETH_EXACT, undo, 1, -sign * DBL_MAX);
    double_cell(AETH_EXACT, cell, 63);
    double_cell(AETH_EXACT, undo, 63);
    CHECK(cell_deliver_f64(AETH_EXACT, cell, 1, &total) && total == sign * (double)INFINITY);
    cell_merge_f64(AETH_EXACT, cell, 1, undo, 1);
    CHECK(cell_deliver_f64(AETH_EXACT, cell, 1, &total) && total == 0x1p63 * 0.1);

    /* Bins 34 and 35, of weights 2^14 and 2^46, start as a billion terms would leave them. */
    for (route way = ADDED; way <= ADDED_SHARED; way++) {
        cell_clear_f64(AETH_EXACT, cell, 1);
        cell[34] = cell[35] = (u64)(sign * (((i64)1 << 62) - 1));
        const double terms[] = {0x1p15, -0x1p76, -0x1p108, 0x1p46};
        for (int k = 0; k < LENGTH(terms); k++) {
            (way == ADDED ? cell_add_f64(AETH_EXACT, cell, 1, sign * terms[k])
                          : cell_add_shared_f64(AETH_EXACT, cell, 1, sign * terms[k]));
            CHECK(k > 0 || (llabs((i64)cell[34]) < 1LL << 32 && llabs((i64)cell[35]) < 1LL << 32));
        }
        CHECK(cell_deliver_f64(AETH_EXACT, cell, 1, &total) && total == sign * 0x1p14);
    }
}

static void float_extrema(aeth_scalar scalar, route way)
{
    const double negative = -4, nan = NAN;
    const struct {
        const double *seed;
        int count;
        double terms[3], least, greatest, least_size;
    } rows[] = {
        {NULL, 0, {0}, INFINITY, -INFINITY, INFINITY},
        {NULL, 1, {NAN}, INFINITY, -INFINITY, INFINITY},
        {NULL, 3, {3, NAN, -2}, -2, 3, 2},
        {NULL, 2, {0, -0.0}, -0.0, 0, 0},
        {NULL, 2, {-0.0, 0}, -0.0, 0, 0},
        {NULL, 2, {-0x1p-149, 0x1p-148}, -0x1p-149, 0x1p-148, 0x1p-149},
        {NULL, 2, {INFINITY, -INFINITY}, -INFINITY, INFINITY, INFINITY},
        {&negative, 2, {5, 3}, -4, 5, -3},
        {&negative, 1, {0}, -4, 0, -0.0},
        {&nan, 0, {0}, NAN, NAN, NAN},
        {&nan, 1, {-7}, -7, -7, 7},
        {&nan, 1, {INFINITY}, INFINITY, INFINITY, INFINITY},
        {&nan, 1, {-INFINITY}, -INFINITY, -INFINITY, INFINITY},
    };
    for (int row = 0; row < LENGTH(rows); row++) {
        const double expected[] = {rows[row].least, rows[row].greatest, rows[row].least_size};
        for (aeth_policy policy = AETH_MIN; policy <= AETH_MIN_ABS; policy++) {
            const double total =
                reduce_floats(scalar, policy, way, rows[row].seed, rows[row].terms, rows[row].count);
            EXPECT(same_value(total, expected[policy - AETH_MIN]), "row %d, policy %d, route %d: %a", row,
                   policy, way, total);
        }
    }
}

/* The arguments after `expected` are the slot's seed, then the terms. */
#define GIVES(T, scalar, policy, expected, ...) \
    do { \
        const T values[] = {__VA_ARGS__}; \
        T total; \
        reduce(scalar, policy, way, values, values + 1, LENGTH(values) - 1, &total); \
        EXPECT(total == (expected), "%s of %s, route %d", #policy, #__VA_ARGS__, way); \
    } while (0)

#define STARTS_AT(T, scalar, policy, expected) \
    do { \
        T total; \
        reduce(scalar, policy, way, NULL, NULL, 0, &total); \
        CHECK(total == (expected)); \
    } while (0)

#define WHOLE_NUMBERS(T, scalar, LOWEST, HIGHEST) \
    STARTS_AT(T, scalar, AETH_ATOMIC, 0); \
    STARTS_AT(T, scalar, AETH_MIN, HIGHEST); \
    STARTS_AT(T, scalar, AETH_MAX, LOWEST); \
    STARTS_AT(T, scalar, AETH_MIN_ABS, HIGHEST); \
    GIVES(T, scalar, AETH_ATOMIC, (LOWEST) + 5, HIGHEST, 1, 2, 3); \
    GIVES(T, scalar, AETH_MIN, LOWEST, 9, HIGHEST, LOWEST, 3); \
    GIVES(T, scalar, AETH_MAX, HIGHEST, 9, LOWEST, HIGHEST, 3); \
    GIVES(T, scalar, AETH_MIN_ABS, 3, 9, HIGHEST, 3, 4)

#define SIGNED_NUMBERS(T, scalar, LOWEST, HIGHEST) \
    WHOLE_NUMBERS(T, scalar, LOWEST, HIGHEST); \
    GIVES(T, scalar, AETH_MIN_ABS, 3, 9, LOWEST, -3, 4); \
    GIVES(T, scalar, AETH_MIN_ABS, -3, -9, 3, -4); \
    GIVES(T, scalar, AETH_MIN_ABS, -3, LOWEST, 3); \
    GIVES(T, scalar, AETH_MIN_ABS, LOWEST, LOWEST, HIGHEST)

static void whole_numbers(route way)
{
    SIGNED_NUMBERS(i64, AETH_I64, INT64_MIN, INT64_MAX);
    SIGNED_NUMBERS(i32, AETH_I32, INT32_MIN, INT32_MAX);
    WHOLE_NUMBERS(u64, AETH_U64, 0, UINT64_MAX);
    WHOLE_NUMBERS(u32, AETH_U32, 0, UINT32_MAX);
    STARTS_AT(bool, AETH_BOOL, AETH_ANY, false);
    GIVES(bool, AETH_BOOL, AETH_ANY, false, false, false, false);
    GIVES(bool, AETH_BOOL, AETH_ANY, true, false, true, false);
    GIVES(bool, AETH_BOOL, AETH_ANY, true, true, false);
}

int main(void)
{
    counterexamples();
    floats_round_once();
    for (aeth_scalar scalar = AETH_F32; scalar <= AETH_F64; scalar++)
        sums_keep_their_promises(scalar);
    for (int sign = -1; sign <= 1; sign += 2) {
        headroom_is_an_error(sign * 0x1.fffffffffffffp13);
        exact_sums_have_no_limit(sign);
    }
    for (route way = ADDED; way < ROUTES; way++) {
        float_extrema(AETH_F64, way);
        float_extrema(AETH_F32, way);
        whole_numbers(way);
    }
    return 0;
}

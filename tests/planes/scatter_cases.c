/* Many writers for each slot: generated and hand-written, on dense and on sparsely hit planes. */
#include "rig.h"

#include <math.h>
#include <pthread.h>

#include "terms.h"

enum { SPARSE = 250, UNIT = -70 }; /* known terms are whole multiples of 2^UNIT */
enum { GENERATED = -1 };           /* beside the tasks SCATTER and HELPERS */

/* The reproducible planes come first. */
typedef struct {
    double total, narrow_total, binned[SLOTS][3], single[SLOTS], narrow_binned[SLOTS];
    double least[SLOTS], nearest[SLOTS], greatest[SLOTS], hits[SLOTS], negative[SLOTS], tiny[SLOTS];
    double careful[SLOTS][3], plain[SLOTS][3];
} totals;

static term terms[TERMS];

static totals read_totals(const rig *r)
{
    totals got;
    read_member(r, board_member_total, 1, 1, &got.total);
    read_member(r, board_member_narrow_total, 1, 1, &got.narrow_total);
#define READ(name) read_member(r, board_member_##name, SLOTS, r->spread, (double *)got.name)
    READ(binned);
    READ(single);
    READ(narrow_binned);
    READ(least);
    READ(nearest);
    READ(greatest);
    READ(hits);
    READ(negative);
    READ(tiny);
    READ(careful);
    READ(plain);
    return got;
}

static int by_slot(const void *a, const void *b)
{
    return (int)(((const term *)a)->slot - ((const term *)b)->slot);
}

/* Half the time the terms are grouped, since runs of one slot take another path. */
static rig scattered(int threads, int spread, int writer)
{
    const rig r = open_rig(threads, spread);
    shuffle(terms, sizeof *terms, TERMS);
    if (random_below(2))
        qsort(terms, TERMS, sizeof *terms, by_slot);
    load_terms(&r, r.board, terms);
    if (writer == GENERATED)
        OK(board_scatter((board_model *)r.board));
    else
        run_by_hand(&r, writer);
    return r;
}

/* Within 94 bits, so that the bins lose nothing and a 128-bit integer holds any sum. */
static double known_term(int digits)
{
    const double size =
        ldexp((double)(1 + random_below(((uint64_t)1 << digits) - 1)), UNIT + (int)random_below(95 - digits));
    return random_below(2) ? size : -size;
}

static __int128 units(double value)
{
    return (__int128)ldexp(value, -UNIT);
}

static void make_known_terms(void)
{
    for (int t = 0; t < TERMS; t++)
        terms[t] = (term){(int64_t)random_below(SLOTS - 1),
                          {known_term(53), known_term(53), known_term(53)},
                          (float)known_term(24),
                          (int32_t)random_below(2000) - 1000};
}

/* `size` is the sum of the terms' magnitudes. */
static bool is_compensated(double total, __int128 sum, double size, double count)
{
    const double error = ldexp((double)(units(total) - sum), UNIT), gamma = (count + 1) * 0x1p-53;
    return fabs(error) <= 0x1p-53 * fabs(ldexp((double)sum, UNIT)) + gamma * gamma * size;
}

/* `times` is how often each term was added. No term hits the last slot. */
static void check_known_slot(const totals *got, int s, int times)
{
    __int128 sums[3] = {0}, narrow = 0;
    double sizes[3] = {0}, least = INFINITY, nearest = INFINITY, greatest = INT32_MIN, hits = 0;
    bool negative = false;
    for (const term *t = terms; t < terms + TERMS; t++) {
        if (t->slot != s)
            continue;
        for (int c = 0; c < 3; c++) {
            sums[c] += times * units(t->value[c]);
            sizes[c] += times * fabs(t->value[c]);
        }
        narrow += times * units(t->narrow);
        least = fmin(least, t->value[0]);
        nearest = fmin(nearest, fabs(t->value[0]));
        greatest = fmax(greatest, t->whole);
        negative = negative || t->whole < -990;
        hits += times;
    }
    for (int c = 0; c < 3; c++) {
        const double sum = ldexp((double)sums[c], UNIT), gamma = (hits + 1) * 0x1p-53;
        CHECK(got->binned[s][c] == sum);
        CHECK(is_compensated(got->careful[s][c], sums[c], sizes[c], hits));
        CHECK(fabs(got->plain[s][c] - sum) <= gamma * sizes[c]);
    }
    CHECK(got->single[s] == got->binned[s][0] && got->narrow_binned[s] == ldexp((float)narrow, UNIT));
    CHECK(got->least[s] == least && got->nearest[s] == nearest && got->greatest[s] == greatest);
    CHECK(got->hits[s] == hits && got->negative[s] == negative && got->tiny[s] == hits * 0x1p-149);
}

static void check_known(const rig *r, int times)
{
    const totals got = read_totals(r);
    __int128 sum = 0, narrow = 0;
    for (int t = 0; t < TERMS; t++) {
        sum += times * units(terms[t].value[0]);
        narrow += times * units(terms[t].narrow);
    }
    CHECK(got.total == ldexp((double)sum, UNIT) && got.narrow_total == ldexp((float)narrow, UNIT));
    for (int s = 0; s < SLOTS; s++)
        check_known_slot(&got, s, times);
}

/* If each call returns what it replaced, one call saw the identity and the improvements add up. */
static void check_previous_values(const rig *r)
{
    static double previous[TERMS][2];
    read_member(r, board_member_previous, TERMS, 1, (double *)previous);
    const totals got = read_totals(r);
    for (int s = 0; s < SLOTS - 1; s++) {
        __int128 nearest = 0;
        double greatest = INT32_MIN;
        int firsts = 0;
        for (int t = 0; t < TERMS; t++) {
            const double size = fabs(terms[t].value[0]), before = previous[t][0];
            if (terms[t].slot != s)
                continue;
            firsts += before == INFINITY;
            nearest += size < before ? units(size) - units(before == INFINITY ? 0 : before) : 0;
            greatest += fmax(0, terms[t].whole - previous[t][1]);
        }
        CHECK(firsts == 1 && nearest == units(got.nearest[s]) && greatest == got.greatest[s]);
    }
}

static void check_delivery_by_hand(const rig *r)
{
    const totals before = read_totals(r);
    for (task kind = SHOW_BINNED; kind <= SHOW_CAREFUL; kind++) {
        double shown[SLOTS][4];
        run_by_hand(r, kind);
        read_member(r, board_member_shown, SLOTS, r->spread, (double *)shown);
        for (int s = 0; s < SLOTS; s++) {
            const double *expected = kind == SHOW_BINNED ? before.binned[s] : before.careful[s];
            for (int c = 0; c < 4; c++)
                CHECK(same_value(shown[s][c], expected[c < 3 ? c : 1]));
        }
    }
    const totals after = read_totals(r);
    double own[SLOTS];
    read_member(r, board_member_own, SLOTS, r->spread, own);
    for (int s = 0; s < SLOTS; s++) {
        CHECK(own[s] == 1 && after.hits[s] == before.hits[s] + 1 && after.least[s] == INFINITY);
        CHECK(after.careful[s][0] == 0 && after.careful[s][1] == 0 && after.careful[s][2] == 0);
    }
}

static void every_policy(int threads)
{
    make_known_terms();
    for (int run = 0; run < 4; run++) {
        const int writer = run < 2 ? GENERATED : run == 2 ? SCATTER : HELPERS;
        const rig r = scattered(threads, run == 1 ? SPARSE : 1, writer);
        check_known(&r, 1);
        if (writer == HELPERS) {
            check_previous_values(&r);
            check_delivery_by_hand(&r);
        }
        close_rig(r);
    }
}

/* The lanes of a scalar sum go in pairs, which may have one slot or two. */
static void compensated_scalars(int threads)
{
    make_known_terms();
    for (int run = 0; run < 4; run++) {
        if (run == 2)
            qsort(terms, TERMS, sizeof *terms, by_slot);
        const rig r = open_rig(threads, run % 2 ? SPARSE : 1);
        load_terms(&r, r.board, terms);
        OK(board_scatter_singly((board_model *)r.board));
        double got[SLOTS];
        read_member(&r, board_member_careful_single, SLOTS, r.spread, got);
        for (int s = 0; s < SLOTS; s++) {
            __int128 sum = 0;
            double size = 0, hits = 0;
            for (const term *t = terms; t < terms + TERMS; t++) {
                sum += t->slot == s ? units(t->value[0]) : 0;
                size += t->slot == s ? fabs(t->value[0]) : 0;
                hits += t->slot == s;
            }
            CHECK(is_compensated(got[s], sum, size, hits));
        }
        close_rig(r);
    }
}

/* Each slot's terms cancel in pairs of any size up to 2^300, but for a few. */
static void make_wild_terms(void)
{
    for (int t = 0; t < TERMS; t++) {
        const bool cancels = t % 2 && t % 16 > 1;
        const int size = t % 16 > 1 ? (int)random_below(t / 16 % SLOTS * 7 + 30) : 0;
        terms[t] = (term){
            t / 16 % SLOTS, {0}, cancels ? -terms[t - 1].narrow : (float)ldexp(known_term(24), size / 4), 0};
        for (int c = 0; c < 3; c++)
            terms[t].value[c] = cancels ? -terms[t - 1].value[c] : ldexp(known_term(53), size);
    }
}

static void one_bit_pattern(int first, int last)
{
    make_wild_terms();
    const rig alone = scattered(1, 1, GENERATED);
    const totals expected = read_totals(&alone);
    close_rig(alone);
    for (int threads = first; threads <= last; threads++) {
        for (int run = 0; run < 3; run++) {
            const rig r = scattered(threads, run == 1 ? SPARSE : 1, run < 2 ? GENERATED : SCATTER);
            const totals got = read_totals(&r);
            EXPECT(!memcmp(&got, &expected, offsetof(totals, careful)), "%d threads, run %d", threads, run);

            /* Which shows that these terms are hard. */
            CHECK(memcmp(&got, &expected, offsetof(totals, plain)) != 0);
            close_rig(r);
        }
    }
}

enum { BOARDS = 2, LAUNCHERS = 4, LAUNCHES = 3 };

static void *launch_repeatedly(void *board)
{
    for (int k = 0; k < LAUNCHES; k++)
        OK(board_scatter(board));
    return NULL;
}

/* Two threads on each of two instances, which share their planes. */
static void launches_at_once(int threads)
{
    make_known_terms();
    const rig r = open_rig(threads, 1);
    aeth_instance *boards[BOARDS];
    for (int k = 0; k < BOARDS; k++) {
        OK(aeth_create(r.context, &board_module, &boards[k]));
        OK(aeth_resize(boards[k], board_domain_slots, SLOTS));
        load_terms(&r, boards[k], terms);
        for (int member = 0; member < board_module.member_count; member++)
            if (board_module.members[member].policy != AETH_FIELD)
                OK(aeth_share(boards[k], member, r.board, member));
    }
    pthread_t launchers[LAUNCHERS];
    for (int k = 0; k < LAUNCHERS; k++)
        CHECK(pthread_create(&launchers[k], NULL, launch_repeatedly, boards[k % BOARDS]) == 0);
    for (int k = 0; k < LAUNCHERS; k++)
        CHECK(pthread_join(launchers[k], NULL) == 0);
    for (int k = 0; k < BOARDS; k++)
        OK(aeth_destroy(boards[k]));
    check_known(&r, LAUNCHERS * LAUNCHES);
    close_rig(r);
}

/* The count of terms is set rather than reached; test_cells.c shows that the limit is right. */
static void headroom(int threads)
{
    make_known_terms();
    const rig r = scattered(threads, 1, GENERATED);
    aeth_view view;
    OK(aeth_open_lanes(r.board, board_member_binned, AETH_HOST_READ_WRITE, &view));
    AETH_AT(uint64_t, view, 5, AETH_BINNED_COUNT * 3 + 2) = AETH_BINNED_HEADROOM;
    OK(aeth_close(&view));
    check_known(&r, 1);

    const aeth_status status = board_scatter((board_model *)r.board);
    CHECK(status == (threads == ON_GPU ? AETH_OK : AETH_ERROR_HEADROOM));
    GIVES(aeth_open(r.board, board_member_binned, AETH_HOST_READ, &view), AETH_ERROR_HEADROOM,
          "slot 5 of 'binned'");
    double shown[SLOTS][4];
    run_by_hand(&r, SHOW_BINNED);
    read_member(&r, board_member_shown, SLOTS, 1, (double *)shown);
    CHECK(isnan(shown[5][2]) && shown[5][3] == -1 && shown[6][3] == shown[6][1]);
    close_rig(r);
}

static void carries(int threads)
{
    enum { FIRST_BIN = 31, BINS = 4 }; /* those that known terms reach */
    make_known_terms();
    const rig r = open_rig(threads, 1);
    aeth_view bins;
    OK(aeth_open_lanes(r.board, board_member_total, AETH_HOST_READ_WRITE, &bins));
    nearly_fill_bins(bins.data, bins.component_stride);
    OK(aeth_close(&bins));
    load_terms(&r, r.board, terms);
    run_by_hand(&r, SCATTER);
    check_known(&r, 1);

    int emptied = 0;
    OK(aeth_open_lanes(r.board, board_member_total, AETH_HOST_READ, &bins));
    for (int bin = FIRST_BIN; bin < FIRST_BIN + BINS; bin++)
        emptied += llabs(AETH_AT(int64_t, bins, 0, bin)) < 1LL << 50;
    OK(aeth_close(&bins));
    CHECK(emptied > 0);
    close_rig(r);
}

void scatter_cases(int first, int last)
{
    for (int threads = first; threads <= last; threads += 5)
        every_policy(threads);
    compensated_scalars(first);
    compensated_scalars(last);
    one_bit_pattern(first, last);
    launches_at_once(first == ON_GPU ? ON_GPU : 3);
    headroom(last);
    carries(last);
}

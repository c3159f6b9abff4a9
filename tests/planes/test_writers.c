/* usage: test_writers cpu | cuda | api | memory | race */
#include "rig.h"

#include <math.h>
#include <sys/resource.h>

static void policies_and_lanes(void)
{
    for (aeth_policy policy = AETH_COMPENSATED; policy <= AETH_ANY; policy++) {
        uint64_t words[AETH_EXACT_WORDS];
        const aeth_plane_f64 plane = {words, 1, 1, 1, policy};
        CHECK(aeth_is_concurrent(policy) == (policy != AETH_SERIALIZED));
        CHECK(aeth_has_companion(policy) == (policy == AETH_COMPENSATED));
        CHECK(aeth_companion_lane_f64(plane, 0) == (policy == AETH_COMPENSATED ? (void *)&words[1] : NULL));
        CHECK(!aeth_value_lane_f64(plane, 0) == (policy == AETH_BINNED || policy == AETH_EXACT));
    }

    /* A value lane of zero must not hide a stale companion from clearing. */
    double lanes[] = {0, 5, NAN, 7};
    aeth_clear_sample_f64((aeth_plane_f64){lanes, 2, 2, 1, AETH_COMPENSATED}, 0);
    CHECK(lanes[0] == 0 && lanes[1] == 5 && lanes[2] == 0 && lanes[3] == 7);
}

static void helpers(void)
{
    double error, slot = -4;
    float narrow_error;
    CHECK(aeth_two_sum_f64(0x1p-60, 1, &error) == 1 && error == 0x1p-60);
    CHECK(aeth_two_sum_f32(1, 0x3p-25F, &narrow_error) == 0x1.000002p0F && narrow_error == -0x1p-25F);
    CHECK(aeth_compensated_total_f64(1, 0.5) == 1.5 && aeth_compensated_total_f64(INFINITY, NAN) == INFINITY);
    CHECK(aeth_min_abs_f64(&slot, 3) == -4 && slot == -3 && aeth_min_abs_f64(&slot, -9) == -3 && slot == -3);

    uint8_t bytes[] = {7, 0, 0, 7};
    aeth_or_bool(&bytes[1], true);
    aeth_or_bool(&bytes[1], false);
    aeth_or_bool(&bytes[2], false);
    CHECK(bytes[0] == 7 && bytes[1] == 1 && bytes[2] == 0 && bytes[3] == 7);
}

/* A 32-bit counter would hand out its first rows again, and adopt 3. */
static void counter_has_64_bits(const rig *r)
{
    aeth_counter counter;
    int64_t count;
    OK(aeth_reserve(r->board, board_domain_copies, 8));
    OK(aeth_open_counter(r->board, board_domain_copies, AETH_HOST, &counter));
    *counter.next = (uint64_t)1 << 32;
    for (int claim = 0; claim < 3; claim++)
        CHECK(aeth_try_append(counter) == AETH_NPOS);
    OK(aeth_commit(&counter, &count));
    CHECK(count == 8);
    GIVES(aeth_check_overflow(&counter), AETH_ERROR_OVERFLOW, "4294967299");
    OK(aeth_close_counter(&counter));
}

static void misused_planes(const rig *r)
{
    aeth_view view = {0};
    aeth_plane_f64 plane;
    GIVES(aeth_plane_of_f64(&view, &plane), AETH_ERROR_ARGUMENT, "an open view");
    OK(aeth_open(r->board, board_member_careful, AETH_HOST_READ_WRITE, &view));
    GIVES(aeth_plane_of_f64(&view, &plane), AETH_ERROR_ARGUMENT, "only the totals of 'careful'");
    OK(aeth_close(&view));
    OK(aeth_open_lanes(r->board, board_member_tiny, AETH_HOST_READ_WRITE, &view));
    GIVES(aeth_plane_of_f64(&view, &plane), AETH_ERROR_ARGUMENT, "'tiny' is a plane of f32, not of f64");
    OK(aeth_close(&view));
    OK(aeth_open_lanes(r->board, board_member_shown, AETH_HOST_READ_WRITE, &view));
    GIVES(aeth_plane_of_f64(&view, &plane), AETH_ERROR_ARGUMENT, "'shown' is a field");
    OK(aeth_close(&view));
}

static void misused_counters(const rig *r)
{
    const int tickets = board_domain_tickets;
    aeth_counter counter = {0}, second;
    aeth_view view;
    GIVES(aeth_commit(&counter, NULL), AETH_ERROR_ARGUMENT, "not open");
    GIVES(aeth_open_counter(r->board, 99, AETH_HOST, &counter), AETH_ERROR_ARGUMENT, "no domain 99");
    GIVES(aeth_open_counter(r->board, board_domain_expanse, AETH_HOST, &counter), AETH_ERROR_ARGUMENT,
          "no fields");
    GIVES(aeth_open_counter(r->board, tickets, AETH_DEVICE, &counter), AETH_ERROR_UNAVAILABLE, "for the CPU");
    OK(aeth_open(r->board, board_member_wait, AETH_HOST_READ, &view));
    GIVES(aeth_open_counter(r->board, tickets, AETH_HOST, &counter), AETH_ERROR_BUSY, "'wait' is open");
    OK(aeth_close(&view));

    /* Nothing may move the rows, or their count, under an open counter. */
    OK(aeth_resize(r->board, board_domain_terms, 1));
    OK(aeth_open_counter(r->board, tickets, AETH_HOST, &counter));
    CHECK(aeth_try_append(counter) == AETH_NPOS);
    GIVES(aeth_open_counter(r->board, tickets, AETH_HOST, &second), AETH_ERROR_BUSY, "'holder' is open");
    GIVES(aeth_reserve(r->board, tickets, 9), AETH_ERROR_BUSY, "'holder' is open");
    GIVES(board_claim((board_model *)r->board), AETH_ERROR_BUSY, "'holder' is open");
    GIVES(aeth_destroy(r->board), AETH_ERROR_BUSY, "'holder' is open");
    GIVES(aeth_counter_field(&counter, board_member_wait, &view), AETH_ERROR_ARGUMENT,
          "not a field of 'tickets'");
    OK(aeth_counter_field(&counter, board_member_holder, &view));
    OK(aeth_close(&view));
    GIVES(aeth_resize(r->board, tickets, 9), AETH_ERROR_BUSY, "'holder' is open");
    OK(aeth_close_counter(&counter));
}

static long peak_bytes(void)
{
    struct rusage usage;
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0);
    return usage.ru_maxrss * 1024;
}

/* Even one private copy would be too much. */
static void memory_is_bounded(const rig *r)
{
    const long slots = 1 << 22, hits = 50000, plane_bytes = slots * 16;
    OK(aeth_resize(r->board, board_domain_expanse, slots));
    OK(aeth_resize(r->board, board_domain_terms, hits));
    OK(aeth_clear(r->board, board_member_sparse));
    const long before = peak_bytes();
    OK(board_sprinkle((board_model *)r->board));
    EXPECT(before > plane_bytes && peak_bytes() - before < plane_bytes / 8, "%ld, then %ld", before,
           peak_bytes());

    AETH_SCOPED_VIEW(lanes);
    OK(aeth_open_lanes(r->board, board_member_sparse, AETH_HOST_READ, &lanes));
    for (long t = 0; t < 2 * hits; t++)
        CHECK(AETH_AT(double, lanes, t * 1021 % slots, 0) == (t < hits));
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    const bool on_gpu = !strcmp(argv[1], "cuda");
    const rig r = open_rig(on_gpu ? ON_GPU : MOST_THREADS, 1);
    if (on_gpu || !strcmp(argv[1], "cpu")) {
        scatter_cases(on_gpu ? ON_GPU : 1, r.threads);
        append_cases(on_gpu ? ON_GPU : 1, r.threads);
    } else if (!strcmp(argv[1], "api")) {
        policies_and_lanes();
        helpers();
        counter_has_64_bits(&r);
        misused_planes(&r);
        misused_counters(&r);
    } else if (!strcmp(argv[1], "memory")) {
        memory_is_bounded(&r);
    } else {
        CHECK(!strcmp(argv[1], "race"));
        OK(aeth_resize(r.board, board_domain_terms, TERMS));
        run_by_hand(&r, RACE);
    }
    close_rig(r);
    return 0;
}

/* Thousands of claimants for a domain's spare rows. */
#include "rig.h"

#include <math.h>

enum { CLAIMANTS = 5000, OLD_ROWS = 3 };

/* From `first`, `count` rows have distinct holders. */
static void check_holders(const rig *r, int first, int count)
{
    static double values[OLD_ROWS + 2 * CLAIMANTS];
    bool seen[CLAIMANTS] = {false};
    read_member(r, board_member_holder, first + count, 1, values);
    for (int row = 0; row < OLD_ROWS; row++)
        CHECK(values[row] == -1 - row);
    for (int row = first; row < first + count; row++) {
        CHECK(values[row] >= 0 && values[row] < CLAIMANTS && !seen[(int)values[row]]);
        seen[(int)values[row]] = true;
    }
    read_member(r, board_member_wait, first + count, 1, values);
    for (int row = 0; row < first + count; row++)
        CHECK(values[row] == INFINITY);
}

/* Spare rows start out invalid, as they would be if no one wrote them. */
static rig with_spare_tickets(int threads, int spare)
{
    const rig r = open_rig(threads, 1);
    aeth_view view;
    OK(aeth_resize(r.board, board_domain_tickets, OLD_ROWS + spare));
    OK(aeth_open(r.board, board_member_holder, AETH_HOST_OVERWRITE, &view));
    for (int row = 0; row < view.count; row++)
        AETH_AT(int64_t, view, row, 0) = -1 - row;
    OK(aeth_close(&view));
    OK(aeth_resize(r.board, board_domain_tickets, OLD_ROWS));
    CHECK(aeth_capacity(r.board, board_domain_tickets) == OLD_ROWS + spare);
    return r;
}

static void generated(int threads, int spare)
{
    static double originals[CLAIMANTS];
    const rig r = with_spare_tickets(threads, spare);
    OK(aeth_resize(r.board, board_domain_terms, CLAIMANTS));
    OK(aeth_reserve(r.board, board_domain_copies, spare));
    CHECK(board_claim((board_model *)r.board) == (spare < CLAIMANTS ? AETH_ERROR_OVERFLOW : AETH_OK));
    CHECK(aeth_count(r.board, board_domain_tickets) == OLD_ROWS + spare);
    check_holders(&r, OLD_ROWS, spare);

    const int kept = (int)aeth_count(r.board, board_domain_copies);
    int row = 0;
    read_member(&r, board_member_original, kept, 1, originals);
    for (int t = 0; t < CLAIMANTS; t++)
        for (int k = 0; k < t % 3; k++, row++)
            CHECK(row >= kept || originals[row] == 3 * t + k);
    CHECK(kept == (row < spare ? row : spare) && aeth_needed_capacity(r.board, board_domain_copies) == row);
    close_rig(r);
}

static job open_claims(const rig *r)
{
    job work = {.kind = CLAIM, .count = CLAIMANTS};
    OK(aeth_open_counter(r->board, board_domain_tickets, r->threads == ON_GPU ? AETH_DEVICE : AETH_HOST,
                         &work.tickets));
    OK(aeth_counter_field(&work.tickets, board_member_holder, &work.holder));
    return work;
}

static void check_counter(const aeth_counter *counter, int64_t expected_count, bool expected_overflow)
{
    int64_t count;
    bool overflowed;
    OK(aeth_raw_count(counter, &count));
    OK(aeth_overflowed(counter, &overflowed));
    EXPECT(count == expected_count && overflowed == expected_overflow, "%lld, %d", (long long)count,
           overflowed);
}

static void several_launches(int threads)
{
    const rig r = with_spare_tickets(threads, 2 * CLAIMANTS);
    job work = open_claims(&r);
    CHECK(work.tickets.capacity == OLD_ROWS + 2 * CLAIMANTS && work.holder.count == work.tickets.capacity);
    int64_t count;
    launch_job(&r, &work);
    launch_job(&r, &work);
    check_counter(&work.tickets, OLD_ROWS + 2 * CLAIMANTS, false);
    CHECK(aeth_count(r.board, board_domain_tickets) == OLD_ROWS);
    OK(aeth_commit(&work.tickets, &count));
    CHECK(count == OLD_ROWS + 2 * CLAIMANTS && aeth_count(r.board, board_domain_tickets) == count);
    OK(aeth_check_overflow(&work.tickets));
    OK(aeth_close_counter(&work.tickets));
    check_holders(&r, OLD_ROWS, CLAIMANTS);
    check_holders(&r, OLD_ROWS + CLAIMANTS, CLAIMANTS);
    close_rig(r);
}

static void overflow(int threads)
{
    const int capacity = OLD_ROWS + CLAIMANTS + 100;
    const rig r = with_spare_tickets(threads, capacity - OLD_ROWS);
    job work = open_claims(&r);
    const aeth_counter *counter = &work.tickets;
    int64_t count;

    /* Resetting drops the rows and keeps the flag, though no one has looked at it. */
    launch_job(&r, &work);
    launch_job(&r, &work);
    OK(aeth_reset_counter(counter));
    check_counter(counter, OLD_ROWS, true);
    GIVES(aeth_check_overflow(counter), AETH_ERROR_OVERFLOW,
          "'tickets', which needs a capacity of 10003 and has 5103");
    CHECK(aeth_needed_capacity(r.board, board_domain_tickets) == 10003);
    check_counter(counter, OLD_ROWS, false);

    /* Checking clears the flag and keeps the rows, until another claim is refused. */
    launch_job(&r, &work);
    OK(aeth_commit(counter, NULL));
    launch_job(&r, &work);
    CHECK(aeth_check_overflow(counter) == AETH_ERROR_OVERFLOW);
    check_counter(counter, OLD_ROWS + 2 * CLAIMANTS, false);
    launch_job(&r, &work);
    OK(aeth_commit(counter, &count));
    CHECK(count == capacity);
    check_counter(counter, capacity, true);

    OK(aeth_close_counter(&work.tickets));
    check_holders(&r, OLD_ROWS, CLAIMANTS);
    check_holders(&r, OLD_ROWS + CLAIMANTS, 100);
    close_rig(r);
}

static void closing_drops_claims(int threads)
{
    const rig r = with_spare_tickets(threads, CLAIMANTS);
    job work = open_claims(&r);
    launch_job(&r, &work);
    OK(aeth_close_counter(&work.tickets));
    OK(aeth_close_counter(&work.tickets));
    CHECK(aeth_count(r.board, board_domain_tickets) == OLD_ROWS);
    check_holders(&r, OLD_ROWS, 0);
    close_rig(r);
}

void append_cases(int first, int last)
{
    for (int threads = first; threads <= last; threads += 5) {
        generated(threads, CLAIMANTS);
        generated(threads, CLAIMANTS / 3);
        several_launches(threads);
        overflow(threads);
        closing_drops_claims(threads);
    }
}

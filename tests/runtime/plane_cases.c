/* Scatter, every kind of cell, and global members. */
#include "sources.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    double sum, hits, least, most;
} slot_total;

static void check_slots(crowd_model *crowd, const slot_total *wanted)
{
    static const int members[] = {crowd_member_careful, crowd_member_steady, crowd_member_single,
                                  crowd_member_hits,    crowd_member_least,  crowd_member_most,
                                  crowd_member_touched};
    for (int m = 0; m < 7; m++) {
        AETH_SCOPED_VIEW(view);
        OK(aeth_open(crowd_instance(crowd), members[m], AETH_HOST_READ, &view));
        for (int64_t j = 0; j < view.count; j++) {
            const slot_total t = wanted[j];
            const double components[7][3] = {{t.sum, t.hits, -t.sum},
                                             {t.sum},
                                             {t.sum, 2 * t.hits},
                                             {t.hits},
                                             {t.hits > 0 ? t.least : INFINITY},
                                             {t.hits > 0 ? t.most : (double)INT64_MIN},
                                             {t.hits > 0}};
            for (int c = 0; c < view.components; c++)
                CHECK(element_of(&view, j, c) == components[m][c]);
        }
    }
}

void check_scatter(const fixture *f, sources s, int repeats)
{
    slot_total *wanted = malloc((size_t)s.slots * sizeof *wanted);
    CHECK(wanted);
    for (int64_t j = 0; j < s.slots; j++)
        wanted[j] = (slot_total){0, 0, INFINITY, -INFINITY};
    for (int64_t i = 0; i < s.count; i++) {
        slot_total *t = &wanted[slot_of(s, i)];
        *t = (slot_total){t->sum + 2 * repeats * amount_of(s, i), t->hits + 2 * repeats,
                          fmin(t->least, amount_of(s, i)), fmax(t->most, (double)-i)};
    }
    crowd_model *crowd = new_crowd(f, s);
    OK(crowd_set_repeats(crowd, repeats));
    OK(crowd_spread(crowd));
    OK(crowd_spread(crowd));
    check_slots(crowd, wanted);
    OK(crowd_destroy(crowd));
    free(wanted);
}

SLOW_TEST(many_samples_add_into_few_slots)
{
    check_scatter(f, (sources){.count = 100, .slots = 5, .step = 1}, 1);
}

/* On the CPU these go through one log, several, and then a private copy. */
SLOW_TEST(few_samples_add_into_many_slots)
{
    for (int repeats = 1; repeats <= (f->options.target == AETH_CPU ? 100 : 1); repeats *= 10)
        check_scatter(f, (sources){.count = 200, .slots = 5000, .step = 1}, repeats);
}

TEST(new_and_cleared_slots_hold_the_identity)
{
    static const slot_total untouched[70];
    crowd_model *crowd = new_crowd(f, (sources){.count = 9, .slots = 3, .step = 1});
    OK(crowd_spread(crowd));
    OK(crowd_clear_least(crowd));
    CHECK(peek(crowd, crowd_member_least, 0) == INFINITY && peek(crowd, crowd_member_most, 0) == 0);
    OK(crowd_resize_slots(crowd, 0));
    OK(crowd_resize_slots(crowd, 3));
    check_slots(crowd, untouched);
    OK(crowd_resize_slots(crowd, 70));
    check_slots(crowd, untouched);
    OK(crowd_destroy(crowd));
}

TEST(global_planes_are_seeded_summed_and_cleared)
{
    const sources s = {.count = 101, .slots = 1, .step = 0x1p300}; /* the amounts cancel */
    crowd_model *crowd = new_crowd(f, s);
    aeth_view view;
    CHECK(peek(crowd, crowd_member_peak, 0) == INT32_MIN);
    FAILS(aeth_resize(crowd_instance(crowd), crowd_module.domain_count - 1, 2), AETH_ERROR_ARGUMENT,
          "one sample");
    OK(crowd_open_grand(crowd, AETH_HOST_OVERWRITE, &view));
    AETH_AT(double, view, 0, 0) = 0.1;
    OK(aeth_close(&view));
    OK(crowd_total(crowd));
    OK(crowd_forget_if_copied(crowd));
    CHECK(peek(crowd, crowd_member_grand, 0) == 0.1 && peek(crowd, crowd_member_peak, 0) == 0);
    OK(crowd_forget(crowd));
    CHECK(peek(crowd, crowd_member_peak, 0) == INT32_MIN);

    OK(crowd_total(crowd));
    OK(crowd_open_copies(crowd, AETH_HOST_READ_WRITE, &view));
    AETH_AT(int32_t, view, 100, 0) = 1;
    OK(aeth_close(&view));
    OK(crowd_forget_if_copied(crowd));
    CHECK(peek(crowd, crowd_member_peak, 0) == INT32_MIN);

    OK(crowd_total(crowd));
    OK(crowd_resize_sources(crowd, 0));
    OK(crowd_forget(crowd));
    CHECK(peek(crowd, crowd_member_peak, 0) == INT32_MIN);
    OK(crowd_destroy(crowd));
}

SLOW_TEST(running_out_of_headroom_is_an_error)
{
    const sources s = {.count = 9, .slots = 4, .step = 1};
    crowd_model *crowd = new_crowd(f, s);
    aeth_instance *instance = crowd_instance(crowd);
    aeth_view view;
    OK(aeth_open_lanes(instance, crowd_member_steady, AETH_HOST_READ_WRITE, &view));
    CHECK(view.scalar == AETH_U64 && view.components == AETH_BINNED_WORDS);
    for (int slot = 2; slot < 4; slot++)
        AETH_AT(uint64_t, view, slot, AETH_BINNED_WORDS - 1) = 1 << 26; /* the count of terms */
    OK(aeth_close(&view));
    CHECK(peek(crowd, crowd_member_steady, 2) == 0);

    const char *words = "slot 2 of 'steady' has more terms";
    if (f->options.target == AETH_CPU)
        FAILS(crowd_spread(crowd), AETH_ERROR_HEADROOM, words);
    else
        OK(crowd_spread(crowd));
    FAILS(crowd_open_steady(crowd, AETH_HOST_READ, &view), AETH_ERROR_HEADROOM, words);
    FAILS(launch_and_wait(instance, kernel_named(&crowd_module, "show")), AETH_ERROR_FAULT, words);
    write_pattern(instance, crowd_member_steady, 1, 0);
    CHECK(has_pattern(instance, crowd_member_steady, 1, 0));
    OK(crowd_destroy(crowd));
}

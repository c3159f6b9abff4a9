/* Appending. */
#include "sources.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static int32_t rows_from(sources s, int64_t i, int kernel)
{
    return kernel == kernel_named(&crowd_module, "pick") ? copies_of(s, i) > 0 : copies_of(s, i);
}

/* Each sample's rows of two launches, in any order. */
static void check_bag(crowd_model *crowd, sources s)
{
    int32_t *missing = malloc((size_t)s.count * sizeof *missing);
    CHECK(missing);
    for (int64_t i = 0; i < s.count; i++)
        missing[i] = 2 * copies_of(s, i);
    AETH_SCOPED_VIEW(bag);
    OK(crowd_open_member(crowd, AETH_HOST_READ, &bag));
    for (int64_t row = 0; row < bag.count; row++)
        missing[AETH_AT(int64_t, bag, row, 0)]--;
    for (int64_t i = 0; i < s.count; i++)
        CHECK(missing[i] == 0);
    free(missing);
}

void check_rows(const fixture *f, sources s, int kernel, int64_t capacity)
{
    crowd_model *crowd = new_crowd(f, s);
    aeth_instance *instance = crowd_instance(crowd);
    int64_t each = 0;
    for (int64_t i = 0; i < s.count; i++)
        each += rows_from(s, i, kernel);
    OK(aeth_reserve(instance, crowd_domain_rows, capacity));
    OK(aeth_reserve(instance, crowd_domain_bag, 2 * each));
    OK(crowd_clear_lowest(crowd)); /* so that it has a copy to keep up to date */
    for (int launches = 0; launches < 2; launches++) {
        const int64_t needed = crowd_count_rows(crowd) + each;
        char words[100];
        snprintf(words, sizeof words, "'rows', which needs a capacity of %ld and has %ld", (long)needed,
                 (long)capacity);
        FAILS(aeth_launch(instance, kernel), needed > capacity ? AETH_ERROR_OVERFLOW : AETH_OK,
              needed > capacity ? words : nullptr);
        CHECK(aeth_needed_capacity(instance, crowd_domain_rows) == needed);
        CHECK(crowd_count_rows(crowd) == (needed < capacity ? needed : capacity));
    }

    static const int members[] = {crowd_member_who, crowd_member_nth, crowd_member_odd, crowd_member_pair,
                                  crowd_member_lowest};
    for (int m = 0; m < 5; m++) {
        AETH_SCOPED_VIEW(view);
        OK(aeth_open(instance, members[m], AETH_HOST_READ, &view));
        for (int64_t row = 0, i = 0; row < view.count; i = (i + 1) % s.count) {
            for (int k = 0; k < rows_from(s, i, kernel) && row < view.count; k++, row++) {
                const double components[5][2] = {{(double)i}, {k}, {k % 2}, {k, (double)-i}, {INFINITY}};
                for (int c = 0; c < view.components; c++)
                    CHECK(element_of(&view, row, c) == components[m][c]);
            }
        }
    }
    if (kernel == kernel_named(&crowd_module, "expand"))
        check_bag(crowd, s);
    OK(crowd_destroy(crowd));
}

TEST(rows_come_in_order)
{
    check_rows(f, (sources){.count = 70, .slots = 3, .most_copies = 3}, kernel_named(&crowd_module, "expand"),
               300);
}

SLOW_TEST(overflow_keeps_the_first_rows_that_fit)
{
    static const char *const kernels[] = {"pick", "expand", "expand_and_add"};
    static const int64_t capacities[] = {0, 37, 4000};
    const sources s = {.count = f->options.target == AETH_CPU ? 600 : 300, .slots = 3, .most_copies = 30};
    for (int k = 0; k < 3; k++)
        for (int c = 0; c < 3; c++)
            check_rows(f, s, kernel_named(&crowd_module, kernels[k]), capacities[c]);
}

SLOW_TEST(a_fault_keeps_the_other_samples_rows)
{
    crowd_model *crowd = new_crowd(f, (sources){.count = 70, .slots = 1});
    aeth_view copies;
    OK(crowd_open_copies(crowd, AETH_HOST_OVERWRITE, &copies));
    for (int i = 0; i < 70; i++)
        AETH_AT(int32_t, copies, i, 0) = i == 5 ? -1 : 1;
    OK(aeth_close(&copies));
    OK(aeth_reserve(crowd_instance(crowd), crowd_domain_rows, 100));
    FAILS(crowd_pick(crowd), AETH_ERROR_FAULT, "sample 5: assertion failed");
    CHECK(crowd_count_rows(crowd) == 69 && peek(crowd, crowd_member_who, 5) == 6);
    FAILS(crowd_pick(crowd), AETH_ERROR_FAULT,
          "assertion failed; it also overflowed 'rows', which needs a capacity of 138");
    CHECK(aeth_last_fault() && crowd_count_rows(crowd) == 100);
    OK(crowd_destroy(crowd));
}

TEST(rows_need_a_domain_that_can_grow)
{
    static double store[4];
    crowd_model *crowd = new_crowd(f, (sources){.count = 9, .slots = 1, .most_copies = 1});
    aeth_instance *instance = crowd_instance(crowd);
    aeth_view lowest;
    OK(aeth_reserve(instance, crowd_domain_rows, 50));
    OK(crowd_resize_rows(crowd, 4));
    OK(crowd_open_lowest(crowd, AETH_HOST_READ, &lowest));
    FAILS(crowd_pick(crowd), AETH_ERROR_BUSY, "cannot append: 'lowest' is open");
    OK(aeth_close(&lowest));
    OK(aeth_bind(instance, crowd_member_lowest, (&(aeth_memory){store, AETH_HOST, AETH_F64, 4, 1, 8, 0})));
    FAILS(crowd_pick(crowd), AETH_ERROR_BUSY, "cannot append: 'lowest' is bound or shared");
    OK(aeth_unbind(instance, crowd_member_lowest));
    OK(crowd_pick(crowd));
    CHECK(peek(crowd, crowd_member_lowest, 3) == 0 && peek(crowd, crowd_member_lowest, 4) == INFINITY);
    OK(crowd_destroy(crowd));
}

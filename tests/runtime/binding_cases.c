/* The caller's host memory, and arrays that instances share. */
#include "harness.h"

#include <string.h>

static void wait_if_asynchronous(const fixture *f)
{
    if (f->options.target != AETH_CPU)
        OK(aeth_synchronize(f->instance));
}

static void exercise(const fixture *f, aeth_memory x, aeth_memory y)
{
    OK(aeth_bind(f->instance, lab_member_x, &x));
    OK(aeth_bind(f->instance, lab_member_y, &y));
    for (int round = 1; round <= 3; round++) {
        put_pattern(x, round, 0);
        OK(lab_advance(f->lab));
        OK(lab_scale(f->lab));
        wait_if_asynchronous(f);
        CHECK(holds_pattern(x, round, 1) && holds_pattern(y, 2 * round, 2));
    }
    put_pattern(y, 7, 0);
    CHECK(has_pattern(f->instance, lab_member_y, 7, 0));
    write_pattern(f->instance, lab_member_y, 8, 0);
    CHECK(holds_pattern(y, 8, 0));
    OK(aeth_clear(f->instance, lab_member_y));

    OK(lab_advance(f->lab));
    OK(aeth_unbind(f->instance, lab_member_x));
    OK(aeth_unbind(f->instance, lab_member_y));
    CHECK(holds_pattern(x, 3, 2) && holds_pattern(y, 0, 0));
    put_pattern(x, 0, 0);
    CHECK(has_pattern(f->instance, lab_member_x, 3, 2));
}

TEST(rows_bind_at_any_alignment)
{
    static double store[2][3 * COUNT + 2];
    static const size_t offsets[] = {0, 8, 3};
    for (int k = 0; k < 3; k++)
        exercise(f, as_rows((char *)store[0] + offsets[k], AETH_HOST),
                 as_rows((char *)store[1] + offsets[k], AETH_HOST));
}

TEST(fields_of_one_packed_structure_bind_side_by_side)
{
    enum { BYTES = 1 + 24 + 24 };
    static char store[COUNT][BYTES];
    memset(store, 'k', sizeof store);
    exercise(f, as_structures(&store[0][1], AETH_HOST, BYTES),
             as_structures(&store[0][25], AETH_HOST, BYTES));
    for (int i = 0; i < COUNT; i++)
        CHECK(store[i][0] == 'k');
}

TEST(narrow_fields_of_a_structure_bind)
{
    static struct item {
        bool flag;
        float small;
    } items[COUNT];
    for (int i = 0; i < COUNT; i++)
        items[i] = (struct item){true, 10 * (float)i};
    OK(aeth_bind(f->instance, lab_member_flag,
                 (&(aeth_memory){&items->flag, AETH_HOST, AETH_BOOL, COUNT, 1, sizeof *items, 0})));
    OK(aeth_bind(f->instance, lab_member_small,
                 (&(aeth_memory){&items->small, AETH_HOST, AETH_F32, COUNT, 1, sizeof *items, 0})));
    OK(lab_negate(f->lab));
    CHECK(has_pattern(f->instance, lab_member_picked, -1, 0));
}

TEST(rows_need_no_copy_on_the_cpu)
{
    static double store[3 * COUNT + 1];
    const aeth_memory rows = as_rows(store + 1, AETH_HOST);
    OK(aeth_bind(f->instance, lab_member_x, &rows));
    AETH_SCOPED_VIEW(x);
    OK(lab_open_x(f->lab, AETH_HOST_READ, &x));
    CHECK((x.data == rows.data) == (f->options.target == AETH_CPU));
}

TEST(giving_up_a_binding_leaves_the_results_in_it)
{
    static double store[2][COUNT][3];
    const aeth_memory first = as_structures(store[0], AETH_HOST, 24),
                      second = as_structures(store[1], AETH_HOST, 24);
    lab_model *lab = another_lab(f);
    put_pattern(first, 1, 0);
    put_pattern(second, 2, 0);
    for (int k = 0; k < 2; k++) {
        OK(aeth_bind(lab_instance(lab), lab_member_x, &first));
        OK(lab_advance(lab));
    }
    OK(aeth_bind(lab_instance(lab), lab_member_x, &second));
    CHECK(holds_pattern(first, 1, 2));
    OK(lab_advance(lab));
    OK(lab_destroy(lab));
    CHECK(holds_pattern(second, 2, 1));
}

TEST(a_failed_launch_leaves_bound_memory_the_callers)
{
    static double store[COUNT][3];
    const aeth_memory x = as_structures(store, AETH_HOST, 24);
    OK(aeth_bind(f->instance, lab_member_x, &x));
    put_pattern(x, 1, 0);
    while (lab_scale(f->lab) != AETH_OK) {
        CHECK(failure_was_injected());
        wait_if_asynchronous(f);
        put_pattern(x, 5, 0);
    }
    CHECK(has_pattern(f->instance, lab_member_y, 2 * store[1][0] / pattern(1, 0), 0));
}

TEST(bindings_that_would_race_are_refused)
{
    static double store[COUNT + 1][6];
    const aeth_memory x = as_structures(store, AETH_HOST, 48),
                      beside = as_structures(&store[0][3], AETH_HOST, 48);
    const aeth_memory across = as_structures(&store[0][4], AETH_HOST, 48),
                      rows = as_rows(&store[9], AETH_HOST);
    OK(aeth_bind(f->instance, lab_member_x, &x));
    FAILS(aeth_bind(f->instance, lab_member_y, &across), AETH_ERROR_BUSY, "'y' overlaps that bound to 'x'");
    FAILS(aeth_bind(f->instance, lab_member_y, &rows), AETH_ERROR_BUSY, "'y' overlaps that bound to 'x'");

    lab_model *other = another_lab(f);
    FAILS(aeth_bind(lab_instance(other), lab_member_x, &x), AETH_ERROR_BUSY, "aeth_share");
    OK(aeth_bind(lab_instance(other), lab_member_x, &beside));
    OK(lab_destroy(other));
    OK(aeth_bind(f->instance, lab_member_y, &beside));
}

TEST(members_that_no_kernel_writes_may_overlap)
{
    static int32_t store[COUNT];
    const aeth_memory links = {store, AETH_HOST, AETH_I32, COUNT, 1, sizeof *store, 0};
    lab_model *other = another_lab(f);
    aeth_view view;
    OK(aeth_bind(f->instance, lab_member_link, &links));
    OK(aeth_bind(lab_instance(other), lab_member_link, &links));
    FAILS(lab_open_link(other, AETH_HOST_OVERWRITE, &view), AETH_ERROR_BUSY, "overlaps");
    OK(lab_destroy(other));
    write_links(f->instance, 6);
    CHECK(store[COUNT - 1] == 6);
}

TEST(a_bad_binding_changes_nothing)
{
    static double store[3 * COUNT];
    write_pattern(f->instance, lab_member_x, 1, 0);
    aeth_view y;
    OK(lab_open_y(f->lab, AETH_HOST_READ, &y));
    const struct {
        aeth_memory memory;
        const char *words;
    } bad[] = {
        {{store, AETH_HOST, AETH_F32, COUNT, 3, 12, 4},
         "'x' stores 3 of f64 per sample, but was given 3 of f32"},
        {{store, AETH_HOST, AETH_F64, COUNT, 2, 24, 8}, "given 2 of f64"},
        {{store, AETH_HOST, AETH_F64, 10, 3, 24, 8}, "resize 'items' first"},
        {{nullptr, AETH_HOST, AETH_F64, COUNT, 3, 24, 8}, "NULL"},
        {{store, AETH_HOST, AETH_F64, COUNT, 3, 3, 1}, "overlap"},
        {{store, AETH_HOST, AETH_F64, COUNT, 3, 8, 80}, "overlap"},
        {{store, AETH_HOST, AETH_F64, COUNT, 3, (size_t)-24, 8}, "negative"},
        {{store, AETH_DEVICE, AETH_F64, COUNT, 3, 24, 8}, "cannot bind 'x'"},
        {as_rows(y.data, AETH_HOST), "belongs to 'y'"},
    };
    for (size_t k = 0; k < sizeof bad / sizeof *bad; k++)
        FAILS(aeth_bind(f->instance, lab_member_x, &bad[k].memory), AETH_ERROR_ARGUMENT, bad[k].words);
    const aeth_memory good = as_rows(store, AETH_HOST);
    FAILS(aeth_bind(f->instance, lab_member_y, &good), AETH_ERROR_BUSY, "'y' is open");
    OK(aeth_close(&y));
    CHECK(has_pattern(f->instance, lab_member_x, 1, 0));

    OK(aeth_bind(f->instance, lab_member_y, &good));
    FAILS(lab_resize_items(f->lab, 5), AETH_ERROR_BUSY, "'y' is bound");
    OK(aeth_bind(f->instance, lab_member_entry, (&(aeth_memory){.scalar = AETH_F64, .components = 1})));
}

TEST(instances_share_an_array)
{
    lab_model *producer = another_lab(f);
    aeth_instance *source = lab_instance(producer);
    write_pattern(source, lab_member_x, 1, 0);
    OK(aeth_share(f->instance, lab_member_x, source, lab_member_y));
    OK(lab_scale(producer));
    OK(lab_scale(f->lab));
    CHECK(has_pattern(f->instance, lab_member_y, 4, 0));

    aeth_view y;
    OK(lab_open_y(producer, AETH_HOST_READ, &y));
    FAILS(lab_advance(f->lab), AETH_ERROR_BUSY, "'x' is open for reading");
    OK(aeth_close(&y));
    FAILS(lab_resize_items(producer, 5), AETH_ERROR_BUSY, "'y' is bound or shared");
    FAILS(aeth_share(f->instance, lab_member_y, source, lab_member_y), AETH_ERROR_ARGUMENT, "the same array");
    FAILS(aeth_share(f->instance, lab_member_y, source, lab_member_picked), AETH_ERROR_ARGUMENT,
          "given 1 of f64");
    FAILS(aeth_share(f->instance, lab_member_y, source, lab_member_sum), AETH_ERROR_ARGUMENT,
          "policies differ");

    OK(aeth_unbind(f->instance, lab_member_x));
    OK(lab_advance(f->lab));
    CHECK(has_pattern(source, lab_member_y, 2, 0) && has_pattern(f->instance, lab_member_x, 2, 1));

    OK(aeth_share(f->instance, lab_member_x, source, lab_member_x));
    OK(lab_destroy(producer));
    CHECK(has_pattern(f->instance, lab_member_x, 1, 0));
    OK(lab_resize_items(f->lab, 2 * (int64_t)COUNT));
}

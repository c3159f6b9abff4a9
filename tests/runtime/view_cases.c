/* Views, sizes and planes. */
#include "harness.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

TEST(each_side_sees_the_others_writes)
{
    CHECK(has_pattern(f->instance, lab_member_y, 0, 0));
    for (int round = 1; round <= 3; round++) {
        write_pattern(f->instance, lab_member_x, round, 0);
        OK(lab_advance(f->lab));
        OK(lab_scale(f->lab));
        CHECK(has_pattern(f->instance, lab_member_y, 2 * round, 2));
    }
    aeth_view x;
    OK(lab_open_x(f->lab, AETH_HOST_READ_WRITE, &x));
    for (int64_t i = 0; i < COUNT; i++)
        for (int c = 0; c < 3; c++)
            AETH_AT(double, x, i, c) += 4;
    OK(aeth_close(&x));
    OK(lab_scale(f->lab));
    CHECK(has_pattern(f->instance, lab_member_y, 6, 10));
}

TEST(new_input_does_not_reach_earlier_launches)
{
    for (int round = 1; round <= 4; round++) {
        write_pattern(f->instance, lab_member_x, round, 0);
        OK(lab_add(f->lab));
    }
    CHECK(has_pattern(f->instance, lab_member_sum, 1 + 2 + 3 + 4, 0));
}

TEST(explicit_transfers_change_no_result)
{
    write_pattern(f->instance, lab_member_x, 1, 0);
    OK(aeth_upload(f->instance, lab_member_x));
    write_pattern(f->instance, lab_member_x, 3, 0);
    OK(aeth_upload(f->instance, lab_member_x));
    OK(lab_scale(f->lab));
    OK(aeth_download(f->instance, lab_member_y));
    write_pattern(f->instance, lab_member_y, 5, 5);
    OK(aeth_synchronize(f->instance));
    CHECK(has_pattern(f->instance, lab_member_y, 5, 5));

    OK(aeth_upload(f->instance, lab_member_y));
    OK(lab_scale(f->lab));
    OK(aeth_download(f->instance, lab_member_y));
    OK(lab_advance(f->lab));
    CHECK(has_pattern(f->instance, lab_member_y, 6, 0));
    OK(aeth_clear(f->instance, lab_member_y));
    CHECK(has_pattern(f->instance, lab_member_y, 0, 0));
}

TEST(views_describe_aligned_rows)
{
    for (int64_t count = 512; count <= 8192; count *= 4) {
        OK(lab_resize_items(f->lab, count));
        AETH_SCOPED_VIEW(y);
        OK(lab_open_y(f->lab, AETH_HOST_READ, &y));
        CHECK(y.count == count && y.components == 3 && y.sample_stride == 1 && y.component_stride >= count);
        CHECK(y.type.scalar == AETH_F64 && y.type.rank == 1 && y.type.extent[0] == 3);
        CHECK((uintptr_t)y.data % 64 == 0 && y.component_stride % 8 == 0);
        CHECK(y.component_stride * 8 % 512 != 0); /* or all components would fall in few cache sets */
    }
}

TEST(narrow_types_keep_their_layout)
{
    aeth_view flag, small, picked;
    OK(lab_open_flag(f->lab, AETH_HOST_OVERWRITE, &flag));
    OK(lab_open_small(f->lab, AETH_HOST_OVERWRITE, &small));
    for (int i = 0; i < COUNT; i++) {
        AETH_AT(bool, flag, i, 0) = i % 3 == 0;
        AETH_AT(float, small, i, 0) = (float)i;
    }
    OK(aeth_close(&flag));
    OK(aeth_close(&small));
    OK(lab_negate(f->lab));
    OK(lab_open_picked(f->lab, AETH_HOST_READ, &picked));
    for (int i = 0; i < COUNT; i++)
        CHECK(AETH_AT(double, picked, i, 0) == (i % 3 == 0 ? -i : i));
    OK(aeth_close(&picked));
}

TEST(conflicts_name_the_member)
{
    aeth_view first, second, refused = {.count = 77};
    OK(lab_open_x(f->lab, AETH_HOST_READ_WRITE, &first));
    FAILS(lab_open_x(f->lab, AETH_HOST_OVERWRITE, &refused), AETH_ERROR_BUSY, "'x' is open for writing");
    FAILS(lab_open_x(f->lab, AETH_HOST_READ, &refused), AETH_ERROR_BUSY, "'x' is open for writing");
    FAILS(lab_scale(f->lab), AETH_ERROR_BUSY, "cannot launch 'scale': 'x' is open for writing");
    FAILS(aeth_upload(f->instance, lab_member_x), AETH_ERROR_BUSY, "'x'");
    CHECK(refused.count == 77);
    OK(aeth_close(&first));

    OK(lab_open_x(f->lab, AETH_HOST_READ, &first));
    OK(lab_open_x(f->lab, AETH_HOST_READ, &second));
    OK(lab_scale(f->lab));
    OK(aeth_close(&second));
    FAILS(lab_open_x(f->lab, AETH_HOST_READ_WRITE, &refused), AETH_ERROR_BUSY, "'x' is open for reading");
    FAILS(lab_advance(f->lab), AETH_ERROR_BUSY, "'x' is open for reading");
    FAILS(aeth_clear(f->instance, lab_member_x), AETH_ERROR_BUSY, "'x'");
    FAILS(lab_resize_items(f->lab, 5), AETH_ERROR_BUSY, "'x'");
    FAILS(aeth_reserve(f->instance, lab_domain_items, 9999), AETH_ERROR_BUSY, "'x'");
    FAILS(lab_destroy(f->lab), AETH_ERROR_BUSY, "'x'");
    FAILS(aeth_context_destroy(f->context), AETH_ERROR_BUSY, "1 left");
    OK(lab_resize_table(f->lab, 5));

    second = first;
    OK(aeth_close(&first));
    OK(aeth_close(&first));
    FAILS(aeth_close(&second), AETH_ERROR_ARGUMENT, "already closed");
    OK(lab_advance(f->lab));
    CHECK(has_pattern(f->instance, lab_member_x, 0, 1));
}

TEST(a_scoped_view_closes_on_an_early_exit)
{
    for (;;) {
        AETH_SCOPED_VIEW(x);
        AETH_SCOPED_VIEW(never_opened);
        OK(lab_open_x(f->lab, AETH_HOST_READ_WRITE, &x));
        break;
    }
    OK(lab_advance(f->lab));
}

static void check_kept_then_zero(const fixture *f, int64_t kept, double offset, double added)
{
    AETH_SCOPED_VIEW(x);
    OK(lab_open_x(f->lab, AETH_HOST_READ, &x));
    for (int64_t i = 0; i < x.count; i++)
        for (int c = 0; c < 3; c++)
            CHECK(AETH_AT(double, x, i, c) == (i < kept ? pattern(i, c) + offset : 0) + added);
}

TEST(resizing_keeps_contents_and_zeroes_the_rest)
{
    write_pattern(f->instance, lab_member_x, 1, 0);
    OK(lab_resize_items(f->lab, COUNT + 1));
    CHECK(lab_count_items(f->lab) == COUNT + 1 && aeth_capacity(f->instance, lab_domain_items) > COUNT + 100);
    check_kept_then_zero(f, COUNT, 0, 0);

    OK(lab_advance(f->lab));
    OK(lab_resize_items(f->lab, 100));
    OK(lab_resize_items(f->lab, 2000));
    check_kept_then_zero(f, 100, 1, 0);

    OK(lab_resize_items(f->lab, 50));
    OK(lab_resize_items(f->lab, 1000));
    check_kept_then_zero(f, 50, 1, 0);
    OK(lab_advance(f->lab));
    check_kept_then_zero(f, 50, 1, 1);

    OK(lab_advance(f->lab));
    OK(lab_resize_items(f->lab, 0));
    OK(lab_advance(f->lab));
    check_kept_then_zero(f, 0, 0, 0);
    OK(lab_resize_items(f->lab, 70));
    OK(aeth_synchronize(f->instance));
    check_kept_then_zero(f, 0, 0, 0);
}

TEST(resizing_is_ordered_with_transfers)
{
    write_pattern(f->instance, lab_member_x, 1, 0);
    OK(lab_advance(f->lab));
    OK(aeth_download(f->instance, lab_member_x));
    OK(lab_resize_items(f->lab, 50));
    OK(lab_resize_items(f->lab, COUNT));
    check_kept_then_zero(f, 50, 1, 0);

    OK(aeth_upload(f->instance, lab_member_y)); /* never used, so zeroed where it lands */
    CHECK(has_pattern(f->instance, lab_member_y, 0, 0));
}

TEST(a_reserved_array_stays_in_place)
{
    write_pattern(f->instance, lab_member_x, 1, 0);
    OK(aeth_reserve(f->instance, lab_domain_items, 3000));
    CHECK(lab_count_items(f->lab) == COUNT && aeth_capacity(f->instance, lab_domain_items) == 3000);
    aeth_view x;
    OK(lab_open_x(f->lab, AETH_HOST_READ, &x));
    const void *before = x.data;
    OK(aeth_close(&x));
    OK(lab_resize_items(f->lab, 3000));
    OK(lab_open_x(f->lab, AETH_HOST_READ, &x));
    CHECK(x.data == before);
    OK(aeth_close(&x));
    check_kept_then_zero(f, COUNT, 0, 0);
}

TEST(impossible_sizes_lose_nothing)
{
    write_pattern(f->instance, lab_member_x, 1, 0);
    OK(lab_advance(f->lab));
    FAILS(lab_resize_items(f->lab, -1), AETH_ERROR_ARGUMENT, "'items' cannot have -1 samples");
    FAILS(lab_resize_items(f->lab, INT64_MAX), AETH_ERROR_MEMORY, "overflow");
    FAILS(aeth_reserve(f->instance, lab_domain_items, INT64_MAX / 24), AETH_ERROR_MEMORY, "overflow");
    if (!f->options.unified) /* which may promise more than there is */
        FAILS(lab_resize_items(f->lab, (int64_t)1 << 40), AETH_ERROR_MEMORY, "memory: 'x' needs");
    CHECK(lab_count_items(f->lab) == COUNT);
    OK(lab_advance(f->lab));
    CHECK(has_pattern(f->instance, lab_member_x, 1, 2));
}

static void add_everywhere(const fixture *f, double term)
{
    write_pattern(f->instance, lab_member_x, 0, term);
    OK(lab_add(f->lab));
}

TEST(a_plane_reads_as_its_total_and_stays_exact)
{
    add_everywhere(f, 1);
    for (int k = 0; k < 3; k++)
        add_everywhere(f, 0x1p-54);
    CHECK(has_pattern(f->instance, lab_member_sum, 0, 1 + 0x1p-52));

    aeth_view lanes;
    OK(aeth_open_lanes(f->instance, lab_member_sum, AETH_HOST_READ, &lanes));
    CHECK(lanes.components == 6 && AETH_AT(double, lanes, 7, 2) == 1 &&
          AETH_AT(double, lanes, 7, 5) == 0x3p-54);
    OK(aeth_close(&lanes));
    add_everywhere(f, -1);
    CHECK(has_pattern(f->instance, lab_member_sum, 0, 0x3p-54));
}

TEST(writing_a_plane_seeds_it)
{
    add_everywhere(f, 0x1p60);
    add_everywhere(f, 3);
    write_pattern(f->instance, lab_member_sum, 1, 0);
    add_everywhere(f, 0x1p70);
    add_everywhere(f, -0x1p70);

    aeth_view sum;
    OK(lab_open_sum(f->lab, AETH_HOST_READ_WRITE, &sum));
    CHECK(sum.components == 3);
    for (int64_t i = 0; i < COUNT; i++)
        for (int c = 0; c < 3; c++)
            AETH_AT(double, sum, i, c) *= 2;
    OK(aeth_close(&sum));
    add_everywhere(f, 1);
    CHECK(has_pattern(f->instance, lab_member_sum, 2, 1));

    OK(lab_clear_sum(f->lab));
    OK(lab_resize_items(f->lab, 900));
    add_everywhere(f, 5);
    CHECK(has_pattern(f->instance, lab_member_sum, 0, 5));
}

TEST(delivery_is_ieee_in_any_rounding_mode)
{
    static const struct {
        float value, residual, total;
    } sums[] = {{1, 0x1p-30F, 1},
                {INFINITY, NAN, INFINITY},
                {FLT_MAX, 0x1p104F, FLT_MAX},
                {0x1p-149F, 0x1p-149F, 0x1p-148F}};
    aeth_view light;
    OK(aeth_open_lanes(f->instance, lab_member_light, AETH_HOST_OVERWRITE, &light));
    for (int i = 0; i < COUNT; i++) {
        AETH_AT(float, light, i, 0) = sums[i % 4].value;
        AETH_AT(float, light, i, 1) = sums[i % 4].residual;
    }
    OK(aeth_close(&light));

    CHECK(fesetround(FE_UPWARD) == 0);
    OK(lab_open_light(f->lab, AETH_HOST_READ, &light));
    CHECK(fegetround() == FE_UPWARD && fesetround(FE_TONEAREST) == 0);
    for (int i = 0; i < COUNT; i++)
        CHECK(AETH_AT(float, light, i, 0) == sums[i % 4].total);
    OK(aeth_close(&light));
}

/* Params, faults, bad arguments and threads. */
#include "harness.h"

#include <pthread.h>
#include <string.h>

TEST(a_launch_needs_its_params_and_keeps_their_values)
{
    lab_model *lab;
    OK(lab_create(f->context, &lab));
    OK(lab_resize_items(lab, COUNT));
    OK(lab_advance(lab));
    FAILS(lab_scale(lab), AETH_ERROR_UNSET, "cannot launch 'scale': param 'gain'");
    OK(lab_set_shift(lab, ((const double[]){4, 4, 4})));
    OK(lab_advance(lab));
    OK(lab_set_gain(lab, 3));
    OK(lab_scale(lab));
    OK(lab_set_gain(lab, 100));
    CHECK(has_pattern(lab_instance(lab), lab_member_y, 0, 15));
    OK(lab_destroy(lab));
}

TEST(a_fault_names_the_lowest_sample_and_spares_the_others)
{
    OK(lab_resize_table(f->lab, 5));
    write_pattern(f->instance, lab_member_entry, 1, 0);
    write_pattern(f->instance, lab_member_picked, 0, -1);
    write_links(f->instance, 4);
    for (int i = 70; i < COUNT; i += 10)
        set_link(f->instance, i, i == 70 ? -2 : 5);
    FAILS(launch_and_wait(f->instance, kernel_named(&lab_module, "look_up")), AETH_ERROR_FAULT,
          "lab.aeth:22: kernel 'look_up' stopped at sample 70: index -2 is outside 'table' (0 to 4)");
    const aeth_fault_report *fault = aeth_last_fault();
    CHECK(fault && strcmp(fault->kernel->name, "look_up") == 0 &&
          fault->site->kind == AETH_FAULT_SAMPLE_INDEX);
    CHECK(fault->site->line == 22 && fault->sample == 70 && fault->value == -2 && fault->limit == 5);

    aeth_view picked;
    OK(lab_open_picked(f->lab, AETH_HOST_READ, &picked));
    for (int i = 0; i < COUNT; i++)
        CHECK(AETH_AT(double, picked, i, 0) == (i >= 70 && i % 10 == 0 ? -1 : 40));
    OK(aeth_close(&picked));
    write_links(f->instance, 1);
    OK(launch_and_wait(f->instance, kernel_named(&lab_module, "look_up")));
    FAILS(lab_resize_items(f->lab, -1), AETH_ERROR_ARGUMENT, "-1");
    CHECK(!aeth_last_fault());
}

TEST(each_kind_of_fault_has_its_message)
{
    write_links(f->instance, 1);
    FAILS(launch_and_wait(f->instance, kernel_named(&lab_module, "look_up")), AETH_ERROR_FAULT,
          "sample 0: index 1 is outside 'table', which is empty");
    set_link(f->instance, 300, 3);
    FAILS(launch_and_wait(f->instance, kernel_named(&lab_module, "component")), AETH_ERROR_FAULT,
          "sample 300: index 3 is outside 0 to 2");
    set_link(f->instance, 9, 0);
    FAILS(launch_and_wait(f->instance, kernel_named(&lab_module, "divide")), AETH_ERROR_FAULT,
          "sample 9: integer division by zero");
    set_link(f->instance, 332, -1);
    FAILS(launch_and_wait(f->instance, kernel_named(&lab_module, "insist")), AETH_ERROR_FAULT,
          "sample 332: assertion failed");
}

static aeth_status lift_by_swapping(lab_model *lab)
{
    OK(lab_lift_next(lab));
    return lab_flip(lab);
}

static bool fetches(const fixture *f, double value)
{
    OK(lab_fetch(f->lab));
    return has_pattern(f->instance, lab_member_y, 0, value);
}

/* Enough samples for a CPU to gather from packed copies, which must follow their members. */
TEST(gathered_vectors_are_never_stale)
{
    OK(lab_resize_items(f->lab, 5000));
    OK(lab_resize_table(f->lab, 5));
    write_links(f->instance, 4);
    write_pattern(f->instance, lab_member_tint, 1, 0);
    for (int round = 1; round <= 2; round++) {
        write_pattern(f->instance, lab_member_corner, -1, round);
        CHECK(fetches(f, round + 1));
    }
    for (int round = 1; round <= 5; round++) {
        OK(round <= 2 ? lab_lift(f->lab) : lift_by_swapping(f->lab));
        CHECK(fetches(f, round + 3));
    }
    OK(lab_resize_table(f->lab, 4));
    OK(lab_resize_table(f->lab, 5));
    CHECK(fetches(f, 0));

    lab_model *other = another_lab(f);
    OK(lab_resize_table(other, 5));
    OK(aeth_share(lab_instance(other), lab_member_corner, f->instance, lab_member_corner));
    for (int round = 1; round <= 2; round++) {
        OK(round == 1 ? lab_lift(other) : lift_by_swapping(other));
        CHECK(fetches(f, round));
    }
    OK(lab_destroy(other));
}

/* A launch that is repeated skips its checks, until something happens that could change their outcome. */
TEST(repeated_launches_notice_what_came_between)
{
    lab_model *other = another_lab(f);
    for (int shares = 0; shares < 2; shares++) {
        aeth_view view;
        if (shares)
            OK(aeth_share(lab_instance(other), lab_member_x, f->instance, lab_member_x));
        for (int k = 0; k < 3; k++)
            OK(lab_advance(f->lab));
        OK(lab_open_x(shares ? other : f->lab, AETH_HOST_READ, &view));
        FAILS(lab_advance(f->lab), AETH_ERROR_BUSY, "'x' is open for reading");
        OK(aeth_close(&view));
    }
    CHECK(has_pattern(f->instance, lab_member_x, 0, 6));
    OK(lab_destroy(other));
}

TEST(bad_arguments_are_errors)
{
    aeth_view view;
    aeth_context *context;
    FAILS(aeth_launch(nullptr, 0), AETH_ERROR_ARGUMENT, "aeth_launch: instance is NULL");
    FAILS(aeth_launch(f->instance, 99), AETH_ERROR_ARGUMENT, "module 'lab' has no kernel 99");
    FAILS(aeth_open(f->instance, -1, AETH_HOST_READ, &view), AETH_ERROR_ARGUMENT, "no member -1");
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange) */
    FAILS(aeth_open(f->instance, 0, (aeth_access)7, &view), AETH_ERROR_ARGUMENT, "unknown access");
    FAILS(aeth_open(f->instance, 0, AETH_HOST_READ, nullptr), AETH_ERROR_ARGUMENT, "view is NULL");
    FAILS(aeth_resize(f->instance, 3, 1), AETH_ERROR_ARGUMENT, "no domain 3");
    FAILS(aeth_set_param(f->instance, 2, &view), AETH_ERROR_ARGUMENT, "no param 2");
    FAILS(aeth_clear(f->instance, 99), AETH_ERROR_ARGUMENT, "no member 99");
    FAILS(aeth_context_create(&(aeth_options){.threads = -1}, &context), AETH_ERROR_ARGUMENT, "-1 threads");
    CHECK(aeth_count(f->instance, 3) == -1 && aeth_capacity(nullptr, 0) == -1);
    OK(aeth_destroy(nullptr));
    if (f->options.target == AETH_CPU)
        FAILS(lab_open_x(f->lab, AETH_DEVICE_READ, &view), AETH_ERROR_UNAVAILABLE, "'x' on the device");

    aeth_module future = lab_module;
    aeth_instance *instance;
    future.abi_version++;
    FAILS(aeth_create(f->context, &future, &instance), AETH_ERROR_VERSION, "generate it again");
    CHECK(!instance);
}

enum { WORKERS = 4, ROUNDS = 10 };

static void *work_alone(void *shared)
{
    for (int round = 0; round < ROUNDS; round++) {
        lab_model *lab = another_lab(shared);
        write_pattern(lab_instance(lab), lab_member_x, round, 0);
        OK(lab_scale(lab));
        CHECK(has_pattern(lab_instance(lab), lab_member_y, 2 * round, 0));
        OK(lab_destroy(lab));
    }
    CHECK(!*aeth_last_error());
    return nullptr;
}

THREADED_TEST(threads_use_their_own_instances_of_one_context)
{
    pthread_t workers[WORKERS];
    FAILS(aeth_launch(f->instance, -1), AETH_ERROR_ARGUMENT, "no kernel");
    for (int k = 0; k < WORKERS; k++)
        CHECK(pthread_create(&workers[k], nullptr, work_alone, (void *)f) == 0);
    for (int k = 0; k < WORKERS; k++)
        CHECK(pthread_join(workers[k], nullptr) == 0);
}

enum { ADDITIONS = 100 };

static void *add_repeatedly(void *lab)
{
    for (int round = 0; round < ADDITIONS; round++)
        OK(lab_add(lab));
    return nullptr;
}

THREADED_TEST(terms_launched_at_once_on_one_instance_lose_nothing)
{
    pthread_t workers[WORKERS];
    write_pattern(f->instance, lab_member_x, 1, 0);
    for (int k = 0; k < WORKERS; k++)
        CHECK(pthread_create(&workers[k], nullptr, add_repeatedly, f->lab) == 0);
    for (int k = 0; k < WORKERS; k++)
        CHECK(pthread_join(workers[k], nullptr) == 0);
    CHECK(has_pattern(f->instance, lab_member_sum, WORKERS * ADDITIONS, 0));
}

static void *advance_shared(void *lab)
{
    for (int round = 0; round < ROUNDS; round++)
        OK(lab_advance(lab));
    OK(lab_destroy(lab));
    return nullptr;
}

THREADED_TEST(threads_take_turns_at_a_shared_array)
{
    pthread_t workers[WORKERS];
    lab_model *labs[WORKERS];
    for (int k = 0; k < WORKERS; k++) {
        labs[k] = another_lab(f);
        OK(aeth_share(lab_instance(labs[k]), lab_member_x, f->instance, lab_member_x));
    }
    for (int k = 0; k < WORKERS; k++)
        CHECK(pthread_create(&workers[k], nullptr, advance_shared, labs[k]) == 0);
    for (int k = 0; k < WORKERS; k++)
        CHECK(pthread_join(workers[k], nullptr) == 0);
    CHECK(has_pattern(f->instance, lab_member_x, 0, WORKERS * ROUNDS));
}

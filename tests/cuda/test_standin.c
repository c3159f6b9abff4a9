/* The real runtime on the stand-in: the shared cases under many schedules, and
 * what only a stand-in can see or cause. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cuda_runtime_api.h>

#include "standin.h"

static const aeth_options mirrored = {.target = AETH_CUDA}, unified = {.target = AETH_CUDA, .unified = true};

enum { SCHEDULES = 12, MEMBER_BYTES = 3 * COUNT * sizeof(double) };

static void ten_steps_make_one_upload_and_one_download(const fixture *f)
{
    write_pattern(f->instance, lab_member_x, 1, 0);
    for (int step = 0; step < 10; step++) {
        OK(lab_advance(f->lab));
        OK(lab_scale(f->lab));
    }
    CHECK(standin_count.kernels_run == 0); /* nothing has waited yet */
    CHECK(has_pattern(f->instance, lab_member_y, 2, 20) && has_pattern(f->instance, lab_member_y, 2, 20));
    CHECK(standin_count.uploads == 1 && standin_count.uploaded_bytes == MEMBER_BYTES);
    CHECK(standin_count.downloads == 1 && standin_count.downloaded_bytes == MEMBER_BYTES);

    write_pattern(f->instance, lab_member_x, 1, 0); /* overwriting copies nothing in, on either side */
    write_pattern(f->instance, lab_member_y, 1, 0);
    OK(lab_scale(f->lab));
    CHECK(standin_count.uploads == 2 && standin_count.downloads == 1 && standin_count.device_copies == 0);
}

static void bound_host_memory_moves_once_per_synchronisation(const fixture *f)
{
    static double store[COUNT][3];
    const aeth_memory x = as_structures(store, AETH_HOST, sizeof *store);
    OK(aeth_bind(f->instance, lab_member_x, &x));
    for (int step = 0; step < 10; step++)
        OK(lab_advance(f->lab));
    OK(aeth_synchronize(f->instance));
    CHECK(holds_pattern(x, 0, 10) && standin_count.uploads == 1 && standin_count.downloads == 1);
}

static void steps_allocate_nothing(const fixture *f)
{
    long device = 0, host = 0;
    for (int step = 0; step < 100; step++) {
        write_pattern(f->instance, lab_member_x, step, 0);
        OK(lab_clear_sum(f->lab));
        OK(lab_add(f->lab));
        OK(lab_insist(f->lab));
        CHECK(has_pattern(f->instance, lab_member_sum, step, 0));
        OK(aeth_synchronize(f->instance));
        CHECK(step == 0 || (standin_count.allocations == device && host_allocations() == host));
        device = standin_count.allocations;
        host = host_allocations();
    }
    CHECK(standin_count.pool_keeps_memory);
}

/* Schedule 0 runs only what a wait depends on, so what has not run is free to overlap. */
static void transfers_overlap_kernels(const fixture *f)
{
    write_links(f->instance, 1);
    OK(lab_scale(f->lab));
    OK(lab_divide(f->lab));
    OK(aeth_download(f->instance, lab_member_y));
    OK(lab_divide(f->lab));
    CHECK(has_pattern(f->instance, lab_member_y, 0, 0) && standin_count.kernels_run == 2);

    write_pattern(f->instance, lab_member_x, 1, 0);
    OK(aeth_upload(f->instance, lab_member_x));
    write_pattern(f->instance, lab_member_x, 2, 0); /* waits for that upload */
    CHECK(standin_count.kernels_run == 2);

    OK(lab_scale(f->lab));
    OK(aeth_synchronize(f->instance));
    const long transfers = standin_count.transfers_run;
    OK(aeth_download(f->instance, lab_member_y));
    OK(lab_advance(f->lab));
    CHECK(cudaStreamSynchronize(aeth_context_stream(f->context)) == cudaSuccess);
    CHECK(standin_count.kernels_run == 5 && standin_count.transfers_run == transfers);
}

static void unified_memory_is_prefetched_and_never_copied(const fixture *f)
{
    write_pattern(f->instance, lab_member_x, 1, 0);
    for (int step = 0; step < 10; step++)
        OK(lab_advance(f->lab));
    CHECK(standin_count.prefetches == 1 && standin_count.advice > 0);
    CHECK(has_pattern(f->instance, lab_member_x, 1, 10) && standin_count.prefetches == 2);
    CHECK(standin_count.uploads == 0 && standin_count.downloads == 0);
}

static void a_refused_launch_keeps_the_data(const fixture *f)
{
    write_pattern(f->instance, lab_member_y, 1, 0);
    standin_setting.launch_error = cudaErrorNoKernelImageForDevice;
    FAILS(lab_scale(f->lab), AETH_ERROR_DEVICE, "cannot launch kernel 'scale'");
    standin_setting.launch_error = 0;
    CHECK(has_pattern(f->instance, lab_member_y, 1, 0));

    aeth_module for_cpu = lab_module;
    aeth_instance *instance;
    for_cpu.cuda_entries = nullptr;
    FAILS(aeth_create(f->context, &for_cpu, &instance), AETH_ERROR_UNAVAILABLE,
          "'lab' was not built for CUDA");
}

static void the_callers_device_stays_current(const fixture *f)
{
    void *elsewhere;
    int device;
    CHECK(cudaMalloc(&elsewhere, MEMBER_BYTES) == cudaSuccess);
    const aeth_memory rows = as_rows(elsewhere, AETH_DEVICE);
    FAILS(aeth_bind(f->instance, lab_member_x, &rows), AETH_ERROR_ARGUMENT, "another device");
    OK(lab_advance(f->lab));
    CHECK(has_pattern(f->instance, lab_member_x, 0, 1));
    CHECK(cudaGetDevice(&device) == cudaSuccess && device == 0 && cudaFree(elsewhere) == cudaSuccess);
}

static void test_unavailable(void)
{
    aeth_context *context;
    standin_reset((standin_settings){.no_concurrent_managed_access = true});
    FAILS(aeth_context_create(&unified, &context), AETH_ERROR_UNAVAILABLE, "concurrent managed access");
    FAILS(aeth_context_create(&(aeth_options){.target = AETH_CUDA, .device = 2}, &context),
          AETH_ERROR_UNAVAILABLE, "no CUDA device 2");
    standin_reset((standin_settings){.error = cudaErrorInsufficientDriver});
    FAILS(aeth_context_create(&mirrored, &context), AETH_ERROR_UNAVAILABLE, "no usable CUDA driver");
}

static void test_lost_device(void)
{
    fixture f = {};
    aeth_view x;
    standin_reset((standin_settings){});
    OK(aeth_context_create(&mirrored, &f.context));
    f.lab = another_lab(&f);
    OK(lab_open_x(f.lab, AETH_HOST_READ_WRITE, &x));
    standin_setting.error = cudaErrorIllegalAddress;
    FAILS(aeth_close(&x), AETH_ERROR_DEVICE, "CUDA error 700");
    FAILS(lab_advance(f.lab), AETH_ERROR_DEVICE, "CUDA error 700");
    FAILS(lab_destroy(f.lab), AETH_ERROR_DEVICE, "CUDA error 700");
    FAILS(aeth_context_destroy(f.context), AETH_ERROR_DEVICE, "CUDA error 700");
    CHECK(live_host_allocations() == 0);
}

#define RUN_LAZILY(function, options) (standin_reset((standin_settings){}), RUN_CASE(function, options))

static void test_traffic(void)
{
    RUN_LAZILY(ten_steps_make_one_upload_and_one_download, mirrored);
    RUN_LAZILY(bound_host_memory_moves_once_per_synchronisation, mirrored);
    RUN_LAZILY(steps_allocate_nothing, mirrored);
    RUN_LAZILY(transfers_overlap_kernels, mirrored);
    RUN_LAZILY(a_refused_launch_keeps_the_data, mirrored);
    RUN_LAZILY(unified_memory_is_prefetched_and_never_copied, unified);
    RUN_LAZILY(the_callers_device_stays_current, ((aeth_options){.target = AETH_CUDA, .device = 1}));
    CHECK(standin_count.live == 0);
    test_unavailable();
    test_lost_device();
}

static void test_schedules(void)
{
    for (unsigned schedule = 0; schedule < SCHEDULES_OF_ALL_CASES; schedule++) {
        standin_reset((standin_settings){.schedule = schedule, .max_pitch = schedule % 3 == 2 ? 2700 : 0});
        run_cases(mirrored);
        run_cases(unified);
        CHECK(standin_count.live == 0);
    }
}

static void test_allocation_failures(void)
{
    standin_reset((standin_settings){.schedule = 1, .allocation_fails = allocation_fails});
    run_cases_with_failures(mirrored);
    run_cases_with_failures(unified);
    CHECK(standin_count.live == 0);
}

static bool survives(standin_settings settings)
{
    const pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        CHECK(freopen("/dev/null", "w", stderr) && setrlimit(RLIMIT_CORE, &(struct rlimit){}) == 0);
        for (settings.schedule = 0; settings.schedule < SCHEDULES; settings.schedule++) {
            standin_reset(settings);
            run_case(case_named("new_input_does_not_reach_earlier_launches"), mirrored);
        }
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    return status == 0;
}

/* The stand-in is only worth having if each kind of missing wait breaks a test. */
static void test_missing_waits(void)
{
    CHECK(survives((standin_settings){}));
    CHECK(!survives((standin_settings){.deaf_host = true}));
    for (int stream = 1; stream <= 3; stream++)
        CHECK(!survives((standin_settings){.deaf_stream = stream}));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } groups[] = {{"traffic", test_traffic},
                  {"schedules", test_schedules},
                  {"allocation_failures", test_allocation_failures},
                  {"missing_waits", test_missing_waits}};
    for (size_t k = 0; argc == 2 && k < sizeof groups / sizeof *groups; k++) {
        if (strcmp(argv[1], groups[k].name) == 0) {
            groups[k].run();
            return 0;
        }
    }
    (void)fputs("usage: test_runtime_standin traffic|schedules|allocation_failures|missing_waits\n", stderr);
    return 2;
}

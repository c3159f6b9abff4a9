/* The shared cases on the CPU, and the choices that only a CPU launch involves. */
#include "sources.h"

#include <stdlib.h>
#include <string.h>

static aeth_launch_info seen;
static aeth_isa seen_isa;
static uintptr_t seen_packed;

#define PROBE(isa) \
    static int run_##isa(const aeth_launch_info *launch) \
    { \
        seen = *launch; \
        seen_isa = isa; \
        seen_packed = launch->packed ? (uintptr_t)launch->packed[0] : 0; \
        return 0; \
    } \
    static aeth_entry *const entries_##isa[] = {run_##isa};
PROBE(AETH_ISA_PORTABLE)
PROBE(AETH_ISA_AVX2)
PROBE(AETH_ISA_AVX512)

/* One kernel that touches nothing, so it can be launched at any size. */
static const aeth_module probe = {
    .abi_version = AETH_ABI_VERSION,
    .name = "probe",
    .domains = (const char *const[]){"samples"},
    .domain_count = 1,
    .kernels = &(const aeth_kernel_info){.name = "look", .bytes = 100, .cost = 100},
    .kernel_count = 1,
    .entries = {entries_AETH_ISA_PORTABLE, entries_AETH_ISA_AVX2, entries_AETH_ISA_AVX512},
};

static aeth_status launch_probe(const aeth_module *module, aeth_options options, int64_t count)
{
    aeth_context *context;
    aeth_instance *instance;
    OK(aeth_context_create(&options, &context));
    const aeth_status status = aeth_create(context, module, &instance);
    if (status == AETH_OK) {
        OK(aeth_resize(instance, 0, count));
        OK(aeth_launch(instance, 0));
    }
    OK(aeth_destroy(instance));
    OK(aeth_context_destroy(context));
    return status;
}

static void test_threads_and_streaming(void)
{
    static const struct {
        aeth_options options;
        int64_t count;
        int threads;
        bool streaming;
    } expected[] = {
        {{.threads = 7}, 8, 1, false},
        {{.threads = 7}, 2999, 1, false},
        {{.threads = 7}, 4500, 3, false},
        {{.threads = 7}, 1000000000, 7, true},
        {{.threads = 7}, INT64_MAX / 8, 7, true},
        {{.threads = 7, .exact_threads = true}, 8, 7, false},
    };
    for (size_t k = 0; k < sizeof expected / sizeof *expected; k++) {
        OK(launch_probe(&probe, expected[k].options, expected[k].count));
        CHECK(seen.threads == expected[k].threads && seen.streaming == expected[k].streaming && !seen.cuda);
    }
}

enum { MOST_PIECES = 200 };
static aeth_work pieces[MOST_PIECES];
static int piece_count, busy_workers;

/* The workers take turns, a piece at a time. */
static int note_pieces(const aeth_launch_info *launch)
{
    aeth_work work[4] = {{}};
    bool is_done[4] = {false};
    CHECK(launch->threads == 4 && launch->next_work);
    piece_count = busy_workers = 0;
    for (int turn = 0; turn < MOST_PIECES; turn++) {
        const int worker = turn % 4;
        is_done[worker] = is_done[worker] || !launch->next_work(launch, worker, &work[worker]);
        if (is_done[worker])
            continue;
        CHECK(work[worker].begin == (piece_count ? pieces[piece_count - 1].end : 0));
        pieces[piece_count++] = work[worker];
        busy_workers += turn < 4;
    }
    CHECK(pieces[piece_count - 1].end == launch->end);
    return 0;
}

static void test_pieces(void)
{
    static aeth_entry *const entries[] = {note_pieces};
    aeth_kernel_info kernel = {.name = "look", .cost = 1000000, .group = 32};
    aeth_module module = probe;
    module.kernels = &kernel;
    for (aeth_isa isa = 0; isa < AETH_ISA_COUNT; isa++)
        module.entries[isa] = entries;
    for (int uneven = 0; uneven < 2; uneven++) {
        kernel.is_uneven = uneven;
        OK(launch_probe(&module, (aeth_options){.threads = 4}, 4));
        CHECK(busy_workers == 4 && piece_count == 4);
    }
    kernel.group = 1;
    OK(launch_probe(&module, (aeth_options){.threads = 4}, 200000));
    CHECK(pieces[0].end == 8192 && pieces[piece_count - 1].end - pieces[piece_count - 1].begin <= 64);
}

static int underflow(const aeth_launch_info *launch)
{
    memcpy(launch->arrays[0].data, launch->params[0], sizeof(uint64_t));
    launch->fault->underflowed = 1;
    return 0;
}

static void test_bands(void)
{
    static aeth_entry *const entries[] = {underflow};
    aeth_module module = probe;
    module.members = &(aeth_member_info){"mass", 0, {AETH_BAND, 1, {2, 1}}, AETH_FIELD};
    module.params = &(aeth_param_info){"gain", {AETH_BAND, 0, {1, 1}}, &(double){0.1}};
    module.kernels = &(aeth_kernel_info){
        .name = "copy", .uses = &(aeth_use){.flags = AETH_USE_READ | AETH_USE_WRITE}, .use_count = 1};
    module.member_count = module.param_count = 1;
    for (aeth_isa isa = 0; isa < AETH_ISA_COUNT; isa++)
        module.entries[isa] = entries;
    aeth_context *context;
    aeth_instance *instance;
    aeth_view view;
    OK(aeth_context_create(nullptr, &context));
    OK(aeth_create(context, &module, &instance));
    OK(aeth_resize(instance, 0, COUNT));
    write_pattern(instance, 0, 0.3, 0);

    OK(aeth_open(instance, 0, AETH_HOST_READ_WRITE, &view));
    AETH_AT(double, view, 5, 0) = 1;
    AETH_AT(double, view, 70, 1) = 1e300;
    FAILS(aeth_close(&view), AETH_ERROR_ARGUMENT, "'mass' is left as it was: sample 70 is out of range");
    CHECK(has_pattern(instance, 0, 0.3, 0));

    FAILS(aeth_set_param(instance, 0, &(double){1e-200}), AETH_ERROR_ARGUMENT,
          "param 'gain' cannot be 1e-200");
    FAILS(aeth_launch(instance, 0), AETH_ERROR_UNDERFLOW, "kernel 'copy' ran to the end");
    OK(aeth_open(instance, 0, AETH_HOST_READ, &view));
    CHECK(view.scalar == AETH_F64 && AETH_AT(double, view, 0, 0) == 0.1);
    OK(aeth_close(&view));
    OK(aeth_open_lanes(instance, 0, AETH_HOST_READ, &view));
    CHECK(view.scalar == AETH_BAND);
    OK(aeth_close(&view));
    OK(aeth_destroy(instance));
    OK(aeth_context_destroy(context));
}

static aeth_module gathering_probe(aeth_kernel_info *kernel)
{
    static const aeth_use use = {.flags = AETH_USE_READ | AETH_USE_GATHER | AETH_USE_PACKED};
    static const aeth_member_info vector = {"vector", 0, {AETH_F64, 1, {3, 1}}, AETH_FIELD};
    kernel->name = "look";
    kernel->uses = &use;
    kernel->use_count = 1;
    aeth_module module = probe;
    module.members = &vector;
    module.member_count = 1;
    module.kernels = kernel;
    return module;
}

static void test_packing(void)
{
    aeth_isa best;
    OK(aeth_wanted_isa(&best));
    aeth_kernel_info kernel = {};
    const aeth_module gathering = gathering_probe(&kernel);
    for (kernel.cost = 10; kernel.cost <= 1000; kernel.cost *= 100) {
        OK(launch_probe(&gathering, (aeth_options){}, 1000));
        CHECK((seen_packed != 0) == (kernel.cost == 1000 && best != AETH_ISA_PORTABLE) &&
              seen_packed % 64 == 0);
    }
}

static double gathered;

/* Spoils the copy, so that the next launch shows whether it was made again. */
static int gather_first(const aeth_launch_info *launch)
{
    double *copy = (double *)launch->packed[0];
    gathered = copy ? (*copy)++ : -1;
    return 0;
}

static void test_packed_copies_last_while_they_can(void)
{
    static aeth_entry *const entries[] = {gather_first};
    aeth_module module = gathering_probe(&(aeth_kernel_info){.cost = 100});
    module.entries[AETH_ISA_AVX2] = module.entries[AETH_ISA_AVX512] = module.entries[AETH_ISA_NEON] = entries;
    aeth_isa best;
    OK(aeth_wanted_isa(&best));
    if (best == AETH_ISA_PORTABLE)
        return;
    aeth_context *context;
    aeth_instance *instance;
    OK(aeth_context_create(nullptr, &context));
    OK(aeth_create(context, &module, &instance));
    OK(aeth_resize(instance, 0, COUNT));

    /* It takes four of these launches to pay for a copy. */
    for (int first = 10; first <= 20; first += 10) {
        write_pattern(instance, 0, 0, first);
        for (int k = 0; k < 6; k++) {
            OK(aeth_launch(instance, 0));
            CHECK(gathered == (k < 3 ? -1 : first + k - 3));
        }
    }

    static double rows[3 * COUNT];
    const aeth_memory memory = as_rows(rows, AETH_HOST);
    OK(aeth_bind(instance, 0, &memory));
    for (int k = 0; k < 6; k++) {
        rows[0] = 10 * k;
        OK(aeth_launch(instance, 0));
        CHECK(gathered == -1 || gathered == rows[0]);
    }
    OK(aeth_destroy(instance));
    OK(aeth_context_destroy(context));
}

static void test_instruction_sets(void)
{
    const aeth_options cpu = {};
    aeth_isa best;
    CHECK(unsetenv("AETH_ISA") == 0);
    OK(aeth_wanted_isa(&best));
#if defined(__x86_64__)
    CHECK((best >= AETH_ISA_AVX2) == (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")));
#endif
    OK(launch_probe(&probe, cpu, 1));
    CHECK(seen_isa == best);

    aeth_module portable = probe;
    portable.entries[AETH_ISA_AVX2] = portable.entries[AETH_ISA_AVX512] = nullptr;
    OK(launch_probe(&portable, cpu, 1));
    CHECK(seen_isa == AETH_ISA_PORTABLE);

    for (aeth_isa isa = 0; isa < AETH_ISA_COUNT; isa++) {
        CHECK(setenv("AETH_ISA", aeth_isa_name(isa), 1) == 0);
        if (isa > best) {
            FAILS(launch_probe(&probe, cpu, 1), AETH_ERROR_UNAVAILABLE, "this CPU's best");
            continue;
        }
        OK(launch_probe(&probe, cpu, 1));
        CHECK(seen_isa == isa);
        if (isa != AETH_ISA_PORTABLE)
            FAILS(launch_probe(&portable, cpu, 1), AETH_ERROR_UNAVAILABLE, "'probe' was not built for avx");
    }
    CHECK(setenv("AETH_ISA", "sse9", 1) == 0);
    FAILS(launch_probe(&probe, cpu, 1), AETH_ERROR_ARGUMENT,
          "AETH_ISA is 'sse9'; expected portable, avx2 or avx512");
    CHECK(unsetenv("AETH_ISA") == 0);
}

static void step(lab_model *lab)
{
    write_pattern(lab_instance(lab), lab_member_x, 1, 0);
    OK(lab_clear_sum(lab));
    OK(lab_add(lab));
    CHECK(has_pattern(lab_instance(lab), lab_member_sum, 1, 0));
}

static void steps_allocate_nothing_and_blocks_are_reused(const fixture *f)
{
    long before = host_allocations();
    step(f->lab);
    CHECK(host_allocations() > before);
    before = host_allocations();
    for (int k = 0; k < 10; k++)
        step(f->lab);
    CHECK(host_allocations() == before);

    long made[2];
    const long live = live_host_allocations();
    for (int k = 0; k < 2; k++) {
        before = host_allocations();
        lab_model *lab = another_lab(f);
        OK(lab_advance(lab));
        CHECK(has_pattern(lab_instance(lab), lab_member_x, 0, 1));
        OK(lab_destroy(lab));
        made[k] = host_allocations() - before;
    }
    CHECK(made[1] == made[0] - 1 && live_host_allocations() == live + 1);
    OK(aeth_context_trim(f->context));
    CHECK(live_host_allocations() == live);
}

/* Whether there is no CUDA in the build, no driver or no device. */
static void test_missing_gpu(void)
{
    aeth_context *context;
    CHECK(setenv("CUDA_VISIBLE_DEVICES", "", 1) == 0);
    FAILS(aeth_context_create(&(aeth_options){.target = AETH_CUDA}, &context), AETH_ERROR_UNAVAILABLE,
          "CUDA");
    CHECK(!context);
}

static void many_pieces_keep_their_order(const fixture *f)
{
    const sources s = {.count = 70001, .slots = 3, .most_copies = 4};
    check_rows(f, s, kernel_named(&crowd_module, "pick"), 90000);
    check_rows(f, s, kernel_named(&crowd_module, "expand"), 150000);
    check_rows(f, s, kernel_named(&crowd_module, "expand_and_add"), 150000);
}

/* The lanes of a compensated plane show any change in the order of additions. */
static void inexact_sums_repeat(const fixture *f)
{
    for (int64_t slots = 7; slots < 1000000; slots *= 10000) {
        double first[2] = {};
        for (int run = 0; run < 4; run++) {
            crowd_model *crowd =
                new_crowd(f, (sources){.count = 30000, .slots = slots, .most_copies = 1, .step = 0.1});
            OK(aeth_reserve(crowd_instance(crowd), crowd_domain_rows, 30000));
            OK(crowd_expand_and_add(crowd));
            aeth_view lanes;
            OK(aeth_open_lanes(crowd_instance(crowd), crowd_member_careful, AETH_HOST_READ, &lanes));
            for (int word = 0; word < 2; word++) {
                CHECK(run == 0 || first[word] == AETH_AT(double, lanes, 0, 3 * word));
                first[word] = AETH_AT(double, lanes, 0, 3 * word);
            }
            OK(aeth_close(&lanes));
            OK(crowd_destroy(crowd));
        }
        CHECK(first[1] != 0);
    }
}

static size_t bytes_for(crowd_model *crowd, aeth_status (*launch)(crowd_model *), aeth_status expected)
{
    const size_t before = host_bytes_allocated();
    FAILS(launch(crowd), expected, nullptr);
    return host_bytes_allocated() - before;
}

static void memory_follows_the_hits_and_the_room(const fixture *f)
{
    const size_t per_thread = 1000000, threads = (size_t)f->options.threads;
    crowd_model *crowd = new_crowd(f, (sources){.count = 1000, .slots = 200000, .most_copies = 1});
    OK(aeth_reserve(crowd_instance(crowd), crowd_domain_slots, 0));
    CHECK(bytes_for(crowd, crowd_spread, AETH_OK) <
          threads * per_thread); /* private copies would take 40 MB each */
    CHECK(bytes_for(crowd, crowd_spread, AETH_OK) == 0);

    aeth_view copies;
    OK(crowd_open_copies(crowd, AETH_HOST_READ_WRITE, &copies));
    AETH_AT(int32_t, copies, 77, 0) = 200000;
    OK(aeth_close(&copies));
    OK(aeth_reserve(crowd_instance(crowd), crowd_domain_rows, 100));
    CHECK(bytes_for(crowd, crowd_expand, AETH_ERROR_OVERFLOW) < threads * per_thread);
    CHECK(strstr(aeth_last_error(), "'rows'") && strstr(aeth_last_error(), "'bag'"));
    CHECK(peek(crowd, crowd_member_who, 99) == 77);
    OK(crowd_destroy(crowd));
}

static void different_kernels_in_turn_allocate_nothing(const fixture *f)
{
    crowd_model *crowd = new_crowd(f, (sources){.count = 90000, .slots = 3000, .most_copies = 1});
    OK(aeth_reserve(crowd_instance(crowd), crowd_domain_rows, 90000));
    long before = 0;
    for (int step = 0; step < 6; step++) {
        OK(crowd_resize_rows(crowd, 0));
        OK(crowd_spread(crowd));
        OK(crowd_expand_and_add(crowd));
        OK(crowd_total(crowd));
        OK(crowd_pick(crowd));
        CHECK(step < 4 || host_allocations() == before);
        before = host_allocations();
    }
    OK(crowd_destroy(crowd));
}

static void test_crowds(void)
{
    for (int threads = 1; threads <= 16; threads = threads * 2 + (threads == 1)) {
        const aeth_options options = {.threads = threads, .exact_threads = true};
        RUN_CASE(many_pieces_keep_their_order, options);
        RUN_CASE(inexact_sums_repeat, options);
        RUN_CASE(different_kernels_in_turn_allocate_nothing, options);
        RUN_CASE(memory_follows_the_hits_and_the_room, options);
    }
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "crowds") == 0) {
        test_crowds();
        return 0;
    }
    run_cases((aeth_options){});
    for (int threads = 2; threads <= 7; threads++)
        run_cases((aeth_options){.threads = threads, .exact_threads = true});
    run_cases_with_failures((aeth_options){.threads = 1});
    RUN_CASE(steps_allocate_nothing_and_blocks_are_reused, (aeth_options){});
    test_threads_and_streaming();
    test_instruction_sets();
    test_pieces();
    test_bands();
    test_packing();
    test_packed_copies_last_while_they_can();
    test_missing_gpu();
    return 0;
}

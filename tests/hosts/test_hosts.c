/* What a host program may do around a launch: lend memory that ends at an unmapped page, change the
 * floating-point environment, launch from its own OpenMP region, or ask for over 2^31 samples. */
#include "check.h"
#include "hosted.h"

#include <fenv.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

enum { MOST_POINTS = 70, HOST_THREADS = 3 };

static hosted_model *with_points(aeth_context *context, int count, double x)
{
    hosted_model *model;
    OK(hosted_create(context, &model));
    OK(hosted_resize_points(model, count));
    AETH_SCOPED_VIEW(view);
    OK(aeth_open(hosted_instance(model), hosted_member_x, AETH_HOST_OVERWRITE, &view));
    for (int i = 0; i < count; i++)
        AETH_AT(double, view, i, 0) = x;
    return model;
}

static void read_element(hosted_model *model, int member, int64_t sample, void *value)
{
    AETH_SCOPED_VIEW(view);
    OK(aeth_open(hosted_instance(model), member, AETH_HOST_READ, &view));
    const size_t size = aeth_scalar_size(view.scalar);
    memcpy(value, aeth_element(&view, size, sample, 0), size);
}

static double number_at(hosted_model *model, int member, int64_t sample)
{
    double value;
    read_element(model, member, sample, &value);
    return value;
}

/* No page exists until it is touched. */
static char *address_space(size_t bytes, int access)
{
    char *space = mmap(nullptr, bytes, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(space != MAP_FAILED);
    return space;
}

static void lend(hosted_model *model, int member, int64_t count, void *data)
{
    const aeth_type type = hosted_module.members[member].type;
    const size_t size = aeth_scalar_size(type.scalar);
    const aeth_memory memory = {data, AETH_HOST,           type.scalar, count, aeth_type_width(type),
                                size, size * (size_t)count};
    OK(aeth_bind(hosted_instance(model), member, &memory));
}

/* With x = 1, all_of() is 6 at every point. */
static void check_readers(hosted_model *model, int count)
{
    aeth_status (*const kernels[])(hosted_model *) = {hosted_neighbours, hosted_mirrored, hosted_pipelined,
                                                      hosted_grouped, hosted_refilled};
    for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        OK(kernels[k](model));
        for (int i = 0; i < count; i++) {
            const int expected[] = {6 * ((i > 0) + (i < count - 1)), 6 * (i > 0), 2 * count, 6 * count,
                                    6 * (count - i)};
            CHECK(number_at(model, hosted_member_y, i) == expected[k]);
        }
    }
}

static void test_guard_pages(aeth_context *context, int count, bool at_the_end)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = (2 * hosted_member_place + 3) * page;
    char *space = address_space(bytes, PROT_NONE);
    hosted_model *model = with_points(context, count, 0);
    for (int member = hosted_member_x; member <= hosted_member_place; member++) {
        const aeth_type type = hosted_module.members[member].type;
        char *data = space + (size_t)(2 * member + 1) * page;
        CHECK(mprotect(data, page, PROT_READ | PROT_WRITE) == 0);
        data +=
            at_the_end ? page - (size_t)(count * aeth_type_width(type)) * aeth_scalar_size(type.scalar) : 0;
        for (int i = 0; member == hosted_member_x && i < count; i++)
            ((double *)data)[i] = 1;
        lend(model, member, count, data);
    }
    OK(hosted_copy(model));
    check_readers(model, count);
    OK(hosted_destroy(model));
    CHECK(munmap(space, bytes) == 0);
}

/* Returns the floating-point control register, after turning on flush-to-zero if asked. */
static uint64_t control_register(bool flush)
{
#if defined(__x86_64__)
    enum { FLUSH_INPUTS_AND_RESULTS = 0x8040, STATUS_FLAGS = 0x3f };
    _mm_setcsr(_mm_getcsr() | (flush ? FLUSH_INPUTS_AND_RESULTS : 0));
    return _mm_getcsr() & ~(unsigned)STATUS_FLAGS;
#else
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    control |= (uint64_t)flush << 24;
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
    return control;
#endif
}

/* The pool's threads are the host's too, so all of them get its settings. */
static void test_floating_point_environment(aeth_context *context)
{
    hosted_model *model = with_points(context, MOST_POINTS, 0x4p-1074);
#pragma omp parallel num_threads(HOST_THREADS)
    {
        CHECK(fesetround(FE_UPWARD) == 0);
        feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_UNDERFLOW);
        control_register(true);
    }
    const uint64_t control = control_register(false);
    OK(hosted_scale(model));
    OK(hosted_add(model));
    const double total = number_at(model, hosted_member_total, 0);
#pragma omp parallel num_threads(HOST_THREADS)
    {
        CHECK(control_register(false) == control);
        CHECK(fesetenv(FE_DFL_ENV) == 0);
    }
    CHECK(total == MOST_POINTS * 0x4p-1074);
    for (int i = 0; i < MOST_POINTS; i++)
        CHECK(number_at(model, hosted_member_y, i) == 0x1p-1074);
    OK(hosted_destroy(model));
}

static void test_the_hosts_own_region(aeth_context *context)
{
#pragma omp parallel for num_threads(HOST_THREADS)
    for (int x = 1; x <= 2 * HOST_THREADS; x++) {
        hosted_model *model = with_points(context, 1000, x);
        OK(hosted_add(model));
        CHECK(number_at(model, hosted_member_total, 0) == 1000 * x);
        OK(hosted_destroy(model));
    }
}

static void test_huge_launches(hosted_model *model)
{
    const int64_t count = ((int64_t)1 << 31) + 5;
    OK(hosted_resize_crowd(model, count));
    OK(hosted_reserve_late(model, 2));
    FAILS(hosted_census(model), AETH_ERROR_FAULT, "stopped at sample 2147483652");
    int64_t seen, who;
    read_element(model, hosted_member_seen, 0, &seen);
    read_element(model, hosted_member_who, 1, &who);
    CHECK(seen == count && who == count - 1);

    OK(aeth_resize_grid(hosted_instance(model), hosted_domain_sheet, (int64_t[]){65536, 32769}));
    FAILS(hosted_survey(model), AETH_ERROR_FAULT, "stopped at cell (65535, 32768)");
}

static void test_huge_indices(aeth_context *context)
{
    const int64_t count = ((int64_t)1 << 32) + 1;
    int64_t at[] = {((int64_t)1 << 31) + 1, (int64_t)1 << 32, 1};
    float found[3], *weight = (float *)address_space(5 * (size_t)count, PROT_READ | PROT_WRITE);
    bool *mark = (bool *)(weight + count);
    for (int k = 0; k < 2; k++) {
        mark[at[k]] = true;
        weight[at[k]] = (float)(k + 1);
    }
    hosted_model *model;
    OK(hosted_create(context, &model));
    OK(hosted_resize_crowd(model, count));
    OK(hosted_resize_probes(model, 3));
    lend(model, hosted_member_mark, count, mark);
    lend(model, hosted_member_weight, count, weight);
    lend(model, hosted_member_at, 3, at);
    lend(model, hosted_member_found, 3, found);
    OK(hosted_probe(model));
    CHECK(found[0] == 1 && found[1] == 2 && found[2] == -1);
    OK(hosted_set_first(model, count - 3));
    OK(hosted_probe_in_a_row(model));
    CHECK(found[0] == 0 && found[1] == 0 && found[2] == 2);
    OK(hosted_destroy(model));
    CHECK(munmap(weight, 5 * (size_t)count) == 0);
}

static void test_on(int threads, bool is_huge)
{
    aeth_context *context;
    OK(aeth_context_create(&(aeth_options){.threads = threads, .exact_threads = true}, &context));
    if (is_huge) {
        hosted_model *model;
        OK(hosted_create(context, &model));
        test_huge_launches(model);
        OK(hosted_destroy(model));
    } else {
        for (int count = 1; threads == 1 && count <= MOST_POINTS; count++) {
            test_guard_pages(context, count, false);
            test_guard_pages(context, count, true);
        }
        test_floating_point_environment(context);
        test_the_hosts_own_region(context);
        test_huge_indices(context);
    }
    OK(aeth_context_destroy(context));
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "huge") == 0) {
        test_on(2, true);
        return 0;
    }
    aeth_isa best;
    OK(aeth_wanted_isa(&best));
    for (aeth_isa isa = AETH_ISA_PORTABLE; isa <= best; isa++) {
        CHECK(setenv("AETH_ISA", aeth_isa_name(isa), 1) == 0);
        for (int threads = 1; hosted_module.entries[isa] && threads <= HOST_THREADS; threads += 2)
            test_on(threads, false);
    }
    return 0;
}

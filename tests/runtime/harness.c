#include "harness.h"

#include <stdio.h>
#include <string.h>

static test_case *cases;

void add_case(test_case *added)
{
    added->next = cases;
    cases = added;
}

lab_model *another_lab(const fixture *f)
{
    lab_model *lab;
    OK(lab_create(f->context, &lab));
    OK(lab_resize_items(lab, COUNT));
    OK(lab_set_gain(lab, 2));
    return lab;
}

static void run_in_fixture(const test_case *test, aeth_options options, long failing, bool in_setup)
{
    fixture f = {.options = options};
    running_case = test->name;
    allocation_countdown = in_setup ? failing : 0;
    OK(aeth_context_create(&options, &f.context));
    f.lab = another_lab(&f);
    f.instance = lab_instance(f.lab);
    allocation_countdown = in_setup ? allocation_countdown : failing;
    test->run(&f);
    OK(lab_destroy(f.lab));
    OK(aeth_context_destroy(f.context));
}

void run_case(const test_case *test, aeth_options options)
{
    run_in_fixture(test, options, 0, false);
}

const test_case *case_named(const char *name)
{
    const test_case *test = cases;
    while (test && strcmp(test->name, name) != 0)
        test = test->next;
    CHECK(test);
    return test;
}

void run_cases(aeth_options options)
{
    CHECK(cases);
    for (const test_case *test = cases; test; test = test->next)
        run_case(test, options);
}

static long fail_each_allocation(const test_case *test, aeth_options options, bool in_setup)
{
    const long live_before = live_host_allocations();
    for (long failing = 1;; failing++) {
        run_in_fixture(test, options, failing, in_setup);
        CHECK(live_host_allocations() == live_before && !failure_was_injected());
        if (allocation_countdown > 0)
            return failing - 1;
    }
}

static void do_nothing(const fixture *f)
{
    (void)f;
}

void run_cases_with_failures(aeth_options options)
{
    long failures = fail_each_allocation(&(test_case){.name = "setup", .run = do_nothing}, options, true);
    CHECK(failures > 0);
    for (const test_case *test = cases; test; test = test->next)
        if (test->kind == PLAIN || (test->kind == SLOW && options.target == AETH_CPU))
            failures += fail_each_allocation(test, options, false);
    allocation_countdown = 0;
    printf("recovered from %ld failed allocations\n", failures);
}

double pattern(int64_t sample, int component)
{
    return 10 * (double)sample + component;
}

static char *address(aeth_memory memory, int64_t sample, int component)
{
    return (char *)memory.data + (size_t)sample * memory.sample_stride +
           (size_t)component * memory.component_stride;
}

void put_pattern(aeth_memory memory, double factor, double offset)
{
    for (int64_t i = 0; i < memory.count; i++)
        for (int c = 0; c < memory.components; c++)
            memcpy(address(memory, i, c), &(double){factor * pattern(i, c) + offset}, sizeof(double));
}

bool holds_pattern(aeth_memory memory, double factor, double offset)
{
    for (int64_t i = 0; i < memory.count; i++) {
        for (int c = 0; c < memory.components; c++) {
            double value;
            memcpy(&value, address(memory, i, c), sizeof value);
            if (value != factor * pattern(i, c) + offset)
                return false;
        }
    }
    return memory.count > 0;
}

static aeth_memory memory_of(aeth_view view)
{
    return (aeth_memory){view.data,
                         AETH_HOST,
                         AETH_F64,
                         view.count,
                         view.components,
                         (size_t)view.sample_stride * sizeof(double),
                         (size_t)view.component_stride * sizeof(double)};
}

void write_pattern(aeth_instance *instance, int member, double factor, double offset)
{
    aeth_view view;
    OK(aeth_open(instance, member, AETH_HOST_OVERWRITE, &view));
    put_pattern(memory_of(view), factor, offset);
    OK(aeth_close(&view));
}

bool has_pattern(aeth_instance *instance, int member, double factor, double offset)
{
    aeth_view view;
    OK(aeth_open(instance, member, AETH_HOST_READ, &view));
    const bool found = holds_pattern(memory_of(view), factor, offset);
    OK(aeth_close(&view));
    return found;
}

double element_of(const aeth_view *view, int64_t sample, int component)
{
    switch (view->scalar) {
    case AETH_BOOL: return AETH_AT(bool, *view, sample, component);
    case AETH_I32: return AETH_AT(int32_t, *view, sample, component);
    case AETH_I64: return (double)AETH_AT(int64_t, *view, sample, component);
    case AETH_U32: return AETH_AT(uint32_t, *view, sample, component);
    case AETH_U64: return (double)AETH_AT(uint64_t, *view, sample, component);
    case AETH_F32: return AETH_AT(float, *view, sample, component);
    default: return AETH_AT(double, *view, sample, component);
    }
}

aeth_status launch_and_wait(aeth_instance *instance, int kernel)
{
    const aeth_status status = aeth_launch(instance, kernel);
    return status == AETH_OK ? aeth_synchronize(instance) : status;
}

void write_links(aeth_instance *instance, int32_t link)
{
    AETH_SCOPED_VIEW(links);
    OK(aeth_open(instance, lab_member_link, AETH_HOST_OVERWRITE, &links));
    for (int64_t i = 0; i < links.count; i++)
        AETH_AT(int32_t, links, i, 0) = link;
}

void set_link(aeth_instance *instance, int64_t sample, int32_t link)
{
    AETH_SCOPED_VIEW(links);
    OK(aeth_open(instance, lab_member_link, AETH_HOST_READ_WRITE, &links));
    AETH_AT(int32_t, links, sample, 0) = link;
}

aeth_memory as_rows(void *data, aeth_space space)
{
    return (aeth_memory){data, space, AETH_F64, COUNT, 3, sizeof(double), COUNT * sizeof(double)};
}

aeth_memory as_structures(void *data, aeth_space space, size_t structure_bytes)
{
    return (aeth_memory){data, space, AETH_F64, COUNT, 3, structure_bytes, sizeof(double)};
}

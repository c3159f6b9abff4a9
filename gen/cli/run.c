#include "gen/cli/run.h"

#include "gen/cli/fail.h"
#include "gen/cli/load.h"
#include "gen/cli/numbers.h"
#include "gen/cli/plan.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

/* A longer run times evenly spaced steps, so that its memory stays bounded. */
enum { MOST_TIMED_STEPS = 1 << 16 };

typedef LIST(int64_t) duration_list;

typedef struct {
    arena *memory;
    const run_options *options;
    const aeth_module *module;
    aeth_instance *instance;
    run_plan plan;
    duration_list *durations; /* by kernel */
} run_state;

static bool succeeded(aeth_status status)
{
    return status == AETH_OK || fail("%s", aeth_last_error());
}

static bool fill_instance(const run_state *run)
{
    for (int index = 0; index < run->module->domain_count; index++) {
        const domain_plan *domain = &run->plan.domains[index];
        /* Reserving allocates at once, which keeps page faults out of the timed launches. */
        const int64_t room = domain->capacity || !run->options->time ? domain->capacity : domain->count;
        if (!succeeded(aeth_resize(run->instance, index, domain->count)) ||
            (room && !succeeded(aeth_reserve(run->instance, index, room))))
            return false;
    }
    for (int param = 0; param < run->module->param_count; param++)
        if (run->plan.params[param] &&
            !succeeded(aeth_set_param(run->instance, param, run->plan.params[param])))
            return false;
    for (int member = 0; member < run->module->member_count; member++) {
        AETH_SCOPED_VIEW(view);
        const npy_input *input = &run->plan.inputs[member];
        if (input->file && !(succeeded(aeth_open(run->instance, member, AETH_HOST_OVERWRITE, &view)) &&
                             npy_read(input, &view) && succeeded(aeth_close(&view)) &&
                             succeeded(aeth_upload(run->instance, member))))
            return false;
    }
    return true;
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static bool launch_timed(const run_state *run, int kernel)
{
    if (!succeeded(aeth_synchronize(run->instance)))
        return false;
    const int64_t start = nanoseconds();
    const bool ok =
        succeeded(aeth_launch(run->instance, kernel)) && succeeded(aeth_synchronize(run->instance));
    const int64_t duration = nanoseconds() - start;
    PUSH(run->memory, run->durations[kernel], duration);
    return ok;
}

static bool launch_each(const run_state *run, int_list kernels, bool is_timed)
{
    for (int k = 0; k < kernels.count; k++) {
        const int kernel = kernels.items[k];
        if (!(is_timed ? launch_timed(run, kernel) : succeeded(aeth_launch(run->instance, kernel))))
            return false;
    }
    return true;
}

static bool launch_all(const run_state *run)
{
    const int64_t spacing = run->options->steps / MOST_TIMED_STEPS + 1;
    if (!launch_each(run, run->plan.first, false))
        return false;
    for (int64_t step = 0; step < run->options->steps; step++)
        if (!launch_each(run, run->plan.kernels, run->options->time && step % spacing == 0))
            return false;
    return succeeded(aeth_synchronize(run->instance));
}

/* Goes on after a failure: the other results may have taken hours. */
static bool save_outputs(const run_state *run)
{
    bool ok = true;
    for (int k = 0; k < run->plan.outputs.count; k++) {
        AETH_SCOPED_VIEW(view);
        ok &= succeeded(aeth_open(run->instance, run->plan.outputs.items[k], AETH_HOST_READ, &view)) &&
              npy_write(run->memory, run->options->outputs.items[k].value, &view);
    }
    return ok;
}

static bool print_members(const run_state *run)
{
    for (int k = 0; k < run->plan.prints.count; k++) {
        AETH_SCOPED_VIEW(view);
        if (!succeeded(aeth_open(run->instance, run->plan.prints.items[k], AETH_HOST_READ, &view)))
            return false;
        if (run->plan.prints.count > 1)
            printf("# %s\n", run->options->prints.items[k]);
        const size_t size = aeth_scalar_size(view.type.scalar);
        for (int64_t sample = 0; sample < view.count; sample++) {
            for (int component = 0; component < view.components; component++) {
                print_number(stdout, view.type.scalar, aeth_element(&view, size, sample, component));
                putchar(component + 1 < view.components ? ' ' : '\n');
            }
        }
    }
    return true;
}

static int compare_durations(const void *left, const void *right)
{
    const int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void print_times(const run_state *run)
{
    for (int k = 0; k < run->plan.kernels.count; k++) {
        const int kernel = run->plan.kernels.items[k];
        duration_list *taken = &run->durations[kernel];
        if (taken->count == 0)
            continue;
        qsort(taken->items, (size_t)taken->count, sizeof *taken->items, compare_durations);
        printf("time %s %" PRId64 "\n", run->module->kernels[kernel].name,
               (taken->items[(taken->count - 1) / 2] + taken->items[taken->count / 2]) / 2);
        taken->count = 0; /* a kernel named twice gets one line */
    }
}

/* Files come first, since a reader such as head may end the process while it prints. */
static bool deliver_results(const run_state *run)
{
    const bool saved = save_outputs(run), printed = print_members(run);
    print_times(run);
    return saved && printed;
}

static bool run_in(arena *memory, const run_options *options, const compile_result *model,
                   aeth_context *context)
{
    aeth_isa isa = AETH_ISA_PORTABLE;
    if (!succeeded(aeth_wanted_isa(&isa)))
        return false;
    run_state run = {
        .memory = memory, .options = options, .module = load_module(memory, model, isa, options->on_cuda)};
    if (!run.module)
        return false;
    run.durations = NEW(memory, duration_list, run.module->kernel_count);
    const bool is_filled = make_plan(memory, options, run.module, model->inputs, &run.plan) &&
                           succeeded(aeth_create(context, run.module, &run.instance)) && fill_instance(&run);
    close_plan(run.module, &run.plan);
    const bool ok = is_filled && launch_all(&run) && deliver_results(&run);
    if (run.instance)
        aeth_destroy(run.instance);
    return ok;
}

bool run_model(arena *memory, const run_options *options, const compile_result *model)
{
    const aeth_options wanted = {.target = options->on_cuda ? AETH_CUDA : AETH_CPU,
                                 .threads = (int)options->threads,
                                 .exact_threads = options->threads > 0};
    aeth_context *context = NULL;
    if (!succeeded(aeth_context_create(&wanted, &context)))
        return false;
    const bool ok = run_in(memory, options, model, context);
    aeth_context_destroy(context);
    return ok;
}

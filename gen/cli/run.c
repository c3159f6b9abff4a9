#include "gen/cli/run.h"

#include "gen/cli/fail.h"
#include "gen/cli/load.h"
#include "gen/cli/names.h"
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
    for (int index = 0; index < named_domain_count(run->module); index++) {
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

static aeth_status launch_timed(const run_state *run, int kernel)
{
    aeth_status status = aeth_synchronize(run->instance);
    const int64_t start = nanoseconds();
    if (status == AETH_OK)
        status = aeth_launch(run->instance, kernel);
    if (status == AETH_OK)
        status = aeth_synchronize(run->instance);
    const int64_t duration = nanoseconds() - start;
    PUSH(run->memory, run->durations[kernel], duration);
    return status;
}

static void explain_overflow(const run_state *run, const char *when, bool was_last)
{
    text needs = text_new(run->memory);
    for (int domain = 0; domain < named_domain_count(run->module); domain++) {
        const int64_t needed = aeth_needed_capacity(run->instance, domain);
        if (needed > aeth_capacity(run->instance, domain))
            text_print(&needs, " --capacity %s=%" PRId64, run->module->domains[domain], needed);
    }
    fprintf(stderr, "aethc: note: the results keep the rows that fit; give it%s\n", needs.data);
    if (!was_last)
        fprintf(stderr, "aethc: note: the run stopped there, %s; later launches may need more\n", when);
}

/* Reports a failure. Step 0 is --first. */
static aeth_status launch_step(const run_state *run, int64_t step, bool is_timed)
{
    const int_list kernels = step ? run->plan.kernels : run->plan.first;
    for (int k = 0; k < kernels.count; k++) {
        const int kernel = kernels.items[k];
        const aeth_status status = is_timed ? launch_timed(run, kernel) : aeth_launch(run->instance, kernel);
        if (succeeded(status))
            continue;
        if (status == AETH_ERROR_OVERFLOW)
            explain_overflow(run, step ? format(run->memory, "in step %" PRId64, step) : "before the steps",
                             step == run->options->steps && k + 1 == kernels.count);
        return status;
    }
    return AETH_OK;
}

/* An overflow ends the run too, since later kernels would take a short list for the whole. */
static aeth_status launch_all(const run_state *run)
{
    const int64_t spacing = run->options->steps / MOST_TIMED_STEPS + 1;
    aeth_status status = launch_step(run, 0, false);
    for (int64_t done = 0; done < run->options->steps && status == AETH_OK; done++)
        status = launch_step(run, done + 1, run->options->time && done % spacing == 0);
    return status;
}

/* Goes on after a failure: the other results may have taken hours. */
static bool save_outputs(const run_state *run)
{
    bool ok = true;
    for (int k = 0; k < run->plan.outputs.count; k++) {
        AETH_SCOPED_VIEW(view);
        const int member = run->plan.outputs.items[k];
        const char *path = run->options->outputs.items[k].value;
        ok &= succeeded(aeth_open(run->instance, member, AETH_HOST_READ, &view)) &&
              npy_write(run->memory, path, &view, is_global(run->module, member));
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

static bool launch_and_deliver(const run_state *run)
{
    const aeth_status status = launch_all(run);
    const bool has_results = status == AETH_OK || status == AETH_ERROR_OVERFLOW;
    return has_results && succeeded(aeth_synchronize(run->instance)) && deliver_results(run) &&
           status == AETH_OK;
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
    const bool ok = is_filled && launch_and_deliver(&run);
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

#include "gen/cli/run.h"

#include "gen/cli/fail.h"
#include "gen/cli/load.h"
#include "gen/cli/numbers.h"
#include "gen/cli/plan.h"
#include "gen/cli/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A longer run times evenly spaced steps, so that its memory stays bounded. */
enum { MOST_TIMED_STEPS = 1 << 16, ROOT = 0 };

typedef LIST(int64_t) duration_list;

typedef struct {
    arena *memory;
    const run_options *options;
    const aeth_module *module;
    run_team team;
    aeth_instance *instance;
    run_plan plan;
    duration_list *durations; /* by kernel */
    progress progress;
    bool has_underflowed;
} run_state;

/* An underflow leaves complete results, so it is only a warning. */
static bool succeeded(run_state *run, aeth_status status)
{
    const bool is_underflow = status == AETH_ERROR_UNDERFLOW;
    if (status != AETH_OK && run->team.is_root && !(is_underflow && run->has_underflowed)) {
        hide_progress(&run->progress);
        fprintf(stderr, "aethc: %s: %s\n", is_underflow ? "warning" : "error", aeth_last_error());
    }
    run->has_underflowed |= is_underflow;
    return status == AETH_OK || is_underflow;
}

/* Gives every process the root's verdict. */
static bool root_says(const run_state *run, bool ok)
{
    if (run->team.broadcast)
        run->team.broadcast(&ok, sizeof ok);
    return ok;
}

/* The root goes first, so that a mistake is reported once. */
static bool make_plan(run_state *run)
{
    const bool is_root = run->team.is_root;
    if (!root_says(run, is_root && plan_names(run->memory, run->options, run->module, &run->plan) &&
                            plan_files(run->memory, run->options, run->module, &run->plan)))
        return false;
    if (!is_root)
        plan_names(run->memory, run->options, run->module, &run->plan);
    if (run->team.broadcast)
        run->team.broadcast(run->plan.domains, (size_t)run->module->domain_count * sizeof *run->plan.domains);
    return true;
}

static bool size_domain(run_state *run, int domain)
{
    const domain_plan *planned = &run->plan.domains[domain];
    if (is_grid(run->module, domain))
        return succeeded(run, aeth_resize_grid(run->instance, domain, planned->shape.extent));
    /* Reserving allocates at once, which keeps page faults out of the timed launches. */
    const int64_t count = planned->shape.extent[0];
    const int64_t room = planned->capacity || !run->options->time ? planned->capacity : count;
    return succeeded(run, aeth_resize(run->instance, domain, count)) &&
           (!room || succeeded(run, aeth_reserve(run->instance, domain, room)));
}

/* The caller frees whole->data, which only the root has. */
static bool make_room_for(const run_state *run, int member, aeth_memory *whole)
{
    const aeth_member_info *info = &run->module->members[member];
    *whole = (aeth_memory){};
    return root_says(run, run->team.is_root &&
                              allocate_samples(info, aeth_count(run->instance, info->domain), whole));
}

static bool fill_member(run_state *run, int member)
{
    aeth_memory whole;
    const bool ok = make_room_for(run, member, &whole) &&
                    root_says(run, run->team.is_root && npy_read(&run->plan.files[member], &whole)) &&
                    succeeded(run, aeth_distribute(run->instance, member, ROOT, &whole)) &&
                    succeeded(run, aeth_upload(run->instance, member));
    free(whole.data);
    return ok;
}

static bool fill_instance(run_state *run)
{
    for (int domain = 0; domain < named_domain_count(run->module); domain++)
        if (!size_domain(run, domain))
            return false;
    for (int param = 0; param < run->module->param_count; param++)
        if (run->plan.params[param] &&
            !succeeded(run, aeth_set_param(run->instance, param, run->plan.params[param])))
            return false;
    for (int k = 0; k < run->plan.inputs.count; k++)
        if (!fill_member(run, run->plan.inputs.items[k]))
            return false;
    return true;
}

static aeth_status launch_timed(run_state *run, int kernel)
{
    const int64_t start = nanoseconds();
    aeth_status status = aeth_launch(run->instance, kernel);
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
static aeth_status launch_step(run_state *run, int64_t step, bool is_timed)
{
    const int_list kernels = step ? run->plan.kernels : run->plan.first;
    aeth_status status = is_timed ? aeth_synchronize(run->instance) : AETH_OK;
    if (!succeeded(run, status))
        return status;
    for (int k = 0; k < kernels.count; k++) {
        status =
            is_timed ? launch_timed(run, kernels.items[k]) : aeth_launch(run->instance, kernels.items[k]);
        if (succeeded(run, status))
            continue;
        if (status == AETH_ERROR_OVERFLOW && run->team.is_root)
            explain_overflow(run, step ? format(run->memory, "in step %" PRId64, step) : "before the steps",
                             step == run->options->steps && k + 1 == kernels.count);
        return status;
    }
    return AETH_OK;
}

/* An overflow ends the run too, since later kernels would take a short list for the whole. */
static aeth_status launch_all(run_state *run)
{
    const int64_t steps = run->options->steps, spacing = steps / MOST_TIMED_STEPS + 1;
    aeth_status status = launch_step(run, 0, false);
    run->progress = start_progress(steps);
    for (int64_t done = 0; done < steps && status == AETH_OK; done++) {
        status = launch_step(run, done + 1, run->options->time && done % spacing == 0);
        if (run->team.shows_progress && status == AETH_OK)
            show_progress(&run->progress, done + 1);
    }
    hide_progress(&run->progress);
    return status;
}

static bool collect(run_state *run, int member, aeth_memory *whole)
{
    return make_room_for(run, member, whole) &&
           succeeded(run, aeth_collect(run->instance, member, ROOT, whole));
}

static bool save_member(run_state *run, int member, const char *path)
{
    const aeth_member_info *info = &run->module->members[member];
    domain_shape shape = {axis_count(run->module, info->domain), {aeth_count(run->instance, info->domain)}};
    if (is_grid(run->module, info->domain))
        memcpy(shape.extent, run->plan.domains[info->domain].shape.extent, sizeof shape.extent);
    aeth_memory whole;
    const bool ok = collect(run, member, &whole) &&
                    (!run->team.is_root || npy_write(run->memory, path, info->type, &shape, &whole));
    free(whole.data);
    return ok;
}

static bool print_member(run_state *run, int member, const char *name)
{
    aeth_memory whole;
    const bool ok = collect(run, member, &whole);
    if (ok && run->team.is_root && run->plan.prints.count > 1)
        printf("# %s\n", name);
    for (int64_t k = 0; ok && k < whole.count * whole.components; k++) {
        print_number(stdout, whole.scalar, (char *)whole.data + (size_t)k * whole.component_stride);
        putchar((k + 1) % whole.components ? ' ' : '\n');
    }
    free(whole.data);
    return ok;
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

/* Goes on after a failure: the other results may have taken hours. Files come
 * first, since a reader such as head may end the process while it prints. */
static bool deliver_results(run_state *run)
{
    bool ok = true;
    for (int k = 0; k < run->plan.outputs.count; k++)
        ok &= save_member(run, run->plan.outputs.items[k], run->options->outputs.items[k].value);
    for (int k = 0; k < run->plan.prints.count; k++)
        ok &= print_member(run, run->plan.prints.items[k], run->options->prints.items[k]);
    if (run->team.is_root)
        print_times(run);
    return ok;
}

static bool launch_and_deliver(run_state *run)
{
    const aeth_status status = launch_all(run);
    const bool has_results = status == AETH_OK || status == AETH_ERROR_OVERFLOW;
    return has_results && succeeded(run, aeth_synchronize(run->instance)) && deliver_results(run) &&
           status == AETH_OK;
}

aeth_options context_options(const run_options *options)
{
    return (aeth_options){.target = options->on_cuda ? AETH_CUDA : AETH_CPU,
                          .threads = (int)options->threads,
                          .exact_threads = options->threads > 0};
}

bool run_module(arena *memory, const run_options *options, const aeth_module *module, aeth_context *context,
                run_team team)
{
    run_state run = {memory, options, module, team,
                     .durations = NEW(memory, duration_list, module->kernel_count)};
    const bool is_filled = make_plan(&run) && succeeded(&run, aeth_create(context, module, &run.instance)) &&
                           fill_instance(&run);
    close_plan(module, &run.plan);
    const bool ok = is_filled && launch_and_deliver(&run);
    if (run.instance)
        aeth_destroy(run.instance);
    return ok;
}

/* The context comes first, so that a missing GPU is found before a long build. */
bool run_model(arena *memory, const run_options *options, const compile_result *model)
{
    const aeth_options wanted = context_options(options);
    aeth_context *context = nullptr;
    if (aeth_context_create(&wanted, &context) != AETH_OK)
        return fail("%s", aeth_last_error());
    loaded_model loaded;
    const bool ok =
        load_model(memory, model, options->on_cuda, nullptr, &loaded) &&
        run_module(memory, options, loaded.module, context, (run_team){true, can_show_progress(), nullptr});
    aeth_context_destroy(context);
    return ok;
}

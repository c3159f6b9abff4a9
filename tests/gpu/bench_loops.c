/* Times the models of tests/bench/ensembles and the Kepler example. usage: bench_loops [SAMPLES]
 * The times that eagle publishes are for a million samples on an H100, and are scaled to SAMPLES. */
#include <math.h>
#include <string.h>

#include "race.h"

extern const aeth_module oscillators_module, kepler_module, nbody_module, few_samples_module;

typedef struct {
    const aeth_module *module;
    aeth_instance *instance;
} model;

static aeth_context *context;
static model uniform_steps, spread_steps, orbits, bodies, probes;
static uint64_t seed = 1;

static model create(const aeth_module *module, int64_t count)
{
    model created = {module, nullptr};
    check(aeth_create(context, module, &created.instance));
    check(aeth_resize(created.instance, 0, count));
    return created;
}

static aeth_view open_member(model m, const char *name)
{
    int member = 0;
    while (member < m.module->member_count && strcmp(m.module->members[member].name, name) != 0)
        member++;
    aeth_view view;
    check(aeth_open(m.instance, member, AETH_HOST_READ_WRITE, &view));
    return view;
}

static void launch(model m, const char *name)
{
    int kernel = 0;
    while (kernel < m.module->kernel_count && strcmp(m.module->kernels[kernel].name, name) != 0)
        kernel++;
    check(aeth_launch(m.instance, kernel));
}

static void fill(model m, const char *member, double low, double high)
{
    aeth_view view = open_member(m, member);
    for (int c = 0; c < view.components; c++)
        for (int64_t i = 0; i < view.count; i++)
            AETH_AT(double, view, i, c) = low + (high - low) * uniform(&seed);
    check(aeth_close(&view));
}

/* Steps are log-uniform from `fewest` to 1000. Adds them to *total. */
static model oscillators(int64_t count, double fewest, double *total)
{
    const model m = create(&oscillators_module, count);
    fill(m, "state", -1, 1);
    fill(m, "omega", 1, 10);
    fill(m, "zeta", 0.01, 0.2);
    aeth_view steps = open_member(m, "steps");
    for (int64_t i = 0; i < count; i++)
        *total += AETH_AT(int32_t, steps, i, 0) = (int32_t)rint(fewest * pow(1000 / fewest, uniform(&seed)));
    check(aeth_close(&steps));
    return m;
}

/* Each launch goes on from where the last ended, round the same ellipse. */
static model ellipses(int64_t count)
{
    const model m = create(&kepler_module, count);
    aeth_view state = open_member(m, "state");
    for (int64_t i = 0; i < count; i++) {
        const double e = 0.9 * uniform(&seed), speed = sqrt((1 + e) / (1 - e)), tilt = 3.141 * uniform(&seed);
        AETH_AT(double, state, i, 0) = 1 - e;
        AETH_AT(double, state, i, 4) = speed * cos(tilt);
        AETH_AT(double, state, i, 5) = speed * sin(tilt);
    }
    check(aeth_close(&state));
    return m;
}

WORK(run_uniform, launch(uniform_steps, "integrate"))
WORK(run_spread, launch(spread_steps, "integrate"))
WORK(run_kepler, launch(orbits, "propagate"))
WORK(run_nbody, launch(bodies, "gravity"))
WORK(run_groups, launch(probes, "potential_in_groups"))
WORK(run_plain_loop, launch(probes, "potential"))

int main(int argc, char **argv)
{
    const int64_t samples = argc > 1 ? strtoll(argv[1], nullptr, 10) : 1000000, body_count = samples / 8 + 1;
    require(samples > 0, "usage: bench_loops [SAMPLES]");
    context = require_gpu((aeth_options){.target = AETH_CUDA});
    stream = aeth_context_stream(context);
    double steps[2] = {}, times[4];
    uniform_steps = oscillators(samples, 1000, &steps[0]);
    spread_steps = oscillators(samples, 10, &steps[1]);
    orbits = ellipses(samples);
    bodies = create(&nbody_module, body_count);
    probes = create(&few_samples_module, 4);
    check(aeth_resize(probes.instance, 1, samples));
    for (int k = 0; k < 2; k++) {
        fill(k ? bodies : probes, "pos", -1, 1);
        fill(k ? bodies : probes, "mass", 0, 1);
    }

    time_in_turns(4, (void (*const[])(void)){run_uniform, run_spread, run_kepler, run_nbody}, times);
    const double millions = 1e-6 * (double)samples;
    print_ratio("uniform", times[0], "eagle on an H100", 1.75e-3 * millions, 1);
    print_ratio("spread", times[1], "eagle on an H100", 0.61e-3 * millions, 1.5);
    print_ratio("spread", times[1], "at the uniform rate", times[0] * steps[1] / steps[0], 0.7);
    print_ratio("kepler", times[2], "eagle on an H100", 43.6e-3 * millions, 1.5);
    race("group(32)", run_groups, "plain loop", run_plain_loop, 0);
    printf("nbody: %.3g interactions a second\n", (double)body_count * (double)body_count / times[3]);

    const model all[] = {uniform_steps, spread_steps, orbits, bodies, probes};
    for (size_t k = 0; k < sizeof all / sizeof *all; k++)
        check(aeth_destroy(all[k].instance));
    check(aeth_context_destroy(context));
    return 0;
}

/* Integrates orbits of many shapes from periapsis, and compares where they end with Kepler's equation.
 * Pass "cuda" to run on a GPU. */
#include "kepler.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ORBITS = 10000 };
static const double pi = 3.14159265358979323846, duration = 64, largest_error = 4e-7;

/* The semi-major axis and mu are 1. */
typedef struct {
    double eccentricity;
    double to_periapsis[3], ahead[3]; /* the unit vectors of its plane */
} ellipse;

static void check(aeth_status status)
{
    if (status != AETH_OK) {
        fprintf(stderr, "kepler: %s\n", aeth_last_error());
        exit(1);
    }
}

static double uniform(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (double)(state >> 11) * 0x1p-53;
}

static ellipse random_ellipse(void)
{
    const double eccentricity = 0.9 * uniform(), node = 2 * pi * uniform(), argument = 2 * pi * uniform();
    const double cos_tilt = 2 * uniform() - 1, sin_tilt = sqrt(1 - cos_tilt * cos_tilt);
    const double to_node[] = {cos(node), sin(node), 0};
    const double past_node[] = {-sin(node) * cos_tilt, cos(node) * cos_tilt, sin_tilt};
    ellipse orbit = {.eccentricity = eccentricity};
    for (int axis = 0; axis < 3; axis++) {
        orbit.to_periapsis[axis] = cos(argument) * to_node[axis] + sin(argument) * past_node[axis];
        orbit.ahead[axis] = cos(argument) * past_node[axis] - sin(argument) * to_node[axis];
    }
    return orbit;
}

static void start_at_periapsis(kepler_model *model, const ellipse orbits[])
{
    AETH_SCOPED_VIEW(state);
    check(kepler_resize_orbits(model, ORBITS));
    check(kepler_open_state(model, AETH_HOST_OVERWRITE, &state));
    for (int i = 0; i < ORBITS; i++) {
        const double e = orbits[i].eccentricity;
        for (int axis = 0; axis < 3; axis++) {
            AETH_AT(double, state, i, axis) = (1 - e) * orbits[i].to_periapsis[axis];
            AETH_AT(double, state, i, 3 + axis) = sqrt((1 + e) / (1 - e)) * orbits[i].ahead[axis];
        }
    }
}

/* Solves E - e sin E = t by Newton's method, which always converges from the middle of a revolution. */
static double eccentric_anomaly(double e, double t)
{
    double anomaly = pi;
    for (int step = 0; step < 20; step++)
        anomaly -= (anomaly - e * sin(anomaly) - fmod(t, 2 * pi)) / (1 - e * cos(anomaly));
    return anomaly;
}

static double position_error(const ellipse *orbit, aeth_view state, int i)
{
    const double e = orbit->eccentricity, anomaly = eccentric_anomaly(e, duration);
    double error = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double exact = (cos(anomaly) - e) * orbit->to_periapsis[axis] +
                             sqrt(1 - e * e) * sin(anomaly) * orbit->ahead[axis];
        error = hypot(error, AETH_AT(double, state, i, axis) - exact);
    }
    return error;
}

static bool report(kepler_model *model, const ellipse orbits[])
{
    AETH_SCOPED_VIEW(state);
    AETH_SCOPED_VIEW(attempts);
    check(kepler_open_state(model, AETH_HOST_READ, &state));
    check(kepler_open_attempts(model, AETH_HOST_READ, &attempts));
    bool agrees = true;
    double worst = 0, fewest = INFINITY, most = 0;
    for (int i = 0; i < ORBITS; i++) {
        const double error = position_error(&orbits[i], state, i);
        agrees &= error < largest_error;
        worst = fmax(worst, error);
        fewest = fmin(fewest, AETH_AT(int32_t, attempts, i, 0));
        most = fmax(most, AETH_AT(int32_t, attempts, i, 0));
    }
    printf("%d orbits took %g to %g steps; the worst position error is %.1e\n", ORBITS, fewest, most, worst);
    return agrees;
}

int main(int argc, char **argv)
{
    const bool on_cuda = argc == 2 && strcmp(argv[1], "cuda") == 0;
    if (argc > 1 && !on_cuda) {
        fputs("usage: kepler [cuda]\n", stderr);
        return 2;
    }
    static ellipse orbits[ORBITS];
    for (int i = 0; i < ORBITS; i++)
        orbits[i] = random_ellipse();

    aeth_context *context = nullptr;
    kepler_model *model = nullptr;
    check(aeth_context_create(&(aeth_options){.target = on_cuda ? AETH_CUDA : AETH_CPU}, &context));
    check(kepler_create(context, &model));
    start_at_periapsis(model, orbits);
    check(kepler_set_duration(model, duration));
    check(kepler_propagate(model));
    const bool agrees = report(model, orbits);
    check(kepler_destroy(model));
    check(aeth_context_destroy(context));
    if (!agrees)
        fputs("kepler: the results differ from Kepler's equation\n", stderr);
    return !agrees;
}

/* Flies 20,000 satellites for two orbits, and shows how far the Earth's
 * bulge turns their orbital planes. Pass "cuda" to run on a GPU. */
#include "orbit.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SATELLITES = 20000, STEPS = 1166 };

static const double step_seconds = 10;
static const double earth_mu = 398600.4418, earth_radius = 6378.137, earth_j2 = 1.08262668e-3;
static const double orbit_radius = 7000;
static const double degree = 3.14159265358979323846 / 180;

static void check(aeth_status status)
{
    if (status != AETH_OK) {
        fprintf(stderr, "orbit: %s\n", aeth_last_error());
        exit(1);
    }
}

static double inclination(int64_t satellite)
{
    return (20 + 100.0 * (double)satellite / SATELLITES) * degree;
}

/* Circular orbits that all cross the equator on the x axis. */
static void place_satellites(orbit_model *model)
{
    aeth_view pos, vel, bc, cr;
    check(orbit_resize_sats(model, SATELLITES));
    check(orbit_open_pos(model, AETH_HOST_READ_WRITE, &pos));
    check(orbit_open_vel(model, AETH_HOST_READ_WRITE, &vel));
    check(orbit_open_bc(model, AETH_HOST_OVERWRITE, &bc));
    check(orbit_open_cr(model, AETH_HOST_OVERWRITE, &cr));
    const double speed = sqrt(earth_mu / orbit_radius);
    for (int64_t i = 0; i < SATELLITES; i++) {
        AETH_AT(double, pos, i, 0) = orbit_radius;
        AETH_AT(double, vel, i, 1) = speed * cos(inclination(i));
        AETH_AT(double, vel, i, 2) = speed * sin(inclination(i));
        AETH_AT(double, bc, i, 0) = 0.02;
        AETH_AT(double, cr, i, 0) = 0.01;
    }
    check(aeth_close(&pos));
    check(aeth_close(&vel));
    check(aeth_close(&bc));
    check(aeth_close(&cr));
}

static void print_node_drift(orbit_model *model)
{
    const double elapsed = STEPS * step_seconds;
    const double mean_motion = sqrt(earth_mu / pow(orbit_radius, 3));
    const double equatorial_drift =
        -1.5 * earth_j2 * pow(earth_radius / orbit_radius, 2) * mean_motion * elapsed;
    aeth_view pos, vel;
    check(orbit_open_pos(model, AETH_HOST_READ, &pos));
    check(orbit_open_vel(model, AETH_HOST_READ, &vel));
    puts("inclination  node drift  mean J2 theory  (degrees)");
    for (int64_t i = 0; i < SATELLITES; i += SATELLITES / 5) {
        const double z = AETH_AT(double, pos, i, 2), vz = AETH_AT(double, vel, i, 2);
        const double node_x = AETH_AT(double, pos, i, 0) * vz - AETH_AT(double, vel, i, 0) * z;
        const double node_y = AETH_AT(double, pos, i, 1) * vz - AETH_AT(double, vel, i, 1) * z;
        printf("%11.0f  %10.3f  %14.3f\n", inclination(i) / degree, atan2(node_y, node_x) / degree,
               equatorial_drift * cos(inclination(i)) / degree);
    }
    check(aeth_close(&pos));
    check(aeth_close(&vel));
}

static double seconds(void)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int argc, char **argv)
{
    const bool on_cuda = argc == 2 && strcmp(argv[1], "cuda") == 0;
    if (argc > 1 && !on_cuda) {
        fputs("usage: orbit [cuda]\n", stderr);
        return 2;
    }
    aeth_context *context = nullptr;
    orbit_model *model = nullptr;
    check(aeth_context_create(&(aeth_options){.target = on_cuda ? AETH_CUDA : AETH_CPU}, &context));
    check(orbit_create(context, &model));
    place_satellites(model);
    check(orbit_set_dt(model, step_seconds));
    check(orbit_set_steps(model, STEPS));

    const double start = seconds();
    check(orbit_propagate(model));
    check(aeth_synchronize(orbit_instance(model)));
    const double taken = seconds() - start;

    print_node_drift(model);
    printf("%d satellites, %d Runge-Kutta steps, %.3f s: %.0f million satellite-steps per second\n",
           SATELLITES, STEPS, taken, 1e-6 * SATELLITES * STEPS / taken);
    check(orbit_destroy(model));
    check(aeth_context_destroy(context));
    return 0;
}
